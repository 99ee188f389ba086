//! Decides which of the user's languages a request is in.

use super::recogniser::Analysis;
use super::tape::{Samples, millis};
use crate::config::language::Language;

/// A word or two, of which one may be the wake word, could be in almost any language.
const LONG_ENOUGH: Samples = millis(1800);
const CONFIDENT: f32 = 0.7;

pub struct Tongue {
    allowed: Vec<Language>,
    /// That of the last request, which holds until another is plainly spoken.
    pub current: Language,
}

impl Tongue {
    /// The first of those `allowed` is the usual one.
    pub fn new(allowed: &[Language]) -> Self {
        Self { allowed: allowed.into(), current: allowed.first().copied().unwrap_or_default() }
    }

    /// Goes back to the usual one.
    pub fn rewind(&mut self) {
        *self = Self::new(&self.allowed);
    }

    /// Whether there is anything to decide about speech of this `length`.
    pub fn may_change(&self, length: Samples) -> bool {
        self.allowed.len() > 1 && length >= LONG_ENOUGH
    }

    /// The language of `audio`, whose speech has this `length`.
    pub fn of(&self, audio: &dyn Analysis, length: Samples) -> Language {
        let is_plain =
            |language: &Language| self.may_change(length) && audio.is_in(*language) >= CONFIDENT;
        self.allowed.iter().copied().find(is_plain).unwrap_or(self.current)
    }
}
