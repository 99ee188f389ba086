//! Makes and changes the iCalendar text of events and tasks.

use calcard::common::PartialDateTime;
use calcard::icalendar::{
    ICalendar, ICalendarComponent as Component, ICalendarComponentType as Kind,
    ICalendarEntry as Entry, ICalendarParameter as Parameter, ICalendarProperty as Property,
    ICalendarStatus as Status, ICalendarValueType,
};
use chrono::{DateTime, Local, TimeDelta, Utc};

use super::ics::{Event, parse};
use super::stamp::text;
use crate::connections::dav::unique_id;
use crate::language::wording::one_line;

/// When an event is.
#[derive(Clone, Copy)]
pub struct Slot {
    pub start: DateTime<Utc>,
    pub end: DateTime<Utc>,
    pub is_all_day: bool,
}

/// With a `zone`, the time is that on the user's clock, so that a series keeps its hour.
fn time(name: Property, instant: DateTime<Utc>, is_date: bool, zone: Option<&str>) -> Entry {
    let (entry, wall) = (Entry::new(name), instant.with_timezone(&Local).naive_local().and_utc());
    match zone {
        _ if is_date => entry
            .with_param(Parameter::value(ICalendarValueType::Date))
            .with_value(PartialDateTime::from_date_timestamp(wall.timestamp())),
        Some(zone) => entry
            .with_param(Parameter::tzid(zone.to_owned()))
            .with_value(PartialDateTime::from_naive_timestamp(wall.timestamp())),
        None => entry.with_value(PartialDateTime::from_utc_timestamp(instant.timestamp())),
    }
}

/// It must be without a zone if the start of its `series` is (RFC 5545, 3.8.4.4).
fn recurrence_id(series: &Component, original: DateTime<Utc>, is_date: bool) -> Entry {
    let floats = series.property(&Property::Dtstart).is_some_and(|start| {
        let value = start.values.first().and_then(|value| value.as_partial_date_time());
        start.tz_id().is_none() && value.is_some_and(|value| value.tz_hour.is_none())
    });
    if is_date || !floats {
        return time(Property::RecurrenceId, original, is_date, None);
    }
    let wall = original.with_timezone(&Local).naive_local().and_utc();
    Entry::new(Property::RecurrenceId)
        .with_value(PartialDateTime::from_naive_timestamp(wall.timestamp()))
}

fn set(component: &mut Component, entry: Entry) {
    component.entries.retain(|old| old.name != entry.name);
    component.entries.push(entry);
}

fn place(component: &mut Component, Slot { start, end, is_all_day }: Slot, zone: Option<&str>) {
    component.entries.retain(|entry| entry.name != Property::Duration);
    set(component, time(Property::Dtstart, start, is_all_day, zone));
    set(component, time(Property::Dtend, end, is_all_day, zone));
}

/// Marks a component as revised now.
fn touch(component: &mut Component) {
    let old =
        component.property(&Property::Sequence).and_then(|one| one.values.first()?.as_integer());
    set(
        component,
        Entry::new(Property::Sequence).with_value(old.map_or(1, |old| old.saturating_add(1))),
    );
    set(component, Entry::new(Property::Dtstamp).with_value(PartialDateTime::now()));
}

/// A calendar with one new component, which has the further `lines`, and a title.
fn fresh(kind: &str, lines: &str, title: &str) -> ICalendar {
    let skeleton = format!(
        "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Jarvis//EN\r\nBEGIN:{kind}\r\nUID:{}\r\n{lines}END:{kind}\r\nEND:VCALENDAR\r\n",
        unique_id()
    );
    let mut calendar = parse(&skeleton).pop().expect("it is a calendar");
    calendar.components[1].add_dtstamp(PartialDateTime::now());
    calendar.components[1].add_property(Property::Summary, one_line(title));
    calendar
}

/// The IANA name of this machine's zone.
fn local_zone() -> Option<String> {
    let linked = || Some(std::fs::read_link("/etc/localtime").ok()?.to_str()?.to_owned());
    let path = std::env::var("TZ").ok().or_else(linked)?;
    let name = path.trim_start_matches(':').rsplit("zoneinfo/").next()?;
    name.parse::<chrono_tz::Tz>().is_ok().then(|| name.into())
}

