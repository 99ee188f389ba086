//! Tells what is in the calendars, and when there is nothing.

use std::ops::Range;

use chrono::{DateTime, Local, NaiveDate, NaiveTime, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{connected, given, quoted};
use crate::connections::calendar::{Agenda, Calendars};
use crate::connections::{Event, Service};
use crate::language::wording::{self, series};
use crate::language::{Part, When};
use crate::routines::{self, Lean, Problem, Schedule, Trigger, local_instant};
use crate::say;
use crate::tools::{Attempt, Context, Effect, Outcome, Tool, done, fail, names};

const READ_AT_ONCE: usize = 10;
/// How far ahead an event is looked for by its name.
pub const SEARCHED: TimeDelta = TimeDelta::days(366);
const WORKING_HOURS: Range<i64> = 9..18;
const SHORTEST_GAP: TimeDelta = TimeDelta::minutes(15);

type Span = Range<DateTime<Utc>>;

pub fn tools() -> Vec<Tool> {
    let tools = [
        Tool::new(
            "calendar.agenda",
            Effect::Reads,
            "Tells the meetings and events in the calendar for a day or a week.",
            agenda,
        ),
        Tool::new(
            "calendar.next",
            Effect::Reads,
            "Tells when the next meeting, or a named event, is.",
            next,
        ),
        Tool::new(
            "calendar.free",
            Effect::Reads,
            "Tells when the user is free, by the calendar.",
            free,
        ),
    ];
    tools.map(Tool::quoting).into()
}

pub fn calendars(context: &Context) -> Result<Calendars<'_>, Outcome> {
    Ok(Calendars(
        context.access(),
        connected(Service::Calendar, &context.settings.connections.calendar)?,
    ))
}

pub async fn between(span: Span, context: &Context) -> Result<Agenda, Outcome> {
    Ok(Service::Calendar.attempt(calendars(context)?.agenda(span)).await?)
}

pub fn hour_of(day: NaiveDate, hour: i64) -> DateTime<Utc> {
    local_instant(day.and_time(NaiveTime::MIN) + TimeDelta::hours(hour), &Local)
}

/// What is left of each day that `when` names, within these `hours` unless it names others.
pub fn spans(
    when: Option<&str>,
    hours: Range<i64>,
    context: &Context,
) -> Result<Vec<Span>, Outcome> {
    let (now, today) = (context.now.to_utc(), context.now.date_naive());
    let refuse = |problem: Problem| fail(problem.describe(today));
    let read = match when {
        Some(text) => When::parse(text)
            .filter(|when| !when.repeats())
            .ok_or_else(|| refuse(Problem::Unreadable))?,
        None => When::default(),
    };
    if read.time.is_some() || read.after.is_some_and(|seconds| seconds % 86_400 != 0) {
        let start = match routines::resolve(when.unwrap_or_default(), Lean::Daytime, &context.now)
            .map_err(refuse)?
        {
            Trigger::Schedule(Schedule::Once(time)) => local_instant(time, &Local),
            Trigger::Schedule(Schedule::Instant(instant)) => instant,
            _ => return Err(refuse(Problem::Unreadable)),
        };
        return Ok(Vec::from([Range { start, end: start + TimeDelta::hours(1) }]));
    }
    let hours = match read.part {
        Some(Part::Morning) => hours.start..12,
        Some(Part::Afternoon) => 12..18,
        Some(Part::Evening | Part::Night) => 17..24,
        None => hours,
    };
    let span = |day| {
        let (start, end) = (hour_of(day, hours.start), hour_of(day, hours.end));
        if (start..end).contains(&now) { now..end } else { start..end }
    };
    Ok(routines::dates(&read, today).map_err(refuse)?.take(read.span()).map(span).collect())
}

/// The events that touch any of `spans`, of which there is at least one.
pub async fn within(spans: &[Span], context: &Context) -> Result<Agenda, Outcome> {
    let mut agenda = between(spans[0].start..spans[spans.len() - 1].end, context).await?;
    let touches = |event: &Event, span: &Span| {
        event.start < span.end && (event.end > span.start || event.start >= span.start)
    };
    agenda.events.retain(|(event, _)| spans.iter().any(|span| touches(event, span)));
    Ok(agenda)
}

pub fn title(event: &Event) -> String {
    if event.title.is_empty() { say!("event-untitled") } else { event.title.clone() }
}

/// "Dentist tomorrow at 3:00 PM". The day is left out if it is the one that is `understood`.
pub fn describe(event: &Event, understood: Option<NaiveDate>, context: &Context) -> String {
    let (start, today) =
        (event.start.with_timezone(&Local).naive_local(), context.now.date_naive());
    let (clock, is_understood) = (&context.settings.clock, understood == Some(start.date()));
    let when = match (event.is_all_day, is_understood) {
        (true, _) if understood.is_some() => say!("event-all-day"),
        (true, _) => wording::day(start.date(), today),
        (false, true) => say!("event-at", time = wording::time(start.time(), clock)),
        (false, false) => wording::moment(start, today, clock),
    };
    say!("event", title = title(event), when = when)
}

