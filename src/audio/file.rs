//! Reads a WAV or FLAC file as the microphone would deliver it, and writes WAV.

use std::fs::File;
use std::io::{Cursor, ErrorKind};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::{MediaSource, MediaSourceStream};

use super::arrays::Layout;
use super::selection::Selection;

const UNREADABLE: &str = "not a readable WAV or FLAC file";

/// Passes the recording to `take` in short blocks of 16 kHz mono.
pub fn read(path: &Path, mut take: impl FnMut(&[f32])) -> Result<Option<Duration>> {
    read_channels(path, |_| Layout::Mixed, |_, block| take(block))
}

/// Passes the recording to `take` in short interleaved blocks at 16 kHz, so any length fits in
/// memory. `layout` chooses from the number of channels that it has.
///
/// Returns how much of the length that the header states was missing, if any. That is not an
/// error, because a recorder that writes to a pipe cannot know the length.
pub fn read_channels(
    path: &Path,
    layout: impl FnOnce(usize) -> Layout,
    take: impl FnMut(&Layout, &[f32]),
) -> Result<Option<Duration>> {
    decode(Box::new(File::open(path)?), Duration::MAX, layout, take)
}

/// A recording that is in memory, as 16 kHz mono.
pub fn from_bytes(bytes: Vec<u8>, longest: Duration) -> Result<Vec<f32>> {
    let (mut samples, source) = (Vec::new(), Box::new(Cursor::new(bytes)));
    decode(source, longest, |_| Layout::Mixed, |_, block| samples.extend(block))?;
    Ok(samples)
}

fn decode(
    source: Box<dyn MediaSource>,
    longest: Duration,
    layout: impl FnOnce(usize) -> Layout,
    mut take: impl FnMut(&Layout, &[f32]),
) -> Result<Option<Duration>> {
    let stream = MediaSourceStream::new(source, Default::default());
    let mut container = symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .context(UNREADABLE)?;
    let track = container.default_track(TrackType::Audio).context(UNREADABLE)?;
    let format = track.codec_params.as_ref().and_then(|codec| codec.audio()).context(UNREADABLE)?;
    let (rate, mut missing) = (format.sample_rate.unwrap_or(0), track.num_frames.unwrap_or(0));
    let channels = format.channels.as_ref().map(|all| all.count()).filter(|&count| count > 0);
    let channels = channels.context(UNREADABLE)?;
    let layout = layout(channels);
    let mut selection = Selection::new(layout.clone(), rate)?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(format, &Default::default())
        .context(UNREADABLE)?;

    let (mut samples, mut length) = (Vec::<f32>::new(), Duration::ZERO);
    while let Some(packet) =
        container.next_packet().or_else(end_if_cut_short).context("it is damaged")?
    {
        let audio = decoder.decode(&packet).context("it is damaged")?;
        audio.copy_to_vec_interleaved(&mut samples);
        length += Duration::from_secs(audio.frames() as u64) / rate;
        anyhow::ensure!(length <= longest, "it is longer than {} seconds", longest.as_secs());
        missing = missing.saturating_sub(audio.frames() as u64);
        for frame in samples.chunks_exact(channels) {
            selection.push(frame).into_iter().for_each(|block| take(&layout, block));
        }
    }
    Ok((missing > 0).then(|| Duration::from_secs(missing) / rate))
}

fn end_if_cut_short<T>(error: Error) -> Result<Option<T>, Error> {
    match error {
        Error::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => Ok(None),
        other => Err(other),
    }
}

/// Saves 16 kHz mono samples as a WAV file.
pub fn write(path: &Path, samples: &[f32]) -> Result<()> {
    Ok(std::fs::write(path, wav(samples, super::HEARING_RATE))?)
}

/// The bytes of a WAV file with these mono samples.
pub fn wav(samples: &[f32], sample_rate: u32) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let format = hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format };
    let mut bytes = Cursor::new(Vec::new());
    let written = hound::WavWriter::new(&mut bytes, format).and_then(|mut file| {
        samples.iter().try_for_each(|sample| file.write_sample((sample * 32_767.0) as i16))?;
        file.finalize()
    });
    written.expect("memory takes any write");
    bytes.into_inner()
}
