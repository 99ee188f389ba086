//! The power in each band of the mel scale.

use super::fft::Fft;
use crate::HEARING_RATE;

pub struct Filterbank {
    fft: Fft,
    /// For each band, the FFT bins that it covers and their weights.
    filters: Vec<Vec<(usize, f32)>>,
}

impl Filterbank {
    pub fn new(window: usize, bands: usize) -> Self {
        let edge = |index: usize| hertz(mel(8000.0) * index as f32 / (bands + 1) as f32);
        let filter = |band| triangle(window, edge(band), edge(band + 1), edge(band + 2));
        Self { fft: Fft::new(window), filters: (0..bands).map(filter).collect() }
    }

    /// Takes one window of samples.
    pub fn powers(&self, samples: impl IntoIterator<Item = f32>) -> impl Iterator<Item = f32> {
        let spectrum = self.fft.windowed(samples);
        self.filters.iter().map(move |filter| {
            filter.iter().map(|&(bin, weight)| weight * spectrum[bin].norm_sqr()).sum()
        })
    }
}

/// A triangular filter of unit area.
fn triangle(window: usize, low: f32, peak: f32, high: f32) -> Vec<(usize, f32)> {
    let weight = |bin: usize| {
        let frequency = bin as f32 * HEARING_RATE as f32 / window as f32;
        let height = ((frequency - low) / (peak - low)).min((high - frequency) / (high - peak));
        (height > 0.0).then_some((bin, height * 2.0 / (high - low)))
    };
    (0..=window / 2).filter_map(weight).collect()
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
        let tone = (0..400).map(|i| (std::f32::consts::TAU * i as f32 / 16.0).sin());
        let frame: Vec<f32> = Filterbank::new(400, 80).powers(tone).collect();
        let loudest = (0..80).max_by(|&a, &b| frame[a].total_cmp(&frame[b]));
        // Band 26 is centred on 1005 Hz.
        assert_eq!(loudest, Some(26));
    }
}
