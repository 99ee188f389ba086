//! The times in an iCalendar file, their zones, and the rules that repeat them.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::{
    ICalendar, ICalendarComponent as Component, ICalendarComponentType as Kind,
    ICalendarEntry as Entry, ICalendarProperty as Property, ICalendarRecurrenceRule as Rule,
    ICalendarValue as Value,
};
use chrono::{DateTime, FixedOffset, Local, NaiveDateTime, TimeDelta, Utc};

use crate::routines::local_instant;

/// So that one rule which repeats every second leaves time for the others.
const MOST_OF_A_RULE: usize = 200_000;
const MOST_OF_A_FILE: usize = 2_000_000;

#[derive(Clone)]
pub enum Zone {
    /// Wherever the user is.
    Floating,
    Known(Tz),
    /// One that only the file describes: when each offset begins, in order.
    Described(Rc<[(NaiveDateTime, FixedOffset)]>),
}

/// A time as a clock in its zone shows it.
#[derive(Clone)]
pub struct Stamp {
    pub wall: NaiveDateTime,
    pub zone: Zone,
    pub is_date: bool,
}

impl Stamp {
    pub fn instant(&self) -> DateTime<Utc> {
        match &self.zone {
            Zone::Floating => local_instant(self.wall, &Local),
            Zone::Known(zone) => local_instant(self.wall, zone),
            Zone::Described(offsets) => {
                let begun = offsets.partition_point(|(onset, _)| *onset <= self.wall);
                local_instant(self.wall, &offsets[begun.saturating_sub(1)].1)
            }
        }
    }

    /// Another time in the same zone.
    pub fn at(&self, wall: NaiveDateTime) -> Self {
        Self { wall, ..self.clone() }
    }
}

/// Reads the times of one file, as far as its `horizon`.
pub struct Times {
    zones: HashMap<String, Zone>,
    /// The zone of the whole calendar, which Google's files name.
    usual: Option<Tz>,
    horizon: NaiveDateTime,
    budget: Cell<usize>,
}

pub fn text(component: &Component, property: Property) -> Option<&str> {
    component.property(&property)?.values.first()?.as_text()
}

fn rules(component: &Component) -> impl Iterator<Item = &Rule> {
    let entries = component.entries.iter().filter(|entry| entry.name == Property::Rrule);
    entries.flat_map(|entry| &entry.values).filter_map(|value| match value {
        Value::RecurrenceRule(rule) => Some(&**rule),
        _ => None,
    })
}

impl Times {
    pub fn new(calendar: &ICalendar, horizon: DateTime<Utc>) -> Self {
        let own = Property::Other("X-WR-TIMEZONE".into());
        let usual = calendar.components.first().and_then(|root| text(root, own)?.parse().ok());
        // Wide enough for any zone's clocks.
        let horizon = horizon.naive_utc() + TimeDelta::days(2);
        let mut times =
            Self { zones: HashMap::new(), usual, horizon, budget: MOST_OF_A_FILE.into() };
        for zone in calendar.timezones() {
            let known = zone.timezone().map(|(_, known)| Zone::Known(known));
            let found = known.or_else(|| times.described(zone, calendar));
            times.zones.extend(text(zone, Property::Tzid).map(String::from).zip(found));
        }
        times
    }

    fn described(&self, zone: &Component, calendar: &ICalendar) -> Option<Zone> {
        let mut offsets = Vec::new();
        for part in zone.component_ids.iter().filter_map(|&id| calendar.component_by_id(id)) {
            let to =
                part.property(&Property::Tzoffsetto)?.values.first()?.as_partial_date_time()?;
            let minutes = i32::from(to.tz_hour?) * 60 + i32::from(to.tz_minute.unwrap_or(0));
            let offset = FixedOffset::east_opt(minutes * if to.tz_minus { -60 } else { 60 })?;
            let first = self.first(part, Property::Dtstart)?;
            let onsets = self.repeats(part, &first, TimeDelta::zero())?.into_iter();
            let onsets = onsets.chain(
                self.all(part, Property::Rdate).iter().map(|one| one.wall).collect::<Vec<_>>(),
            );
            offsets.extend(onsets.map(|onset| (onset, offset)));
        }
        offsets.sort_by_key(|(onset, _)| *onset);
        (!offsets.is_empty()).then(|| Zone::Described(offsets.into()))
    }

