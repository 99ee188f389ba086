//! Works out which timers a request means.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::english;
use crate::timers::Timer;
use crate::tools::{Detail, Outcome, Status};

/// Names this long may be misheard by a letter. Shorter ones could then be another word.
const FORGIVING_LENGTH: usize = 5;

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
}

impl Choice {
    /// The timers that fit, of which there is at least one, or the reply that there are none.
    pub fn among(&self, mut timers: Vec<Timer>) -> Result<Vec<Timer>, Outcome> {
        if timers.is_empty() {
            return Err(Status::Failed.saying("You have no timers."));
        }
        timers
            .retain(|timer| self.seconds.is_none_or(|seconds| seconds == u64::from(timer.seconds)));
        if let Some(wanted) = &self.name {
            let closest =
                timers.iter().filter_map(|timer| distance(wanted, timer.name.as_ref()?)).min();
            timers.retain(|timer| {
                closest.is_some()
                    && timer.name.as_ref().and_then(|name| distance(wanted, name)) == closest
            });
        }
        if timers.is_empty() {
            let words: Vec<String> = self
                .seconds
                .map(english::duration_adjective)
                .into_iter()
                .chain(self.name.clone())
                .collect();
            return Err(Status::Failed.saying(format!("You have no {} timer.", words.join(" "))));
        }
        Ok(timers)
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
            timers.iter().map(|timer| format!("the {}", timer.label())).collect();
        labels.sort();
        labels.dedup();
        match labels.len() {
            // No answer could tell namesakes apart, and the newest is likeliest to be the mistake.
            1 => Ok(timers.split_off(timers.len() - 1)),
            2..=4 => Err(Status::Ask(Detail::Timer)
                .saying(format!("Which one: {}?", english::list(&labels, "or")))),
            _ => Err(Status::Ask(Detail::Timer)
                .saying(format!("You have {} timers. Which one?", timers.len()))),
        }
    }
}

/// How far `wanted` is from `name`, unless it is too far to be meant.
fn distance(wanted: &str, name: &str) -> Option<usize> {
    let (wanted, name) = (wanted.to_lowercase(), name.to_lowercase());
    let plural = wanted.trim_end_matches('s') == name.trim_end_matches('s');
    let distance = strsim::levenshtein(&wanted, &name);
    (plural
        || distance == 0
        || (distance == 1
            && name.len() >= FORGIVING_LENGTH
            && !name.contains(|c: char| c.is_ascii_digit())))
    .then_some(distance)
}
