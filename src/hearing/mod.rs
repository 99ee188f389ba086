//! Turns samples into events: the wake word, and the words of each request.
//!
//! Time here is counted in samples, so a recording gives the same events at any speed.

mod barge;
mod expectations;
mod listener;
pub mod recogniser;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
pub mod thread;
mod tongue;
mod turn;
mod wake;
pub mod whisper;

use std::time::Duration;

use jarvis_signal::{activity, ear, mel, tape};

use crate::config::language::Language;

pub use barge::Busy;
pub use expectations::Expectations;
pub use listener::{Listener, PATIENCE};
pub use turn::Ending;

/// Something that was heard.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The wake word was said.
    Wake,
    /// An array has found the talker, this many degrees anticlockwise from its x axis.
    Direction(u16),
    /// Someone has begun to speak while Jarvis has the floor, so it should fall silent for now.
    Interrupting,
    /// That was no request, so Jarvis may go on.
    Resume,
    /// Nothing followed the wake word, so the user is waiting for a sign.
    Waiting,
    /// The words of a request so far.
    Draft(String),
    /// The user has paused after these words, and may or may not go on.
    Paused(String),
    /// A request is over.
    Heard(Request),
    /// No request came in time, and hearing is asleep again.
    GaveUp,
    /// "Stop" was said with no wake word, while that was allowed.
    Stop,
    /// An utterance ended, whatever it held.
    Speech,
}

/// A whole spoken request.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Its words, without the wake word.
    pub text: String,
    /// Whether it is the last request over again, with the words that the user went on to add.
    pub amends: bool,
    /// The silence that ended it.
    pub pause: Duration,
    /// The time spent recognising it, which falls within the pause on a fast machine.
    pub recognition: Duration,
    /// The language that it was heard in.
    pub language: Language,
    /// Its sound, at 16 kHz.
    pub sound: std::sync::Arc<[f32]>,
}

/// Only the letters and digits of `text`, in lower case, for comparing transcripts.
fn bare(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
