//! Decides when to recognise a request in progress, and when it is over.

use std::time::Duration;

use super::activity::PAUSE;
use super::tape::{Samples, millis};

/// Within Whisper's 30 seconds.
const LONGEST: Samples = millis(28_000);
/// How often speech that has not paused is recognised.
const REDRAFT: Samples = millis(1500);

/// How likely it is that more words will follow a text. It sets how long a pause ends the turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// A whole command: "what time is it".
    Complete,
    /// A whole command that people often add to: "set a timer for an hour".
    Extensible,
    /// Nothing shows either way.
    Unknown,
    /// Plainly unfinished: "set a timer for".
    Unfinished,
}

impl Ending {
    /// The pause that ends the turn, given the one that the settings ask for.
    fn pause(self, usual: Samples) -> Samples {
        match self {
            Self::Complete => usual * 2 / 5,
            Self::Extensible => usual * 7 / 10,
            Self::Unknown => usual,
            Self::Unfinished => usual * 2,
        }
    }
}

/// What the recogniser made of the turn so far.
#[derive(Clone)]
pub struct Draft {
    pub text: String,
    pub ending: Ending,
    /// Where the audio that it covers ends.
    pub until: Samples,
    pub took: Duration,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Wait,
    Recognise,
    Finish,
}

pub struct Turn {
    pub start: Samples,
    /// The wake word as it was said, if the turn opens with it.
    pub opening: Option<String>,
    /// Whether the wake word was said, even if it has since been cut off.
    pub called: bool,
    pub draft: Option<Draft>,
    /// Whether the last draft found no new words, although the sound went on.
    only_noise: bool,
}

impl Turn {
    pub fn new(start: Samples, opening: Option<String>) -> Self {
        Self { start, called: opening.is_some(), opening, draft: None, only_noise: false }
    }

    pub fn revise(&mut self, mut draft: Draft) {
        // Noise after a request can drown it in the longer audio, but the words were still said.
        if let Some(old) = self.draft.as_ref().filter(|_| draft.text.is_empty()) {
            (draft.text, draft.ending) = (old.text.clone(), old.ending);
        }
        let same_words = |old: &Draft| super::bare(&old.text) == super::bare(&draft.text);
        let earlier = self.draft.as_ref().filter(|old| draft.until - old.until >= REDRAFT);
        self.only_noise = earlier.is_some_and(same_words);
        self.draft = Some(draft);
    }

    /// What to do at `now`, when the last speech ended at `voiced`.
    ///
    /// While `behind` the microphone, a draft is made only if the turn cannot end without it.
    pub fn step(&self, now: Samples, voiced: Samples, usual_pause: Samples, behind: bool) -> Step {
        let (quiet, too_long) = (now - voiced, now - self.start >= LONGEST);
        match &self.draft {
            Some(_) if self.only_noise => Step::Finish,
            Some(draft) if draft.until >= voiced + PAUSE || draft.until == now => {
                let over = too_long || quiet >= draft.ending.pause(usual_pause);
                if over { Step::Finish } else { Step::Wait }
            }
            _ if too_long || quiet >= usual_pause => Step::Recognise,
            _ if behind => Step::Wait,
            _ if quiet >= PAUSE => Step::Recognise,
            // Not as speech is fading, when the draft at the pause would have to wait for this one.
            _ if quiet == 0 && now >= self.next_draft() => Step::Recognise,
            _ => Step::Wait,
        }
    }

    /// The first one comes later, because most commands have paused by then.
    fn next_draft(&self) -> Samples {
        self.draft.as_ref().map_or(self.start + REDRAFT, |draft| draft.until) + REDRAFT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times in milliseconds of each draft and of the end, for speech that stops at `voiced`.
    fn run(voiced: u64, ending: Ending, behind: bool, words: impl Fn(u64) -> String) -> Vec<u64> {
        let (mut turn, mut times) = (Turn::new(0, None), vec![]);
        for now in 0.. {
            let step =
                |turn: &Turn| turn.step(millis(now), millis(voiced.min(now)), millis(800), behind);
            if step(&turn) == Step::Recognise {
                turn.revise(Draft {
                    text: words(now),
                    ending,
                    until: millis(now),
                    took: Duration::ZERO,
                });
                times.push(now);
            }
            if step(&turn) == Step::Finish {
                times.push(now);
                break;
            }
        }
        times
    }

    #[test]
    fn recognition_starts_with_the_pause_and_the_words_decide_its_length() {
        let run = |ending| run(1000, ending, false, |_| "words".into());
        assert_eq!(run(Ending::Complete), [1128, 1320]);
        assert_eq!(run(Ending::Extensible), [1128, 1560]);
        assert_eq!(run(Ending::Unknown), [1128, 1800]);
        assert_eq!(run(Ending::Unfinished), [1128, 2600]);
    }

    #[test]
    fn a_slow_machine_recognises_once() {
        assert_eq!(run(9000, Ending::Complete, true, |_| "words".into()), [9800, 9800]);
    }

    #[test]
    fn noise_that_brings_no_new_words_ends_the_turn() {
        assert_eq!(run(60_000, Ending::Unknown, false, |_| "words".into()), [3000, 4500, 4500]);
    }

    #[test]
    fn words_are_not_lost_to_the_noise_after_them() {
        let mut turn = Turn::new(0, None);
        for (until, text) in [(1000, "stop"), (1400, "")] {
            turn.revise(Draft {
                text: text.into(),
                ending: Ending::Unknown,
                until: millis(until),
                took: Duration::ZERO,
            });
        }
        assert_eq!(turn.draft.unwrap().text, "stop");
    }

    #[test]
    fn endless_talk_is_cut_off() {
        assert_eq!(
            run(60_000, Ending::Unknown, false, |now| now.to_string()).last(),
            Some(&28_000)
        );
    }
}
