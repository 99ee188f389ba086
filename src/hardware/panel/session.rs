//! What a panel is told, and which of its lines count as presses. It has no I/O and no clock.
//!
//! A line that confirms or unmutes must quote a random key that Jarvis sent for that one occasion.
//! Jarvis's own lines have other words before the key, so no piece of an echo can pass for a press.

use std::time::{Duration, Instant};

use super::lines::{Line, Lines};
use crate::hardware::Light;

/// The light goes out between two questions, so that a press meant for one cannot answer the next.
const BETWEEN_QUESTIONS: Duration = Duration::from_secs(2);
/// Long enough for the user to run `doctor`.
const NOISE_REMEMBERED: Duration = Duration::from_secs(600);

/// What a person did.
#[derive(Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Press {
    Talk,
    Stop,
    Mute,
    Unmute,
    /// Let the call with this number run.
    Confirm(u64),
    /// Drop the calls with these numbers.
    Deny(Vec<u64>),
}

struct Question {
    calls: Vec<u64>,
    key: String,
}

/// One connection to a panel.
#[derive(Default)]
pub struct Session {
    lines: Lines,
    /// The last lines sent about the light and the question.
    told: [String; 2],
    unmute_key: Option<String>,
    question: Option<Question>,
    no_question_until: Option<Instant>,
    noisy_until: Option<Instant>,
}

impl Session {
    /// What to send, so that the panel shows `light` and asks about the `waiting` calls.
    pub fn show(&mut self, light: Light, waiting: &[u64], now: Instant) -> String {
        self.noisy_until.take_if(|until| *until <= now);
        self.no_question_until.take_if(|until| *until <= now);
        let lines = [self.light(light), self.question(waiting, now)];
        let mut text = String::new();
        for (line, told) in lines.into_iter().zip(&mut self.told) {
            if line != *told {
                text += &format!("{line}\n");
                *told = line;
            }
        }
        text
    }

    /// When [`Self::show`] is due even if nothing changes.
    pub fn deadline(&self) -> Option<Instant> {
        self.no_question_until.into_iter().chain(self.noisy_until).min()
    }

    /// Whether something has lately come that is not in the protocol.
    pub fn is_noisy(&self) -> bool {
        self.noisy_until.is_some()
    }

    /// The presses that `bytes` complete.
    pub fn receive(&mut self, bytes: &[u8], now: Instant) -> Vec<Press> {
        let press = |&byte: &u8| match self.lines.push(byte)? {
            Line::Whole(line) => self.read(&String::from_utf8_lossy(&line), now),
            Line::TooLong => self.noise(now),
        };
        bytes.iter().filter_map(press).collect()
    }

    fn light(&mut self, light: Light) -> String {
        let line = format!("light {light:?}").to_lowercase();
        if light == Light::Muted {
            format!("{line} {}", self.unmute_key.get_or_insert_with(new_key))
        } else {
            self.unmute_key = None;
            line
        }
    }

    fn question(&mut self, waiting: &[u64], now: Instant) -> String {
        self.end_question_if(|question| question.calls != waiting, now);
        if self.question.is_none() && self.no_question_until.is_none() && !waiting.is_empty() {
            self.question = Some(Question { calls: waiting.into(), key: new_key() });
        }
        match &self.question {
            None => "question none".into(),
            Some(Question { calls, key }) if calls.len() == 1 => format!("question one {key}"),
            Some(Question { key, .. }) => format!("question several {key}"),
        }
    }

    fn end_question_if(
        &mut self,
        over: impl FnOnce(&mut Question) -> bool,
        now: Instant,
    ) -> Option<Vec<u64>> {
        let question = self.question.take_if(over)?;
        self.no_question_until = Some(now + BETWEEN_QUESTIONS);
        Some(question.calls)
    }

