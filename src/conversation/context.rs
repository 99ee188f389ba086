//! What each channel's last turn leaves for the next: an open question, or something to call "it".

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};

use super::Channel;
use crate::commands::{self, Command, Reading};
use crate::tools::{Call, Detail, Outcome, Status};

const QUESTION_LASTS: TimeDelta = TimeDelta::seconds(30);
const SUBJECT_LASTS: TimeDelta = TimeDelta::minutes(2);

/// An answer counts only where it was asked for.
#[derive(Default)]
pub struct Context(HashMap<Channel, Last>);

struct Last {
    /// Absent if a model took the turn.
    call: Option<Call>,
    outcome: Outcome,
    /// The calls that wait for the answer to its question.
    waiting: Vec<Call>,
    at: DateTime<Utc>,
}

/// What a request means, in its context.
pub enum Meaning {
    /// With none, it is for a model.
    Commands(Vec<Command>),
    /// It confirms or denies the call with this number.
    Consent(u64, bool),
}

impl Context {
    pub fn keep(
        &mut self,
        channel: Channel,
        call: Option<Call>,
        outcome: Outcome,
        waiting: Vec<Call>,
        at: DateTime<Utc>,
    ) {
        // Nobody answers for a routine, so it can never confirm anything.
        if channel != Channel::Routine {
            self.0.insert(channel, Last { call, outcome, waiting, at });
        }
    }

    /// A question that was cut off has not been asked, so no "yes" can answer it.
    pub fn withdraw_confirmation(&mut self, channel: Channel) {
        self.0.retain(|own, last| *own != channel || !last.outcome.waits_for_a_person());
    }

    /// Drops the last turn. Returns the number of its call, if that waits for a person.
    pub fn forget(&mut self, channel: Channel) -> Option<u64> {
        self.0.remove(&channel)?.outcome.confirmation()
    }

    pub fn is_dictating(&self) -> bool {
        let last = self.0.get(&Channel::Voice);
        last.is_some_and(|last| last.outcome.status == Status::Ask(Detail::Dictation))
    }

    pub fn close_questions(&mut self) {
        self.0.retain(|_, last| !matches!(last.outcome.status, Status::Ask(_)));
    }

    /// Anything but "repeat that" uses the last turn up.
    pub fn understand(
        &mut self,
        channel: Channel,
        reading: &Reading,
        now: DateTime<Utc>,
    ) -> Meaning {
        let last =
            if reading.commands == [Command::Repeat] { None } else { self.0.remove(&channel) };
        last.and_then(|last| last.colour(reading, now))
            .unwrap_or_else(|| Meaning::Commands(reading.commands.clone()))
    }
}

impl Last {
    /// What `reading` means after this turn, if that makes a difference.
    fn colour(self, reading: &Reading, now: DateTime<Utc>) -> Option<Meaning> {
        let Self { call, outcome, waiting, at } = self;
        let asked = (now - at).abs() < QUESTION_LASTS;
        let calls = match (call, outcome.status) {
            _ if outcome.waits_for_a_person() => {
                return Some(Meaning::Consent(
                    outcome.confirmation().filter(|_| asked)?,
                    commands::consent(reading)?,
                ));
            }
            // "No" and "ten minutes" answer the model's question, and are not commands.
            (None, _) if asked && outcome.reply.ends_with(['?', '？']) => {
                (!reading.exact || reading.commands == [Command::Dismiss]).then(Vec::new)?
            }
            (Some(call), Status::Ask(detail)) if asked => {
                [commands::complete(call, detail, reading)?].into_iter().chain(waiting).collect()
            }
            (Some(call), Status::Done) if now - at < SUBJECT_LASTS => {
                commands::follow_up(&call.tool, &outcome.subject, reading)?
            }
            _ => return None,
        };
        Some(Meaning::Commands(calls.into_iter().map(Command::Call).collect()))
    }
}
