//! The ways that devices lay out a sample.

use alsa::pcm::Format;

/// A little-endian sample format.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    pub format: Format,
    pub bytes: usize,
    /// The number of bits that hold a signed integer, or none for a float.
    bits: Option<u32>,
}

/// In order of preference.
pub const ENCODINGS: [Encoding; 5] = [
    Encoding { format: Format::S32LE, bytes: 4, bits: Some(32) },
    Encoding { format: Format::S16LE, bytes: 2, bits: Some(16) },
    Encoding { format: Format::S243LE, bytes: 3, bits: Some(24) },
    Encoding { format: Format::S24LE, bytes: 4, bits: Some(24) },
    Encoding { format: Format::FloatLE, bytes: 4, bits: None },
];

const FULL_SCALE: f32 = 2_147_483_648.0;

impl Encoding {
    pub fn decode(self, bytes: &[u8]) -> f32 {
        let mut word = [0; 4];
        word[..self.bytes].copy_from_slice(bytes);
        match self.bits {
            Some(bits) => (i32::from_le_bytes(word) << (32 - bits)) as f32 / FULL_SCALE,
            None => f32::from_le_bytes(word),
        }
    }

    pub fn encode(self, sample: f32, bytes: &mut [u8]) {
        let word = match self.bits {
            Some(bits) => ((sample * FULL_SCALE) as i32 >> (32 - bits)).to_le_bytes(),
            None => sample.clamp(-1.0, 1.0).to_le_bytes(),
        };
        bytes.copy_from_slice(&word[..self.bytes]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn minus_a_half_has_the_bytes_that_alsa_documents() {
        let expected: [&[u8]; 5] =
            [&[0, 0, 0, 0xC0], &[0, 0xC0], &[0, 0, 0xC0], &[0, 0, 0xC0, 0xFF], &[0, 0, 0, 0xBF]];
        for (encoding, expected) in ENCODINGS.into_iter().zip(expected) {
            let mut bytes = vec![0; encoding.bytes];
            encoding.encode(-0.5, &mut bytes);
            assert_eq!(bytes, expected, "{encoding:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_sample_survives_and_a_loud_one_clips(sample in -2.0_f32..2.0) {
            for encoding in ENCODINGS {
                let mut bytes = vec![0; encoding.bytes];
                encoding.encode(sample, &mut bytes);
                prop_assert!((encoding.decode(&bytes) - sample.clamp(-1.0, 1.0)).abs() < 1e-4);
            }
        }
    }
}
