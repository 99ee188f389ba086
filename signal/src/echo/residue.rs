//! Tells what the filter left of an echo from a sound in the room.

use super::reference::Reference;
use crate::fft::{Complex, Fft};
use crate::tape::Frame;

/// The edges in bins of twelve bands, from 125 Hz to 4.7 kHz.
const EDGES: [usize; BANDS + 1] = [4, 8, 12, 17, 23, 30, 38, 48, 60, 75, 94, 118, 150];
const BANDS: usize = 12;
/// The share of a signal's power that a Hann window keeps.
const HANN_POWER: f32 = 0.375;
/// The share of an echo's power that is still about a frame later.
const LINGERING: f32 = 0.6;
/// The share that a speaker's distortion spreads to every other band.
const DISTORTION: f32 = 0.03;
/// How many times the usual residue or noise a band must hold to be something else.
const MARGIN: f32 = 8.0;

#[derive(Default)]
pub struct Residue {
    /// The last frame, before and after the filter.
    last: Option<(Frame, Frame)>,
    bands: [Band; BANDS],
}

#[derive(Default)]
struct Band {
    /// The power that was played and that the filter is unsure of, each dying away.
    played: f32,
    doubt: f32,
    level: f32,
    noise: f32,
    /// Slow sums of what was left and what was played.
    leak: (f32, f32),
}

impl Residue {
    /// `left` is `heard` after the filter, and `doubt` the power that it may have missed.
    pub fn is_only_echo(
        &mut self,
        fft: &Fft,
        reference: &Reference,
        heard: &Frame,
        left: &Frame,
        doubt: &[f32],
    ) -> bool {
        let first = self.last.is_none();
        let (heard_before, left_before) =
            self.last.replace((*heard, *left)).unwrap_or((*heard, *left));
        let [heard, left] = [[heard_before, *heard], [left_before, *left]]
            .map(|frames| fft.windowed(frames.concat()));
        let mut unexplained = [0.0; BANDS];
        for (index, band) in self.bands.iter_mut().enumerate() {
            let bins = EDGES[index]..EDGES[index + 1];
            let played = reference
                .suspects()
                .map(|spectrum| power(&spectrum[bins.clone()]))
                .fold(0.0, f32::max);
            band.played = (played * HANN_POWER).max(band.played * LINGERING);
            band.doubt =
                (doubt[bins.clone()].iter().sum::<f32>() * HANN_POWER).max(band.doubt * LINGERING);
            let (left, heard) = (&left[bins.clone()], &heard[bins]);
            band.level = if first { power(left) } else { 0.7 * band.level + 0.3 * power(left) };
            band.noise = (band.level + 1e-9).min(if first { f32::MAX } else { band.noise * 1.01 });
            unexplained[index] = unlike_the_estimate(heard, left);
        }

        let spread =
            DISTORTION * self.bands.iter().map(|band| band.played).sum::<f32>() / BANDS as f32;
        let expected = self.bands.each_ref().map(|band| {
            // Until something is known, the echo may be as loud as what was played.
            let leak =
                if reference.has_come_back() { band.leak.0 / (band.leak.1 + 1e-6) } else { 0.1 };
            MARGIN * leak * (band.played + spread) + band.doubt
        });
        if (0..BANDS).filter(|&index| expected[index] > self.bands[index].noise).count() < 2 {
            return false;
        }
        let stands_out = |index: &usize| {
            unexplained[*index] > expected[*index] + MARGIN * self.bands[*index].noise
        };
        let foreign: Vec<f32> =
            (0..BANDS).filter(stands_out).map(|index| unexplained[index]).collect();
        let someone = foreign.len() >= 2
            && foreign.iter().sum::<f32>() > 0.4 * unexplained.iter().sum::<f32>();

        // Someone's voice must not be learnt as a leak, yet a real leak must be in the end.
        let weight = if someone { 0.25 } else { 1.0 };
        for (index, Band { leak, noise, played, .. }) in self.bands.iter_mut().enumerate() {
            let (keep, left) =
                (1.0 - 0.01 * weight, (unexplained[index] - *noise).clamp(0.0, expected[index]));
            *leak = (keep * leak.0 + weight * left, keep * leak.1 + weight * (*played + spread));
        }
        !someone
    }
}

fn power(bins: &[Complex]) -> f32 {
    bins.iter().map(Complex::norm_sqr).sum()
}

/// The power of what is `left`, less any part that is the filter's estimate at another level.
fn unlike_the_estimate(heard: &[Complex], left: &[Complex]) -> f32 {
    let estimate: Vec<Complex> = heard.iter().zip(left).map(|(heard, left)| heard - left).collect();
    let shared: Complex =
        left.iter().zip(&estimate).map(|(left, estimate)| left * estimate.conj()).sum();
    power(left) - shared.norm_sqr() / (power(&estimate) + 1e-9)
}
