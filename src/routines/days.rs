//! Finds the dates that a phrase may mean.

use chrono::{DateTime, Datelike, Months, NaiveDate, TimeDelta, TimeZone, Timelike, Weekday};

use super::{Problem, Routine};
use crate::language::{Part, Week, When};

/// Far enough for the next 29th of February.
const SEARCH_DAYS: usize = 8 * 366;
/// How many of a routine's firings are compared with a phrase.
const MOST_FIRINGS: usize = 400;

/// The dates that `when` allows, in order. With no day named, that is every day from `today`.
pub fn dates(
    when: &When,
    today: NaiveDate,
) -> Result<impl Iterator<Item = NaiveDate> + use<>, Problem> {
    let mut when = when.clone();
    if let Some(figures) = when.date.take() {
        let (year, month, day) = read_figures(&figures)?;
        (when.year, when.month, when.day) = (year, Some(month), Some(day as i32));
    }
    let offset = when.days.or(when.after.map(|seconds| (seconds / 86_400).min(99_999) as i64));
    let monday = today.week(Weekday::Mon).first_day();
    let (first, count) = match (offset, when.week, when.year) {
        (Some(days), ..) => (today + TimeDelta::days(days), 1),
        _ if let Some(weeks) = when.weeks => (today + TimeDelta::weeks(weeks), 7),
        _ if let Some(months) = when.months => (today + Months::new(months), 1),
        (_, Some(Week::This), _) => (today, 7 - (today - monday).num_days() as usize),
        (_, Some(Week::Next), _) => (monday + TimeDelta::weeks(1), 7),
        (.., Some(year)) => {
            let first = NaiveDate::from_yo_opt(year, 1).ok_or(Problem::NoSuchDate)?;
            (first, if first.leap_year() { 366 } else { 365 })
        }
        _ => (today, SEARCH_DAYS),
    };
    let (nth, month, day, weekdays) = (when.nth_weekday(), when.month, when.day, when.weekdays);
    let in_calendar = move |date: &NaiveDate| {
        let last = i32::from(date.num_days_in_month());
        let is_the_day = |day| date.day() as i32 == if day < 0 { last } else { day };
        month.is_none_or(|month| month == date.month())
            && nth.map_or_else(|| day.is_none_or(is_the_day), |nth| is_nth_weekday(*date, nth))
    };
    let on_weekday = move |date: &NaiveDate| {
        weekdays.is_empty() || weekdays.contains(&(date.weekday().number_from_monday() as u8))
    };
    let dates = first.iter_days().take(count).filter(in_calendar);
    match dates.clone().next() {
        None => Err(Problem::NoSuchDate),
        // "Monday the 5th of May" is a slip if that is a Tuesday, not a date six years off.
        Some(date) if (month.is_some() || count == 1) && nth.is_none() && !on_weekday(&date) => {
            Err(Problem::WrongWeekday(date))
        }
        Some(_) => Ok(dates.filter(on_weekday)),
    }
}

/// Whether `date` is the `nth` of its weekday in its month, with -1 as the last.
pub(super) fn is_nth_weekday(date: NaiveDate, nth: i32) -> bool {
    match nth {
        -1 => date.day() + 7 > date.num_days_in_month().into(),
        _ => date.day().div_ceil(7) as i32 == nth,
    }
}

/// The year, month and day of a date in figures. "5/6" is refused, since countries read it two ways.
pub fn read_figures(figures: &str) -> Result<(Option<i32>, u32, u32), Problem> {
    let numbers: Vec<u32> = figures.split(['-', '/', '.']).filter_map(|n| n.parse().ok()).collect();
    let short = || numbers.get(2).map(|year| year + 2000);
    let year =
        numbers.iter().copied().find(|&number| number > 99).or_else(short).map(|year| year as i32);
    match numbers[..] {
        [(100..), month, day] => Ok((year, month, day)),
        [day, month, ..] if day > 12 || day == month || figures.contains('.') => {
            Ok((year, month, day))
        }
        [month, day @ (13..), ..] => Ok((year, month, day)),
        _ => Err(Problem::AmbiguousDate),
    }
}

/// Whether `when` describes a firing of `routine`, as "tomorrow morning" or "at 7" may.
pub fn fits<Zone: TimeZone>(routine: &Routine, when: &When, now: &DateTime<Zone>) -> bool {
    let Ok(dates) = dates(when, now.date_naive()) else { return false };
    let dates: Vec<NaiveDate> = dates.take(when.span()).collect();
    let right_time = |firing: &DateTime<Zone>| {
        let minutes = i64::from(firing.num_seconds_from_midnight() / 60);
        let hours = |part| match part {
            Part::Morning => 0..12,
            Part::Afternoon => 12..18,
            Part::Evening | Part::Night => 17..24,
        };
        when.time.as_ref().is_none_or(|time| time.readings().contains(&minutes))
            && when.part.is_none_or(|part| hours(part).contains(&firing.hour()))
    };
    let by_day = when.has_day() || when.after.is_some();
    let mut firings = routine.upcoming(now.timezone()).take(MOST_FIRINGS).take_while(|firing| {
        !by_day || dates.last().is_some_and(|&last| firing.date_naive() <= last)
    });
    firings.any(|firing| right_time(&firing) && (!by_day || dates.contains(&firing.date_naive())))
}
