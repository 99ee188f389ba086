//! Keeps Jarvis from obeying a keyword that it is itself saying, or that was not said to it.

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

    /// Ignores it in any phrase that has begun by `now`.
    pub fn extend_to(&mut self, now: Samples) {
        self.until = self.until.max(now);
    }

    pub fn covers(&self, position: Samples) -> bool {
        position < self.until
    }
}