fn with_gaps(reply: String, agenda: &Agenda) -> Outcome {
    done([&[reply], &agenda.gaps[..]].concat().join(" "))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Period {
    /// In words, such as "this afternoon", "Friday" or "next week". The default is today.
    when: Option<String>,
}

async fn agenda(Period { when }: Period, context: Context) -> Attempt {
    let spans = spans(given(&when), 0..24, &context)?;
    let agenda = within(&spans, &context).await?;
    let day = (spans.len() == 1).then(|| spans[0].start.with_timezone(&Local).date_naive());
    let events =
        series(agenda.events.iter().map(|(event, _)| describe(event, day, &context)), READ_AT_ONCE);
    let said = given(&when).map_or_else(|| say!("today"), Into::into);
    let line = |(event, _): &(Event, _)| {
        let [start, end] =
            [event.start, event.end].map(|time| time.with_timezone(&Local).format("%a %F %R"));
        format!("{start} to {end}: {} {}\n", event.title, event.place)
    };
    let outcome = with_gaps(
        say!("agenda", count = agenda.events.len(), when = said, events = events),
        &agenda,
    );
    let lines: String = agenda.events.iter().take(10 * READ_AT_ONCE).map(line).collect();
    Ok(if lines.is_empty() { outcome } else { outcome.with_data(lines) })
}

/// What the briefing adds on the rest of today, if a calendar is connected.
pub async fn today(context: &Context) -> Option<Outcome> {
    context.settings.connections.calendar.as_ref()?;
    let (Ok(outcome) | Err(outcome)) = agenda(Period { when: None }, context.clone()).await;
    Some(quoted(outcome))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Named {
    /// Words of its title.
    name: Option<String>,
}

async fn next(Named { name }: Named, context: Context) -> Attempt {
    let now = context.now.to_utc();
    let agenda = between(now..now + SEARCHED, &context).await?;
    let fits = |event: &&Event| match given(&name) {
        Some(name) => names::mentions(&event.title, name),
        None => !event.is_all_day && event.start >= now,
    };
    let reply = match agenda.events.iter().map(|(event, _)| event).find(fits) {
        None => say!("event-none"),
        Some(event) if event.place.is_empty() => {
            wording::sentence(&describe(event, None, &context))
        }
        Some(event) => {
            say!("event-in", event = describe(event, None, &context), place = &event.place)
        }
    };
    Ok(with_gaps(reply, &agenda))
}

/// What is left of `span` between `busy` times, which are in the order that they begin.
fn gaps(span: &Span, busy: &[Span]) -> Vec<Span> {
    let (mut gaps, mut from) = (Vec::new(), span.start);
    for taken in busy.iter().filter(|taken| taken.start < span.end) {
        gaps.push(from..taken.start);
        from = from.max(taken.end);
    }
    gaps.push(from..span.end);
    gaps.retain(|gap| gap.end - gap.start >= SHORTEST_GAP);
    gaps
}

async fn free(Period { when }: Period, context: Context) -> Attempt {
    let spans = spans(given(&when), WORKING_HOURS, &context)?;
    let (mut agenda, today) = (within(&spans, &context).await?, context.now.date_naive());
    agenda.events.retain(|(event, _)| event.is_busy);
    let busy: Vec<Span> = agenda.events.iter().map(|(event, _)| event.start..event.end).collect();
    let gaps: Vec<Span> = spans.iter().flat_map(|span| gaps(span, &busy)).collect();
    let gap = |gap: &Span| {
        let [start, end] = [gap.start, gap.end].map(|time| time.with_timezone(&Local));
        let [from, until] =
            [start, end].map(|time| wording::time(time.time(), &context.settings.clock));
        say!("free-gap", day = wording::day(start.date_naive(), today), from = from, until = until)
    };
    let reply = if gaps.is_empty() && !busy.is_empty() {
        let events = agenda.events.iter().map(|(event, _)| describe(event, None, &context));
        say!("free-never", events = series(events, READ_AT_ONCE))
    } else {
        say!("free-gaps", count = gaps.len(), gaps = series(gaps.iter().map(gap), READ_AT_ONCE))
    };
    Ok(with_gaps(reply, &agenda))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_quarter_of_an_hour_is_in_a_gap_only_if_nothing_takes_it(
            mut taken in prop::collection::vec((-8..40i64, 1..9i64), 0..8),
        ) {
            let at = |quarter: i64| DateTime::UNIX_EPOCH + TimeDelta::minutes(15 * quarter);
            taken.sort_unstable();
            let busy: Vec<Span> = taken.iter().map(|&(start, length)| at(start)..at(start + length)).collect();
            let gaps = gaps(&(at(0)..at(32)), &busy);
            for quarter in -8..50 {
                let is_free = (0..32).contains(&quarter) && !busy.iter().any(|one| one.contains(&at(quarter)));
                prop_assert_eq!(gaps.iter().any(|gap| gap.contains(&at(quarter))), is_free);
            }
        }
    }
}
