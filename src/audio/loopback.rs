//! Carries what the speaker plays to the microphone's thread, which pairs it with what is heard.

use super::HEARING_RATE;

/// What is kept in hand, so that a late block does not shift the pairing. It must be less than the
/// speaker's buffer, or an echo could come before its cause.
const CUSHION: usize = HEARING_RATE as usize * 20 / 1000;
/// More than this waiting means that the microphone has lost samples.
const BEHIND: usize = HEARING_RATE as usize * 150 / 1000;

/// The speaker's end, which takes 16 kHz samples, and the microphone's.
pub fn channel() -> (rtrb::Producer<f32>, Loopback) {
    let (producer, samples) = rtrb::RingBuffer::new(HEARING_RATE as usize);
    (producer, Loopback { samples, following: false })
}

/// The microphone's end.
pub struct Loopback {
    samples: rtrb::Consumer<f32>,
    following: bool,
}

impl Loopback {
    /// The sample that goes with the microphone's next, which is silence if nothing plays.
    pub(super) fn pop(&mut self) -> f32 {
        let sample = if self.following { self.samples.pop().ok() } else { None };
        self.following = sample.is_some();
        sample.unwrap_or(0.0)
    }

    /// Falls in step, if it is not. Call it when all of the microphone's samples have been read.
    ///
    /// Returns whether the speaker is open.
    pub(super) fn catch_up(&mut self) -> bool {
        let waiting = self.samples.slots();
        if (!self.following && waiting >= CUSHION) || waiting > BEHIND {
            self.samples.read_chunk(waiting - CUSHION).expect("they are there").commit_all();
            self.following = true;
        }
        self.following
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_from_the_latest_samples_and_again_after_running_dry() {
        let (mut speaker, mut loopback) = channel();
        for _ in 0..2 {
            assert!(!loopback.catch_up() && loopback.pop() == 0.0);
            (1..=1000).for_each(|sample| speaker.push(sample as f32).unwrap());
            assert!(loopback.catch_up());
            let paired: Vec<f32> = (0..=CUSHION).map(|_| loopback.pop()).collect();
            assert_eq!((paired[0], &paired[CUSHION - 1..]), (681.0, &[1000.0, 0.0][..]));
        }
    }
}
