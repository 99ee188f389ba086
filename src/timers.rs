//! Whatever counts down and then rings: timers, pomodoros, and alarms that have gone off.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use crate::language::wording;
use crate::say;
use crate::store::{Id, Record};

/// A timer or an alarm that is found this late, after sleep or downtime, is missed.
pub const TOO_LATE: TimeDelta = TimeDelta::minutes(15);
/// The rounds of work in a pomodoro.
pub const ROUNDS: u32 = 4;

/// A timer, from being set until it has rung out or is stopped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    /// Its number.
    pub id: Id,
    /// What the user called it.
    pub name: Option<String>,
    /// The length that it was set for.
    pub seconds: u32,
    /// How far it has got.
    pub countdown: Countdown,
    /// What it is for.
    pub kind: Kind,
}

/// How far a timer has got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Countdown {
    /// It rings at this moment by the wall clock, which goes on while the machine sleeps.
    Until(DateTime<Utc>),
    /// It is paused with this much left.
    Paused(TimeDelta),
}

/// What a timer is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The user set it.
    Timer,
    /// The alarm with this number went off, and is ringing or snoozed.
    Alarm(Id),
    /// A round of work, counted from 1, or the break after it.
    Pomodoro {
        /// Which round.
        round: u32,
        /// Whether this is the break.
        resting: bool,
    },
}

impl Record for Timer {
    const TABLE: &'static str = "timers";

    fn id(&self) -> Id {
        self.id
    }
}

impl Timer {
    /// "pasta timer", or "5 minute timer" if it has no name.
    pub fn label(&self) -> String {
        match (self.kind, &self.name) {
            (Kind::Alarm(_), None) => say!("alarm"),
            (Kind::Alarm(_), Some(name)) => say!("named-alarm", name = name),
            (Kind::Pomodoro { resting: true, .. }, _) => say!("pomodoro-break"),
            (_, Some(name)) => say!("named-timer", name = name),
            (_, None) => {
                say!("named-timer", name = wording::duration_adjective(self.seconds.into()))
            }
        }
    }

    /// Whether it stands for an alarm.
    pub fn is_alarm(&self) -> bool {
        matches!(self.kind, Kind::Alarm(_))
    }

    /// When it rings, unless it is paused.
    pub fn due(&self) -> Option<DateTime<Utc>> {
        match self.countdown {
            Countdown::Until(due) => Some(due),
            Countdown::Paused(_) => None,
        }
    }

    /// Whether its time has come.
    pub fn is_ringing(&self, now: DateTime<Utc>) -> bool {
        self.due().is_some_and(|due| due <= now)
    }

    /// The time left, which is zero once it is due.
    pub fn left(&self, now: DateTime<Utc>) -> TimeDelta {
        match self.countdown {
            Countdown::Until(due) => (due - now).max(TimeDelta::zero()),
            Countdown::Paused(left) => left,
        }
    }

    /// The time left in whole seconds, rounded up.
    pub fn seconds_left(&self, now: DateTime<Utc>) -> u64 {
        self.left(now).num_milliseconds().unsigned_abs().div_ceil(1000)
    }

    /// The part of a pomodoro that begins `now` that this one is over. A break is a fifth as long.
    pub fn next_phase(&self, now: DateTime<Utc>) -> Option<Self> {
        let (kind, seconds) = match self.kind {
            Kind::Pomodoro { round, resting: false } if round < ROUNDS => {
                (Kind::Pomodoro { round, resting: true }, self.seconds / 5)
            }
            Kind::Pomodoro { round, resting: true } => {
                (Kind::Pomodoro { round: round + 1, resting: false }, self.seconds * 5)
            }
            _ => return None,
        };
        let countdown = Countdown::Until(now + TimeDelta::seconds(seconds.into()));
        Some(Self { kind, seconds, countdown, ..self.clone() })
    }
}
