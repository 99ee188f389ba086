//! Tells what is set, what is due and what was missed.

use chrono::{Local, TimeDelta};

use super::choice::Choice;
use crate::language::wording;
use crate::routines::{Kind, Missed, Routine};
use crate::say;
use crate::tools::connected::agenda;
use crate::tools::{Attempt, Context, Nothing, Outcome, done};

const READ_AT_ONCE: usize = 10;

fn series(items: impl ExactSizeIterator<Item = String>) -> String {
    wording::series(items, READ_AT_ONCE)
}

pub async fn list(kind: Kind, choice: Choice, context: Context) -> Attempt {
    let (now, clock) = (context.now, &context.settings.clock);
    let snoozed = context.world.timers.select(|timer| kind == Kind::Alarm && timer.is_alarm());
    let snoozed = snoozed.iter().filter_map(|timer| timer.due()).filter(|&due| due > now);
    let snoozed = snoozed.map(|due| {
        say!("snoozed-until", time = wording::time(due.with_timezone(&Local).time(), clock))
    });
    let mut sentences: Vec<String> = snoozed.collect();
    let found = match choice.among(kind, &context) {
        Err(_) if !sentences.is_empty() => return Ok(done(sentences.join(" "))),
        found => found.map_err(Outcome::into_answer)?,
    };
    let item = |routine: &Routine| {
        let said = match (kind, &routine.name) {
            (Kind::Alarm, None) => routine.trigger.describe(now, clock),
            _ => routine.describe(now, clock),
        };
        if routine.enabled { said } else { say!("is-off", what = said) }
    };
    let count = say!("count-of", count = found.len(), kind = kind.name());
    sentences.push(say!("you-have", count = count, items = series(found.iter().map(item))));
    Ok(done(sentences.join(" ")).about("id", (found.len() == 1).then(|| found[0].id)))
}

pub async fn due(_: Nothing, context: Context) -> Attempt {
    let (now, clock) = (context.now, &context.settings.clock);
    let candidates =
        context.world.routines.select(|routine| routine.enabled && routine.kind != Kind::Routine);
    let today = |routine: &Routine| {
        let next = routine.next(&Local)?.with_timezone(&Local);
        (next.date_naive() == now.date_naive()).then(|| (next.time(), routine.title()))
    };
    let mut due: Vec<_> = candidates.iter().filter_map(today).collect();
    due.sort();
    let items = due
        .iter()
        .map(|(time, title)| say!("moment", day = title, time = wording::time(*time, clock)));
    let due = say!("due-today", count = due.len(), items = series(items));
    let sentences: Vec<_> =
        [due].into_iter().chain(missed_within(TimeDelta::days(1), &context)).collect();
    // A calendar that cannot be read is a part of the answer, and no failure of it.
    let events = agenda::today(&context).await.map(Outcome::into_answer);
    let outcome =
        Outcome::together(events.iter().cloned().chain([done(sentences.join(" "))]).collect());
    Ok(Outcome { quotes: events.is_some(), ..outcome })
}

pub async fn missed(_: Nothing, context: Context) -> Attempt {
    Ok(done(missed_within(Missed::SHOWN_FOR, &context).unwrap_or_else(|| say!("nothing-missed"))))
}

fn missed_within(
    span: TimeDelta,
    Context { now, settings, world, .. }: &Context,
) -> Option<String> {
    let missed = Missed::recent(&world.missed, span, now.to_utc());
    let items = missed.iter().rev().map(|missed| missed.describe(*now, &settings.clock));
    (!missed.is_empty()).then(|| say!("you-missed", items = series(items)))
}
