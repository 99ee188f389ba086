//! The log-mel spectrogram that Whisper was trained on.

use std::f32::consts::TAU;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};

pub const BANDS: usize = 80;
/// Samples between frames.
pub const HOP: usize = 160;
const WINDOW: usize = 400;
const HERTZ_PER_BIN: f32 = 40.0;

pub struct Spectrogram {
    fft: Arc<dyn RealToComplex<f32>>,
    hann: Vec<f32>,
    /// For each band, the FFT bins that it covers and their weights.
    filters: Vec<Vec<(usize, f32)>>,
}

impl Spectrogram {
    pub fn new() -> Self {
        let edge = |index: usize| hertz(mel(8000.0) * index as f32 / (BANDS + 1) as f32);
        Self {
            fft: RealFftPlanner::new().plan_fft_forward(WINDOW),
            hann: (0..WINDOW).map(|i| 0.5 - 0.5 * (TAU * i as f32 / WINDOW as f32).cos()).collect(),
            filters: (0..BANDS).map(|b| triangle(edge(b), edge(b + 1), edge(b + 2))).collect(),
        }
    }

    /// Returns `frames` rows of [`BANDS`] values, with silence beyond both ends of `samples`.
    pub fn compute(&self, samples: &[f32], frames: usize) -> Vec<f32> {
        let (mut input, mut spectrum) = (self.fft.make_input_vec(), self.fft.make_output_vec());
        let mut levels = Vec::with_capacity(frames * BANDS);
        for frame in 0..frames {
            for (i, (value, weight)) in input.iter_mut().zip(&self.hann).enumerate() {
                let position = (frame * HOP + i).wrapping_sub(WINDOW / 2);
                *value = weight * samples.get(position).unwrap_or(&0.0);
            }
            self.fft.process(&mut input, &mut spectrum).expect("the plan made both buffers");
            levels.extend(self.filters.iter().map(|filter| {
                let power = filter.iter().map(|&(bin, weight)| weight * spectrum[bin].norm_sqr());
                power.sum::<f32>().max(1e-10).log10()
            }));
        }
        let floor = levels.iter().copied().fold(f32::MIN, f32::max) - 8.0;
        levels.iter().map(|level| (level.max(floor) + 4.0) / 4.0).collect()
    }
}

/// A triangular filter of unit area.
fn triangle(low: f32, peak: f32, high: f32) -> Vec<(usize, f32)> {
    let weight = |bin: usize| {
        let frequency = bin as f32 * HERTZ_PER_BIN;
        let height = ((frequency - low) / (peak - low)).min((high - frequency) / (high - peak));
        (height > 0.0).then_some((bin, height * 2.0 / (high - low)))
    };
    (0..=WINDOW / 2).filter_map(weight).collect()
}

// Slaney's scale: linear up to 1 kHz, which is 15 mels, then 27 mels for each factor of 6.4.
fn mel(hertz: f32) -> f32 {
    if hertz < 1000.0 { hertz * 0.015 } else { 15.0 + 27.0 * (hertz / 1000.0).log(6.4) }
}

fn hertz(mel: f32) -> f32 {
    if mel < 15.0 { mel / 0.015 } else { 1000.0 * 6.4_f32.powf((mel - 15.0) / 27.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_peaks_in_the_band_that_covers_it() {
        let tone: Vec<f32> = (0..1600).map(|i| (TAU * i as f32 / 16.0).sin()).collect();
        let frame = &Spectrogram::new().compute(&tone, 10)[5 * BANDS..6 * BANDS];
        let loudest = (0..BANDS).max_by(|&a, &b| frame[a].total_cmp(&frame[b]));
        // Band 26 is centred on 1005 Hz.
        assert_eq!(loudest, Some(26));
    }
}
