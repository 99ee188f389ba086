//! What hearing needs from a speech recogniser.

use crate::config::language::Language;

/// Turns 16 kHz mono speech into words.
pub trait Recogniser: Send {
    /// Analyses up to 30 seconds of audio once, so that several questions can be put to it.
    fn analyse(&self, samples: &[f32]) -> Box<dyn Analysis + '_>;
}

/// A stretch of audio as a recogniser understands it.
pub trait Analysis {
    /// The probability that the speech is in `language`.
    fn is_in(&self, language: Language) -> f32;

    /// Takes it to be in `language` from now on. Until then it is English.
    fn read_in(&mut self, language: Language);

    /// The log-probability that the audio opens with `phrase`. Work may end early, with any value
    /// below `floor`, once the answer is known to be that low.
    fn opens_with(&mut self, phrase: &str, floor: f32) -> f32;

    /// The words that follow `opening`, which may be empty. Noise has no words.
    ///
    /// `earlier` is the [`Transcript::path`] of an earlier part of this audio, which saves work.
    fn transcribe(&mut self, opening: &str, earlier: &[u32]) -> Transcript;

    /// Like [`Self::transcribe`], but the result is a sentence that the `hints` allow, or nothing.
    fn transcribe_like(&mut self, opening: &str, hints: &Hints) -> Option<Transcript>;
}

/// What the audio is expected to hold.
pub struct Hints<'a> {
    /// Sentences to lean towards.
    pub examples: &'a str,
    /// Whether a transcript will do.
    pub wanted: &'a dyn Fn(&str) -> bool,
    /// Sorted sentences, one of which will do instead if it fits the audio nearly as well.
    pub near: &'a [Vec<&'a str>],
}

/// One reading of some audio.
pub struct Transcript {
    /// The words.
    pub text: String,
    /// Their log-probability, given the audio alone.
    pub score: f32,
    /// How the recogniser reached them, in its own terms.
    pub path: Vec<u32>,
}
