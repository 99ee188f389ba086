//! Rings timers when they are due, until they are stopped or have rung long enough.

use chrono::{DateTime, TimeDelta, Utc};

use super::Effect;
use super::floor::Floor;
use crate::language::wording::duration;
use crate::say;
use crate::store::Id;
use crate::timers::{Kind, TOO_LATE, Timer};

const RING_FOR: TimeDelta = TimeDelta::minutes(5);
const ROUND: TimeDelta = TimeDelta::milliseconds(2500);
/// The announcement follows the first round.
const ANNOUNCE_AFTER: TimeDelta = TimeDelta::milliseconds(800);

#[derive(Default)]
pub struct Ringer {
    /// Those that have not rung.
    waiting: Vec<Timer>,
    ringing: Vec<Ringing>,
    last_round: DateTime<Utc>,
}

struct Ringing {
    timer: Timer,
    since: DateTime<Utc>,
    announced: bool,
}

impl Ringer {
    pub fn is_ringing(&self) -> bool {
        !self.ringing.is_empty()
    }

    pub fn set_timers(&mut self, mut timers: Vec<Timer>, effects: &mut Vec<Effect>) {
        let cancelled = self.ringing.extract_if(.., |ringing| !timers.contains(&ringing.timer));
        effects.extend(cancelled.map(|ringing| Effect::Withdraw(ringing.timer.id)));
        timers.retain(|timer| self.ringing.iter().all(|ringing| ringing.timer.id != timer.id));
        self.waiting = timers;
    }

    pub fn stop(&mut self, effects: &mut Vec<Effect>) {
        effects.extend(self.ringing.drain(..).flat_map(|ringing| finish(ringing.timer.id)));
    }

    /// Does whatever is due by `now`.
    pub fn advance(&mut self, now: DateTime<Utc>, floor: &mut Floor, effects: &mut Vec<Effect>) {
        for Ringing { timer, .. } in
            self.ringing.extract_if(.., |ringing| now - ringing.since >= RING_FOR)
        {
            effects.extend(finish(timer.id));
            effects.push(Effect::Missed(timer));
        }
        let mut fresh = false;
        for timer in self.waiting.extract_if(.., |timer| timer.due().is_some_and(|due| due <= now))
        {
            if timer.due().is_some_and(|due| now - due >= TOO_LATE) {
                effects.extend([Effect::Remove(timer.id), Effect::Missed(timer)]);
            } else if matches!(timer.kind, Kind::Pomodoro { .. }) {
                // It rings once and goes on, since nobody wants to stop work to stop a bell.
                let next = timer.next_phase(now);
                floor.announce(phase_announcement(next.as_ref()), None);
                effects.push(next.map_or(Effect::Remove(timer.id), Effect::Continue));
                fresh = true;
            } else {
                effects.push(Effect::Notify(timer.clone()));
                self.ringing.push(Ringing { timer, since: now, announced: false });
                fresh = true;
            }
        }
        // Only once the floor is free, so that a timer stopped meanwhile is not announced.
        if floor.state() == super::State::Idle && floor.announcements() == 0 {
            let due = self
                .ringing
                .iter_mut()
                .find(|ringing| !ringing.announced && now - ringing.since >= ANNOUNCE_AFTER);
            if let Some(ringing) = due {
                ringing.announced = true;
                floor.announce(announcement(&ringing.timer, ringing.since), None);
            }
        }
        // The first round is on time whoever is talking. `abs` allows for a clock that was set back.
        let round_due = (now - self.last_round).abs() >= ROUND
            && !floor.is_busy()
            && floor.announcements() == 0;
        if fresh || (self.is_ringing() && round_due) {
            self.last_round = now;
            effects.push(Effect::Ring);
        }
    }

    /// When there is next something to do, other than what is waiting for the floor.
    pub fn next_tick(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        let steps = |ringing: &Ringing| {
            [self.last_round + ROUND, ringing.since + ANNOUNCE_AFTER, ringing.since + RING_FOR]
        };
        self.waiting
            .iter()
            .filter_map(Timer::due)
            .chain(self.ringing.iter().flat_map(steps))
            .filter(|&time| time > now)
            .min()
    }
}

fn finish(id: Id) -> [Effect; 2] {
    [Effect::Withdraw(id), Effect::Remove(id)]
}

fn announcement(timer: &Timer, rang: DateTime<Utc>) -> String {
    let minutes = timer.due().map_or(0, |due| (rang - due).num_minutes().unsigned_abs());
    let (label, length) = (timer.label(), duration(minutes * 60));
    match (timer.is_alarm(), minutes) {
        (false, 0) => say!("timer-done", label = label),
        (false, _) => say!("timer-ended", label = label, length = length),
        (true, 0) => say!("alarm-rings", label = label),
        (true, _) => say!("alarm-rang", label = label, length = length),
    }
}

fn phase_announcement(next: Option<&Timer>) -> String {
    match next.map(|next| (next.kind, next.seconds)) {
        Some((Kind::Pomodoro { round, resting: false }, _)) => say!("pomodoro-work", round = round),
        Some((_, seconds)) => say!("pomodoro-rest", length = duration(seconds.into())),
        None => say!("pomodoro-over"),
    }
}
