//! Starting, reporting, pausing, resuming and cancelling timers.

mod adjust;
mod choice;
mod ringing;
#[cfg(test)]
mod tests;

use chrono::{DateTime, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use self::choice::Choice;
pub use self::ringing::silence_alarms;
use super::undo::Reversal;
use super::{Attempt, Context, Detail, Effect, Outcome, Tool, ask, done, fail};
use crate::language::wording::{self, duration};
use crate::say;
use crate::timers::{Countdown, Kind, Timer};

const LONGEST_DAYS: u64 = 7;
const LONGEST_NAME: usize = 200;
const MOST_TIMERS: usize = 100;
const POMODORO_SECONDS: u64 = 25 * 60;

pub fn tools() -> Vec<Tool> {
    let plan = |seconds, context: &Context| {
        Some(vec![context.now + TimeDelta::seconds(length(seconds).ok()?.into())])
    };
    vec![
        Tool::new(
            "timer.start",
            Effect::Reversible,
            "Starts a timer, which may have a name.",
            start,
        )
        .planned_by(move |new: NewTimer, context| plan(new.seconds(), context)),
        Tool::new(
            "timer.pomodoro",
            Effect::Reversible,
            "Starts rounds of work with breaks between.",
            pomodoro,
        )
        .planned_by(move |new: Pomodoro, context| {
            plan(new.seconds.or(Some(POMODORO_SECONDS)), context)
        }),
        Tool::new("timer.status", Effect::Reads, "Tells how long is left on the timers.", status),
        Tool::new("timer.pause", Effect::Reversible, "Pauses a running timer.", pause),
        Tool::new("timer.resume", Effect::Reversible, "Resumes a paused timer.", resume),
        Tool::new(
            "timer.cancel",
            Effect::Reversible,
            "Cancels a timer, or silences one that rings.",
            cancel,
        ),
        Tool::new(
            "timer.adjust",
            Effect::Reversible,
            "Lengthens, shortens or restarts a timer.",
            adjust::adjust,
        ),
        Tool::new(
            "alarm.snooze",
            Effect::Reversible,
            "Puts off what is ringing, or the last reminder.",
            ringing::snooze,
        ),
        Tool::new(
            "alarm.stop",
            Effect::Reversible,
            "Silences the alarm that is ringing.",
            ringing::stop,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewTimer {
    /// How long it runs, with any seconds. The user is asked if both are missing.
    minutes: Option<f64>,
    seconds: Option<u64>,
    /// What to call it, such as "pasta".
    name: Option<String>,
}

impl NewTimer {
    /// A small model cannot be trusted to multiply by 60.
    fn seconds(&self) -> Option<u64> {
        let minutes = self.minutes.map(|minutes| (minutes * 60.0).round() as u64);
        minutes.into_iter().chain(self.seconds).reduce(u64::saturating_add)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Pomodoro {
    /// The length of a round. The default is 25 minutes.
    seconds: Option<u64>,
}

fn length(seconds: Option<u64>) -> Result<u32, Outcome> {
    match seconds {
        None => Err(ask(Detail::Length, say!("ask-length"))),
        Some(seconds) if (1..=LONGEST_DAYS * 86_400).contains(&seconds) => Ok(seconds as u32),
        Some(_) => Err(fail(say!("timer-range", days = LONGEST_DAYS))),
    }
}

async fn start(new: NewTimer, context: Context) -> Attempt {
    let seconds = length(new.seconds())?;
    let name = new.name.filter(|name| !name.trim().is_empty());
    let reply = match &name {
        None => say!("timer-set", length = duration(seconds.into())),
        Some(name) if name.len() > LONGEST_NAME => {
            return Err(fail(say!("too-long", bytes = LONGEST_NAME)));
        }
        Some(name) => say!("named-timer-set", name = name, length = duration(seconds.into())),
    };
    begin(Kind::Timer, name, seconds, reply, context).await
}

async fn pomodoro(Pomodoro { seconds }: Pomodoro, context: Context) -> Attempt {
    // A whole number of minutes, so that a fifth of it is a whole number of seconds.
    let seconds = length(Some(seconds.unwrap_or(POMODORO_SECONDS)))?.next_multiple_of(60);
    let reply = say!(
        "pomodoro-set",
        work = duration(seconds.into()),
        rest = duration((seconds / 5).into())
    );
    begin(
        Kind::Pomodoro { round: 1, resting: false },
        Some(say!("pomodoro")),
        seconds,
        reply,
        context,
    )
    .await
}

async fn begin(
    kind: Kind,
    name: Option<String>,
    seconds: u32,
    reply: String,
    context: Context,
) -> Attempt {
    let mut draft = context.world.timers.draft().await;
    if context.world.timers.count() >= MOST_TIMERS {
        return Err(fail(say!("at-limit", count = MOST_TIMERS, kind = "timer")));
    }
    let countdown = Countdown::Until(context.now.to_utc() + TimeDelta::seconds(seconds.into()));
    let id = draft.new_id();
    draft.put(Timer { id, name, seconds, countdown, kind });
    Ok(done(reply).about("id", id).undone_by(Reversal::Timers(draft.commit().await?)))
}

/// "pasta timer" for one, "3 timers" for more.
fn subject(timers: &[Timer]) -> String {
    match timers {
        [only] => only.label(),
        _ => say!("count-of", count = timers.len(), kind = "timer"),
    }
}

/// `reply`, with the timer as its subject if there is only one.
fn concerning(timers: &[Timer], reply: String) -> Outcome {
    done(reply).about("id", (timers.len() == 1).then(|| timers[0].id))
}

async fn status(choice: Choice, context: Context) -> Attempt {
    let (mut timers, now) =
        (choice.among(&context).map_err(Outcome::into_answer)?, context.now.to_utc());
    timers.sort_by_key(|timer| timer.left(now));
    Ok(concerning(
        &timers,
        timers.iter().map(|timer| progress(timer, now)).collect::<Vec<_>>().join(" "),
    ))
}

fn progress(timer: &Timer, now: DateTime<Utc>) -> String {
    let (label, left) = (timer.label(), duration(timer.seconds_left(now)));
    match timer.due() {
        None => say!("timer-is-paused", label = label, left = left),
        Some(due) if due <= now => say!("timer-is-done", label = label),
        Some(_) => say!("timer-has", label = label, left = left),
    }
}

async fn pause(choice: Choice, context: Context) -> Attempt {
    let now = context.now.to_utc();
    let pause = |timer: &Timer| {
        timer.due().filter(|&due| due > now).map(|due| Countdown::Paused(due - now))
    };
    change(&choice, &context, "pause", pause).await
}

async fn resume(choice: Choice, context: Context) -> Attempt {
    let now = context.now.to_utc();
    let resume =
        |timer: &Timer| timer.due().is_none().then(|| Countdown::Until(now + timer.left(now)));
    change(&choice, &context, "resume", resume).await
}

/// Gives each chosen timer the countdown that `next` finds for it, where it finds one.
async fn change(
    choice: &Choice,
    context: &Context,
    verb: &str,
    next: impl Fn(&Timer) -> Option<Countdown>,
) -> Attempt {
    let (mut draft, now) = (context.world.timers.draft().await, context.now.to_utc());
    let (mut fitting, did) = (choice.among(context)?, say!("did", verb = verb));
    if let [only] = &fitting[..]
        && next(only).is_none()
    {
        return Err(fail(say!("timer-cannot-be", did = did, progress = progress(only, now))));
    }
    fitting.retain(|timer| next(timer).is_some());
    if fitting.is_empty() {
        return Err(fail(say!("no-timer-can-be", did = did)));
    }
    let chosen = choice.settle(fitting, |_| true)?;
    for timer in &chosen {
        draft.put(Timer { countdown: next(timer).unwrap_or(timer.countdown), ..timer.clone() });
    }
    let reply = match &chosen[..] {
        [only] => say!(
            "timer-changed",
            label = only.label(),
            did = did,
            left = duration(only.seconds_left(now))
        ),
        _ => say!("was", subject = subject(&chosen), did = did),
    };
    Ok(concerning(&chosen, reply).undone_by(Reversal::Timers(draft.commit().await?)))
}

async fn cancel(choice: Choice, context: Context) -> Attempt {
    let mut draft = context.world.timers.draft().await;
    let ringing = |timer: &Timer| timer.is_ringing(context.now.to_utc());
    let chosen = choice.settle(choice.among(&context)?, ringing)?;
    chosen.iter().for_each(|timer| draft.remove(timer.id));
    let reply = |verb| {
        wording::capitalised(&say!(
            "was",
            subject = subject(&chosen),
            did = say!("did", verb = verb)
        ))
    };
    if chosen.iter().all(ringing) {
        draft.insist().await;
        return Ok(done(reply("stop")));
    }
    Ok(done(reply("cancel")).undone_by(Reversal::Timers(draft.commit().await?)))
}
