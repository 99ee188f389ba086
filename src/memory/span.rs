//! Reads a time gone by, such as "last Tuesday", as a span.

use std::ops::Range;

use chrono::{
    DateTime, Datelike, Days, Local, Months, NaiveDate, NaiveTime, TimeDelta, Timelike, Utc,
    Weekday,
};
use serde::Deserialize;

use crate::language::{self, Part, Period, Reader, Sentence};
use crate::routines::read_figures;

const MOST_WORDS: usize = 8;
/// A time is looked for among no more.
const WORDS_SEARCHED: usize = 60;

/// From one moment until just before another.
#[derive(Clone, Debug, PartialEq)]
pub struct Span(pub Range<DateTime<Utc>>);

/// The fields of a `past_time` in `memory.toml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Past {
    /// How many days ago.
    days: Option<u64>,
    part: Option<Part>,
    /// One of these, so many `ago`, or all of so many up to now.
    period: Option<Period>,
    ago: u32,
    within: Option<u32>,
    weekday: Option<u32>,
    day: Option<u32>,
    month: Option<u32>,
    year: Option<i32>,
    date: Option<String>,
}

impl Span {
    /// All of time.
    pub const ALWAYS: Self = Self(DateTime::<Utc>::MIN_UTC..DateTime::<Utc>::MAX_UTC);

    /// Reads a phrase, if the whole of it is such a time. A date such as 5/6 is not, being two.
    pub fn parse(text: &str, now: DateTime<Local>) -> Option<Self> {
        language::read::<Past>("past_time", text)?.resolve(now)
    }

    /// The longest such phrase in `text`, and the text without it.
    pub fn find(text: &str, now: DateTime<Local>) -> (Option<Self>, String) {
        let sentence = Sentence::new(text);
        let (reader, count) = (Reader::new(&sentence), sentence.words.len().min(WORDS_SEARCHED));
        let places = (1..=MOST_WORDS.min(count)).rev();
        let places = places.flat_map(|length| (0..=count - length).map(move |at| at..at + length));
        // "Sat" and "sun" are days only in company.
        let mut places =
            places.filter(|place| place.len() > 1 || sentence.words[place.start].len() > 4);
        let found = places.find_map(|place| {
            let past: Past =
                serde_json::from_value(reader.slot("past_time", place.clone())?).ok()?;
            Some((Some(past.resolve(now)?), text.replacen(sentence.written(place), " ", 1)))
        });
        found.unwrap_or((None, text.into()))
    }

    /// The `period` that holds `day`, here.
    pub fn around(day: NaiveDate, period: Period) -> Option<Self> {
        let first = match period {
            Period::Day => day,
            Period::Week => day.week(Weekday::Mon).checked_first_day()?,
            Period::Month => day.with_day(1)?,
            Period::Year => day.with_ordinal(1)?,
        };
        Some(Self(at(first, 0)?..at(shifted(first, period, 1)?, 0)?))
    }

    /// People tell of a day in the days that follow it.
    pub fn and_the_week_after(&self) -> Self {
        Self(self.0.start..self.0.end + TimeDelta::weeks(1))
    }

    /// Its ends as they are stored.
    pub fn milliseconds(&self) -> (i64, i64) {
        (self.0.start.timestamp_millis(), self.0.end.timestamp_millis())
    }
}

/// So many hours into `day`, or the next hour if the clocks skipped that one.
fn at(day: NaiveDate, hour: i64) -> Option<DateTime<Utc>> {
    let time = |hour| day.and_time(NaiveTime::MIN).checked_add_signed(TimeDelta::hours(hour));
    let moment = |hour| time(hour)?.and_local_timezone(Local).earliest();
    Some(moment(hour).or_else(|| moment(hour + 1))?.to_utc())
}

