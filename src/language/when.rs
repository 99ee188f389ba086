//! What a phrase such as "every Friday at five" says, before it is set against a calendar.

use serde::Deserialize;
use serde_json::Value;

use super::{Fields, numbers};

/// The fields of a `moment` in `times.toml`. Each is absent unless it was said.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct When {
    /// The time of day.
    pub time: Option<TimeOfDay>,
    /// The part of the day.
    pub part: Option<Part>,
    /// Seconds from now.
    pub after: Option<u64>,
    /// Days from today.
    pub days: Option<i64>,
    /// Weeks from the weekday that it names.
    pub weeks: Option<i64>,
    /// Months from today.
    pub months: Option<u32>,
    /// Days of the week, with Monday as 1.
    pub weekdays: Vec<u8>,
    /// Which week those are in.
    pub week: Option<Week>,
    /// The day of the month, with -1 as the last.
    pub day: Option<i32>,
    /// The month, from 1.
    pub month: Option<u32>,
    /// The year.
    pub year: Option<i32>,
    /// A date in figures, such as "2027-01-05" or "25/12".
    pub date: Option<String>,
    /// What it repeats by.
    pub every: Option<Period>,
    /// How many of those lie between repeats.
    pub step: Option<u32>,
    /// The seconds between repeats.
    pub interval: Option<u64>,
    /// When in the day those repeats begin.
    pub from: Option<TimeOfDay>,
    /// When in the day they end.
    pub until: Option<TimeOfDay>,
    /// The day before which it does not repeat.
    pub start: Option<Box<When>>,
    /// Whether `after` was said with no "in" or "from now".
    length_alone: bool,
    /// Whether `day` came just before a weekday, and so may count those.
    counted: bool,
}

/// A time as a clock face shows it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct TimeOfDay {
    hour: u32,
    minute: u32,
    /// The hour, minute and second, and whether they were written with a leading zero.
    figures: Option<(u32, u32, u32, bool)>,
    /// Minutes after the hour, and minutes before it.
    past: u32,
    to: u32,
    /// Whether it is before or after noon.
    pub half: Option<Half>,
    /// Whether it was said as a 24-hour time.
    exact: bool,
    /// Whether only a number was said, which might count anything.
    bare: bool,
}

/// A half of the day.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Half {
    Am,
    Pm,
}

/// A part of the day.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Part {
    Morning,
    Afternoon,
    Evening,
    Night,
}

/// Which week a weekday is in.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Week {
    /// The one that holds today.
    This,
    /// The one that starts next Monday.
    Next,
}

/// What a repeat is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Period {
    Day,
    Week,
    Month,
    Year,
}

impl When {
    /// Reads a phrase, if the whole of it is a time.
    pub fn parse(text: &str) -> Option<Self> {
        Self::from_fields(super::read("moment", text)?)
    }

    pub(super) fn from_fields(mut fields: Fields) -> Option<Self> {
        let repeats = fields.contains_key("every") || fields.contains_key("interval");
        // What happens once and starts tomorrow, happens tomorrow.
        if !repeats && let Some(Value::Object(start)) = fields.remove("start") {
            fields.extend(start);
        }
        serde_json::from_value(fields.into()).ok().filter(Self::is_coherent)
    }

    /// Whether it names a day.
    pub fn has_day(&self) -> bool {
        self.days.is_some()
            || self.months.is_some()
            || self.day.is_some()
            || self.date.is_some()
            || self.week.is_some()
            || !self.weekdays.is_empty()
    }

    /// The most days that it covers.
    pub fn span(&self) -> usize {
        if self.week.is_some() { 7 } else { self.weekdays.len().max(1) }
    }

    /// Whether it repeats.
    pub fn repeats(&self) -> bool {
        self.every.is_some() || self.interval.is_some()
    }

    /// Which of its weekday in a month it means, as 2 in "the second Tuesday of every month". The
    /// last is -1.
    pub fn nth_weekday(&self) -> Option<i32> {
        let counts = self.counted || self.every == Some(Period::Month);
        self.day.filter(|&day| counts && self.weekdays.len() == 1 && day <= 4)
    }

    /// Whether it says more than a day.
    pub(super) fn is_timed(&self) -> bool {
        self.time.is_some() || self.after.is_some() || self.repeats()
    }

    /// The patterns let any pieces follow each other, but "in an hour at five" is no time.
    fn is_coherent(&self) -> bool {
        let timed = self.time.is_some() || self.part.is_some();
        let dated = self.day.is_some() || self.date.is_some();
        let wrong = [
            self.after.is_some() && (self.has_day() || self.repeats()),
            self.after.is_some_and(|after| after % 86_400 != 0) && timed,
            self.interval.is_some() && (timed || dated || self.days.is_some()),
            self.interval.is_none() && (self.from.is_some() || self.until.is_some()),
            self.every.is_some() && (self.days.is_some() || self.week.is_some()),
            self.start.as_ref().is_some_and(|start| start.time.is_some()),
            self.month.is_some() && self.day.is_none(),
            (self.weeks.is_some() || self.months.is_some())
                && (dated || self.days.is_some() || self.week.is_some() || self.repeats()),
        ];
        !wrong.contains(&true)
    }

    /// Whether it is plainly a time even after free text, as the end of "call room 5" is not.
    pub(super) fn stands_alone(&self, words: &[&str]) -> bool {
        let bare = self.time.as_ref().is_some_and(|time| time.bare) && self.part.is_none();
        let only_a_date = self.date.is_some() && self.time.is_none();
        let opens_with_number = numbers::number(&words[..1]).is_some();
        // "Sun" and "sat" are days only in company.
        let abbreviation = matches!(words, [word] if word.len() <= 3);
        !(self.length_alone || abbreviation || (opens_with_number && (only_a_date || bare)))
    }
}

impl TimeOfDay {
    /// The seconds after the minute.
    pub fn seconds(&self) -> u32 {
        self.figures.map_or(0, |(.., seconds, _)| seconds)
    }

    /// The minutes after midnight that it may mean, earliest first. An impossible time has none.
    pub fn readings(&self) -> Vec<i64> {
        let (hour, minute, _, padded) = self.figures.unwrap_or((self.hour, self.minute, 0, false));
        let hours = match (hour, self.half) {
            _ if minute >= 60 => vec![],
            (0..=12, Some(Half::Am)) => vec![hour % 12],
            (1..=12, Some(Half::Pm)) => vec![hour % 12 + 12],
            (13..=23, Some(Half::Pm)) | (0 | 13..=23, None) => vec![hour],
            (1..=12, None) if self.exact || padded => vec![hour],
            (1..=12, None) => vec![hour % 12, hour % 12 + 12],
            (24, None) if minute == 0 => vec![0],
            _ => vec![],
        };
        let offset = i64::from(minute + self.past) - i64::from(self.to);
        let mut readings: Vec<i64> = hours
            .into_iter()
            .map(|hour| (i64::from(hour) * 60 + offset).rem_euclid(1440))
            .collect();
        readings.sort_unstable();
        readings
    }
}
