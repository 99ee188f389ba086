//! The events that an iCalendar file has in a span of time (RFC 5545).

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use calcard::icalendar::{
    ICalendar, ICalendarComponent as Component, ICalendarComponentType as Kind,
    ICalendarParameterName as Parameter, ICalendarPeriod as Period, ICalendarProperty as Property,
    ICalendarStatus, ICalendarTransparency, ICalendarValue as Value,
};
use calcard::{Entry, Parser};
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use regex::Regex;

use super::stamp::{Stamp, Times, text};
use crate::language::wording::short_line;

const LONGEST_TEXT: usize = 200;
/// No event lasts longer, and no sum of dates can then overflow.
const LONGEST_EVENT: TimeDelta = TimeDelta::days(100 * 366);

/// Some programs write this for no limit, and the library would drop its sign.
static NEGATIVE_COUNT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(RRULE:.*);COUNT=-\d+").expect("the pattern is valid"));

/// One occurrence. Its texts are from outside.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// What all the occurrences of one event share.
    pub uid: String,
    /// Its summary, which may be empty.
    pub title: String,
    /// Its location, which may be empty.
    pub place: String,
    /// When it begins. A whole day begins at the user's midnight.
    pub start: DateTime<Utc>,
    /// When it is over.
    pub end: DateTime<Utc>,
    /// Whether it has dates and no times.
    pub is_all_day: bool,
    /// Whether it has been called off.
    pub is_cancelled: bool,
    /// Whether it keeps the user from other things.
    pub is_busy: bool,
    /// Whether a server may tell others of a change to it.
    pub has_guests: bool,
    /// When its series would have it begin, if it is part of one.
    pub in_series: Option<DateTime<Utc>>,
    /// The index of the component that describes it.
    pub component: usize,
}

/// The calendars in `text`. An event that is cut off is left out.
pub(super) fn parse(text: &str) -> Vec<ICalendar> {
    let text = NEGATIVE_COUNT.replace_all(text.trim_start_matches('\u{feff}'), "$1");
    let (mut parser, mut all) = (Parser::new(&text), vec![]);
    loop {
        match parser.entry() {
            Entry::Eof => return all,
            Entry::ICalendar(calendar) => all.push(calendar),
            _ => {}
        }
    }
}

/// The events that touch `span`, and how many could not be read. Absent if it is no calendar.
pub fn events_between(text: &str, span: &Range<DateTime<Utc>>) -> Option<(Vec<Event>, usize)> {
    let calendars = Some(parse(text)).filter(|all| !all.is_empty())?;
    let (mut events, mut damaged) = (Vec::new(), usize::from(!text.contains("END:VCALENDAR")));
    for calendar in &calendars {
        let mut all = HashMap::<String, Vec<Part>>::new();
        let times = Times::new(calendar, span.end);
        let parts = calendar.components.iter().enumerate();
        for (index, component) in parts.filter(|(_, one)| one.component_type == Kind::VEvent) {
            let uid = component.uid().map_or_else(|| format!("#{index}"), Into::into);
            match Part::read(index, component, &times) {
                Some(part) => all.entry(uid).or_default().push(part),
                None => damaged += 1,
            }
        }
        for parts in all.into_values() {
            let found = series(parts, span);
            damaged += usize::from(found.is_none());
            events.extend(found.into_iter().flatten());
        }
    }
    events.retain(|event| {
        event.start < span.end && (event.end > span.start || event.start >= span.start)
    });
    events.sort_by(|one, other| (one.start, &one.uid).cmp(&(other.start, &other.uid)));
    Some((events, damaged))
}

/// One VEVENT: a lone event, a series, or a change to one occurrence.
struct Part<'a> {
    index: usize,
    component: &'a Component,
    times: &'a Times,
    start: Stamp,
    /// By the clock on the wall, so that a day is a day when the clocks change.
    length: TimeDelta,
    replaces: Option<Stamp>,
}

impl<'a> Part<'a> {
    fn read(index: usize, component: &'a Component, times: &'a Times) -> Option<Self> {
        let replaces = times.first(component, Property::RecurrenceId);
        let mut start = times.first(component, Property::Dtstart).or(replaces.clone())?;
        let duration =
            component.property(&Property::Duration).and_then(|entry| entry.values.first());
        let mut length = match (times.first(component, Property::Dtend), duration) {
            (Some(end), _) => {
                let zones_apart = start.at(end.wall).instant() - end.instant();
                end.wall - start.wall - if end.is_date { TimeDelta::zero() } else { zones_apart }
            }
            (_, Some(Value::Duration(length))) => length.to_time_delta()?,
            _ => TimeDelta::days(start.is_date.into()),
        };
        start.is_date &= length == TimeDelta::days(length.num_days());
        if length.abs() > LONGEST_EVENT {
            return None;
        } else if length < TimeDelta::zero() {
            // Some programs swap the two.
            (start.wall, length) = (start.wall + length, -length);
        }
        Some(Self { index, component, times, start, length, replaces })
    }

    fn sequence(&self) -> i64 {
        let value = self.component.property(&Property::Sequence).and_then(|one| one.values.first());
        value.and_then(Value::as_integer).unwrap_or(0)
    }

    fn changes_the_rest(&self) -> bool {
        let id = self.component.property(&Property::RecurrenceId);
        id.is_some_and(|id| id.has_parameter(&Parameter::Range))
    }

