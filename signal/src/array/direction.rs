//! Works out where a beam points.

use std::f32::consts::TAU;
use std::ops::Range;

use super::WINDOW;
use super::steering::Steering;
use crate::HEARING_RATE;
use crate::Microphone;
use crate::fft::Complex;

const MILLIMETRES_A_SECOND: f32 = 343_000.0;
/// 300 Hz to 5 kHz. Below that, microphones so close hear all directions alike.
const TELLING: Range<usize> = 20..320;

/// The direction from which a plane wave best explains how the talker arrives.
///
/// Microphones in a line cannot tell one side of it from the other.
pub fn of(steering: &Steering, microphones: &[Microphone]) -> u16 {
    let fit = |degrees: u16| {
        let (sin, cos) = f32::from(degrees).to_radians().sin_cos();
        let at = |bin: usize| {
            let (aim, hertz) =
                (&steering.0[bin], (bin * HEARING_RATE as usize) as f32 / WINDOW as f32);
            let aligned = microphones.iter().zip(&aim.arrival).map(|(place, arrival)| {
                let lead = (place.x * cos + place.y * sin) / MILLIMETRES_A_SECOND;
                arrival * Complex::cis(-TAU * hertz * lead)
            });
            let power: f32 = aim.arrival.iter().map(Complex::norm_sqr).sum();
            // Where the talker is faint, what seems to be their arrival is mostly the noise's.
            (aim.novelty * aim.share).powi(2) * aligned.sum::<Complex>().norm_sqr()
                / (power + f32::MIN_POSITIVE)
        };
        (degrees, TELLING.map(at).sum::<f32>())
    };
    let best = |candidates: &mut dyn Iterator<Item = u16>| {
        candidates.map(fit).max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |best| best.0)
    };
    let rough = best(&mut (0..360).step_by(10));
    best(&mut (rough + 354..=rough + 366)) % 360
}
