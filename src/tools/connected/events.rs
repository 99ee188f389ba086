//! Adds events to the calendar, and moves them.

use std::sync::Arc;

use chrono::{DateTime, Local, NaiveDate, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::agenda::{self, SEARCHED, calendars, describe, hour_of};
use super::{Back, given};
use crate::config::Settings;
use crate::connections::calendar::writing::{self, Slot};
use crate::connections::dav::Resource;
use crate::connections::{Event, Service, Trouble, events_between};
use crate::language::When;
use crate::language::wording::one_of;
use crate::routines::{self, Kind, Lean, Problem, Routine, Schedule, Trigger};
use crate::say;
use crate::tools::{
    Assent, Attempt, Context, Detail, Effect, Outcome, Tool, ask, done, fail, names,
};

const LONGEST_TITLE: usize = 200;
const USUAL_SECONDS: u32 = 3600;

/// What Jarvis wrote to the server, and what was there before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    url: String,
    etag: Option<String>,
    before: Option<String>,
}

pub fn tools() -> Vec<Tool> {
    let tools = [
        Tool::new(
            "calendar.add",
            Effect::Reversible,
            "Adds a meeting or an event to the calendar.",
            add,
        ),
        Tool::new(
            "calendar.move",
            Effect::Reversible,
            "Moves one event in the calendar to another time.",
            shift,
        )
        .quoting(),
    ];
    tools.map(|tool| tool.offered_if(can_write)).into()
}

pub fn can_write(settings: &Settings) -> bool {
    settings.connections.calendar.as_ref().is_some_and(|calendar| calendar.caldav.is_some())
}

/// Writes `text` in the place of `old`, or else to the collection of this `component` and `name`.
pub async fn write(
    text: String,
    old: Result<&Resource, (&str, &str)>,
    context: &Context,
) -> Result<(Resource, Rewrite), Outcome> {
    let calendars = calendars(context)?;
    let dav = calendars.dav().map_err(|_| fail(say!("calendar-read-only")))?;
    let new = match old {
        Ok(old) => Resource { text, ..old.clone() },
        Err((component, name)) => Service::Calendar
            .attempt(calendars.collection(component, name))
            .await?
            .new_resource(text),
    };
    let saved = dav.put(&new).await.map_err(|trouble| (Service::Calendar, trouble))?;
    let rewrite = Rewrite {
        url: saved.url.to_string(),
        etag: saved.etag.clone(),
        before: old.ok().map(|old| old.text.clone()),
    };
    Ok((saved, rewrite))
}

/// Adds `text` to the calendar for new events, and returns its occurrence at `start` as it was saved.
pub async fn save(
    text: String,
    old: Option<&Resource>,
    start: DateTime<Utc>,
    context: &Context,
) -> Result<(Event, Back), Outcome> {
    let place = old.ok_or(("VEVENT", calendars(context)?.1.add_to.as_str()));
    let (saved, rewrite) = write(text, place, context).await?;
    let (events, _) =
        events_between(&saved.text, &(start..start + TimeDelta::seconds(1))).unwrap_or_default();
    let event = events.into_iter().find(|event| event.start == start);
    Ok((event.ok_or((Service::Calendar, Trouble::Unanswered))?, Back::Calendar(vec![rewrite])))
}

/// Absent if anything has changed on the server since.
pub async fn restore(rewrites: Vec<Rewrite>, context: &Context) -> Option<Attempt> {
    let dav = calendars(context).ok()?.dav().ok()?;
    for Rewrite { url, etag, before } in rewrites {
        // The account may have changed, and its password must not go to the old server.
        let origin = reqwest::Url::parse(&dav.account.url).ok()?.origin();
        let url = reqwest::Url::parse(&url).ok().filter(|url| url.origin() == origin)?;
        let old = Resource { url, etag, text: before.clone().unwrap_or_default() };
        let restored =
            if before.is_some() { dav.put(&old).await.map(drop) } else { dav.delete(&old).await };
        match restored {
            Err(Trouble::Conflict) => return None,
            Err(trouble) => return Some(Err((Service::Calendar, trouble).into())),
            Ok(()) => {}
        }
    }
    Some(Ok(done(String::new())))
}

fn whole_days(first: NaiveDate, count: i64) -> Slot {
    Slot { start: hour_of(first, 0), end: hour_of(first, 24 * count.max(1)), is_all_day: true }
}

/// The day that `when` names, if it names no time.
fn only_a_day(when: &str, context: &Context) -> Option<NaiveDate> {
    let when = When::parse(when).filter(|when| when.time.is_none() && when.part.is_none())?;
    (when.has_day() && !when.repeats())
        .then(|| routines::dates(&when, context.now.date_naive()).ok()?.next())?
}

