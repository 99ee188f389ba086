//! What hearing needs from a speech recogniser.

/// Turns 16 kHz mono speech into words.
pub trait Recogniser: Send {
    /// Analyses up to 30 seconds of audio once, so that several questions can be put to it.
    fn analyse(&self, samples: &[f32]) -> Box<dyn Analysis + '_>;
}

/// A stretch of audio as a recogniser understands it.
pub trait Analysis {
    /// The log-probability that the audio opens with `phrase`. Work may end early, with any value
    /// below `floor`, once the answer is known to be that low.
    fn opens_with(&mut self, phrase: &str, floor: f32) -> f32;

    /// The words that follow `opening`, which may be empty. Noise has no words.
    fn transcribe(&mut self, opening: &str) -> Transcript;

    /// Like [`Self::transcribe`], but leaning towards sentences like `examples`.
    /// There is no result unless `wanted` accepts it.
    fn transcribe_like(
        &mut self,
        opening: &str,
        examples: &str,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Option<Transcript>;
}

/// One reading of some audio.
pub struct Transcript {
    /// The words.
    pub text: String,
    /// Their log-probability, given the audio alone.
    pub score: f32,
}
