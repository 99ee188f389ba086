//! Jarvis's arithmetic on samples and weights. It is a crate of its own so that it alone need be
//! optimised for the tests, which play sound in real time. They are in `src/hearing/tests/`.

pub mod activity;
pub mod array;
pub mod claps;
pub mod detector;
pub mod ear;
pub mod echo;
pub mod fft;
pub mod mel;
pub mod neural;
pub mod resample;
pub mod stillness;
pub mod tape;
pub mod whisper;

use serde::{Deserialize, Serialize};

/// The sample rate that the microphone is converted to.
pub const HEARING_RATE: u32 = 16_000;
/// The work of beamforming grows as the cube of their number.
pub const MOST_MICROPHONES: usize = 8;

/// One microphone of an array.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Microphone {
    /// Counted from 0.
    pub channel: usize,
    /// Its place, in millimetres.
    pub x: f32,
    /// The same, a quarter turn anticlockwise.
    pub y: f32,
}
