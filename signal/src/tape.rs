//! Recent audio, addressed by the number of samples since hearing began.

use std::time::Duration;

use crate::HEARING_RATE;

/// A number of samples, or a position counted in them.
pub type Samples = u64;

/// Hearing moves on by 16 ms at a time.
pub const FRAME: Samples = 256;
pub type Frame = [f32; FRAME as usize];
/// Loudness is taken over about a syllable.
pub const SYLLABLE: Samples = 4 * FRAME;

pub const fn millis(count: u64) -> Samples {
    count * HEARING_RATE as u64 / 1000
}

pub fn samples(duration: Duration) -> Samples {
    millis(duration.as_millis() as u64)
}

pub fn duration(samples: Samples) -> Duration {
    Duration::from_micros(samples * 1_000_000 / u64::from(HEARING_RATE))
}

pub fn power(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len().max(1) as f32
}

/// All the channels as one, so that a dead microphone does not matter.
pub fn sum(channels: &[Frame]) -> Frame {
    std::array::from_fn(|index| channels.iter().map(|channel| channel[index]).sum())
}

#[derive(Default)]
pub struct Tape {
    samples: Vec<f32>,
    start: Samples,
    /// All that has been erased, if someone wants it.
    pub archive: Option<Vec<f32>>,
}

impl Tape {
    pub fn record(&mut self, samples: &[f32]) {
        self.samples.extend(samples);
    }

    pub fn end(&self) -> Samples {
        self.start + self.samples.len() as Samples
    }

    /// As much of the stretch as is still kept.
    pub fn between(&self, from: Samples, to: Samples) -> &[f32] {
        &self.samples[self.index(from.min(to))..self.index(to)]
    }

    /// The power of the loudest syllable in the stretch.
    pub fn loudest(&self, from: Samples, to: Samples) -> f32 {
        self.between(from, to).rchunks(SYLLABLE as usize).map(power).fold(0.0, f32::max)
    }

    /// Puts `samples` in place of the latest ones.
    pub fn overwrite(&mut self, samples: &[f32]) {
        self.samples.iter_mut().rev().zip(samples.iter().rev()).for_each(|(old, new)| *old = *new);
    }

    pub fn erase_before(&mut self, position: Samples) {
        let count = self.index(position);
        let erased = self.samples.drain(..count);
        if let Some(archive) = &mut self.archive {
            archive.extend(erased);
        }
        self.start += count as Samples;
    }

    fn index(&self, position: Samples) -> usize {
        (position.clamp(self.start, self.end()) - self.start) as usize
    }
}
