//! Sample-rate conversion for one channel.

use std::ops::RangeInclusive;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler as _, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};

/// Each output sample is made from this many at the lower rate. The delay is half as many.
const TAPS: u32 = 64;
const RATES: RangeInclusive<u32> = 4_000..=384_000;

/// A rate that no real device or recording has.
#[derive(Debug, thiserror::Error)]
#[error("a sample rate of {0} Hz is outside {low} to {high} Hz", low = RATES.start(), high = RATES.end())]
pub struct UnsupportedRate(u32);

/// Converts a stream in blocks of 4 ms. It allocates nothing once made.
pub struct Resampler {
    /// Absent when the rates are equal.
    filter: Option<Async<f32>>,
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
        let (block, taps) = (from as usize / 250, TAPS * from / from.min(to));
        let shape = SincInterpolationParameters {
            interpolation: SincInterpolationType::Linear,
            ..SincInterpolationParameters::new(taps as usize, WindowFunction::Blackman)
        };
        let ratio = f64::from(to) / f64::from(from);
        let filter = (from != to).then(|| {
            Async::new_sinc(ratio, 1.0, &shape, block, 1, FixedAsync::Input)
                .expect("neither rate is zero")
        });
        let output = vec![0.0; filter.as_ref().map_or(0, Async::output_frames_max)];
        Ok(Self { filter, input: vec![0.0; block], filled: 0, output })
    }

    /// Takes one sample, and returns a converted block when that completes one.
    pub fn push(&mut self, sample: f32) -> Option<&[f32]> {
        self.input[self.filled] = sample;
        self.filled = (self.filled + 1) % self.input.len();
        if self.filled > 0 {
            return None;
        }
        let Some(filter) = &mut self.filter else { return Some(&self.input) };
        let lengths = (self.input.len(), self.output.len());
        let input =
            InterleavedSlice::new(&self.input, 1, lengths.0).expect("one channel fits any length");
        let mut output = InterleavedSlice::new_mut(&mut self.output, 1, lengths.1)
            .expect("one channel fits any length");
        let (_, made) = filter
            .process_into_buffer(&input, &mut output, None)
            .expect("the buffers have the sizes it asked for");
        Some(&self.output[..made])
    }
}

/// Converts a whole clip, keeping its start and its length in time.
pub fn resample(samples: &[f32], from: u32, to: u32) -> Result<Vec<f32>, UnsupportedRate> {
    let mut resampler = Resampler::new(from, to)?;
    let delay = resampler.filter.as_ref().map_or(0, Async::output_delay);
    let end = delay + (samples.len() as u64 * u64::from(to) / u64::from(from)) as usize;
    let (mut input, mut output) = (samples.iter().copied(), Vec::with_capacity(end));
    while output.len() < end {
        output.extend(resampler.push(input.next().unwrap_or(0.0)).unwrap_or_default());
    }
    Ok(output[delay..end].to_vec())
}
