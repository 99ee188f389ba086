//! Chooses the moments at which the recogniser looks for a keyword, and how far back it looks.

use crate::hearing::activity::{Burst, LEAD_IN, PAUSE};
use crate::hearing::tape::{SYLLABLE, Samples, Tape, millis};

/// Long enough for "Hey Jarvis", said slowly.
const NAME: Samples = millis(1100);
/// That, and the words before it that would show it to be in the middle of a sentence.
const PHRASE: Samples = millis(1700);
/// Noise can hold a burst open for minutes, so it is searched this often.
const STEP: Samples = millis(500);
/// No word is shorter.
const SHORTEST: Samples = millis(96);
/// The first stage may be sure before the last sound of the name.
const REST_OF_NAME: Samples = millis(160);
/// Sound that is 10 dB below the last word, for this long, is not the same sentence.
const QUIETER: f32 = 0.1;
const BREAK: Samples = millis(256);

/// How far back a search can reach.
pub const REACH: Samples = LEAD_IN + PHRASE;

#[derive(Default)]
pub struct Spotter {
    searched_to: Samples,
    due: Option<Samples>,
}

impl Spotter {
    /// With no first stage, a search is due when a burst pauses, or has gone on long enough.
    pub fn after_speech(&mut self, burst: Burst, now: Samples) -> bool {
        let due = if now - burst.end >= PAUSE {
            burst.end > self.searched_to && burst.end - burst.start >= SHORTEST
        } else {
            now - burst.start >= NAME && now - self.searched_to >= STEP
        };
        self.searched_to = if due { now } else { self.searched_to };
        due
    }

    /// With one, it is due a moment after that has `fired`.
    pub fn after_firing(&mut self, fired: bool, now: Samples) -> bool {
        self.due = self.due.or(fired.then_some(now + REST_OF_NAME));
        self.due.take_if(|due| *due <= now).is_some()
    }
}

/// Where the phrase that has just ended began, going by loudness alone. A television in the
/// background is speech too, but quieter.
pub fn phrase_start(tape: &Tape) -> Samples {
    let (now, mut start) = (tape.end(), None);
    let loud = tape.loudest(now.saturating_sub(millis(800)), now) * QUIETER;
    for back in (SYLLABLE..=PHRASE.min(now)).step_by(SYLLABLE as usize) {
        let at = now - back;
        if tape.loudest(at, at + SYLLABLE) >= loud {
            start = Some(at);
        } else if start.is_some_and(|start| start - at >= BREAK) {
            break;
        }
    }
    start.unwrap_or(now)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn searches(start: u64, end: u64) -> Vec<u64> {
        let mut spotter = Spotter::default();
        let due = |now: &u64| {
            let burst = Burst { start: millis(start), end: millis(end.min(*now)), voiced: 0 };
            spotter.after_speech(burst, millis(*now))
        };
        (start..end + 2000).filter(due).collect()
    }

    #[test]
    fn a_word_is_searched_once_and_a_click_never() {
        assert_eq!([searches(1000, 1600), searches(1000, 1050)], [vec![1728], vec![]]);
    }

    #[test]
    fn a_long_burst_is_searched_from_end_to_end() {
        assert_eq!(searches(1000, 2800), [2100, 2600, 2928]);
    }

    #[test]
    fn a_phrase_spans_short_gaps_but_not_a_quieter_background() {
        let mut tape = Tape::default();
        for (length, level) in [(1024, 0.1), (256, 0.8), (128, 0.0), (512, 1.0), (128, 0.1)] {
            tape.record(&vec![level; millis(length) as usize]);
        }
        assert_eq!(phrase_start(&tape), millis(1024));
    }
}
