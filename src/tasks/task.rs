//! A task's record. What it has read and written is in its folder.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::language::wording;
use crate::store::{Id, Record};

const LONGEST_TITLE: usize = 100;
/// So many interruptions of one step suggest that the step is their cause.
const MOST_INTERRUPTIONS: u32 = 3;

/// A request that is worked on in the background.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    /// Its number.
    pub id: Id,
    /// The name of its agent.
    pub agent: String,
    /// What was asked for.
    pub request: String,
    /// When.
    pub asked: DateTime<Utc>,
    /// How much it may use.
    pub budget: Budget,
    /// What the user has added since, oldest first.
    pub steering: Vec<String>,
    /// Whether the user has asked for the write-up now.
    pub finish_now: bool,
    /// How far it has come.
    pub state: State,
    /// What it is doing or waiting for, or else a sentence or two on how it ended.
    pub activity: String,
    /// How many steps are saved.
    pub steps: u32,
    /// How long it has worked.
    pub spent: Duration,
    /// How often Jarvis has stopped during the step after those.
    pub interruptions: u32,
    /// What has gone wrong on the way.
    pub notes: Vec<String>,
    /// Its report, once there is one.
    pub report: Option<PathBuf>,
    /// What the user has had of its end.
    pub told: Told,
    /// The browser that it works in, if it needs one.
    pub browser: Option<Whose>,
    /// What it has paused for. Its activity is then the question.
    pub awaits: Option<Awaited>,
    /// Whether a person has confirmed that. The next step uses this up.
    pub confirmed: bool,
    /// The skill that it wrote, until a person has been asked about it.
    pub offers: Option<String>,
}

/// The browsers that there are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    /// The one that Jarvis starts, with its own profile.
    Own,
    /// The one that the user has running.
    Users,
}

/// What a task needs from a person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaited {
    /// A confirmation, which may be a "yes".
    Word,
    /// A confirmation by a button.
    Button,
    /// An answer, or something done by hand.
    Help,
}

/// The most that a task may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    /// Of work. Waiting in the queue or for a model to come back does not count.
    pub minutes: u32,
    /// Each is one turn of a model with its tools, or one search with its pages.
    pub steps: u32,
}

/// The states of a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It waits for a worker.
    #[default]
    Queued,
    /// A step is under way.
    Running,
    /// It waits for a model, for a person, or for room on the disk.
    Paused,
    /// It has come to its end.
    Done,
    /// It could not do what was asked. It may still have a report.
    Failed,
    /// The user stopped it, and may resume it.
    Cancelled,
}

/// How much of a task's end has reached the user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Told {
    /// Nothing.
    #[default]
    Nothing,
    /// Its notification. The words wait for the quiet hours to end.
    Shown,
    /// That and the words.
    Said,
    /// There was nothing to tell, as when a page has not changed.
    NoNews,
}

impl Record for Task {
    const TABLE: &'static str = "tasks";

    fn id(&self) -> Id {
        self.id
    }
}

impl Budget {
    /// What `minutes` may be.
    pub const MINUTES: RangeInclusive<u32> = 1..=480;
    /// What `steps` may be. Research needs four to plan, search, choose and write.
    pub const STEPS: RangeInclusive<u32> = 4..=1000;
}

impl State {
    /// The word for it on D-Bus.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether there is more to do.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Queued | Self::Running | Self::Paused)
    }
}

impl Task {
    /// Its request, short enough to say.
    pub fn title(&self) -> String {
        wording::short_line(&self.request, LONGEST_TITLE)
    }

    /// How much of its time is left.
    pub fn time_left(&self) -> Duration {
        Duration::from_mins(self.budget.minutes.into()).saturating_sub(self.spent)
    }

    /// Whether it is time to write up. A fifth of its time is kept for that.
    pub fn must_hurry(&self) -> bool {
        self.finish_now || self.time_left() * 4 <= self.spent
    }

    /// Whether it can go on only once a person has acted.
    pub fn is_waiting(&self) -> bool {
        self.state == State::Paused && self.awaits.is_some() && !self.finish_now
    }

    /// Whether the browser is its to use. One task has it at a time.
    pub fn has_the_browser(&self) -> bool {
        self.state.is_open() && self.browser.is_some()
    }

    /// Whether its next step must not be tried again.
    pub fn is_stuck(&self) -> bool {
        self.interruptions >= MOST_INTERRUPTIONS
    }

    /// Whether even writing up what it has was interrupted.
    pub fn is_past_saving(&self) -> bool {
        self.interruptions > MOST_INTERRUPTIONS
    }
}
