//! Decides when to recognise a request in progress, and when it is over.

use std::time::Duration;

use super::tape::{Samples, millis};
use crate::config::language::Language;

/// Within Whisper's 30 seconds.
const LONGEST: Samples = millis(28_000);
/// How often speech that has not paused is recognised, and when first.
const REDRAFT: Samples = millis(1500);
const FIRST_DRAFT: Samples = millis(3000);
/// Quiet of this length may be the end, so recognition starts.
pub const BREATH: Samples = millis(48);
/// After this much, no faint ending is still to come, and words in doubt get a second look.
const SETTLED: Samples = millis(256);
/// Sound that brings no new words for this long is noise.
const WORDLESS: Samples = millis(2500);

/// How likely it is that more words will follow a text. It sets how long a pause ends the turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// A whole command that can be taken back: "what time is it".
    Complete,
    /// The same, but people often add to it: "set a timer for an hour".
    Extensible,
    /// Nothing shows either way, or a mistake could not be put right.
    Unknown,
    /// Plainly unfinished: "set a timer for".
    Unfinished,
}

impl Ending {
    /// The pause that ends the turn, given the one that the settings ask for.
    fn pause(self, usual: Samples) -> Samples {
        match self {
            Self::Complete => usual / 5,
            Self::Extensible => usual * 9 / 20,
            Self::Unknown => usual,
            Self::Unfinished => usual * 2,
        }
    }

    /// Whether the turn ends before the full pause, and so may have to be reopened.
    pub fn is_early(self) -> bool {
        matches!(self, Self::Complete | Self::Extensible)
    }
}

/// What the recogniser made of the turn so far.
#[derive(Clone)]
pub struct Draft {
    pub text: String,
    /// See [`super::recogniser::Transcript::path`].
    pub path: Vec<u32>,
    pub ending: Ending,
    /// Whether it had the second look.
    pub careful: bool,
    /// Where the audio that it covers ends.
    pub until: Samples,
    pub took: Duration,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Wait,
    Recognise { careful: bool },
    Finish,
}

/// Why a turn began.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// Jarvis was called, or was listening.
    Invited,
    /// Someone spoke while Jarvis had the floor.
    Interruption,
    /// The user went on after these words had been taken as the whole request.
    Reopened(String),
}

pub struct Turn {
    pub start: Samples,
    pub origin: Origin,
    /// The wake word as it was said, if the turn opens with it.
    pub opening: Option<String>,
    /// Whether the wake word was said, even if it has since been cut off.
    pub called: bool,
    /// Once it has been recognised.
    pub language: Language,
    pub draft: Option<Draft>,
    /// When the words last changed.
    worded: Samples,
}

impl Turn {
    pub fn new(start: Samples, origin: Origin, opening: Option<String>) -> Self {
        let (called, language) = (opening.is_some(), Language::default());
        Self { start, origin, called, language, opening, draft: None, worded: start }
    }

    pub fn text(&self) -> &str {
        self.draft.as_ref().map_or("", |draft| &draft.text)
    }

    /// Returns whether the words are new. If they are not, they keep the spelling that they had.
    pub fn revise(&mut self, mut draft: Draft) -> bool {
        // Noise after a request can drown it in the longer audio, but the words were still said.
        let same = |old: &&Draft| {
            draft.text.is_empty() || super::bare(&old.text) == super::bare(&draft.text)
        };
        let new = match self.draft.as_ref().filter(same) {
            Some(old) => {
                (draft.text, draft.ending) = (old.text.clone(), old.ending);
                false
            }
            None => true,
        };
        self.worded = if new { draft.until } else { self.worded };
        self.draft = Some(draft);
        new
    }

    /// Whether the draft covers all the speech, which ended at `voiced`.
    pub fn is_current(&self, voiced: Samples) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.until >= voiced + BREATH)
    }

    /// What to do at `now`, when the last speech ended at `voiced`.
    ///
    /// While `behind` the microphone, a draft is made only if the turn cannot end without it.
    pub fn step(&self, now: Samples, voiced: Samples, usual_pause: Samples, behind: bool) -> Step {
        let (quiet, too_long) = (now - voiced, now - self.start >= LONGEST);
        let last_look = too_long || quiet >= if behind { usual_pause } else { SETTLED };
        match &self.draft {
            Some(draft) if draft.until >= self.worded + WORDLESS => Step::Finish,
            Some(draft) if self.is_current(voiced) || draft.until == now => {
                match draft.careful || draft.ending.is_early() {
                    true if too_long || quiet >= draft.ending.pause(usual_pause) => Step::Finish,
                    false if last_look => Step::Recognise { careful: true },
                    _ => Step::Wait,
                }
            }
            _ if last_look => Step::Recognise { careful: true },
            _ if behind => Step::Wait,
            // Not as speech is fading, when the draft at the pause would have to wait for this one.
            _ if quiet >= BREATH || (quiet == 0 && now >= self.next_draft()) => {
                Step::Recognise { careful: false }
            }
            _ => Step::Wait,
        }
    }

    /// The first one comes later, because most commands have paused by then.
    fn next_draft(&self) -> Samples {
        self.draft.as_ref().map_or(self.start + FIRST_DRAFT, |draft| draft.until + REDRAFT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draft(text: &str, ending: Ending, careful: bool, until: u64) -> Draft {
        Draft {
            text: text.into(),
            path: vec![],
            ending,
            careful,
            until: millis(until),
            took: Duration::ZERO,
        }
    }

    /// The times in milliseconds of each draft and of the end, for speech that stops at `voiced`.
    fn run(voiced: u64, ending: Ending, behind: bool, words: impl Fn(u64) -> String) -> Vec<u64> {
        let (mut turn, mut times) = (Turn::new(0, Origin::Invited, None), vec![]);
        for now in 0.. {
            let step =
                |turn: &Turn| turn.step(millis(now), millis(voiced.min(now)), millis(600), behind);
            if let Step::Recognise { careful } = step(&turn) {
                turn.revise(draft(&words(now), ending, careful, now));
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
        assert_eq!(run(Ending::Complete), [1048, 1120]);
        assert_eq!(run(Ending::Extensible), [1048, 1270]);
        assert_eq!(run(Ending::Unknown), [1048, 1256, 1600]);
        assert_eq!(run(Ending::Unfinished), [1048, 1256, 2200]);
    }

    #[test]
    fn a_slow_machine_recognises_once() {
        assert_eq!(run(9000, Ending::Complete, true, |_| "words".into()), [9600, 9600]);
    }

    #[test]
    fn noise_that_brings_no_new_words_ends_the_turn() {
        assert_eq!(
            run(60_000, Ending::Unknown, false, |_| "words".into()),
            [3000, 4500, 6000, 6000]
        );
    }

    #[test]
    fn words_are_not_lost_to_the_noise_after_them() {
        let mut turn = Turn::new(0, Origin::Invited, None);
        turn.revise(draft("stop", Ending::Unknown, false, 1000));
        assert!(!turn.revise(draft("", Ending::Unknown, false, 1400)));
        assert_eq!(turn.text(), "stop");
    }

    #[test]
    fn endless_talk_is_cut_off() {
        assert_eq!(
            run(60_000, Ending::Unknown, false, |now| now.to_string()).last(),
            Some(&28_000)
        );
    }
}
