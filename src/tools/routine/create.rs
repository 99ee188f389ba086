//! Makes alarms, reminders and routines.

use chrono::{DateTime, Local, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::connections::{Service, Trouble};
use crate::routines::{self, Event, Kind, Lean, Problem, Routine, Schedule, Step, Trigger};
use crate::say;
use crate::tasks::Order;
use crate::tools::undo::Reversal;
use crate::tools::{Attempt, Context, Detail, Outcome, ask, done, fail, task};

const MOST_ROUTINES: usize = 20_000;
const MOST_STEPS: usize = 20;
const LONGEST_TEXT: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAlarm {
    /// In words, such as "7 am" or "every weekday at 6:30 am".
    pub when: Option<String>,
    /// What to call it.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewReminder {
    /// What to remind the user of.
    text: Option<String>,
    /// In words, such as "tomorrow at 5 pm", "in 20 minutes" or "every Friday at 9 am".
    pub when: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRoutine {
    /// In words, such as "every day at 8 am" or "when the battery is below 20", or a crontab line.
    pub when: Option<String>,
    /// What to do, in order.
    steps: Vec<Step>,
    /// What to call it.
    name: Option<String>,
}

pub async fn alarm(NewAlarm { when, name }: NewAlarm, context: Context) -> Attempt {
    let trigger = trigger(when.as_deref(), Kind::Alarm, &context)?;
    add(Kind::Alarm, name, trigger, vec![], context).await
}

pub async fn reminder(NewReminder { text, when }: NewReminder, context: Context) -> Attempt {
    // A time that cannot be is refused before the user is asked for more.
    let trigger = trigger(when.as_deref(), Kind::Reminder, &context);
    if text.is_none() && !trigger.as_ref().is_err_and(Outcome::is_failure) {
        return Err(ask(Detail::Text, say!("ask-reminder")));
    }
    add(Kind::Reminder, None, trigger?, text.into_iter().map(Step::Say).collect(), context).await
}

pub async fn routine(NewRoutine { when, steps, name }: NewRoutine, context: Context) -> Attempt {
    let trigger = trigger(when.as_deref(), Kind::Routine, &context)?;
    add(Kind::Routine, name, trigger, steps, context).await
}

/// Adds a routine of one step.
pub async fn add_one(name: Option<String>, when: &str, step: Step, context: Context) -> Attempt {
    routine(NewRoutine { when: Some(when.into()), steps: vec![step], name }, context).await
}

/// The first three firings of such a routine.
pub fn plan_one(when: Option<String>, context: &Context) -> Option<Vec<DateTime<Local>>> {
    plan(when, Kind::Routine, context)
}

pub async fn remind_again(text: String, due: DateTime<Utc>, context: Context) -> Attempt {
    add(
        Kind::Reminder,
        None,
        Trigger::Schedule(Schedule::Instant(due)),
        vec![Step::Say(text)],
        context,
    )
    .await
}

/// The first three firings of what would be made.
pub fn plan(when: Option<String>, kind: Kind, context: &Context) -> Option<Vec<DateTime<Local>>> {
    let trigger = trigger(when.as_deref(), kind, context).ok()?;
    Some(Routine::new(0, kind, trigger, vec![], &context.now).upcoming(Local).take(3).collect())
}

fn trigger(when: Option<&str>, kind: Kind, context: &Context) -> Result<Trigger, Outcome> {
    let lean = if kind == Kind::Alarm { Lean::Waking } else { Lean::Daytime };
    let when = when.ok_or_else(|| ask(Detail::Time, say!("ask-when")))?;
    resolve(when, lean, Detail::Time, context)
}

/// The trigger that `when` gives. If it lacks a time of day, `detail` is asked for.
pub fn resolve(
    when: &str,
    lean: Lean,
    detail: Detail,
    context: &Context,
) -> Result<Trigger, Outcome> {
    routines::resolve(when, lean, &context.now).map_err(|problem| {
        let reply = problem.describe(context.now.date_naive());
        if problem == Problem::NoTime { ask(detail, reply) } else { fail(reply) }
    })
}

/// Refuses a routine that is too large, or that would do nothing.
pub fn check(routine: &Routine, context: &Context) -> Result<(), Outcome> {
    let service = match routine.trigger {
        Trigger::Event(Event::Message { .. }) => Some(Service::Mqtt),
        Trigger::Event(Event::Meeting { .. }) => Some(Service::Calendar),
        _ => None,
    };
    if let Some(service) = service.filter(|service| !service.is_in(&context.settings.connections)) {
        return Err((service, Trouble::Off).into());
    }
    for step in &routine.steps {
        if let Step::Task(text) = step {
            task::check(&Order::parse(text), context)?;
        }
    }
    let mut texts = routine.steps.iter().map(Step::text).chain(routine.name.as_deref());
    let fewest = usize::from(routine.kind != Kind::Alarm);
    if !(fewest..=MOST_STEPS * fewest).contains(&routine.steps.len())
        || texts.any(|text| text.trim().is_empty() || text.len() > LONGEST_TEXT)
    {
        return Err(fail(say!("routine-limits", steps = MOST_STEPS, bytes = LONGEST_TEXT)));
    }
    Ok(())
}

async fn add(
    kind: Kind,
    name: Option<String>,
    trigger: Trigger,
    steps: Vec<Step>,
    context: Context,
) -> Attempt {
    let (table, now) = (&context.world.routines, context.now);
    let mut draft = table.draft().await;
    let new = Routine::new(draft.new_id(), kind, trigger, steps, &now).named(name);
    check(&new, &context)?;
    let when = new.trigger.describe(now, &context.settings.clock);
    let reply = match kind {
        Kind::Alarm => say!("alarm-set", title = new.title(), when = when),
        Kind::Reminder => say!("reminder-set", title = new.title(), when = when),
        Kind::Routine => say!("routine-set", title = new.title(), when = when),
    };
    let twin = |old: &Routine| {
        old.enabled
            && (old.kind, &old.steps, &old.trigger, &old.name)
                == (kind, &new.steps, &new.trigger, &new.name)
    };
    if let Some(old) = table.select(twin).first() {
        return Ok(done(reply).about("id", old.id));
    } else if table.count() >= MOST_ROUTINES {
        return Err(fail(say!("at-limit", count = MOST_ROUTINES, kind = "routine")));
    }
    let outcome = done(reply).about("id", new.id);
    draft.put(new);
    Ok(outcome.undone_by(Reversal::Routines(draft.commit().await?)))
}
