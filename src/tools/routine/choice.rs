//! Works out which alarms, reminders or routines a request means.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::language::{When, wording};
use crate::routines::{self, Kind, Problem, Routine};
use crate::say;
use crate::store::Id;
use crate::tools::{Context, Detail, Outcome, ask, fail, names};

/// Which are meant. With nothing given, it is the only one there is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// Its name, or some of its words.
    name: Option<String>,
    /// When it fires, such as "7 am" or "tomorrow".
    when: Option<String>,
    /// Whether every one that fits is meant.
    #[serde(default)]
    all: bool,
    /// Its number.
    id: Option<Id>,
}

impl Choice {
    /// Whether nothing was said of which one.
    pub fn is_open(&self) -> bool {
        self.name.is_none() && self.when.is_none() && self.id.is_none() && !self.all
    }

    pub fn when(&self, context: &Context) -> Result<Option<When>, Outcome> {
        let unreadable = || fail(Problem::Unreadable.describe(context.now.date_naive()));
        self.when.as_ref().map(|text| When::parse(text).ok_or_else(unreadable)).transpose()
    }

    /// Those that fit, soonest first, of which there is at least one.
    pub fn among(&self, kind: Kind, context: &Context) -> Result<Vec<Routine>, Outcome> {
        let (table, zone) = (&context.world.routines, context.now.timezone());
        if let Some(id) = self.id {
            return table.get(id).map(|routine| vec![routine]).ok_or_else(|| fail(say!("gone")));
        }
        // A one-off that has fired or was missed is past changing.
        let mut found = table.select(|routine| {
            routine.kind == kind && !(routine.is_one_off() && routine.next(&zone).is_none())
        });
        if found.is_empty() {
            return Err(fail(say!("none-of", kind = kind.name())));
        }
        if let Some(name) = &self.name {
            found = names::called(found, name, |routine| {
                routine.name.clone().unwrap_or_else(|| routine.title())
            });
        }
        if let Some(when) = self.when(context)? {
            found.retain(|routine| routines::fits(routine, &when, &context.now));
        }
        found.sort_by_cached_key(|routine| {
            (!routine.enabled, routine.next(&zone).is_none(), routine.next(&zone))
        });
        let said: Vec<&str> =
            [&self.name, &self.when].into_iter().flatten().map(String::as_str).collect();
        let none = || fail(say!("none-like", kind = kind.name(), words = said.join(" ")));
        if found.is_empty() { Err(none()) } else { Ok(found) }
    }

    /// As [`Self::among`], but preferring the `likely`, and asking if that leaves doubt.
    pub fn settle(
        &self,
        kind: Kind,
        likely: impl Fn(&Routine) -> bool,
        context: &Context,
    ) -> Result<Vec<Routine>, Outcome> {
        let mut found = self.among(kind, context)?;
        if self.all {
            return Ok(found);
        } else if found.iter().any(&likely) {
            found.retain(likely);
        }
        let option = |routine: &Routine| match kind {
            Kind::Alarm => routine.trigger.describe(context.now, &context.settings.clock),
            _ if self.name.is_some() => routine.describe(context.now, &context.settings.clock),
            _ => routine.title(),
        };
        let question = match found.len() {
            1 => return Ok(found),
            2..=4 => say!(
                "ask-which",
                options = wording::one_of(&found.iter().map(option).collect::<Vec<_>>())
            ),
            count => say!("ask-among", count = count, kind = kind.name()),
        };
        Err(ask(Detail::Routine, question))
    }
}
