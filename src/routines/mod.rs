//! Everything that happens unprompted: alarms, reminders and the user's own routines.
//!
//! Nothing here reads a clock or does I/O. `service::scheduler` runs what this decides.

mod built_in;
mod crontab;
mod days;
mod describe;
pub mod limits;
mod missed;
mod progress;
mod resolve;
mod schedule;
#[cfg(test)]
mod tests;

use chrono::{DateTime, TimeDelta, TimeZone, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::built_in::built_in;
pub use self::days::{dates, fits, read_figures};
use self::limits::Limit;
pub use self::missed::Missed;
pub use self::progress::Due;
use self::progress::Progress;
pub use self::resolve::{Lean, Problem, resolve};
pub use self::schedule::{Schedule, local_instant};
use crate::store::{Id, Record};
use crate::timers;

/// Something to do, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Routine {
    /// Its number.
    pub id: Id,
    /// How it gets attention, and what the user calls it.
    pub kind: Kind,
    /// Its name, if it was given one.
    pub name: Option<String>,
    /// When it fires.
    pub trigger: Trigger,
    /// What it does then. An alarm has no steps, and a reminder has one.
    pub steps: Vec<Step>,
    /// False while it is paused.
    pub enabled: bool,
    /// The firing that has begun, until the user has been told of it.
    pub unfinished: Option<DateTime<Utc>>,
    pub(crate) progress: Progress,
}

/// The kinds of routine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It rings until it is stopped.
    Alarm,
    /// It says its text, and shows it with Snooze and Done.
    Reminder,
    /// It takes its steps, and says their replies.
    Routine,
}

/// One thing that a routine does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Says this text.
    Say(String),
    /// Runs this request as if the user had made it, and says the reply.
    Request(String),
    /// Starts a background task that researches this, and writes a report.
    Task(String),
}

/// When a routine fires.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// By the clock.
    Schedule(Schedule),
    /// When something happens.
    Event(Event),
}

/// What a routine can wait for. The fields are those of an `event` in `times.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "on", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each field is described with its variant")]
pub enum Event {
    /// The service has started.
    Startup,
    /// The wake word was heard for the first time today, outside quiet hours.
    FirstWake,
    /// There has been no request for this many seconds.
    Quiet { seconds: u64 },
    /// The machine has woken from sleep.
    Resume,
    /// A gauge has passed one of these limits.
    Limits { limits: Vec<Limit> },
    /// A program has called `Signal` with this name.
    Signal { name: String },
    /// A thing in the home has come into this state.
    Change { thing: String, state: String },
    /// An MQTT message has come on this topic, with this payload if one is given.
    Message { topic: String, payload: Option<String> },
    /// A meeting begins in this many seconds.
    Meeting { seconds: u64 },
}

impl Record for Routine {
    const TABLE: &'static str = "routines";

    fn id(&self) -> Id {
        self.id
    }
}

impl Kind {
    /// The word for it on D-Bus.
    pub fn name(self) -> &'static str {
        match self {
            Self::Alarm => "alarm",
            Self::Reminder => "reminder",
            Self::Routine => "routine",
        }
    }
}

impl Step {
    /// What it says or asks.
    pub fn text(&self) -> &str {
        let (Self::Say(text) | Self::Request(text) | Self::Task(text)) = self;
        text
    }
}

impl Routine {
    /// A routine with no name, which first fires after `now`.
    pub fn new(
        id: Id,
        kind: Kind,
        trigger: Trigger,
        steps: Vec<Step>,
        now: &DateTime<impl TimeZone>,
    ) -> Self {
        let (name, progress) = (None, Progress::default());
        let mut new =
            Self { id, kind, name, trigger, steps, enabled: true, unfinished: None, progress };
        new.start_from(now);
        new
    }

    /// The same routine with this name.
    pub fn named(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    /// Its schedule, unless it waits for an event.
    pub fn schedule(&self) -> Option<&Schedule> {
        if let Trigger::Schedule(schedule) = &self.trigger { Some(schedule) } else { None }
    }

    /// Whether it fires once and is then removed.
    pub fn is_one_off(&self) -> bool {
        self.schedule().is_some_and(Schedule::is_once)
    }

    /// Whether the user chose the very moment that it fires, so that quiet hours do not hold it.
    pub fn was_asked_for(&self) -> bool {
        use Event::{Change, Meeting, Message};
        matches!(self.trigger, Trigger::Event(Change { .. } | Message { .. } | Meeting { .. }))
            || self.kind == Kind::Alarm
            || self.schedule().is_some_and(Schedule::names_its_times)
    }

    /// A firing that is found this late, after sleep or downtime, is missed.
    pub fn too_late(&self) -> TimeDelta {
        let allowance = |step: &Step| match step {
            Step::Request(_) => TimeDelta::minutes(45),
            Step::Say(_) => TimeDelta::hours(2),
            Step::Task(_) => TimeDelta::hours(6),
        };
        match self.kind {
            Kind::Alarm => timers::TOO_LATE,
            _ => self.steps.iter().map(allowance).min().unwrap_or(TimeDelta::hours(2)),
        }
    }
}
