//! Decides when a voice with no wake word may break in, and whether its words were for Jarvis.

use super::activity::Burst;
use super::bare;
use super::tape::{Samples, Tape, millis};
use super::turn::{Origin, Turn};

/// Less speech than this is a breath or a click.
const ENOUGH: Samples = millis(80);
/// A voice 12 dB below the user's is someone else's, or a television.
const FAINTEST: f32 = 1.0 / 16.0;

/// What Jarvis is doing, as far as that changes what it listens for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Busy {
    /// Nothing that can be interrupted.
    #[default]
    No,
    /// "Stop" is heard.
    Ringing,
    /// Any command is heard. Other talk is not, since nobody has called Jarvis.
    Announcing,
    /// Anything that the user says is heard.
    Answering,
}

#[derive(Default)]
pub struct Barge {
    /// Whether the settings let plain speech interrupt.
    pub allowed: bool,
    pub busy: Busy,
    /// The sentence that is being played.
    pub own_words: String,
    /// What Jarvis was doing and saying when someone last broke in. It may end before their turn does.
    interrupted: (Busy, String),
    /// The power of the user's voice in the last request.
    pub user_level: f32,
    /// Whether people are talking among themselves, so that waiting for them would never end.
    chatter: bool,
    /// A turn that ended early, and the time by which more speech belongs to it.
    pub early: Option<(Turn, Samples)>,
}

impl Barge {
    pub fn set_busy(&mut self, busy: Busy) {
        (self.busy, self.chatter) = (busy, false);
    }

    /// The turn that `burst`, which is still growing, reopens or begins at `start`, if any.
    pub fn break_in(&mut self, burst: Burst, start: Samples, tape: &Tape) -> Option<Turn> {
        let is_user = burst.voiced >= ENOUGH
            && tape.loudest(burst.start, burst.end) >= self.user_level * FAINTEST;
        if let Some((mut turn, _)) = self.early.take_if(|_| is_user) {
            turn.origin = Origin::Reopened(turn.text().into());
            return Some(turn);
        }
        let interrupts = match self.busy {
            Busy::Answering => is_user,
            Busy::Announcing => burst.voiced >= ENOUGH && !self.chatter,
            Busy::No | Busy::Ringing => false,
        };
        (self.allowed && interrupts).then(|| {
            self.interrupted = (self.busy, self.own_words.clone());
            Turn::new(start, Origin::Interruption, None)
        })
    }

    /// Whether the words of an interruption are Jarvis's own, which the canceller let through.
    pub fn is_echo(&self, text: &str) -> bool {
        let (is_one_word, text) = (!text.trim().contains(' '), bare(text));
        let holds = |sentence: &String| match is_one_word {
            // "Time" may be what is left of "timer", but "no" is not part of "notes".
            true => (sentence.split(' ').map(bare))
                .any(|own| own == text || (text.len() > 3 && own.starts_with(&text))),
            false => bare(sentence).contains(&text),
        };
        [&self.interrupted.1, &self.own_words].into_iter().any(holds)
    }

    /// Whether a finished turn is a request. If it is not, Jarvis goes on with what it was saying.
    pub fn is_request(&mut self, turn: &Turn, is_command: bool) -> bool {
        let (text, words) = (turn.text(), turn.text().split_whitespace().count());
        match &turn.origin {
            _ if words == 0 => false,
            Origin::Reopened(before) => bare(text).len() > bare(before).len(),
            Origin::Invited => true,
            Origin::Interruption if turn.called => true,
            Origin::Interruption if self.is_echo(text) => false,
            Origin::Interruption => {
                self.chatter = !is_command && words > 1;
                // A cough or a "mm-hm" comes out as one word.
                is_command || (words > 1 && self.interrupted.0 != Busy::Announcing)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_own_last_words_are_an_echo_even_once_it_has_fallen_silent() {
        let own_words = "Your timer for the notes is done.".into();
        let mut barge =
            Barge { allowed: true, busy: Busy::Announcing, own_words, ..Barge::default() };
        let burst = Burst { start: 0, end: ENOUGH, voiced: ENOUGH };
        assert!(barge.break_in(burst, 0, &Tape::default()).is_some());
        barge.own_words.clear();
        let texts = ["is done", "Done.", "time", "no", "stop", "what time is it"];
        assert_eq!(texts.map(|text| barge.is_echo(text)), [true, true, true, false, false, false]);
    }
}
