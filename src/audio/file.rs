//! Reads a WAV or FLAC file as the microphone would deliver it.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use rodio::{Decoder, Source};

use super::resample::Resampler;
use super::{HEARING_RATE, downmix};

/// Passes the recording to `take` in short blocks of 16 kHz mono, so any length fits in memory.
///
/// Returns how much of the length that the header states was missing or damaged, if any.
pub fn read(path: &Path, mut take: impl FnMut(&[f32])) -> Result<Option<Duration>> {
    let mut decoder =
        Decoder::try_from(File::open(path)?).context("not a readable WAV or FLAC file")?;
    let (rate, channels) = (decoder.sample_rate().get(), usize::from(decoder.channels().get()));
    let stated = decoder.total_duration().unwrap_or_default();
    let mut resampler = Resampler::new(rate, HEARING_RATE)?;
    let (mut frame, mut frames) = (Vec::with_capacity(channels), 0_u64);
    for sample in decoder.by_ref() {
        frame.push(sample);
        if frame.len() == channels {
            frames += 1;
            resampler.push(downmix(frame.drain(..))).map(&mut take);
        }
    }
    let missing = stated.saturating_sub(Duration::from_secs(frames) / rate);
    Ok((missing > Duration::from_millis(10)).then_some(missing))
}
