//! Recent audio, addressed by the number of samples since hearing began.

use std::time::Duration;

use crate::audio::HEARING_RATE;

/// A number of samples, or a position counted in them.
pub type Samples = u64;

pub const fn millis(count: u64) -> Samples {
    count * HEARING_RATE as u64 / 1000
}

pub fn samples(duration: Duration) -> Samples {
    millis(duration.as_millis() as u64)
}

pub fn duration(samples: Samples) -> Duration {
    Duration::from_micros(samples * 1_000_000 / u64::from(HEARING_RATE))
}

#[derive(Default)]
pub struct Tape {
    samples: Vec<f32>,
    start: Samples,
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

    pub fn erase_before(&mut self, position: Samples) {
        let count = self.index(position);
        self.samples.drain(..count);
        self.start += count as Samples;
    }

    fn index(&self, position: Samples) -> usize {
        (position.clamp(self.start, self.end()) - self.start) as usize
    }
}
