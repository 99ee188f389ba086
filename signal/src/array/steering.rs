//! Finds the weights that pass a talker and let the least noise through.

use super::covariance::Covariance;
use super::{BINS, Spectra};
use crate::MOST_MICROPHONES;
use crate::fft::Complex;

/// Microphones are never quite as the statistics say, so each is given this much noise of its own.
const LOADING: f32 = 3e-5;
/// A frequency at which the beam passes mostly noise is turned down, but no further than this.
const LEAST_GAIN: f32 = 0.05;
const ROUNDS: usize = 5;
/// 250 Hz to 4 kHz.
const SPEECH: std::ops::Range<usize> = 16..256;

/// A value for each microphone, and zeros after them.
type Vector = [Complex; MOST_MICROPHONES];

pub struct Steering(pub Vec<Aim>);

/// The beam at one frequency.
#[derive(Clone, Default)]
pub struct Aim {
    weights: Vector,
    /// How the talker reaches each microphone.
    pub arrival: Vector,
    /// The share of the beam's power that is new, from 0 to 1.
    pub novelty: f32,
    /// The share of the microphones' power that is the talker's.
    pub share: f32,
}

impl Steering {
    /// The mean of the microphones.
    pub fn even(count: usize) -> Self {
        Self(vec![Aim { weights: [Complex::from(1.0 / count as f32); _], ..Aim::default() }; BINS])
    }

    pub fn towards(talker: &Covariance, noise: &Covariance) -> Self {
        // The talker comes out as the first microphone that is not dead hears them.
        let powers = (0..talker.size).map(|one| (8..BINS).map(|bin| talker.power(bin, one)).sum());
        let powers: Vec<f32> = powers.collect();
        let most = powers.iter().copied().fold(0.0, f32::max);
        let reference = powers.iter().position(|&power| power >= most / 4.0).unwrap_or(0);
        Self((0..BINS).map(|bin| aim(talker, noise, bin, reference).unwrap_or_default()).collect())
    }

    /// How much of what it passes is new, over the frequencies of speech.
    pub fn novelty(&self) -> f32 {
        self.0[SPEECH].iter().map(|aim| aim.novelty).sum::<f32>() / SPEECH.len() as f32
    }

    pub fn apply(&self, spectra: &Spectra) -> Vec<Complex> {
        let sum = |(bin, aim): (usize, &Aim)| {
            aim.weights
                .iter()
                .zip(spectra)
                .map(|(weight, spectrum)| weight.conj() * spectrum[bin])
                .sum()
        };
        self.0.iter().enumerate().map(sum).collect()
    }
}

/// The best beam is the main eigenvector of the talker's matrix over the noise's. Absent in silence.
fn aim(talker: &Covariance, noise: &Covariance, bin: usize, reference: usize) -> Option<Aim> {
    let size = talker.size;
    let total = |of: &Covariance| (0..size).map(|one| of.power(bin, one)).sum::<f32>();
    let scale = (total(noise) + total(talker) * 1e-4) / size as f32;
    let scaled = |of: &Covariance| of.at(bin).iter().map(|value| value / scale).collect::<Vec<_>>();
    let (wanted, mut unwanted) = (scaled(talker), scaled(noise));
    unwanted.iter_mut().step_by(size + 1).for_each(|power| *power += LOADING);
    let inverse = invert(unwanted.clone(), size);

    let mut beam = Vector::default();
    beam[reference] = Complex::ONE;
    for _ in 0..ROUNDS {
        beam = multiply(&inverse, &multiply(&wanted, &beam, size), size);
        let length = dot(&beam, &beam).sqrt();
        beam = beam.map(|value| value / length);
    }
    let arrival = multiply(&unwanted, &beam, size);
    let (old, all) = (dot(&beam, &arrival), dot(&beam, &multiply(&wanted, &beam, size)));
    let gain = arrival[reference].conj() / old;
    let novelty = (1.0 - old * talker.frames / (all * noise.frames.max(1.0))).max(0.0);
    let share = all / (old * old) * dot(&arrival, &arrival) * scale / total(talker);
    gain.is_finite().then(|| Aim {
        weights: beam.map(|value| value * gain * novelty.max(LEAST_GAIN)),
        arrival,
        novelty,
        share,
    })
}

fn dot(one: &Vector, other: &Vector) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one.conj() * other).re).sum()
}

fn multiply(matrix: &[Complex], vector: &Vector, size: usize) -> Vector {
    let mut product = Vector::default();
    for (value, row) in product.iter_mut().zip(matrix.chunks(size)) {
        *value = row.iter().zip(vector).map(|(a, b)| a * b).sum();
    }
    product
}

/// Gauss-Jordan in place. A loaded covariance is positive definite, and so needs no pivoting.
fn invert(mut matrix: Vec<Complex>, size: usize) -> Vec<Complex> {
    for pivot in 0..size {
        let scale = std::mem::replace(&mut matrix[pivot * size + pivot], Complex::ONE).inv();
        matrix[pivot * size..][..size].iter_mut().for_each(|value| *value *= scale);
        for row in (0..size).filter(|&row| row != pivot) {
            let factor = std::mem::take(&mut matrix[row * size + pivot]);
            for column in 0..size {
                let part = factor * matrix[pivot * size + column];
                matrix[row * size + column] -= part;
            }
        }
    }
    matrix
}
