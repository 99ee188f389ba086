//! Times to come and times gone by.

use chrono::{DateTime, Datelike, Local, NaiveDate, NaiveDateTime, TimeZone, Utc};
use chrono_tz::Tz;
use jarvis::config::Settings;
use jarvis::memory::Span;
use jarvis::routines::{self, Kind, Lean, Routine, Trigger};

/// An ordinary noon, the night before the clocks go forward, a repeated hour and a leap day.
const NOWS: [&str; 4] = [
    "2027-01-04T12:00:00Z",
    "2027-03-27T23:59:30Z",
    "2027-10-31T01:15:00Z",
    "2028-02-29T05:00:00Z",
];
const ZONES: [Tz; 3] = [Tz::Europe__London, Tz::Australia__Lord_Howe, Tz::America__Santiago];

/// Whatever is accepted can be stored and described, and fires when it says that it will.
pub fn phrases(text: &str) {
    let now: DateTime<Utc> = NOWS[text.len() % NOWS.len()].parse().unwrap();
    let (local, now) = (now.with_timezone(&Local), now.with_timezone(&ZONES[text.len() % 3]));
    if let (Some(span), _) = Span::find(text, local) {
        assert!(span.0.start < span.and_the_week_after().0.end);
    }
    let lean = if text.len().is_multiple_of(5) { Lean::Waking } else { Lean::Daytime };
    let Ok(trigger) = routines::resolve(text, lean, &now) else { return };
    let stored = serde_json::to_string(&trigger).unwrap();
    assert_eq!(serde_json::from_str::<Trigger>(&stored).unwrap(), trigger);
    trigger.describe(local, &Settings::default().clock);

    let mut routine = Routine::new(1, Kind::Alarm, trigger, vec![], &now);
    let times: Vec<_> = routine.upcoming(now.timezone()).take(3).collect();
    assert_eq!(routine.schedule().is_some(), !times.is_empty(), "{stored}");
    assert!([&[now][..], &times].concat().is_sorted_by(|one, next| one < next), "{times:?}");
    for time in times {
        assert_eq!(routine.catch_up(&time).fire, Some(time.to_utc()), "{stored}");
    }
}

/// A line in figures first fires when a plain reading of crontab(5) says.
pub fn crontab(line: &str) {
    let now = Utc.with_ymd_and_hms(2027, 1, 30, 12, 34, 56).unwrap();
    let found = routines::resolve(line, Lean::Daytime, &now).ok().and_then(|trigger| {
        Routine::new(1, Kind::Alarm, trigger, vec![], &now).next(&Utc).map(|next| next.naive_utc())
    });
    if let Some(expected) = first_firing(line, now.naive_utc()) {
        assert_eq!(found, Some(expected));
    }
}

fn first_firing(line: &str, now: NaiveDateTime) -> Option<NaiveDateTime> {
    let [minute, hour, day, month, weekday] = line.split(' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let (minutes, hours) = (values(minute, 0, 59)?, values(hour, 0, 23)?);
    let (days, months, weekdays) =
        (values(day, 1, 31)?, values(month, 1, 12)?, values(weekday, 0, 7)?);
    let is_a_day = |date: &NaiveDate| {
        let by_date = days.contains(&date.day());
        let by_name = weekdays.iter().any(|day| day % 7 == date.weekday().num_days_from_sunday());
        let both = day.starts_with('*') || weekday.starts_with('*');
        months.contains(&date.month()) && if both { by_date && by_name } else { by_date || by_name }
    };
    now.date().iter_days().take(3000).filter(is_a_day).find_map(|date| {
        let times =
            hours.iter().flat_map(|&hour| minutes.iter().map(move |&minute| (hour, minute)));
        let times = times.filter_map(|(hour, minute)| date.and_hms_opt(hour, minute, 0));
        times.filter(|time| *time > now).min()
    })
}

/// Those of one field, if it is well formed.
fn values(field: &str, least: u32, most: u32) -> Option<Vec<u32>> {
    let number = |text: &str| {
        text.parse().ok().filter(|number| (least..=most).contains(number) && !text.contains('+'))
    };
    let item = |item: &str| {
        let (range, step) = item.split_once('/').unwrap_or((item, "1"));
        let (first, last) = match range.split_once('-') {
            Some((first, last)) => (number(first)?, number(last)?),
            None if range == "*" => (least, most),
            None => (number(item)?, number(item)?),
        };
        let step = number(step).filter(|&step| step > 0 && first <= last)?;
        Some((first..=last).step_by(step as usize).collect::<Vec<_>>())
    };
    Some(field.split(',').map(item).collect::<Option<Vec<_>>>()?.concat())
}
