//! Whisper on rten's kernels, with a window only as long as the speech.

mod decoding;
#[doc(hidden)]
pub mod guards;
mod search;
mod vocabulary;

use std::path::Path;

use anyhow::Result;

use jarvis_signal::whisper as network;

use self::decoding::Decoding;
use self::network::{Decoder, Encoder};
use self::vocabulary::Vocabulary;
use super::mel::Filterbank;
use super::recogniser::{Analysis, Recogniser};
use crate::config::hearing::Size;
use crate::models::catalogue::{self, WHISPER_MERGES};
use crate::neural::Weights;

/// The spectrogram that it was trained on: its bands, and its frames in samples.
const BANDS: usize = 80;
const WINDOW: usize = 400;
const HOP: usize = 160;
/// The silence after the audio that is encoded in full, before stand-ins take over.
const PADDING_FRAMES: usize = 30;
const MOST_FRAMES: usize = 3000;

/// The Whisper speech recogniser.
pub struct Whisper {
    filterbank: Filterbank,
    encoder: Encoder,
    decoder: Decoder,
    vocabulary: Vocabulary,
}

impl Whisper {
    /// Loads the model from the folder that `jarvisctl models fetch` filled.
    pub fn load(models: &Path, size: Size) -> Result<Self> {
        let (encoder, decoder) = catalogue::whisper(size).load(models, |path| {
            let weights = Weights::open(path)?;
            Ok((Encoder::load(&weights)?, Decoder::load(&weights)?))
        })?;
        let vocabulary = WHISPER_MERGES.load(models, Vocabulary::load)?;
        Ok(Self { filterbank: Filterbank::new(WINDOW, BANDS), encoder, decoder, vocabulary })
    }

    /// Returns `frames` rows of log-mel values, with silence beyond both ends of `samples`.
    fn spectrogram(&self, samples: &[f32], frames: usize) -> Vec<f32> {
        let sample = |at: usize| samples.get(at.wrapping_sub(WINDOW / 2)).copied().unwrap_or(0.0);
        let row = |frame| self.filterbank.powers((frame * HOP..frame * HOP + WINDOW).map(sample));
        let levels: Vec<f32> =
            (0..frames).flat_map(row).map(|power| power.max(1e-10).log10()).collect();
        let floor = levels.iter().copied().fold(f32::MIN, f32::max) - 8.0;
        levels.iter().map(|level| (level.max(floor) + 4.0) / 4.0).collect()
    }
}

impl Recogniser for Whisper {
    fn analyse(&self, samples: &[f32]) -> Box<dyn Analysis + '_> {
        let frames = (samples.len() / HOP + PADDING_FRAMES).min(MOST_FRAMES);
        Box::new(rten::thread_pool().run(|| {
            let audio = self.encoder.encode(&self.spectrogram(samples, frames));
            Decoding::start(&self.decoder, &self.vocabulary, &audio, frames)
        }))
    }
}
