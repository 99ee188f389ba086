//! Keeps Jarvis from obeying a keyword that it is itself saying.

use crate::hearing::tape::{Samples, millis};

/// Allows for the speaker's buffer and the room's echo.
const TAIL: Samples = millis(300);

/// The time during which one keyword is ignored.
#[derive(Default)]
pub struct Mask {
    until: Samples,
}

impl Mask {
    /// Takes whether the sentence that starts playing at `now` holds the keyword.
    pub fn update(&mut self, saying_it: bool, now: Samples) {
        self.until = if saying_it { Samples::MAX } else { self.until.min(now + TAIL) };
    }

    pub fn covers(&self, position: Samples) -> bool {
        position < self.until
    }
}
