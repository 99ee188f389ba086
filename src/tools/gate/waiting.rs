//! The calls that wait for a person. No tool can reach this.

use std::sync::atomic::{AtomicU64, Ordering};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::Value;
use tokio::sync::watch;

use crate::say;
use crate::tools::{Call, Caller, Context};

/// How long a call waits.
pub const EXPIRES_AFTER: TimeDelta = TimeDelta::minutes(2);
const MOST_WAITING: usize = 10;

/// One exact call, and what the person is asked.
#[derive(Clone, Debug, PartialEq)]
pub struct Pending {
    /// Its number, which is not used again in this run, nor easily in another.
    pub id: u64,
    /// The call in full, in Jarvis's words and never the caller's.
    pub description: String,
    /// When it lapses.
    pub expires: DateTime<Utc>,
    /// The turn that made it.
    pub turn: Option<u64>,
    pub(super) call: Call,
    pub(super) caller: Caller,
    off_the_record: bool,
}

impl Pending {
    /// `context`, with what is known of the request for this call.
    pub(super) fn within(&self, context: &Context) -> Context {
        Context {
            turn: context.turn.or(self.turn),
            off_the_record: context.off_the_record || self.off_the_record,
            ..context.clone()
        }
    }
}

pub struct Waiting {
    pub calls: watch::Sender<Vec<Pending>>,
    last_id: AtomicU64,
}

impl Default for Waiting {
    fn default() -> Self {
        // So that a number on the screen from before a restart confirms nothing.
        Self { calls: watch::Sender::default(), last_id: fastrand::u64(100..900_000).into() }
    }
}

impl Waiting {
    pub fn add(
        &self,
        call: Call,
        description: String,
        context: &Context,
        now: DateTime<Utc>,
    ) -> Pending {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed);
        let (&Context { caller, off_the_record, turn, .. }, expires) =
            (context, now + EXPIRES_AFTER);
        let pending = Pending { id, description, expires, call, caller, off_the_record, turn };
        self.calls.send_modify(|calls| {
            calls.retain(|old| old.call != pending.call);
            calls.push(pending.clone());
            calls.drain(..calls.len().saturating_sub(MOST_WAITING));
        });
        pending
    }

    /// It is gone afterwards, so that one confirmation is good for one run.
    pub fn take(&self, id: u64) -> Option<Pending> {
        let mut taken = None;
        self.calls.send_if_modified(|calls| {
            taken = calls.extract_if(.., |pending| pending.id == id).next();
            taken.is_some()
        });
        taken
    }
}

/// Values stay in JSON, so that none can pass for the end of the question or for another argument.
pub fn describe(Call { tool, arguments }: &Call) -> String {
    let plain = |name: &str| name.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '_');
    let argument = |(name, value): (&String, &Value)| match plain(name) {
        true => format!("{name} {value}"),
        false => format!("{} {value}", Value::from(&**name)),
    };
    let given: Vec<String> =
        arguments.iter().filter(|(_, value)| !value.is_null()).map(argument).collect();
    say!("call", tool = tool, count = given.len(), arguments = given.join(", "))
}
