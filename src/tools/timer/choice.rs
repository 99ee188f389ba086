//! Works out which timers a request means.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::language::wording;
use crate::say;
use crate::store::Id;
use crate::timers::Timer;
use crate::tools::{Context, Detail, Outcome, ask, fail, names};

/// Which timers are meant. With nothing given, it is the only one that fits.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// The timer's name.
    name: Option<String>,
    /// The length that the timer was set for.
    seconds: Option<u64>,
    /// Whether every timer is meant.
    #[serde(default)]
    pub all: bool,
    #[schemars(skip)]
    id: Option<Id>,
}

impl Choice {
    /// The timers that fit, of which there is at least one, or the reply that there are none.
    pub fn among(&self, context: &Context) -> Result<Vec<Timer>, Outcome> {
        let mut timers = context.world.timers.select(|timer| !timer.is_alarm());
        if timers.is_empty() {
            return Err(fail(say!("no-timers")));
        }
        timers.retain(|timer| {
            self.id.is_none_or(|id| id == timer.id)
                && self.seconds.is_none_or(|seconds| seconds == u64::from(timer.seconds))
        });
        if let Some(wanted) = &self.name {
            timers = names::closest(timers, wanted, |timer| timer.name.clone());
        }
        let words: Vec<String> = self
            .seconds
            .map(wording::duration_adjective)
            .into_iter()
            .chain(self.name.clone())
            .collect();
        match (timers.is_empty(), words.is_empty()) {
            (true, true) => Err(fail(say!("gone"))),
            (true, false) => Err(fail(say!("no-such-timer", name = words.join(" ")))),
            _ => Ok(timers),
        }
    }

    /// Narrows `timers` to those that `likely` picks, if any, and asks if that leaves doubt.
    pub fn settle(
        &self,
        mut timers: Vec<Timer>,
        likely: impl Fn(&Timer) -> bool,
    ) -> Result<Vec<Timer>, Outcome> {
        if self.all {
            return Ok(timers);
        }
        if timers.iter().any(&likely) {
            timers.retain(likely);
        }
        // "The 5 minute timer" is what Jarvis calls one with no name.
        if self.seconds.is_some() && timers.iter().any(|timer| timer.name.is_none()) {
            timers.retain(|timer| timer.name.is_none());
        }
        let mut labels: Vec<String> =
            timers.iter().map(|timer| say!("the", thing = timer.label())).collect();
        labels.sort();
        labels.dedup();
        match labels.len() {
            // No answer could tell namesakes apart, and the newest is likeliest to be the mistake.
            1 => Ok(timers.split_off(timers.len() - 1)),
            2..=4 => Err(ask(Detail::Timer, say!("ask-which", options = wording::one_of(&labels)))),
            _ => Err(ask(Detail::Timer, say!("ask-among", count = timers.len(), kind = "timer"))),
        }
    }
}
