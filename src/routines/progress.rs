//! Which occurrences of a routine have been dealt with, so that each fires once.
//!
//! Progress is kept in the schedule's own time. A repeated hour, a clock set back and a journey
//! west all show times that have been dealt with, and so fire nothing again.

use chrono::{DateTime, NaiveDateTime, TimeDelta, TimeZone, Utc};
use serde::{Deserialize, Serialize};

use super::{Routine, Schedule};

/// No change of zone moves a clock further than this.
const LEAP: TimeDelta = TimeDelta::hours(27);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Every occurrence up to this one has been dealt with.
    handled: NaiveDateTime,
    /// The last long stretch that was missed whole. If the clock comes back into it, the clock had
    /// been wrong, and those occurrences are still to come.
    skipped: Option<(NaiveDateTime, NaiveDateTime)>,
    /// What `handled` was before it last went back.
    furthest: NaiveDateTime,
}

/// What has become due of one routine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Due {
    /// The occurrence to fire.
    pub fire: Option<DateTime<Utc>>,
    /// The first of any that are too late, or that a later one has overtaken.
    pub missed: Option<DateTime<Utc>>,
}

impl Progress {
    fn next(&self, schedule: &Schedule) -> Option<NaiveDateTime> {
        let next = schedule.after(self.handled)?;
        let was_skipped = self.skipped.is_some_and(|(_, until)| next <= until);
        if was_skipped || next > self.furthest { Some(next) } else { schedule.after(self.furthest) }
    }

    fn go_back_if_wrong(&mut self, now: NaiveDateTime) {
        if let Some((from, until)) = self.skipped
            && (from..until - LEAP).contains(&now)
            && self.handled - now > LEAP
        {
            (self.furthest, self.handled) = (self.furthest.max(self.handled), from);
        }
    }

    fn skip_to(&mut self, time: NaiveDateTime) {
        if time - self.handled > LEAP && self.handled >= self.furthest {
            self.skipped = Some((self.handled, time));
        }
        self.handled = time;
    }

    fn fire(&mut self, time: NaiveDateTime) {
        self.handled = time;
        if let Some((from, _)) = self.skipped.as_mut().filter(|(_, until)| time <= *until) {
            *from = time;
        }
    }
}

impl Routine {
    /// Forgets the past: the next firing is the first after `now`.
    pub fn start_from(&mut self, now: &DateTime<impl TimeZone>) {
        self.progress = Progress::default();
        if let Some(schedule) = self.schedule() {
            self.progress.handled = schedule.reading(now);
            // The rest of a repeated hour has been and gone once already.
            while self.next(&now.timezone()).is_some_and(|next| next <= *now) {
                self.skip_next();
            }
        }
    }

    /// When it next fires by the clock, whether or not it is paused. That may be in the past.
    pub fn next(&self, zone: &impl TimeZone) -> Option<DateTime<Utc>> {
        let schedule = self.schedule()?;
        Some(schedule.instant(self.progress.next(schedule)?, zone))
    }

    /// Its next firings by the clock, in order.
    pub fn upcoming<Zone: TimeZone>(
        &self,
        zone: Zone,
    ) -> impl Iterator<Item = DateTime<Zone>> + use<Zone> {
        let (mut routine, mut last) = (self.clone(), None);
        std::iter::from_fn(move || {
            // Several skipped times may all fall on the end of their gap.
            while last.is_some() && routine.next(&zone) == last {
                routine.skip_next();
            }
            last = Some(routine.next(&zone)?);
            last.map(|next| next.with_timezone(&zone))
        })
    }

    /// Whether its only occurrence has been dealt with, and was before `time`.
    pub fn was_over_by(&self, time: DateTime<impl TimeZone>) -> bool {
        let over = |once: &Schedule| {
            self.progress.next(once).or(once.after(once.reading(&time))).is_none()
        };
        self.is_one_off() && self.schedule().is_some_and(over)
    }

    /// Passes over the next firing.
    pub fn skip_next(&mut self) {
        if let Some(next) = self.schedule().and_then(|schedule| self.progress.next(schedule)) {
            self.progress.fire(next);
        }
    }

    /// Deals with every occurrence up to `now`.
    pub fn catch_up(&mut self, now: &DateTime<impl TimeZone>) -> Due {
        let (mut due, cutoff) = (Due::default(), now.clone() - self.too_late());
        let Some(schedule) = self.schedule().filter(|_| self.enabled).cloned() else { return due };
        self.progress.go_back_if_wrong(schedule.reading(now));
        while let Some(time) = self.progress.next(&schedule) {
            let instant = schedule.instant(time, &now.timezone());
            if instant > *now {
                break;
            } else if instant <= cutoff {
                due.missed.get_or_insert(instant);
                self.progress.skip_to(time.max(schedule.reading(&cutoff)));
            } else {
                let overtaken = due.fire.replace(instant).filter(|&earlier| earlier != instant);
                due.missed = due.missed.or(overtaken);
                self.progress.fire(time);
            }
        }
        due
    }

    /// Whether this is the first call today. For a routine that waits for an event.
    pub fn first_today(&mut self, now: &DateTime<impl TimeZone>) -> bool {
        let last = std::mem::replace(&mut self.progress.handled, now.naive_local());
        last.date() != now.date_naive()
    }
}
