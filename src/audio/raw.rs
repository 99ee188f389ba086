//! Samples as other programs send them: little-endian integers with no header.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::encoding::ENCODINGS;
use super::resample::Resampler;

/// How such samples are laid out. The names are Wyoming's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Format {
    /// In hertz.
    pub rate: u32,
    /// The bytes in a sample.
    pub width: usize,
    /// How many are interleaved.
    pub channels: usize,
}

impl Format {
    /// One channel of 16 bits, as [`encode`] gives.
    pub const fn mono(rate: u32) -> Self {
        Self { rate, width: 2, channels: 1 }
    }
}

/// Brings a stream to one channel at another rate, wherever its pieces are cut.
pub struct Decoder {
    /// What it takes.
    pub format: Format,
    resampler: Resampler,
    spare: Vec<u8>,
}

impl Decoder {
    /// Refuses a format that no real sound has.
    pub fn new(format: Format, to: u32) -> Result<Self> {
        let Format { rate, width, channels } = format;
        ensure!((2..=4).contains(&width), "a sample must have 2 to 4 bytes, not {width}");
        ensure!((1..=8).contains(&channels), "there must be 1 to 8 channels, not {channels}");
        Ok(Self { format, resampler: Resampler::new(rate, to)?, spare: Vec::new() })
    }

    /// Returns the samples that `bytes` complete.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<f32> {
        let Format { width, channels, .. } = self.format;
        let encoding = ENCODINGS.iter().find(|encoding| encoding.bytes == width);
        let encoding = encoding.expect("the width was checked");
        self.spare.extend(bytes);
        let (mut frames, mut samples) = (self.spare.chunks_exact(width * channels), Vec::new());
        for frame in &mut frames {
            let sum: f32 = frame.chunks(width).map(|sample| encoding.decode(sample)).sum();
            samples.extend(self.resampler.push(sum / channels as f32).unwrap_or_default());
        }
        self.spare = frames.remainder().into();
        samples
    }
}

/// A sample in 16 bits.
pub fn quantise(sample: f32) -> i16 {
    (sample * 32_768.0) as i16
}

/// `samples` in 16 bits each.
pub fn encode(samples: &[f32]) -> Vec<u8> {
    samples.iter().flat_map(|&sample| quantise(sample).to_le_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn where_a_stream_is_cut_makes_no_difference(
            bytes in prop::collection::vec(any::<u8>(), 0..4000),
            (width, channels, piece) in (2..=4_usize, 1..=3_usize, 1..50_usize),
        ) {
            let decoder = || Decoder::new(Format { rate: 16_000, width, channels }, 16_000).unwrap();
            let mut in_pieces = decoder();
            let pieces: Vec<f32> = bytes.chunks(piece).flat_map(|part| in_pieces.push(part)).collect();
            prop_assert_eq!(pieces, decoder().push(&bytes));
        }
    }
}
