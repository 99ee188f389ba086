//! Changes, pauses, resumes and cancels alarms, reminders and routines.

use chrono::Local;
use schemars::JsonSchema;
use serde::Deserialize;

use super::choice::Choice;
use super::create::{check, resolve};
use crate::language::{When, wording};
use crate::routines::{self, Kind, Lean, Problem, Routine, Step};
use crate::say;
use crate::store::Draft;
use crate::tools::timer::silence_alarms;
use crate::tools::undo::Reversal;
use crate::tools::{Attempt, Context, Detail, Outcome, ask, done, fail};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    #[serde(flatten)]
    choice: Choice,
    /// Its new time, in words. What this leaves out stays as it is.
    to: Option<String>,
    /// Its new name.
    rename: Option<String>,
    /// Its new steps.
    steps: Option<Vec<Step>>,
}

pub async fn change(kind: Kind, edit: Edit, context: Context) -> Attempt {
    let mut draft = context.world.routines.draft().await;
    let mut chosen = edit.choice.settle(kind, |_| true, &context)?;
    if edit.to.is_none() && edit.rename.is_none() && edit.steps.is_none() {
        return Err(ask(Detail::NewTime, say!("ask-new-time")));
    }
    for routine in &mut chosen {
        if let Some(to) = &edit.to {
            let lean = routine.schedule().map_or(Lean::Daytime, Lean::Changing);
            routine.trigger = resolve(to, lean, Detail::NewTime, &context)?;
            routine.start_from(&context.now);
        }
        if let Some(name) = &edit.rename {
            routine.name = Some(name.clone()).filter(|name| !name.is_empty());
        }
        routine.steps = edit.steps.clone().unwrap_or(routine.steps.clone());
        check(routine, &context)?;
        draft.put(routine.clone());
    }
    let paused = chosen.iter().any(|routine| !routine.enabled);
    conclude(draft, &chosen, if paused { "change-paused" } else { "change" }, &context).await
}

pub async fn resume(kind: Kind, choice: Choice, context: Context) -> Attempt {
    let mut draft = context.world.routines.draft().await;
    let mut chosen = choice.settle(kind, |routine| !routine.enabled, &context)?;
    for routine in chosen.iter_mut().filter(|routine| !routine.enabled) {
        routine.enabled = true;
        // What fell due while it was paused was not missed.
        routine.start_from(&context.now);
        if routine.is_one_off() && routine.next(&Local).is_none() {
            return Err(fail(Problem::Past.describe(context.now.date_naive())));
        }
        draft.put(routine.clone());
    }
    conclude(draft, &chosen, "turn-on", &context).await
}

pub async fn pause(kind: Kind, choice: Choice, context: Context) -> Attempt {
    let paused = |routine: Routine| Some(Routine { enabled: false, ..routine });
    withdraw(kind, choice, "turn-off", paused, context).await
}

pub async fn cancel(kind: Kind, choice: Choice, context: Context) -> Attempt {
    withdraw(kind, choice, "cancel", |_| None, context).await
}

/// Keeps the chosen from firing, by replacing each with what `instead` gives.
async fn withdraw(
    kind: Kind,
    choice: Choice,
    verb: &str,
    instead: fn(Routine) -> Option<Routine>,
    context: Context,
) -> Attempt {
    // Someone who has just been woken does not mean tomorrow's alarm too.
    if kind == Kind::Alarm && choice.is_open() && silence_alarms(&context).await {
        return Ok(done(say!("stopped")));
    }
    let mut draft = context.world.routines.draft().await;
    let chosen = choice.settle(kind, |routine| routine.enabled, &context)?;
    let one_day = choice.when(&context)?.filter(|when| when.has_day() && !when.repeats());
    let mut skipped = Vec::new();
    for routine in chosen.iter().cloned() {
        match (&one_day, routine.id) {
            (Some(day), _) if !routine.is_one_off() => {
                skipped.push(say!(
                    "skipped-once",
                    what = routine.describe(context.now, &context.settings.clock)
                ));
                draft.put(skip(routine, day, &context)?);
            }
            (_, id) => match instead(routine) {
                Some(routine) => draft.put(routine),
                None => draft.remove(id),
            },
        }
    }
    let outcome = conclude(draft, &chosen, verb, &context).await?;
    Ok(match skipped.len() {
        0 => outcome,
        _ if skipped.len() == chosen.len() => Outcome { reply: skipped.join(" "), ..outcome },
        _ => Outcome { reply: format!("{} {}", outcome.reply, skipped.join(" ")), ..outcome },
    })
}

/// "Cancel tomorrow's alarm" leaves the other days alone.
fn skip(mut routine: Routine, day: &When, context: &Context) -> Result<Routine, Outcome> {
    let next_day = |routine: &Routine| routine.upcoming(Local).next().map(|next| next.date_naive());
    let first = next_day(&routine);
    let days: Vec<_> = routines::dates(day, context.now.date_naive())
        .into_iter()
        .flatten()
        .take(day.span())
        .collect();
    if first.is_none_or(|first| !days.contains(&first)) {
        return Err(fail(say!("skip-only-next")));
    }
    while next_day(&routine).is_some_and(|next| days.contains(&next)) {
        routine.skip_next();
    }
    Ok(routine)
}

async fn conclude(
    draft: Draft<Routine>,
    chosen: &[Routine],
    verb: &str,
    context: &Context,
) -> Attempt {
    let (what, id) = match chosen {
        [only] => (only.describe(context.now, &context.settings.clock), Some(only.id)),
        _ => (say!("count-of", count = chosen.len(), kind = chosen[0].kind.name()), None),
    };
    let outcome =
        done(wording::sentence(&say!("routine-did", verb = verb, what = what))).about("id", id);
    let changes = draft.commit().await?;
    Ok(if changes.is_empty() { outcome } else { outcome.undone_by(Reversal::Routines(changes)) })
}