fn shifted(day: NaiveDate, period: Period, by: i32) -> Option<NaiveDate> {
    let months = |count: i32| match Months::new(count.unsigned_abs()) {
        months if count < 0 => day.checked_sub_months(months),
        months => day.checked_add_months(months),
    };
    match period {
        Period::Day => day.checked_add_signed(TimeDelta::days(by.into())),
        Period::Week => day.checked_add_signed(TimeDelta::weeks(by.into())),
        Period::Month => months(by),
        Period::Year => months(by * 12),
    }
}

impl Past {
    fn resolve(mut self, now: DateTime<Local>) -> Option<Span> {
        let today = now.date_naive();
        if let Some(figures) = &self.date {
            let (year, month, day) = read_figures(figures).ok()?;
            (self.year, self.month, self.day) = (year, Some(month), Some(day));
        }
        let day = match self {
            Self { period: Some(period), within: Some(count), .. } => {
                return Some(Span(
                    at(shifted(today, period, -(count as i32))?, 0)?..at(today, 24)?,
                ));
            }
            Self { period: Some(period), ago, .. } => {
                return Span::around(shifted(today, period, -(ago as i32))?, period);
            }
            // At one in the morning, "tonight" began yesterday.
            Self { days: Some(0), part: Some(Part::Evening), .. } if now.hour() < 5 => {
                return Some(Span(at(today, -7)?..at(today, 5)?));
            }
            Self { days: Some(days), .. } => today - Days::new(days),
            Self { weekday: Some(weekday), .. } => {
                let back = (today.weekday().number_from_monday() + 6 - weekday) % 7 + 1;
                today - Days::new(back.into())
            }
            Self { month: Some(month), day, year, .. } => {
                let on = |year| NaiveDate::from_ymd_opt(year, month, day.unwrap_or(1));
                let latest = || {
                    (0..=8).filter_map(|back| on(today.year() - back)).find(|date| *date <= today)
                };
                let date = year.map_or_else(latest, on)?;
                if day.is_none() {
                    return Span::around(date, Period::Month);
                }
                date
            }
            Self { year, .. } => {
                return Span::around(NaiveDate::from_yo_opt(year?, 1)?, Period::Year);
            }
        };
        let (from, until) = match self.part {
            None => (0, 24),
            Some(Part::Morning) => (0, 12),
            Some(Part::Afternoon) => (12, 18),
            Some(Part::Evening) => (17, 24),
            Some(Part::Night) => (18, 29),
        };
        Some(Span(at(day, from)?..at(day, until)?))
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;

    use super::*;

    #[test]
    fn times_gone_by_are_found_within_a_question() {
        let tuesday = Local.with_ymd_and_hms(2027, 1, 12, 15, 0, 0).unwrap();
        for (phrase, expected) in [
            ("last Tuesday", "2027-01-05 00 to 2027-01-06 00"),
            ("on Monday afternoon", "2027-01-11 12 to 2027-01-11 18"),
            ("last night", "2027-01-11 18 to 2027-01-12 05"),
            ("last week", "2027-01-04 00 to 2027-01-11 00"),
            ("three days ago", "2027-01-09 00 to 2027-01-10 00"),
            ("in the past two weeks", "2026-12-29 00 to 2027-01-13 00"),
            ("in May", "2026-05-01 00 to 2026-06-01 00"),
            ("on the 29th of February", "2024-02-29 00 to 2024-03-01 00"),
            ("on July 7, 2023", "2023-07-07 00 to 2023-07-08 00"),
            ("2026-03-01", "2026-03-01 00 to 2026-03-02 00"),
            ("in 2025", "2025-01-01 00 to 2026-01-01 00"),
        ] {
            let (span, rest) = Span::find(&format!("what did I ask {phrase}?"), tuesday);
            let Range { start, end } = span.unwrap().0;
            let [start, end] = [start, end].map(|time| time.with_timezone(&Local).format("%F %H"));
            assert_eq!((&*format!("{start} to {end}"), &*rest), (expected, "what did I ask  ?"));
        }
        assert_eq!(Span::find("may the sun rise on 5/6", tuesday).0, None);
    }
}
