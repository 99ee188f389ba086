//! Chooses the stretches of audio to search for a keyword while asleep.

use std::ops::Range;

use super::activity::{Burst, LEAD_IN, PAUSE};
use super::tape::{Samples, millis};

/// Long enough for "Hey Jarvis", said slowly.
const WINDOW: Samples = millis(1100);
/// Noise can hold a burst open for minutes, so the window moves along it by this much.
const STEP: Samples = millis(500);
/// No word is shorter.
const SHORTEST: Samples = millis(96);

/// How far back a window can reach.
pub const REACH: Samples = LEAD_IN + WINDOW + PAUSE;

#[derive(Default)]
pub struct Spotter {
    searched_to: Samples,
}

impl Spotter {
    /// The stretch to search now, if one is due: when a burst pauses, or has filled a window.
    pub fn window(&mut self, burst: Burst, now: Samples) -> Option<Range<Samples>> {
        let paused = now - burst.end >= PAUSE;
        let due = if paused {
            burst.end > self.searched_to && burst.end - burst.start >= SHORTEST
        } else {
            now - burst.start >= WINDOW && now - self.searched_to >= STEP
        };
        if !due {
            return None;
        }
        self.searched_to = now;
        let start = burst.start.max(burst.end.saturating_sub(WINDOW));
        Some(start.saturating_sub(LEAD_IN)..now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn windows(start: u64, end: u64) -> Vec<Range<u64>> {
        let mut spotter = Spotter::default();
        let at = |now: u64| {
            spotter.window(Burst { start: millis(start), end: millis(end.min(now)) }, millis(now))
        };
        (start..end + 2000).filter_map(at).map(|w| w.start / 16..w.end / 16).collect()
    }

    #[test]
    fn a_word_is_searched_once_and_a_click_never() {
        assert_eq!(windows(1000, 1600), vec![700..1728; 1]);
        assert_eq!(windows(1000, 1050), []);
    }

    #[test]
    fn a_long_burst_is_searched_from_end_to_end() {
        assert_eq!(windows(1000, 2800), [700..2100, 1200..2600, 1400..2928]);
    }
}