/// `rule` is the value of an RRULE.
pub fn new_event(title: &str, slot: Slot, rule: Option<&str>) -> String {
    let lines = rule.map_or_default(|rule| format!("RRULE:{rule}\r\n"));
    let (mut calendar, zone) = (fresh("VEVENT", &lines, title), rule.and_then(|_| local_zone()));
    place(&mut calendar.components[1], slot, zone.as_deref());
    if let Some(zone) = zone.filter(|_| !slot.is_all_day) {
        let until = slot.start + TimeDelta::days(10 * 366);
        calendar.add_timezone(&zone, slot.start.timestamp(), until.timestamp());
    }
    calendar.to_string()
}

/// `text` with one occurrence in a new `slot`. The rest of its series stays as it is.
pub fn moved(text: &str, event: &Event, slot: Slot) -> Option<String> {
    let mut calendar = parse(text).into_iter().next()?;
    let (mut index, own) = (event.component, calendar.components.get(event.component)?.clone());
    let id = own.property(&Property::RecurrenceId);
    if let Some(original) = event.in_series.filter(|_| id.is_none()) {
        let mut change = own.clone();
        let of_the_series = [Property::Rrule, Property::Rdate, Property::Exdate];
        change.entries.retain(|entry| !of_the_series.contains(&entry.name));
        change.entries.push(recurrence_id(&own, original, event.is_all_day));
        index = calendar.components.len();
        calendar.components.push(change);
        calendar.components[0].component_ids.push(index as u32);
    } else if id
        .is_some_and(|id| id.has_parameter(&calcard::icalendar::ICalendarParameterName::Range))
    {
        // It stands for later occurrences too.
        return None;
    }
    place(&mut calendar.components[index], slot, None);
    touch(&mut calendar.components[index]);
    Some(calendar.to_string())
}

/// An invitation as an event of the user's own: no server will answer its sender or run its alarms.
pub fn accepted(invitation: &str, uid: &str) -> Option<String> {
    let mut calendar = parse(invitation).into_iter().next()?;
    let is_kept = |one: &Component| one.component_type == Kind::VTimezone || one.uid() == Some(uid);
    let kept: Vec<bool> = calendar.components.iter().map(is_kept).collect();
    let unwanted = [Property::Method, Property::Organizer, Property::Attendee, Property::Attach];
    for component in &mut calendar.components {
        component.entries.retain(|entry| !unwanted.contains(&entry.name));
        match component.component_type {
            Kind::VCalendar => component.component_ids.retain(|&id| kept[id as usize]),
            Kind::VEvent => component.component_ids.clear(),
            _ => {}
        }
    }
    Some(calendar.to_string())
}

pub fn new_task(title: &str) -> String {
    fresh("VTODO", "STATUS:NEEDS-ACTION\r\n", title).to_string()
}

/// The title of the task in `resource`, if it is still to do.
pub fn open_task(resource: &str) -> Option<String> {
    let calendar = parse(resource).into_iter().next()?;
    let task = calendar.components.iter().find(|one| one.component_type == Kind::VTodo)?;
    let is_over = matches!(task.status(), Some(Status::Completed | Status::Cancelled))
        || task.has_property(&Property::Completed);
    text(task, Property::Summary).map(one_line).filter(|_| !is_over)
}

/// `resource` with its task ticked off.
pub fn completed(resource: &str) -> Option<String> {
    let mut calendar = parse(resource).into_iter().next()?;
    let task = calendar.components.iter_mut().find(|one| one.component_type == Kind::VTodo)?;
    set(task, Entry::new(Property::Status).with_value(Status::Completed));
    set(task, Entry::new(Property::Completed).with_value(PartialDateTime::now()));
    touch(task);
    Some(calendar.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::connections::events_between;

    #[test]
    fn a_moved_occurrence_is_named_with_a_zone_only_if_its_series_has_one() {
        for time in ["20270321T090000", "20270321T090000Z"] {
            let text = format!(
                "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nDTSTART:{time}\nRRULE:FREQ=WEEKLY\nEND:VEVENT\nEND:VCALENDAR\n"
            );
            let start = "2027-03-20T00:00:00Z".parse().unwrap();
            let span = start..start + TimeDelta::days(3);
            let event = events_between(&text, &span).unwrap().0.remove(0);
            let text = moved(&text, &event, Slot { start, end: start, is_all_day: false }).unwrap();
            assert!(text.contains(&format!("RECURRENCE-ID:{time}\r\n")), "{text}");
            assert_eq!(events_between(&text, &span).unwrap().0.len(), 1);
        }
    }
}
