//! Turns what the user said into a trigger, by the calendar and by common sense.

use chrono::{
    DateTime, Datelike, NaiveDate, NaiveTime, SubsecRound, TimeDelta, TimeZone, Timelike, Weekday,
};

use super::crontab::Crontab;
use super::days::dates;
use super::schedule::{Days, LONGEST_GAP_DAYS, Times, local_instant};
use super::{Event, Schedule, Trigger};
use crate::language::{self, Part, Period, TimeOfDay, When};

const SHORTEST_REPEAT_SECONDS: u64 = 60;
/// In bytes. A crontab line that lists every minute, hour and day has a third of it.
const LONGEST_PHRASE: usize = 1000;
const DAY: i64 = 24 * 60;

/// What a time means when it could be morning or evening.
#[derive(Clone, Copy)]
pub enum Lean<'a> {
    /// People wake in the morning.
    Waking,
    /// Little is planned for the small hours.
    Daytime,
    /// It changes this schedule, which also supplies whatever is not said.
    Changing(&'a Schedule),
}

/// Why a phrase gives no trigger.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Problem {
    Unreadable,
    NoTime,
    NoSuchTime,
    NoSuchDate,
    AmbiguousDate,
    WrongWeekday(NaiveDate),
    Past,
    TooOften,
    TooFar,
    BadCrontab,
    BadTopic,
}

/// Reads `text` as said at `now`: a time, a repeat, an event or a crontab line.
pub fn resolve(text: &str, lean: Lean, now: &DateTime<impl TimeZone>) -> Result<Trigger, Problem> {
    let text = text.trim();
    if text.len() > LONGEST_PHRASE {
        return Err(Problem::Unreadable);
    } else if text.eq_ignore_ascii_case("@reboot") {
        return Ok(Trigger::Event(Event::Startup));
    } else if Crontab::is_meant(text) {
        let line = Crontab::parse(text).ok_or(Problem::BadCrontab)?;
        line.after(now.naive_local()).ok_or(Problem::NoSuchDate)?;
        return Ok(Trigger::Schedule(Schedule::Crontab(text.into())));
    } else if let Ok(instant) = DateTime::parse_from_rfc3339(text) {
        let once = Schedule::Instant(instant.to_utc());
        return if instant > *now { Ok(Trigger::Schedule(once)) } else { Err(Problem::Past) };
    } else if let Some(event) = language::read("event", text) {
        match &event {
            Event::Quiet { seconds } => _ = repeat(*seconds)?,
            Event::Meeting { seconds: ..SHORTEST_REPEAT_SECONDS } => {
                return Err(Problem::Unreadable);
            }
            Event::Meeting { seconds } => _ = within_reach(*seconds)?,
            Event::Message { topic, .. }
                if !rumqttc::valid_filter(topic) || topic.contains(char::is_control) =>
            {
                return Err(Problem::BadTopic);
            }
            _ => {}
        }
        return Ok(Trigger::Event(event));
    }
    let when = When::parse(text).ok_or(Problem::Unreadable)?;
    let schedule = match (when.interval, when.every, when.after, lean) {
        (Some(seconds), ..) => interval(&when, repeat(seconds)?, now)?,
        (_, Some(period), ..) => {
            let days = days(&when, period, now.date_naive())?;
            Schedule::Repeating { days, times: Times::At(daily_time(&when, lean, now)?) }
        }
        (.., Some(0), _) => return Err(Problem::Past),
        (.., Some(seconds), _) if when.time.is_none() && when.part.is_none() => {
            Schedule::Instant(now.to_utc() + TimeDelta::seconds(within_reach(seconds)?.into()))
        }
        (.., None, Lean::Changing(Schedule::Repeating { days, .. })) if !when.has_day() => {
            Schedule::Repeating {
                days: days.clone(),
                times: Times::At(daily_time(&when, lean, now)?),
            }
        }
        _ => once(&when, lean, now)?,
    };
    Ok(Trigger::Schedule(schedule))
}

