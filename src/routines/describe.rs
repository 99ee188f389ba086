//! Puts routines, and what is wrong with a time, into words.

use chrono::{DateTime, Datelike, Local, NaiveDate, Weekday};

use super::schedule::{Days, Times};
use super::{Event, Kind, Problem, Routine, Schedule, Step, Trigger};
use crate::config::settings::ClockSettings;
use crate::language::wording::{self, all_of, duration, one_of, ordinal};
use crate::say;
use crate::tasks::Order;

impl Routine {
    /// Its name, or else what it does.
    pub fn title(&self) -> String {
        let step = |step: &Step| match step {
            Step::Say(text) if self.kind == Kind::Routine => say!("step-say", text = text),
            Step::Task(text) => Order::parse(text).title(),
            _ => step.text().into(),
        };
        match (self.kind, &self.name) {
            (Kind::Alarm, None) => say!("alarm"),
            (Kind::Alarm, Some(name)) => say!("named-alarm", name = name),
            (_, Some(name)) => name.clone(),
            (_, None) => all_of(&self.steps.iter().map(step).collect::<Vec<_>>()),
        }
    }

    /// "briefing, every day at 7:30 AM".
    pub fn describe(&self, now: DateTime<Local>, clock: &ClockSettings) -> String {
        let when = self.trigger.describe(now, clock);
        match self.kind {
            Kind::Alarm => say!("alarm-for", title = self.title(), when = when),
            _ => say!("routine-when", title = self.title(), when = when),
        }
    }
}

impl Trigger {
    /// "tomorrow at 7:00 AM", "every weekday at 9:00 AM", "at start-up".
    pub fn describe(&self, now: DateTime<Local>, clock: &ClockSettings) -> String {
        let (today, time) = (now.date_naive(), |time| wording::time(time, clock));
        let schedule = match self {
            Self::Event(event) => return event.describe(),
            Self::Schedule(schedule) => schedule,
        };
        let text = match schedule {
            Schedule::Instant(instant) => {
                wording::moment(instant.with_timezone(&Local).naive_local(), today, clock)
            }
            Schedule::Once(once) => wording::moment(*once, today, clock),
            Schedule::Interval { seconds, .. } => every(*seconds),
            Schedule::Crontab(line) => say!("by-crontab", line = line),
            Schedule::Repeating { days, times } => match *times {
                Times::At(at) => say!("moment", day = days.describe(), time = time(at)),
                Times::Every { seconds } => format!("{} {}", every(seconds), days.describe()),
                Times::Between { seconds, from, until } => say!(
                    "between",
                    every = every(seconds),
                    from = time(from),
                    until = time(until),
                    days = days.describe()
                ),
            },
        };
        match schedule {
            Schedule::Repeating { days: Days::Starting { first, .. }, .. } if *first > today => {
                say!("starting", when = text, date = wording::date(*first, today))
            }
            _ => text,
        }
    }
}

fn every(seconds: u32) -> String {
    say!("every-length", seconds = seconds, length = duration(seconds.into()))
}

impl Days {
    fn describe(&self) -> String {
        use Weekday::{Fri, Mon, Sat, Sun, Thu, Tue, Wed};
        match self {
            Self::Daily { step, .. } => say!("every-day", step = *step),
            Self::Weekly { step: 1, weekdays, .. } if *weekdays == [Mon, Tue, Wed, Thu, Fri] => {
                say!("every-weekday")
            }
            Self::Weekly { step: 1, weekdays, .. } if *weekdays == [Sat, Sun] => {
                say!("every-weekend")
            }
            Self::Weekly { step, weekdays, .. } => {
                let names: Vec<String> = weekdays.iter().copied().map(wording::weekday).collect();
                say!("every-week", step = *step, days = all_of(&names))
            }
            Self::Monthly { step, from, day } if step % 12 == 0 => {
                let month = wording::month(from.month());
                say!("every-year", step = step / 12, day = ordinal(*day), month = month)
            }
            Self::Monthly { step, day: 31, .. } => {
                say!("every-month", step = *step, day = say!("last-day"))
            }
            Self::Monthly { step, day, .. } => {
                say!("every-month", step = *step, day = ordinal(*day))
            }
            Self::MonthlyWeekday { step, nth, weekday, .. } => {
                let day = say!("nth-weekday", nth = *nth, weekday = wording::weekday(*weekday));
                say!("every-month", step = *step, day = day)
            }
            Self::Starting { days, .. } => days.describe(),
        }
    }
}

impl Event {
    fn describe(&self) -> String {
        match self {
            Self::Startup => say!("on-startup"),
            Self::FirstWake => say!("on-first-wake"),
            Self::Quiet { seconds } => say!("on-quiet", length = duration(*seconds)),
            Self::Change { thing, state } => say!("on-change", thing = thing, state = state),
            Self::Message { topic, payload: None } => say!("on-message", topic = topic),
            Self::Message { topic, payload: Some(payload) } => {
                say!("on-message-of", topic = topic, payload = payload)
            }
            Self::Meeting { seconds } => say!("on-meeting", length = duration(*seconds)),
            Self::Resume => say!("on-resume"),
            Self::Signal { name } => say!("on-signal", name = name),
            Self::Limits { limits } => {
                let limits: Vec<String> = limits.iter().map(|limit| limit.describe()).collect();
                say!("on-limits", limits = one_of(&limits))
            }
        }
    }
}

impl Problem {
    /// The reason, or the question, for the user.
    pub fn describe(self, today: NaiveDate) -> String {
        match self {
            Self::Unreadable => say!("time-unreadable"),
            Self::NoTime => say!("ask-time"),
            Self::NoSuchTime => say!("no-such-time"),
            Self::NoSuchDate => say!("no-such-date"),
            Self::AmbiguousDate => say!("ambiguous-date"),
            Self::WrongWeekday(date) => say!("wrong-weekday", date = wording::date(date, today)),
            Self::Past => say!("time-past"),
            Self::TooOften => say!("too-often"),
            Self::TooFar => say!("too-far"),
            Self::BadTopic => say!("bad-topic"),
            Self::BadCrontab => say!("bad-crontab"),
        }
    }
}
