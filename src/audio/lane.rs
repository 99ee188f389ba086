//! A queue of samples into the mixer, which the audio thread reads without locking or freeing.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use super::MIXING_RATE;

/// Sound that is cut off fades over 5 ms, or it would click.
const FADE: u64 = MIXING_RATE as u64 / 200;

/// Counts of samples since the lane was made.
#[derive(Default)]
pub(super) struct Progress {
    written: AtomicU64,
    played: AtomicU64,
    /// Everything before this is no longer wanted.
    cleared: AtomicU64,
    held: AtomicBool,
}

impl Progress {
    pub fn queued(&self) -> u64 {
        self.written.load(SeqCst).saturating_sub(self.played.load(SeqCst))
    }

    pub fn clear(&self) {
        self.cleared.store(self.written.load(SeqCst), SeqCst);
        self.held.store(false, SeqCst);
    }
}

/// The writing end.
pub struct Lane {
    samples: rtrb::Producer<f32>,
    pub(super) progress: Arc<Progress>,
}

/// The mixer's end. It gives silence when the lane is empty, and never ends.
pub(super) struct LaneSource {
    samples: rtrb::Consumer<f32>,
    progress: Arc<Progress>,
    /// How many steps of a fade the sound is below its full level.
    faded: u64,
}

impl Lane {
    pub(super) fn new(seconds: usize) -> (Self, LaneSource) {
        let (producer, consumer) = rtrb::RingBuffer::new(seconds * MIXING_RATE as usize);
        let progress = Arc::<Progress>::default();
        (
            Self { samples: producer, progress: progress.clone() },
            LaneSource { samples: consumer, progress, faded: 0 },
        )
    }

    /// Queues as many of `samples` as fit, and returns the rest.
    pub fn push<'a>(&mut self, samples: &'a [f32]) -> &'a [f32] {
        let (pushed, rest) = self.samples.push_partial_slice(samples);
        self.progress.written.fetch_add(pushed.len() as u64, SeqCst);
        rest
    }

    /// How much is still to be mixed.
    pub fn queued(&self) -> Duration {
        Duration::from_secs(self.progress.queued()) / MIXING_RATE
    }

    /// How much has ever been queued.
    pub fn written(&self) -> Duration {
        Duration::from_secs(self.progress.written.load(SeqCst)) / MIXING_RATE
    }

    /// Lets another thread silence the lane.
    pub fn silencer(&self) -> Silencer {
        Silencer(self.progress.clone())
    }
}

/// Silences a [`Lane`] at once, even while its writer is busy.
pub struct Silencer(Arc<Progress>);

impl Silencer {
    /// Drops everything queued so far.
    pub fn clear(&self) {
        self.0.clear();
    }

    /// Keeps what is queued from being played, or lets it go on.
    pub fn hold(&self, held: bool) {
        self.0.held.store(held, SeqCst);
    }
}

impl Iterator for LaneSource {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let Progress { played, cleared, held, .. } = &*self.progress;
        let unwanted = cleared.load(SeqCst).saturating_sub(played.load(SeqCst));
        if unwanted == 0 && !held.load(SeqCst) {
            self.faded = self.faded.saturating_sub(1);
        } else if self.faded + 1 < FADE {
            self.faded += 1;
        } else {
            if let Some(rest) =
                self.samples.read_chunk(unwanted as usize).ok().filter(|_| unwanted > 0)
            {
                rest.commit_all();
                played.fetch_add(unwanted, SeqCst);
                self.faded = 0;
            }
            return Some(0.0);
        }
        let Ok(sample) = self.samples.pop() else { return Some(0.0) };
        played.fetch_add(1, SeqCst);
        Some(sample * (1.0 - self.faded as f32 / FADE as f32))
    }
}

impl rodio::Source for LaneSource {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> rodio::ChannelCount {
        NonZero::<u16>::MIN
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        const { NonZero::new(MIXING_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clearing_fades_what_was_queued_and_spares_what_comes_after() {
        let (mut lane, source) = Lane::new(1);
        lane.push(&[1.0; 5000]);
        lane.silencer().clear();
        lane.push(&[-1.0; 10]);
        let played: Vec<f32> = source.take(FADE as usize + 11).collect();
        let (fade, after) = played.split_at(FADE as usize);
        assert!(fade[0] > 0.9 && fade.is_sorted_by(|a, b| a > b));
        assert_eq!(after, [&[-1.0; 10][..], &[0.0]].concat());
        assert_eq!(lane.queued(), Duration::ZERO);
    }

    #[test]
    fn what_is_held_goes_on_from_where_it_was() {
        let (mut lane, mut source) = Lane::new(1);
        lane.push(&[1.0; 1000]);
        let mut sounding = |held| {
            lane.silencer().hold(held);
            source.by_ref().take(2000).filter(|&sample| sample > 0.0).count() as u64
        };
        assert_eq!([sounding(true), sounding(true), sounding(false)], [FADE - 1, 0, 1001 - FADE]);
    }
}
