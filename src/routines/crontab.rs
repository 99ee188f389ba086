//! A crontab line as crontab(5) reads it, on top of the `cron` crate's own dialect.

use chrono::NaiveDateTime;
use cron::{Schedule, TimeUnitSpec};

const WEEKDAYS: [&str; 8] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// It fires when any of these does.
pub struct Crontab(Vec<Schedule>);

impl Crontab {
    /// Whether `text` is meant as a crontab line, right or wrong.
    pub fn is_meant(text: &str) -> bool {
        let numeric = |field: &str| field.chars().all(|sign| "0123456789*,-/".contains(sign));
        text.starts_with('@')
            || text.split_whitespace().take(3).filter(|field| numeric(field)).count() == 3
    }

    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim().to_lowercase();
        let line = match &*line {
            "@hourly" => "0 * * * *",
            "@daily" | "@midnight" => "0 0 * * *",
            "@weekly" => "0 0 * * 0",
            "@monthly" => "0 0 1 * *",
            "@yearly" | "@annually" => "0 0 1 1 *",
            line => line,
        };
        let [minute, hour, day, month, weekday] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let named =
            weekday.split(',').map(weekdays).collect::<Option<Vec<_>>>()?.concat().join(",");
        // When both kinds of day are restricted, crontab takes either, and the crate only both.
        let either = !day.starts_with('*') && !weekday.starts_with('*');
        let days = if either { vec![(day, "*"), ("*", &*named)] } else { vec![(day, &*named)] };
        let schedule =
            |(day, weekday)| format!("0 {minute} {hour} {day} {month} {weekday}").parse().ok();
        days.into_iter().map(schedule).collect::<Option<_>>().map(Self)
    }

    pub fn after(&self, time: NaiveDateTime) -> Option<NaiveDateTime> {
        let next = |schedule: &Schedule| schedule.after(&time.and_utc()).next();
        self.0.iter().filter_map(next).min().map(|next| next.naive_utc())
    }

    /// Whether it picks out a few hours, rather than running round the clock.
    pub fn names_its_hours(&self) -> bool {
        self.0.iter().all(|schedule| schedule.hours().count() <= 3)
    }
}

/// The names of the days in one item of the fifth field, where Sunday is 0 or 7 and not 1.
fn weekdays(item: &str) -> Option<Vec<&'static str>> {
    let number = |day: &str| {
        let named = || WEEKDAYS.iter().position(|name| day.starts_with(name));
        day.parse().ok().filter(|&day| day < WEEKDAYS.len()).or_else(named)
    };
    let (range, step) = item.split_once('/').unwrap_or((item, "1"));
    let (first, last) = match range.split_once('-') {
        Some((first, "sun")) if first != "sun" => (number(first)?, 7),
        Some((first, last)) => (number(first)?, number(last)?),
        None if range == "*" => (0, 6),
        None => (number(range)?, number(range)?),
    };
    let step = step.parse().ok().filter(|&step: &usize| step > 0 && first <= last)?;
    Some((first..=last).step_by(step).map(|day| WEEKDAYS[day]).collect())
}
