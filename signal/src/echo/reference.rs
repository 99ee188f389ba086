//! Keeps the spectra of what was played, and finds how long it takes to come back.

use std::collections::VecDeque;
use std::ops::Range;

use super::{BINS, padded};
use crate::fft::{Complex, Fft};
use crate::tape::{FRAME, Frame};

/// The delays that are searched, in frames: 640 ms, which covers a Bluetooth speaker.
pub const LAGS: usize = 40;
/// The length of echo that is cancelled, in frames: 192 ms.
pub const SPAN: usize = 12;
/// The strongest echo lies within this many frames of the start of that.
pub const DIRECT: usize = 3;
/// 250 Hz to 4 kHz, which every speaker gives.
const TELLING: Range<usize> = 8..130;
/// A spectrum with less power than this is silence.
const AUDIBLE: f32 = 0.01;
/// Another delay must agree with the microphone this well, and this much better than the old one.
const LEAST_AGREEMENT: f32 = 40.0;
const ADVANTAGE: f32 = 2.5;

pub struct Reference {
    last: Frame,
    /// The newest first.
    spectra: VecDeque<Vec<Complex>>,
    /// For each delay, the running sum of the phase between what was played and what was heard.
    agreement: Vec<Vec<Complex>>,
    delay: usize,
    /// How many frames have had sound.
    sounded: usize,
    /// Whether the delay has been found.
    found: bool,
}

impl Reference {
    pub fn new() -> Self {
        Self {
            last: [0.0; FRAME as usize],
            spectra: vec![vec![Complex::ZERO; BINS]; LAGS + SPAN].into(),
            agreement: vec![vec![Complex::ZERO; TELLING.len()]; LAGS],
            delay: 0,
            sounded: 0,
            found: false,
        }
    }

    /// Takes the next frame of both. Returns whether the delay has changed.
    pub fn advance(&mut self, fft: &Fft, played: &Frame, heard: &Frame) -> bool {
        let newest =
            fft.spectrum(std::mem::replace(&mut self.last, *played).into_iter().chain(*played));
        self.sounded += usize::from(is_audible(&newest));
        self.spectra.pop_back();
        self.spectra.push_front(newest);

        let heard = fft.spectrum(padded(heard));
        let score = |(sums, played): (&mut Vec<Complex>, &Vec<Complex>)| {
            for ((sum, heard), played) in sums.iter_mut().zip(&heard[TELLING]).zip(&played[TELLING])
            {
                let product = heard * played.conj();
                *sum = *sum * 0.98 + product / (product.norm_sqr().sqrt() + 1e-4);
            }
            sums.iter().map(Complex::norm_sqr).sum::<f32>() / TELLING.len() as f32
        };
        let scores: Vec<f32> = self.agreement.iter_mut().zip(&self.spectra).map(score).collect();
        let now = scores[self.delay..].iter().take(DIRECT).copied().fold(0.0, f32::max);
        let best =
            (0..LAGS).max_by(|&one, &other| scores[one].total_cmp(&scores[other])).unwrap_or(0);
        let changed = scores[best] > LEAST_AGREEMENT.max(now * ADVANTAGE);
        self.found |= now > LEAST_AGREEMENT;
        if changed {
            self.delay = best.saturating_sub(1);
        }
        changed
    }

    /// The [`SPAN`] spectra whose echo is arriving now, the newest first.
    pub fn echoing(&self) -> impl Iterator<Item = &[Complex]> {
        self.spectra.range(self.delay..self.delay + SPAN).map(Vec::as_slice)
    }

    /// The newest spectra, back to the one whose strongest echo is arriving. Until the delay can be
    /// known, that may be any of them.
    pub fn suspects(&self) -> impl Iterator<Item = &[Complex]> {
        let lags = if self.has_come_back() { self.delay..self.delay + DIRECT } else { 0..LAGS };
        self.spectra.range(lags).map(Vec::as_slice)
    }

    /// Whether the echo has been found, or sound has played for so long that there is none.
    pub fn has_come_back(&self) -> bool {
        self.found || self.sounded > LAGS
    }
}

pub fn is_audible(spectrum: &[Complex]) -> bool {
    spectrum.iter().map(Complex::norm_sqr).sum::<f32>() > AUDIBLE
}
