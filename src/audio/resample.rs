//! Sample-rate conversion for one channel.

use std::ops::RangeInclusive;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

const RATES: RangeInclusive<u32> = 4_000..=384_000;

/// A rate that no real device or recording has.
#[derive(Debug, thiserror::Error)]
#[error("a sample rate of {0} Hz is outside {low} to {high} Hz", low = RATES.start(), high = RATES.end())]
pub struct UnsupportedRate(u32);

/// Converts a stream in blocks of about 10 ms. It allocates nothing once made.
pub struct Resampler {
    /// Absent when the rates are equal.
    fft: Option<Fft<f32>>,
    input: Vec<f32>,
    filled: usize,
    output: Vec<f32>,
}

impl Resampler {
    /// The rates are in hertz.
    pub fn new(from: u32, to: u32) -> Result<Self, UnsupportedRate> {
        if let Some(rate) = [from, to].into_iter().find(|rate| !RATES.contains(rate)) {
            return Err(UnsupportedRate(rate));
        }
        let (from, to, block) = (from as usize, to as usize, from as usize / 100);
        let fft = (from != to)
            .then(|| Fft::new(from, to, block, 1, FixedSync::Both).expect("neither rate is zero"));
        let (input, output) = fft
            .as_ref()
            .map_or((block, 0), |fft| (fft.input_frames_max(), fft.output_frames_max()));
        Ok(Self { fft, input: vec![0.0; input], filled: 0, output: vec![0.0; output] })
    }

    /// Takes one sample, and returns a converted block when that completes one.
    pub fn push(&mut self, sample: f32) -> Option<&[f32]> {
        self.input[self.filled] = sample;
        self.filled = (self.filled + 1) % self.input.len();
        if self.filled > 0 {
            return None;
        }
        let Some(fft) = &mut self.fft else { return Some(&self.input) };
        let lengths = (self.input.len(), self.output.len());
        let input =
            InterleavedSlice::new(&self.input, 1, lengths.0).expect("one channel fits any length");
        let mut output = InterleavedSlice::new_mut(&mut self.output, 1, lengths.1)
            .expect("one channel fits any length");
        fft.process_into_buffer(&input, &mut output, None)
            .expect("the buffers have the sizes it asked for");
        Some(&self.output)
    }
}

/// Converts a whole clip, keeping its start and its length in time.
pub fn resample(samples: &[f32], from: u32, to: u32) -> Result<Vec<f32>, UnsupportedRate> {
    let mut resampler = Resampler::new(from, to)?;
    let delay = resampler.fft.as_ref().map_or(0, Fft::output_delay);
    let end = delay + (samples.len() as u64 * u64::from(to) / u64::from(from)) as usize;
    let (mut input, mut output) = (samples.iter().copied(), Vec::with_capacity(end));
    while output.len() < end {
        output.extend(resampler.push(input.next().unwrap_or(0.0)).unwrap_or_default());
    }
    Ok(output[delay..end].to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(rate: u32) -> Vec<f32> {
        (0..rate / 4)
            .map(|i| (std::f32::consts::TAU * 200.0 * i as f32 / rate as f32).sin())
            .collect()
    }

    #[test]
    fn a_tone_keeps_its_pitch_level_and_place() {
        for (from, to) in [(96_000, 16_000), (44_100, 16_000), (16_000, 16_000), (22_050, 48_000)] {
            let (converted, expected) = (resample(&tone(from), from, to).unwrap(), tone(to));
            assert!(converted.len().abs_diff(expected.len()) <= 2);
            let worst = (500..3000).map(|i| (converted[i] - expected[i]).abs()).fold(0.0, f32::max);
            assert!(worst < 0.05, "{from} to {to}: off by {worst}");
        }
    }

    #[test]
    fn an_absurd_rate_is_refused() {
        assert!(Resampler::new(0, 16_000).is_err() && Resampler::new(u32::MAX, 16_000).is_err());
    }
}