    /// `time`, in the zone that `entry` names.
    pub fn stamp(&self, entry: &Entry, time: &PartialDateTime) -> Option<Stamp> {
        let (read, is_date) = (time.to_date_time()?, time.hour.is_none());
        let named =
            |name: &str| self.zones.get(name).cloned().or(name.parse().ok().map(Zone::Known));
        let (wall, zone) = match (read.tz(), self.usual) {
            _ if is_date => (read.date_time, None),
            (Some(own), Some(usual)) => {
                let there = local_instant(read.date_time, &own).with_timezone(&usual);
                (there.naive_local(), Some(Zone::Known(usual)))
            }
            (Some(own), None) => (read.date_time, Some(Zone::Known(own))),
            (None, usual) => {
                (read.date_time, entry.tz_id().and_then(named).or(usual.map(Zone::Known)))
            }
        };
        Some(Stamp { wall, zone: zone.unwrap_or(Zone::Floating), is_date })
    }

    /// Every plain time that `component` gives for `property`.
    pub fn all(&self, component: &Component, property: Property) -> Vec<Stamp> {
        let mut stamps = Vec::new();
        for entry in component.properties(&property) {
            let times = entry.values.iter().filter_map(Value::as_partial_date_time);
            stamps.extend(times.filter_map(|time| self.stamp(entry, time)));
        }
        stamps
    }

    pub fn first(&self, component: &Component, property: Property) -> Option<Stamp> {
        self.all(component, property).into_iter().next()
    }

    /// `start`, and each time that the rules of `component` give, up to so far `beyond` the horizon.
    /// Absent if one cannot be followed.
    pub fn repeats(
        &self,
        component: &Component,
        start: &Stamp,
        beyond: TimeDelta,
    ) -> Option<Vec<NaiveDateTime>> {
        let horizon = self.horizon + beyond;
        let mut all = Vec::from_iter(rules(component).next().is_none().then_some(start.wall));
        for rule in rules(component) {
            let until =
                rule.until.as_ref().and_then(|until| Some((until.to_date_time()?, until.hour)));
            let is_in_time = |wall: &NaiveDateTime| match &until {
                None => true,
                Some((last, None)) => wall.date() <= last.date_time.date(),
                Some((last, _)) if last.offset.is_none() || start.is_date => {
                    *wall <= last.date_time
                }
                Some((last, _)) => start.at(*wall).instant().naive_utc() <= last.date_time,
            };
            let slack = |(last, _): &(calcard::common::DateTimeResult, _)| {
                last.date_time + TimeDelta::days(2)
            };
            let end = until.as_ref().map_or(horizon, |last| slack(last).min(horizon));
            let mut walls = [vec![start.wall], self.follow(rule, start.wall, end)?].concat();
            while walls.pop_if(|wall| !is_in_time(wall)).is_some() {}
            all.extend(walls);
        }
        all.sort_unstable();
        all.dedup();
        Some(all)
    }

    /// The library follows the rule on a clock with no zone, since it gets a zoned UNTIL wrong.
    fn follow(
        &self,
        rule: &Rule,
        start: NaiveDateTime,
        end: NaiveDateTime,
    ) -> Option<Vec<NaiveDateTime>> {
        if end < start {
            return Some(vec![]);
        }
        let floating =
            |wall: NaiveDateTime| PartialDateTime::from_naive_timestamp(wall.and_utc().timestamp());
        let mut event = Component::new(Kind::VEvent);
        event.add_property(Property::Dtstart, floating(start));
        event.add_property(
            Property::Rrule,
            Rule { until: Some(floating(end)), count: None, ..rule.clone() },
        );
        let most = self.budget.get().min(MOST_OF_A_RULE);
        let count = rule.count.map_or(usize::MAX, |count| count as usize);
        let found =
            ICalendar { components: vec![event] }.expand_dates(Tz::Floating, most.min(count));
        self.budget.update(|budget| budget - found.events.len());
        let walls = found.events.iter().map(|event| event.start.naive_local());
        (found.errors.is_empty() && found.events.len() < most).then(|| walls.collect())
    }
}