/// The first time that `when` means, and its schedule.
fn start(
    when: &str,
    lean: Lean,
    detail: Detail,
    context: &Context,
) -> Result<(DateTime<Utc>, Schedule), Outcome> {
    let unreadable = || fail(Problem::Unreadable.describe(context.now.date_naive()));
    let trigger = crate::tools::routine::resolve(when, lean, detail, context)?;
    let Trigger::Schedule(schedule) = trigger.clone() else { return Err(unreadable()) };
    let first = Routine::new(0, Kind::Reminder, trigger, vec![], &context.now).next(&Local);
    Ok((first.ok_or_else(unreadable)?, schedule))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewEvent {
    /// Its title.
    text: Option<String>,
    /// In words, such as "tomorrow at 3 pm" or "every Monday at 9 am". A day alone is the whole day.
    when: Option<String>,
    /// How long it lasts. The default is an hour.
    seconds: Option<u32>,
    #[schemars(skip)]
    with: Option<String>,
}

async fn add(NewEvent { text, when, seconds, with }: NewEvent, context: Context) -> Attempt {
    calendars(&context)?;
    let text = text.or(with.map(|who| say!("event-meeting-with", who = who)));
    let title = given(&text).ok_or_else(|| ask(Detail::Text, say!("ask-event")))?;
    let when = given(&when).ok_or_else(|| ask(Detail::Time, say!("ask-when")))?;
    let length = TimeDelta::seconds(seconds.unwrap_or(USUAL_SECONDS).into());
    if title.len() > LONGEST_TITLE || length > SEARCHED {
        return Err(fail(say!("event-limits", bytes = LONGEST_TITLE)));
    }
    let (slot, series) = match only_a_day(when, &context) {
        Some(day) => (whole_days(day, length.num_days()), None),
        None => {
            let (start, schedule) = start(when, Lean::Daytime, Detail::Time, &context)?;
            let series = Some(schedule).filter(|schedule| !schedule.is_once());
            (Slot { start, end: start + length, is_all_day: false }, series)
        }
    };
    let rule =
        series.as_ref().map(|series| series.rrule().ok_or_else(|| fail(say!("event-bad-repeat"))));
    let text = writing::new_event(
        &crate::language::wording::capitalised(title),
        slot,
        rule.transpose()?.as_deref(),
    );
    let (event, back) = save(text, None, slot.start, &context).await?;
    let said = match series
        .map(|series| Trigger::Schedule(series).describe(context.now, &context.settings.clock))
    {
        Some(when) => say!("event", title = event.title, when = when),
        None => describe(&event, None, &context),
    };
    Ok(done(say!("event-added", event = said)).undone_by(back.into()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Move {
    /// Words of its title.
    name: Option<String>,
    /// When it is now, in words, if the name is not enough.
    when: Option<String>,
    /// Its new day or time, in words.
    to: Option<String>,
}

/// Of a series, the next occurrence.
async fn chosen(
    name: Option<&str>,
    when: Option<&str>,
    context: &Context,
) -> Result<(Event, Arc<Resource>), Outcome> {
    let now = context.now.to_utc();
    let agenda = match when {
        Some(_) => agenda::within(&agenda::spans(when, 0..24, context)?, context).await?,
        None => agenda::between(now..now + SEARCHED, context).await?,
    };
    let (mut found, mut seen) = (agenda.events, std::collections::HashSet::new());
    if let Some(name) = name {
        found = names::called(found, name, |(event, _)| event.title.clone());
    }
    found.retain(|(event, _)| seen.insert(event.uid.clone()));
    match found.len() {
        0 => Err(fail(say!("event-none"))),
        1 => match found.remove(0) {
            (event, Some(resource)) => Ok((event, resource)),
            _ => Err(fail(say!("calendar-read-only"))),
        },
        _ => {
            let options: Vec<_> =
                found.iter().take(4).map(|(event, _)| describe(event, None, context)).collect();
            Err(ask(Detail::Event, say!("ask-which", options = one_of(&options))))
        }
    }
}

async fn shift(Move { name, when, to }: Move, context: Context) -> Attempt {
    let (event, resource) = chosen(given(&name), given(&when), &context).await?;
    let to = given(&to).ok_or_else(|| ask(Detail::NewTime, say!("ask-when")))?;
    let length = event.end - event.start;
    let slot = match only_a_day(to, &context).filter(|_| event.is_all_day) {
        Some(day) => whole_days(day, (length + TimeDelta::hours(12)).num_days()),
        None => {
            let old = Schedule::Once(event.start.with_timezone(&Local).naive_local());
            let lean = if event.is_all_day { Lean::Daytime } else { Lean::Changing(&old) };
            let (start, schedule) = start(to, lean, Detail::NewTime, &context)?;
            if !schedule.is_once() {
                return Err(fail(say!("event-one-at-a-time")));
            }
            let length =
                if event.is_all_day { TimeDelta::seconds(USUAL_SECONDS.into()) } else { length };
            Slot { start, end: start + length, is_all_day: false }
        }
    };
    let has_guests = event.has_guests;
    if has_guests {
        let new = Event { start: slot.start, is_all_day: slot.is_all_day, ..event.clone() };
        let [old, new] = [&event, &new].map(|event| describe(event, None, &context));
        context.confirm(say!("event-proposal-move", old = old, new = new), Assent::Word)?;
    }
    let text = writing::moved(&resource.text, &event, slot)
        .ok_or_else(|| fail(say!("event-one-at-a-time")))?;
    let (event, back) = save(text, Some(&resource), slot.start, &context).await?;
    let outcome = done(say!("event-moved", event = describe(&event, None, &context)));
    // Undoing it would tell the guests again, with nobody asked.
    Ok(if has_guests { outcome } else { outcome.undone_by(back.into()) })
}
