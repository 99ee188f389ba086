//! How the microphones move together at each frequency, which is what tells sources apart.

use super::{BINS, Spectra};
use crate::fft::Complex;

pub struct Covariance {
    pub size: usize,
    /// A square matrix for each bin, row by row, summed over `frames`.
    sums: Vec<Complex>,
    pub frames: f32,
}

impl Covariance {
    pub fn new(size: usize) -> Self {
        Self { size, sums: vec![Complex::ZERO; BINS * size * size], frames: 0.0 }
    }

    pub fn observe(&mut self, spectra: &Spectra) {
        for (bin, matrix) in self.sums.chunks_mut(self.size * self.size).enumerate() {
            for (row, one) in matrix.chunks_mut(self.size).zip(spectra) {
                row.iter_mut()
                    .zip(spectra)
                    .for_each(|(sum, other)| *sum += one[bin] * other[bin].conj());
            }
        }
        self.frames += 1.0;
    }

    /// Adds `other`, after letting all but `keep` of this one go.
    pub fn absorb(&mut self, other: &Self, keep: f32) {
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, new)| *sum = *sum * keep + new);
        self.frames = self.frames * keep + other.frames;
    }

    pub fn at(&self, bin: usize) -> &[Complex] {
        &self.sums[bin * self.size * self.size..][..self.size * self.size]
    }

    /// One microphone's power, summed over the frames.
    pub fn power(&self, bin: usize, microphone: usize) -> f32 {
        self.at(bin)[microphone * (self.size + 1)].re
    }
}
