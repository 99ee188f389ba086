//! The times at which something recurs, by the clock on the wall.

use chrono::{
    DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Utc, Weekday,
};
use serde::{Deserialize, Serialize};

use super::crontab::Crontab;
use super::days::is_nth_weekday;

/// No repeat is further apart than this.
pub const LONGEST_GAP_DAYS: u32 = 3700;

/// When a routine fires by the clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each field is described with its variant")]
pub enum Schedule {
    /// Once, at this instant whatever the zone: "in twenty minutes".
    Instant(DateTime<Utc>),
    /// Every so many seconds after an instant, whatever the zone.
    Interval { from: DateTime<Utc>, seconds: u32 },
    /// Once, at this local time.
    Once(NaiveDateTime),
    /// On some days, at some local times.
    Repeating { days: Days, times: Times },
    /// As a crontab line says, in local time.
    Crontab(String),
}

/// Which days. Each counts its `step` from the date `from`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Days {
    Daily {
        step: u32,
        from: NaiveDate,
    },
    Weekly {
        step: u32,
        from: NaiveDate,
        weekdays: Vec<Weekday>,
    },
    /// In a month too short for `day`, the last day stands in.
    Monthly {
        step: u32,
        from: NaiveDate,
        day: u32,
    },
    /// As in "the second Tuesday of every month". The last is -1.
    MonthlyWeekday {
        step: u32,
        from: NaiveDate,
        nth: i32,
        weekday: Weekday,
    },
    /// None of `days` before the `first`.
    Starting {
        first: NaiveDate,
        days: Box<Days>,
    },
}

/// Which times of a day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Times {
    At(NaiveTime),
    /// Both ends count, and `until` may be on the next day.
    Between {
        seconds: u32,
        from: NaiveTime,
        until: NaiveTime,
    },
    /// All day, from midnight.
    Every {
        seconds: u32,
    },
}

impl Schedule {
    /// Its days as an iCalendar RRULE, if it has one time on each of them.
    pub fn rrule(&self) -> Option<String> {
        let Self::Repeating { days, times: Times::At(_) } = self else { return None };
        Some(days.rrule())
    }

    /// Whether it has only one occurrence.
    pub fn is_once(&self) -> bool {
        matches!(self, Self::Instant(_) | Self::Once(_))
    }

    pub(super) fn names_its_times(&self) -> bool {
        match self {
            Self::Interval { .. } | Self::Repeating { times: Times::Every { .. }, .. } => false,
            Self::Crontab(line) => Crontab::parse(line).is_some_and(|line| line.names_its_hours()),
            _ => true,
        }
    }

    /// The first occurrence after `time`. Both are readings of this schedule's own clock.
    pub(super) fn after(&self, time: NaiveDateTime) -> Option<NaiveDateTime> {
        match self {
            Self::Instant(instant) => Some(instant.naive_utc()).filter(|&once| once > time),
            Self::Once(once) => Some(*once).filter(|&once| once > time),
            Self::Interval { from, seconds } => {
                step_after(from.naive_utc(), *seconds, time.max(from.naive_utc()))
            }
            Self::Crontab(line) => Crontab::parse(line)?.after(time),
            Self::Repeating { days, times } => {
                let dates = time.date().pred_opt()?.iter_days().take(LONGEST_GAP_DAYS as usize + 2);
                dates.filter(|&date| days.include(date)).find_map(|date| times.after(date, time))
            }
        }
    }

    /// What this schedule's own clock reads at `instant`.
    pub(super) fn reading(&self, instant: &DateTime<impl TimeZone>) -> NaiveDateTime {
        if self.ignores_the_zone() { instant.naive_utc() } else { instant.naive_local() }
    }

    /// When this schedule's own clock reads `time`.
    pub(super) fn instant(&self, time: NaiveDateTime, zone: &impl TimeZone) -> DateTime<Utc> {
        if self.ignores_the_zone() { time.and_utc() } else { local_instant(time, zone) }
    }