fn repeat(seconds: u64) -> Result<u32, Problem> {
    if seconds < SHORTEST_REPEAT_SECONDS { Err(Problem::TooOften) } else { within_reach(seconds) }
}

fn within_reach(seconds: u64) -> Result<u32, Problem> {
    if seconds / 86_400 > LONGEST_GAP_DAYS.into() {
        Err(Problem::TooFar)
    } else {
        Ok(seconds as u32)
    }
}

fn once<Zone: TimeZone>(
    when: &When,
    lean: Lean,
    now: &DateTime<Zone>,
) -> Result<Schedule, Problem> {
    let (zone, today) = (now.timezone(), now.date_naive());
    let mut minutes = minutes(when, lean, now)?;
    let small_hours = minutes[0] < 6 * 60 && when.part == Some(Part::Night) && when.has_day();
    if when.days == Some(0) && (small_hours || minutes[0] == 0) {
        // "Tonight at 2" and "today at midnight" are still to come.
        minutes.push(minutes[0] + DAY);
    } else if small_hours {
        minutes = vec![minutes[0] + DAY];
    }
    let kept = match lean {
        _ if when.has_day() || when.after.is_some() => None,
        Lean::Changing(Schedule::Once(old)) => Some(old.date()),
        Lean::Changing(Schedule::Instant(old)) => Some(old.with_timezone(&zone).date_naive()),
        _ => None,
    };
    let on = |date: NaiveDate| {
        minutes.iter().map(move |&minutes| {
            date.and_time(NaiveTime::MIN) + TimeDelta::minutes(minutes) + seconds(when)
        })
    };
    let mut times = kept.into_iter().chain(dates(when, today)?).flat_map(on);
    times.find(|&time| local_instant(time, &zone) > *now).map(Schedule::Once).ok_or(Problem::Past)
}

/// The minutes after midnight that `when` means, where more than one means whichever comes first.
fn minutes(when: &When, lean: Lean, now: &DateTime<impl TimeZone>) -> Result<Vec<i64>, Problem> {
    let old = match lean {
        Lean::Changing(Schedule::Once(old)) => Some(old.time()),
        Lean::Changing(Schedule::Instant(old)) => Some(old.with_timezone(&now.timezone()).time()),
        Lean::Changing(Schedule::Repeating { times: Times::At(old), .. }) => Some(*old),
        _ => None,
    };
    let after_midnight = |time: NaiveTime| i64::from(time.num_seconds_from_midnight() / 60);
    let Some(time) = &when.time else {
        let hour = match when.part.filter(|_| !matches!(lean, Lean::Waking)) {
            Some(Part::Morning) => 9,
            Some(Part::Afternoon) => 15,
            Some(Part::Evening) => 18,
            Some(Part::Night) => 20,
            None => return Ok(vec![after_midnight(old.ok_or(Problem::NoTime)?)]),
        };
        return Ok(vec![hour * 60]);
    };
    let (am, pm) = match time.readings()[..] {
        [am, pm] => (am, pm),
        [only] => return Ok(vec![only]),
        _ => return Err(Problem::NoSuchTime),
    };
    let (hour, today_only) = (am / 60, when.days == Some(0));
    let undated = !when.has_day() && !when.repeats() && when.after.is_none();
    let apart = |a: i64, b: i64| (a - b).rem_euclid(DAY).min((b - a).rem_euclid(DAY));
    Ok(match (when.part, old.map(after_midnight), lean) {
        (Some(Part::Morning), ..) => vec![am],
        (Some(Part::Night), ..) if hour < 5 => vec![am],
        (Some(_), ..) => vec![pm],
        (_, Some(old), _) => vec![if apart(am, old) <= apart(pm, old) { am } else { pm }],
        (.., Lean::Waking) if hour >= 4 => {
            let nap = undated && (0..3 * 60).contains(&(pm - after_midnight(now.time())));
            if nap || today_only { vec![am, pm] } else { vec![am] }
        }
        (.., Lean::Waking) if undated || today_only => vec![am, pm],
        _ if hour < 7 => vec![pm],
        _ if undated || today_only => vec![am, pm],
        _ => vec![am],
    })
}

