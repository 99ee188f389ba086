//! Learns the path from the speaker to one microphone, as a Kalman filter for each frequency.
//!
//! Its steps shrink when it is sure of the path or hears someone else, so it needs no detector of
//! double talk.

use std::f32::consts::PI;

use super::reference::{DIRECT, Reference, SPAN, is_audible};
use super::{BINS, padded};
use crate::fft::{Complex, Fft};
use crate::tape::{FRAME, Frame};

/// How much weaker a room's echo is expected to be with each frame.
const DECAY: f32 = 0.7;
/// The share of the path's power that may change in a frame, as when someone moves.
const WANDER: f32 = 1.5e-3;
/// How much of each correction in time is taken to be the two clocks drifting.
const DRIFT_STEP: f32 = 0.03;
/// 500 parts in a million, in samples a frame.
const MOST_DRIFT: f32 = 0.13;
/// If this share of the error is just the estimate at another level, the volume has changed.
const RESCALE_AT: f32 = 0.3;

type Powers = [f32; BINS];

pub struct Filter {
    /// A spectrum for each frame of the echo, and how far out each value may be.
    path: Vec<Vec<Complex>>,
    uncertainty: Vec<Powers>,
    /// The samples by which the echo comes later each frame.
    drift: f32,
    error: Powers,
    /// Slow sums of what was heard and played, whose ratio no echo can exceed.
    heard: Powers,
    played: Powers,
    /// Quick sums of error times error, error times estimate, and estimate times estimate.
    products: [f32; 3],
}

/// The uncertainty of the path's part at `index`, before anything is known.
fn prior(index: usize) -> f32 {
    DECAY.powi(index.abs_diff(1) as i32)
}

fn radians(bin: usize) -> f32 {
    PI * bin as f32 / FRAME as f32
}

impl Filter {
    pub fn new() -> Self {
        Self {
            path: vec![vec![Complex::ZERO; BINS]; SPAN],
            uncertainty: (0..SPAN).map(|index| [prior(index); BINS]).collect(),
            drift: 0.0,
            error: [0.0; BINS],
            heard: [0.0; BINS],
            played: [0.0; BINS],
            products: [0.0; 3],
        }
    }

    /// Drops the path, after the delay has changed.
    pub fn forget(&mut self) {
        *self = Self {
            drift: self.drift,
            error: self.error,
            heard: self.heard,
            played: self.played,
            ..Self::new()
        };
    }

    /// Takes the echo out of `frame`. Returns the power of what it may have missed.
    pub fn clean(&mut self, fft: &Fft, reference: &Reference, frame: &mut Frame) -> Powers {
        self.follow_drift();
        let played: Vec<&[Complex]> = reference.echoing().collect();
        if !played.iter().any(|spectrum| is_audible(spectrum)) {
            return [0.0; BINS];
        }
        for (bin, heard) in fft.spectrum(padded(frame)).into_iter().enumerate() {
            let direct = played[..DIRECT].iter().map(|spectrum| spectrum[bin].norm_sqr());
            self.heard[bin] = 0.98 * self.heard[bin] + 2.0 * heard.norm_sqr();
            self.played[bin] = 0.98 * self.played[bin] + direct.sum::<f32>() / DIRECT as f32;
        }
        let echo = |bin: usize| {
            self.path.iter().zip(&played).map(|(part, played)| part[bin] * played[bin]).sum()
        };
        let estimate = fft.samples((0..BINS).map(echo).collect()).split_off(FRAME as usize);
        frame.iter_mut().zip(&estimate).for_each(|(sample, echo)| *sample -= echo);
        let missed =
            self.learn(fft, &played, &fft.spectrum(padded(frame)), reference.has_come_back());
        self.follow_volume(frame, &estimate);
        missed
    }

    fn learn(
        &mut self,
        fft: &Fft,
        played: &[&[Complex]],
        error: &[Complex],
        has_come_back: bool,
    ) -> Powers {
        let (mut missed, mut later, mut weight) = ([0.0; BINS], 0.0, 0.0);
        for (bin, error) in error.iter().enumerate() {
            let power: [f32; SPAN] = std::array::from_fn(|part| played[part][bin].norm_sqr());
            // With headphones there is no echo, and this keeps the filter from inventing one.
            let most = self.heard[bin] / (self.played[bin] + 1e-6);
            let doubt: [f32; SPAN] =
                std::array::from_fn(|part| self.uncertainty[part][bin].min(prior(part) * most));
            let expected: f32 = doubt.iter().zip(power).map(|(doubt, power)| doubt * power).sum();
            self.error[bin] = (self.error[bin] + error.norm_sqr()) / 2.0;
            let share = (expected + 2.0 * self.error[bin] + 1e-6).recip();

            let (mut turn, mut strength) = (0.0, 0.0);
            for part in 0..SPAN {
                let (path, uncertainty) =
                    (&mut self.path[part][bin], &mut self.uncertainty[part][bin]);
                let step = played[part][bin].conj() * error * doubt[part] * share;
                (turn, strength) = (turn + (step * path.conj()).im, strength + path.norm_sqr());
                *path += step;
                missed[bin] += power[part] * if has_come_back { doubt[part] } else { *uncertainty };
                if has_come_back {
                    *uncertainty = uncertainty.min(4.0 * doubt[part]);
                }
                *uncertainty *= 1.0 - 0.25 * doubt[part] * share * power[part];
                *uncertainty += WANDER * path.norm_sqr() + 1e-5 * prior(part);
            }
            // A delay turns each frequency in proportion, and counts where the echo is plain.
            let total: f32 = power.iter().sum();
            let trust = total / (total * strength + self.error[bin] + 1e-6) * radians(bin);
            (later, weight) = (later - turn * trust, weight + strength * trust * radians(bin));
        }
        if weight > 5.0 {
            self.drift = (self.drift + DRIFT_STEP * later / weight).clamp(-MOST_DRIFT, MOST_DRIFT);
        }
        // Each part may be only a frame long, or it would wrap around.
        for part in &mut self.path {
            *part =
                fft.spectrum(fft.samples(std::mem::take(part)).into_iter().take(FRAME as usize));
        }
        missed
    }

    fn follow_drift(&mut self) {
        for bin in 0..BINS {
            let turn = Complex::cis(-radians(bin) * self.drift);
            self.path.iter_mut().for_each(|part| part[bin] *= turn);
        }
    }

    /// Learning a new level step by step would take seconds. A path that only does harm goes too.
    fn follow_volume(&mut self, error: &[f32], estimate: &[f32]) {
        let pairs = [(error, error), (error, estimate), (estimate, estimate)];
        for (sum, (one, other)) in self.products.iter_mut().zip(pairs) {
            *sum = 0.8 * *sum + one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
        }
        let [error, shared, estimate] = self.products;
        if shared * shared <= RESCALE_AT * error * estimate + 1e-12 {
            return;
        }
        let change = (shared / estimate).clamp(-1.0, 1.0);
        self.products[1] = 0.0;
        for bin in 0..BINS {
            let strength: f32 = self.path.iter().map(|part| part[bin].norm_sqr()).sum();
            for part in 0..SPAN {
                self.uncertainty[part][bin] += change * change * prior(part) * strength;
                self.path[part][bin] *= 1.0 + change;
            }
        }
    }
}
