//! ALSA threads, devices and the mixer. This moves samples and decides nothing.

pub mod arrays;
pub mod capture;
pub mod devices;
mod encoding;
pub mod file;
mod health;
pub mod lane;
pub mod loopback;
pub mod microphone;
pub mod pcm;
pub mod playback;
mod priority;
pub mod raw;
mod selection;
pub mod sounds;
pub mod volume;

use std::time::Duration;

pub use alsa::Direction;
pub use jarvis_signal::{HEARING_RATE, resample};

/// The sample rate at which sounds are mixed, which is that of most Piper voices.
pub const MIXING_RATE: u32 = 22_050;

/// How soon a device that could not be opened is tried again.
const RETRY: Duration = Duration::from_secs(1);

/// How loud `samples` are on a meter's scale: 0 at -60 dBFS or less, and 1 at full scale.
pub fn level(samples: &[f32]) -> f32 {
    let power =
        samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len().max(1) as f32;
    (1.0 + power.log10() / 6.0).clamp(0.0, 1.0)
}

/// A sample within full scale. A broken float counts as silence, or it would poison filters.
fn sane(sample: f32) -> f32 {
    if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 }
}