fn daily_time(
    when: &When,
    lean: Lean,
    now: &DateTime<impl TimeZone>,
) -> Result<NaiveTime, Problem> {
    Ok(clock(minutes(when, lean, now)?[0]) + seconds(when))
}

fn seconds(when: &When) -> TimeDelta {
    TimeDelta::seconds(when.time.as_ref().map_or(0, TimeOfDay::seconds).into())
}

fn clock(minutes: i64) -> NaiveTime {
    NaiveTime::MIN + TimeDelta::minutes(minutes)
}

fn days(when: &When, period: Period, today: NaiveDate) -> Result<Days, Problem> {
    let Some(start) = &when.start else { return days_from(when, period, today) };
    // Said on a Monday, "starting Monday" is a week away.
    let is_next_week =
        |date: &NaiveDate| *date == today && start.weekdays.len() == 1 && start.day.is_none();
    let first = dates(start, today)?.find(|date| !is_next_week(date));
    let first = first.ok_or(Problem::NoSuchDate)?.max(today);
    within_reach((first - today).num_seconds().unsigned_abs())?;
    Ok(Days::Starting { first, days: days_from(when, period, first)?.into() })
}

fn days_from(when: &When, period: Period, today: NaiveDate) -> Result<Days, Problem> {
    let step = when.step.unwrap_or(1);
    let longest = match period {
        Period::Day => 1,
        Period::Week => 7,
        Period::Month => 31,
        Period::Year => 366,
    };
    repeat(u64::from(step) * longest * 86_400)?;
    let from = dates(when, today)?.next().ok_or(Problem::NoSuchDate)?;
    let mut weekdays: Vec<Weekday> =
        when.weekdays.iter().filter_map(|&day| Weekday::try_from(day - 1).ok()).collect();
    weekdays.sort_by_key(Weekday::number_from_monday);
    weekdays.dedup();
    let day = if when.day == Some(-1) { 31 } else { from.day() };
    Ok(match (period, weekdays.is_empty(), when.day.is_some() || when.date.is_some()) {
        (Period::Day, true, false) => Days::Daily { step, from },
        (Period::Week, true, false) => Days::Weekly { step, from, weekdays: vec![from.weekday()] },
        (Period::Day | Period::Week, false, false) => Days::Weekly { step, from, weekdays },
        (Period::Month, ..) if let Some(nth) = when.nth_weekday() => {
            Days::MonthlyWeekday { step, from, nth, weekday: from.weekday() }
        }
        (Period::Month, true, _) => Days::Monthly { step, from, day },
        (Period::Year, true, _) => Days::Monthly { step: step * 12, from, day },
        _ => return Err(Problem::Unreadable),
    })
}

fn interval(when: &When, seconds: u32, now: &DateTime<impl TimeZone>) -> Result<Schedule, Problem> {
    let times = match (&when.from, &when.until) {
        (Some(from), Some(until)) => window(from, until, seconds).ok_or(Problem::NoSuchTime)?,
        _ if when.has_day() || when.every.is_some() || when.start.is_some() => {
            Times::Every { seconds }
        }
        _ => return Ok(Schedule::Interval { from: now.to_utc().trunc_subsecs(0), seconds }),
    };
    let days = days(when, when.every.unwrap_or(Period::Day), now.date_naive())?;
    Ok(Schedule::Repeating { days, times })
}

/// "Between 9 and 5" starts in the daytime, and ends at the first 5 after that.
fn window(from: &TimeOfDay, until: &TimeOfDay, seconds: u32) -> Option<Times> {
    let from = match from.readings()[..] {
        [am, pm] if am < 6 * 60 => pm,
        ref readings => *readings.first()?,
    };
    let until =
        until.readings().into_iter().min_by_key(|until| (until - from - 1).rem_euclid(DAY))?;
    Some(Times::Between { seconds, from: clock(from), until: clock(until) })
}
