//! Starting, reporting, pausing, resuming and cancelling timers.

mod choice;
#[cfg(test)]
mod tests;

use chrono::{DateTime, Local, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use self::choice::Choice;
use super::{Context, Detail, Effect, Outcome, Status, Tool};
use crate::timers::{Countdown, Timer, Timers};
use crate::{english, store};

const LONGEST_DAYS: u64 = 7;
const MOST_TIMERS: usize = 100;

/// Lets a tool leave early with its reply.
type Attempt = Result<String, Outcome>;

fn conclude(attempt: Attempt) -> Outcome {
    attempt
        .map_or_else(|outcome| outcome, |reply| Status::Done.saying(english::capitalised(&reply)))
}

fn unsaved(error: rusqlite::Error) -> Outcome {
    tracing::error!("cannot save a timer: {error}");
    Status::Failed.saying(format!(
        "I couldn't save that, because {}. Your timers are as they were.",
        store::reason(&error)
    ))
}

/// "pasta timer" for one, "3 timers" for more.
fn subject(timers: &[Timer]) -> String {
    match timers {
        [only] => only.label(),
        _ => english::count(timers.len() as u64, "timer"),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTimer {
    /// How long it runs. The user is asked if this is missing.
    seconds: Option<u64>,
    /// What to call it, such as "pasta".
    name: Option<String>,
}

impl NewTimer {
    fn length(&self) -> Result<u32, Outcome> {
        match self.seconds {
            None => Err(Status::Ask(Detail::Length).saying("For how long?")),
            Some(seconds) if (1..=LONGEST_DAYS * 86_400).contains(&seconds) => Ok(seconds as u32),
            Some(_) => Err(Status::Failed
                .saying(format!("A timer can run from 1 second to {LONGEST_DAYS} days."))),
        }
    }
}

pub struct Start(pub Timers);

impl Tool for Start {
    const NAME: &'static str = "timer.start";
    const PURPOSE: &'static str = "Starts a timer, which may have a name.";
    const EFFECT: Effect = Effect::Reversible;
    type Arguments = NewTimer;

    async fn run(&self, new: NewTimer, context: &Context) -> Outcome {
        let attempt = async {
            let seconds = new.length()?;
            if self.0.all().len() >= MOST_TIMERS {
                return Err(Status::Failed
                    .saying(format!("You have {MOST_TIMERS} timers, which is the limit.")));
            }
            let due = context.now.to_utc() + TimeDelta::seconds(seconds.into());
            let timer = self.0.start(new.name, seconds, due).await.map_err(unsaved)?;
            let name = timer.name.map(|name| name + " ").unwrap_or_default();
            Ok(format!("{name}timer set for {}.", english::duration(timer.seconds.into())))
        };
        conclude(attempt.await)
    }

    fn schedule(&self, new: &NewTimer, context: &Context) -> Vec<DateTime<Local>> {
        new.length()
            .iter()
            .map(|&seconds| context.now + TimeDelta::seconds(seconds.into()))
            .collect()
    }
}

pub struct Report(pub Timers);

impl Tool for Report {
    const NAME: &'static str = "timer.status";
    const PURPOSE: &'static str = "Tells how long is left on one timer or on all of them.";
    const EFFECT: Effect = Effect::Reads;
    type Arguments = Choice;

    async fn run(&self, choice: Choice, context: &Context) -> Outcome {
        let now = context.now.to_utc();
        match choice.among(self.0.all()) {
            // That there are none is a true answer to the question.
            Err(none) => Status::Done.saying(none.reply),
            Ok(mut timers) => {
                timers.sort_by_key(|timer| timer.left(now));
                Status::Done.saying(
                    timers.iter().map(|timer| progress(timer, now)).collect::<Vec<_>>().join(" "),
                )
            }
        }
    }
}

fn progress(timer: &Timer, now: DateTime<Utc>) -> String {
    let (label, left) = (timer.label(), english::duration(timer.seconds_left(now)));
    match timer.due() {
        None => format!("The {label} is paused with {left} left."),
        Some(due) if due <= now => format!("The {label} is done."),
        Some(_) => format!("The {label} has {left} left."),
    }
}

pub struct Pause(pub Timers);

impl Tool for Pause {
    const NAME: &'static str = "timer.pause";
    const PURPOSE: &'static str = "Pauses a running timer.";
    const EFFECT: Effect = Effect::Reversible;
    type Arguments = Choice;

    async fn run(&self, choice: Choice, context: &Context) -> Outcome {
        let now = context.now.to_utc();
        let pause = |timer: &Timer| {
            timer.due().filter(|&due| due > now).map(|due| Countdown::Paused(due - now))
        };
        conclude(change(&self.0, &choice, now, "paused", pause).await)
    }
}

pub struct Resume(pub Timers);

impl Tool for Resume {
    const NAME: &'static str = "timer.resume";
    const PURPOSE: &'static str = "Resumes a paused timer.";
    const EFFECT: Effect = Effect::Reversible;
    type Arguments = Choice;

    async fn run(&self, choice: Choice, context: &Context) -> Outcome {
        let now = context.now.to_utc();
        let resume =
            |timer: &Timer| timer.due().is_none().then(|| Countdown::Until(now + timer.left(now)));
        conclude(change(&self.0, &choice, now, "resumed", resume).await)
    }
}

/// Gives each chosen timer the countdown that `next` finds for it, where it finds one.
async fn change(
    timers: &Timers,
    choice: &Choice,
    now: DateTime<Utc>,
    verb: &str,
    next: impl Fn(&Timer) -> Option<Countdown>,
) -> Attempt {
    let mut fitting = choice.among(timers.all())?;
    if let [only] = &fitting[..]
        && next(only).is_none()
    {
        return Err(Status::Failed.saying(format!("That can't be {verb}. {}", progress(only, now))));
    }
    fitting.retain(|timer| next(timer).is_some());
    if fitting.is_empty() {
        return Err(Status::Failed.saying(format!("None of your timers can be {verb}.")));
    }
    let chosen = choice.settle(fitting, |_| true)?;
    timers
        .set(chosen.iter().filter_map(|timer| Some((timer.id, next(timer)?))).collect())
        .await
        .map_err(unsaved)?;
    Ok(match &chosen[..] {
        [only] => format!(
            "{} {verb} with {} left.",
            only.label(),
            english::duration(only.seconds_left(now))
        ),
        _ => format!("{} {verb}.", subject(&chosen)),
    })
}

pub struct Cancel(pub Timers);

impl Tool for Cancel {
    const NAME: &'static str = "timer.cancel";
    const PURPOSE: &'static str = "Cancels a timer, or silences one that is ringing.";
    const EFFECT: Effect = Effect::Reversible;
    type Arguments = Choice;

    async fn run(&self, choice: Choice, context: &Context) -> Outcome {
        let ringing = |timer: &Timer| timer.due().is_some_and(|due| due <= context.now);
        let attempt = async {
            let chosen = choice.settle(choice.among(self.0.all())?, ringing)?;
            let ids: Vec<_> = chosen.iter().map(|timer| timer.id).collect();
            match self.0.cancel(ids.clone()).await {
                Err(_) if chosen.iter().all(ringing) => self.0.forget(&ids),
                saved => saved.map_err(unsaved)?,
            }
            Ok(format!(
                "{} {}.",
                subject(&chosen),
                if chosen.iter().all(ringing) { "stopped" } else { "cancelled" }
            ))
        };
        conclude(attempt.await)
    }
}
