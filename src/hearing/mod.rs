//! Turns samples into events: the wake word, and the words of each request.
//!
//! Time here is counted in samples, so a recording gives the same events at any speed.

mod activity;
mod expectations;
mod keyword;
mod listener;
mod own_voice;
pub mod recogniser;
mod spotter;
mod tape;
pub mod thread;
mod turn;
pub mod whisper;

use std::time::Duration;

pub use expectations::Expectations;
pub use listener::{Listener, PATIENCE};
pub use turn::Ending;

/// Something that was heard.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The wake word was said.
    Wake,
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
    /// The silence that ended it.
    pub pause: Duration,
    /// The time spent recognising it, which falls within the pause on a fast machine.
    pub recognition: Duration,
}

/// Only the letters and digits of `text`, in lower case, for comparing transcripts.
fn bare(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
