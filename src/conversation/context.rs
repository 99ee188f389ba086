//! What each channel's last turn leaves for the next: an open question, or something to call "it".

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};

use super::Channel;
use crate::commands::{self, Command, Reading};
use crate::tools::{Call, Outcome, Status};

const QUESTION_LASTS: TimeDelta = TimeDelta::seconds(30);
const SUBJECT_LASTS: TimeDelta = TimeDelta::minutes(2);

/// An answer counts only where it was asked for.
#[derive(Default)]
pub struct Context(HashMap<Channel, Last>);

struct Last {
    call: Call,
    outcome: Outcome,
    /// The calls that wait for the answer to its question.
    waiting: Vec<Call>,
    at: DateTime<Utc>,
}

impl Context {
    pub fn keep(
        &mut self,
        channel: Channel,
        call: Call,
        outcome: Outcome,
        waiting: Vec<Call>,
        at: DateTime<Utc>,
    ) {
        // Nobody answers a routine.
        if channel != Channel::Routine {
            self.0.insert(channel, Last { call, outcome, waiting, at });
        }
    }

    pub fn close_questions(&mut self) {
        self.0.retain(|_, last| !matches!(last.outcome.status, Status::Ask(_)));
    }

    /// What `reading` means on `channel`. Anything but "repeat that" uses the last turn up.
    pub fn understand(
        &mut self,
        channel: Channel,
        reading: Reading,
        now: DateTime<Utc>,
    ) -> Vec<Command> {
        if reading.commands == [Command::Repeat] {
            return reading.commands;
        }
        let calls = self.0.remove(&channel).and_then(|Last { call, outcome, waiting, at }| {
            match outcome.status {
                Status::Ask(detail) if now - at < QUESTION_LASTS => Some(
                    [commands::complete(call, detail, &reading)?]
                        .into_iter()
                        .chain(waiting)
                        .collect(),
                ),
                Status::Done if now - at < SUBJECT_LASTS => {
                    commands::follow_up(&call.tool, &outcome.subject, &reading)
                }
                _ => None,
            }
        });
        calls.map_or(reading.commands, |calls: Vec<Call>| {
            calls.into_iter().map(Command::Call).collect()
        })
    }
}
