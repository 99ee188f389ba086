//! What Jarvis can do. Every action is a [`Tool`], and is reached only through the [`Gate`].

mod clock;
mod gate;
mod timer;

use std::sync::Arc;

use chrono::{DateTime, Local};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::gate::{Description, Gate};
use crate::config::Settings;
use crate::timers::Timers;

/// One thing that Jarvis can do.
pub trait Tool: Send + Sync + 'static {
    /// Its name, as `area.verb`.
    const NAME: &'static str;
    /// One sentence on what it does.
    const PURPOSE: &'static str;
    /// What it does to the world.
    const EFFECT: Effect;
    /// Its arguments, from which its schema is made.
    type Arguments: DeserializeOwned + JsonSchema + Send;

    /// Does it, and says what really happened.
    fn run(
        &self,
        arguments: Self::Arguments,
        context: &Context,
    ) -> impl Future<Output = Outcome> + Send;

    /// When what it would schedule would fire.
    fn schedule(&self, _arguments: &Self::Arguments, _context: &Context) -> Vec<DateTime<Local>> {
        Vec::new()
    }
}

/// What a tool does to the world, which decides what the gate asks of a call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// It changes nothing.
    Reads,
    /// What it changes can be put back.
    Reversible,
    /// What it changes cannot be put back.
    Irreversible,
    /// It sends the user's data off this machine.
    SendsData,
}

/// A request to run a tool.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// Its arguments by name.
    pub arguments: serde_json::Map<String, serde_json::Value>,
}

/// The circumstances of a call.
pub struct Context {
    /// The time of the request.
    pub now: DateTime<Local>,
    /// The settings in force.
    pub settings: Arc<Settings>,
}

/// How a call ended, and what to tell the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// A reply that claims no more than the status allows.
    pub reply: String,
}

/// The ways that a call can end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// It happened, and that was checked.
    Done,
    /// It was attempted, and the result cannot be seen.
    Unverified,
    /// It did not happen.
    Failed,
    /// Nothing happened yet: the reply asks for this detail.
    Ask(Detail),
    /// It goes on in the background.
    Started,
}

/// Something that a request left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// A length of time.
    Length,
    /// Which timer is meant.
    Timer,
}

impl Status {
    /// The word for it on D-Bus and in the journal.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Unverified => "unverified",
            Self::Failed => "failed",
            Self::Ask(_) => "ask",
            Self::Started => "started",
        }
    }

    /// This status with its reply.
    pub fn saying(self, reply: impl Into<String>) -> Outcome {
        Outcome { status: self, reply: reply.into() }
    }
}

/// A gate in front of every tool that Jarvis has.
pub fn built_in(timers: &Timers) -> Gate {
    Gate::default()
        .with(clock::Time)
        .with(clock::Date)
        .with(timer::Start(timers.clone()))
        .with(timer::Report(timers.clone()))
        .with(timer::Pause(timers.clone()))
        .with(timer::Resume(timers.clone()))
        .with(timer::Cancel(timers.clone()))
}