    fn ignores_the_zone(&self) -> bool {
        matches!(self, Self::Instant(_) | Self::Interval { .. })
    }
}

/// A time that is repeated counts the first time, and one that is skipped when the gap ends.
pub fn local_instant(time: NaiveDateTime, zone: &impl TimeZone) -> DateTime<Utc> {
    let first = |time| {
        // chrono's `Local` does not keep the two in order, and takes a gap's start as outside it.
        let found = zone.from_local_datetime(&time);
        let both = found.clone().earliest().into_iter().chain(found.latest());
        both.map(|instant| instant.to_utc())
            .filter(|instant| instant.with_timezone(zone).naive_local() == time)
            .min()
    };
    let mut later = (0..=2 * 24 * 60).map(|minutes| time + TimeDelta::minutes(minutes));
    later.find_map(first).unwrap_or(time.and_utc())
}

fn step_after(from: NaiveDateTime, seconds: u32, time: NaiveDateTime) -> Option<NaiveDateTime> {
    let seconds = i64::from(seconds);
    let steps = if time < from { 0 } else { (time - from).num_seconds().checked_div(seconds)? + 1 };
    from.checked_add_signed(TimeDelta::seconds(steps * seconds))
}

impl Days {
    fn rrule(&self) -> String {
        let code = |day: &Weekday| day.to_string()[..2].to_uppercase();
        match self {
            Self::Daily { step, .. } => format!("FREQ=DAILY;INTERVAL={step}"),
            Self::Weekly { step, weekdays, .. } => {
                let days: Vec<_> = weekdays.iter().map(code).collect();
                format!("FREQ=WEEKLY;INTERVAL={step};BYDAY={}", days.join(","))
            }
            Self::Monthly { step, day: 31, .. } => {
                format!("FREQ=MONTHLY;INTERVAL={step};BYMONTHDAY=-1")
            }
            Self::Monthly { step, day, .. } => {
                format!("FREQ=MONTHLY;INTERVAL={step};BYMONTHDAY={day}")
            }
            Self::MonthlyWeekday { step, nth, weekday, .. } => {
                format!("FREQ=MONTHLY;INTERVAL={step};BYDAY={nth}{}", code(weekday))
            }
            Self::Starting { days, .. } => days.rrule(),
        }
    }

    pub fn include(&self, date: NaiveDate) -> bool {
        let every = |count: i64, step: &u32| count.checked_rem((*step).into()) == Some(0);
        let months = |date: &NaiveDate| i64::from(date.year()) * 12 + i64::from(date.month());
        match self {
            Self::Daily { step, from } => every((date - *from).num_days(), step),
            Self::Weekly { step, from, weekdays } => {
                let monday = |date: &NaiveDate| date.week(Weekday::Mon).first_day();
                weekdays.contains(&date.weekday())
                    && every((monday(&date) - monday(from)).num_weeks(), step)
            }
            Self::Monthly { step, from, day } => {
                date.day() == (*day).min(date.num_days_in_month().into())
                    && every(months(&date) - months(from), step)
            }
            Self::MonthlyWeekday { step, from, nth, weekday } => {
                date.weekday() == *weekday
                    && is_nth_weekday(date, *nth)
                    && every(months(&date) - months(from), step)
            }
            Self::Starting { first, days } => date >= *first && days.include(date),
        }
    }
}

impl Times {
    /// The first of these times on `date` that is after `time`.
    fn after(self, date: NaiveDate, time: NaiveDateTime) -> Option<NaiveDateTime> {
        match self {
            Self::At(at) => Some(date.and_time(at)).filter(|&at| at > time),
            Self::Every { seconds } => {
                step_after(date.into(), seconds, time).filter(|next| next.date() == date)
            }
            Self::Between { seconds, from, until } => {
                let last = if until > from { date } else { date.succ_opt()? }.and_time(until);
                step_after(date.and_time(from), seconds, time).filter(|&next| next <= last)
            }
        }
    }
}
