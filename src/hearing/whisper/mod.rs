//! Whisper on rten's kernels, with a window only as long as the speech.

mod decoding;
mod guards;
mod layers;
mod mel;
mod network;
mod search;
mod vocabulary;
mod weights;

use std::path::Path;

use anyhow::Result;

use self::decoding::Decoding;
use self::mel::{HOP, Spectrogram};
use self::network::{Decoder, Encoder};
use self::vocabulary::Vocabulary;
use self::weights::Weights;
use super::recogniser::{Analysis, Recogniser};
use crate::models::catalogue::{WHISPER_MERGES, WHISPER_WEIGHTS};

/// The silence after the audio that is encoded in full, before stand-ins take over.
const PADDING_FRAMES: usize = 30;
const MOST_FRAMES: usize = 3000;

/// The Whisper speech recogniser.
pub struct Whisper {
    spectrogram: Spectrogram,
    encoder: Encoder,
    decoder: Decoder,
    vocabulary: Vocabulary,
}

impl Whisper {
    /// Loads the model from the folder that `jarvisctl models fetch` filled.
    pub fn load(models: &Path) -> Result<Self> {
        let (encoder, decoder) = WHISPER_WEIGHTS.load(models, |path| {
            let weights = Weights::open(path)?;
            Ok((Encoder::load(&weights)?, Decoder::load(&weights)?))
        })?;
        let vocabulary = WHISPER_MERGES.load(models, Vocabulary::load)?;
        Ok(Self { spectrogram: Spectrogram::new(), encoder, decoder, vocabulary })
    }
}

impl Recogniser for Whisper {
    fn analyse(&self, samples: &[f32]) -> Box<dyn Analysis + '_> {
        let frames = (samples.len() / HOP + PADDING_FRAMES).min(MOST_FRAMES);
        Box::new(rten::thread_pool().run(|| {
            let audio = self.encoder.encode(&self.spectrogram.compute(samples, frames));
            Decoding::start(&self.decoder, &self.vocabulary, &audio, frames)
        }))
    }
}
