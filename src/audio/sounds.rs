//! The chime and the timer's ring, at [`MIXING_RATE`].

use std::f32::consts::TAU;

use super::MIXING_RATE;

/// Two quick rising notes: Jarvis is listening.
pub fn chime() -> Vec<f32> {
    [note(784.0, 0.07, 0.2), note(1175.0, 0.13, 0.2)].concat()
}

/// One round of a timer's ring. It is short, which leaves quiet in which to hear "stop".
pub fn ring() -> Vec<f32> {
    [note(1047.0, 0.16, 0.6), note(1319.0, 0.16, 0.6), note(1568.0, 0.4, 0.6)].concat()
}

/// A struck note that dies away to nothing.
fn note(hertz: f32, seconds: f32, loudness: f32) -> Vec<f32> {
    let sample = |index: u32| {
        let time = index as f32 / MIXING_RATE as f32;
        let envelope = (time / 0.004).min(1.0) * (1.0 - time / seconds).powi(2);
        loudness * envelope * (TAU * hertz * time).sin()
    };
    (0..(seconds * MIXING_RATE as f32) as u32).map(sample).collect()
}
