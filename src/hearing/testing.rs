//! Sounds for tests.

use std::sync::LazyLock;

pub use super::tape::power;
use crate::speaking::piper::Voice;

/// `text` in a voice that sounds the same on every run.
pub fn dictate(text: &str) -> Vec<f32> {
    static VOICE: LazyLock<Voice> = LazyLock::new(|| {
        let name = crate::config::Settings::default().speaking.voice;
        Voice::load(&crate::test_models(), &name).unwrap().steady()
    });
    VOICE.dictate(text).unwrap().iter().map(|sample| sample / 2.0).collect()
}

pub fn silence(millis: usize) -> Vec<f32> {
    vec![0.0; millis * 16]
}

/// `samples` with white noise of this `width` from peak to peak.
pub fn hiss(samples: &[f32], width: f32) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(samples.len() as u64);
    samples.iter().map(|sample| sample + (random.f32() - 0.5) * width).collect()
}