    fn event(&self, start: &Stamp, length: TimeDelta, in_series: Option<DateTime<Utc>>) -> Event {
        let component = self.component;
        let line = |property| short_line(text(component, property).unwrap_or(""), LONGEST_TEXT);
        Event {
            uid: component.uid().unwrap_or_default().into(),
            title: line(Property::Summary),
            place: line(Property::Location),
            start: start.instant(),
            end: start.at(start.wall + length).instant().max(start.instant()),
            is_all_day: start.is_date,
            is_cancelled: component.status() == Some(&ICalendarStatus::Cancelled),
            is_busy: component.transparency() != Some(&ICalendarTransparency::Transparent),
            has_guests: component.has_property(&Property::Attendee),
            in_series,
            component: self.index,
        }
    }

    /// The occurrences that its RDATEs add, each with its length.
    fn extra(&self) -> Vec<(Stamp, TimeDelta)> {
        let mut all = Vec::new();
        for entry in self.component.properties(&Property::Rdate) {
            let stamp = |time| self.times.stamp(entry, time);
            all.extend(entry.values.iter().filter_map(|value| match value {
                Value::PartialDateTime(time) => Some((stamp(time)?, self.length)),
                Value::Period(Period::Duration { start, duration }) => {
                    Some((stamp(start)?, duration.to_time_delta()?))
                }
                Value::Period(Period::Range { start, end }) => {
                    Some((stamp(start)?, stamp(end)?.instant() - stamp(start)?.instant()))
                }
                _ => None,
            }));
        }
        all.retain(|(_, length)| length.abs() <= LONGEST_EVENT);
        all
    }
}

/// The occurrences that some EXDATEs or RECURRENCE-IDs name.
struct Named {
    instants: HashSet<DateTime<Utc>>,
    /// The day of each, and whether it has no time.
    days: HashSet<(NaiveDate, bool)>,
}

impl Named {
    fn by<'a>(names: impl Iterator<Item = &'a Stamp>) -> Self {
        let (instants, days) =
            names.map(|name| (name.instant(), (name.wall.date(), name.is_date))).unzip();
        Self { instants, days }
    }

    fn has(&self, start: &Stamp) -> bool {
        let on_its_day = |is_date| self.days.contains(&(start.wall.date(), is_date));
        self.instants.contains(&start.instant())
            || on_its_day(true)
            || (start.is_date && on_its_day(false))
    }
}

/// The occurrences of one UID that may touch `span`.
fn series(mut parts: Vec<Part>, span: &Range<DateTime<Utc>>) -> Option<Vec<Event>> {
    // Of two that describe the same thing, the later revision counts.
    parts.sort_by_key(|part| (part.sequence(), std::cmp::Reverse(part.index)));
    let key = |part: &Part| part.replaces.as_ref().map(Stamp::instant);
    let mut changes: BTreeMap<_, _> = parts.into_iter().map(|part| (key(&part), part)).collect();
    let master = changes.remove(&None);
    let dropped = master.iter().flat_map(|one| one.times.all(one.component, Property::Exdate));
    let dropped = Named::by(dropped.collect::<Vec<_>>().iter());
    let is_dropped = |start: &Stamp| dropped.has(start);
    let kept = changes.iter().filter(|(_, part)| !part.replaces.as_ref().is_some_and(is_dropped));
    let mut events: Vec<Event> =
        kept.map(|(id, part)| part.event(&part.start, part.length, *id)).collect();
    let Some(master) = master else { return Some(events) };

    let shifts = changes.iter().filter(|(_, part)| part.changes_the_rest());
    let shifts: Vec<_> = shifts
        .filter_map(|(id, part)| Some(((*id)?, part.start.instant() - (*id)?, part)))
        .collect();
    // A change to the rest of a series can bring occurrences in from either side.
    let reach = shifts.iter().map(|(_, shift, part)| shift.abs() + part.length).max();
    let reach = reach.unwrap_or_default();
    let walls = master.times.repeats(master.component, &master.start, reach);
    let earliest = span.start.naive_utc() - master.length - reach - TimeDelta::days(2);
    let regular = walls?.into_iter().filter(|wall| *wall >= earliest);
    let all = regular.map(|wall| (master.start.at(wall), master.length)).chain(master.extra());
    let all: BTreeMap<_, _> =
        all.map(|(start, length)| (start.instant(), (start, length))).collect();
    let replaced = Named::by(changes.values().flat_map(|part| &part.replaces));
    for (id, (start, length)) in
        all.into_iter().filter(|(_, (start, _))| !is_dropped(start) && !replaced.has(start))
    {
        let in_series = master.component.is_recurrent().then_some(id);
        events.push(match shifts[..shifts.partition_point(|(from, ..)| *from < id)].last() {
            Some((_, shift, part)) => {
                part.event(&start.at(start.wall + *shift), part.length, in_series)
            }
            None => master.event(&start, length, in_series),
        });
    }
    Some(events)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(lines: &str) -> Vec<Event> {
        let text = format!(
            "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270321T000000Z\n{lines}\nEND:VEVENT\nEND:VCALENDAR\n"
        );
        let start = "2027-03-01T00:00:00Z".parse().unwrap();
        events_between(&text, &(start..start + TimeDelta::days(31))).unwrap().0
    }

    #[test]
    fn no_event_ends_before_it_begins() {
        let found = events("RDATE;VALUE=PERIOD:20270325T100000Z/20270325T010000Z");
        assert_eq!(Vec::from_iter(found.iter().map(|one| one.start <= one.end)), [true, true]);
    }

    #[test]
    fn exceptions_are_not_compared_with_each_occurrence() {
        let others = ",20260101T000000Z".repeat(20_000);
        let lines = format!("RRULE:FREQ=SECONDLY;COUNT=20000\nEXDATE:20270321T000001Z{others}");
        assert_eq!(events(&lines).len(), 19_999);
    }
}