    /// A press with an old key came too late. It is not noise, and does nothing.
    fn read(&mut self, line: &str, now: Instant) -> Option<Press> {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["talk"] => Some(Press::Talk),
            ["stop"] => Some(Press::Stop),
            ["mute"] => Some(Press::Mute),
            ["unmute", key] if is_key(key) => {
                self.unmute_key.take_if(|own| own == key).map(|_| Press::Unmute)
            }
            // One light cannot say which of several calls a press would confirm.
            ["confirm", key] if is_key(key) => self
                .end_question_if(|question| question.key == key && question.calls.len() == 1, now)
                .map(|calls| Press::Confirm(calls[0])),
            ["deny", key] if is_key(key) => {
                self.end_question_if(|question| question.key == key, now).map(Press::Deny)
            }
            // The panel has started, so what came before was its boot loader's chatter.
            ["hello"] => {
                (self.told, self.noisy_until) = Default::default();
                None
            }
            _ => self.noise(now),
        }
    }

    fn noise(&mut self, now: Instant) -> Option<Press> {
        self.noisy_until = Some(now + NOISE_REMEMBERED);
        None
    }
}

fn new_key() -> String {
    format!("{:016x}", fastrand::u64(..))
}

fn is_key(word: &str) -> bool {
    word.len() == 16 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The key in the line of `text` that begins with `start`.
    fn key(text: &str, start: &str) -> String {
        text.lines().find_map(|line| line.strip_prefix(start)).unwrap().trim().into()
    }

    fn press(session: &mut Session, word: &str, key: &str, now: Instant) -> Vec<Press> {
        session.receive(format!("{word} {key}\n").as_bytes(), now)
    }

    #[test]
    fn a_key_confirms_its_own_call_once_and_the_next_call_waits_for_a_gap() {
        let (mut session, now) = (Session::default(), Instant::now());
        let first = key(&session.show(Light::Asleep, &[7], now), "question one");
        assert_eq!(session.show(Light::Asleep, &[8], now), "question none\n");
        assert_eq!(press(&mut session, "confirm", &first, now), []);

        let later = session.deadline().unwrap();
        let second = key(&session.show(Light::Asleep, &[8], later), "question one");
        assert_eq!(press(&mut session, "confirm", &first, later), []);
        assert_eq!(press(&mut session, "confirm", &second, later), [Press::Confirm(8)]);
        assert_eq!(press(&mut session, "confirm", &second, later), []);
        assert!(later - now == BETWEEN_QUESTIONS && !session.is_noisy());
    }

    #[test]
    fn several_calls_can_be_denied_but_not_confirmed() {
        let (mut session, now) = (Session::default(), Instant::now());
        let key = key(&session.show(Light::Asleep, &[7, 8], now), "question several");
        assert_eq!(press(&mut session, "confirm", &key, now), []);
        assert_eq!(press(&mut session, "deny", &key, now), [Press::Deny(vec![7, 8])]);
    }

    #[test]
    fn noise_is_forgotten_in_time_and_then_nothing_is_due() {
        let (mut session, now) = (Session::default(), Instant::now());
        assert_eq!(session.receive(b"t\xffalk\ntalk\n", now), [Press::Talk]);
        assert!(session.is_noisy());
        session.show(Light::Asleep, &[], session.deadline().unwrap());
        assert_eq!((session.is_noisy(), session.deadline()), (false, None));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn noise_and_pieces_of_an_echo_never_confirm_or_unmute(
            junk in "(confirm|unmute|hello| |\n|[0-9a-f]{16}|.){0,40}",
            from in 0..60usize,
        ) {
            let (mut session, now) = (Session::default(), Instant::now());
            let echo = session.show(Light::Muted, &[7], now);
            let bytes = format!("\n{}{junk}\n", &echo[from.min(echo.len())..]);
            let presses = session.receive(bytes.as_bytes(), now);
            prop_assert!(!presses.iter().any(|press| matches!(press, Press::Confirm(_) | Press::Unmute)));
        }

        #[test]
        fn one_wrong_bit_in_a_line_never_turns_a_denial_into_consent(bit in 0..22 * 8usize) {
            let (mut session, now) = (Session::default(), Instant::now());
            let key = key(&session.show(Light::Muted, &[7], now), "question one");
            let mut line = format!("deny {key}\n").into_bytes();
            line[bit / 8] ^= 1 << (bit % 8);
            prop_assert_eq!(session.receive(&line, now), []);
        }
    }
}
