//! Fires each routine when its time comes or its event happens. In between, it sleeps.

mod agenda;
mod firing;
mod happenings;
mod watchman;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use chrono::{DateTime, Local, TimeDelta, Utc};
use futures_util::StreamExt;
use tokio::sync::mpsc;

use self::agenda::Agenda;
pub use self::firing::report_missed;
use self::firing::{Firing, Runner};
use self::happenings::Happening;
use self::watchman::Watchman;
use super::alarm::{Alarm, Woken};
use super::notifications::Notifications;
use crate::frontend::Assistant;
use crate::language::fold;
use crate::routines::{self, Event, Missed, Routine, Trigger};
use crate::store::Id;
use crate::tools::RunNow;

struct Scheduler {
    assistant: Assistant,
    runner: Arc<Runner>,
    agenda: Agenda,
    /// The routines that wait for an event.
    waiting: BTreeMap<Id, Event>,
    /// Those that wait for the quiet hours to end.
    held: BTreeSet<Id>,
    /// When the user last made a request, and the routines that have since remarked on the quiet.
    quiet_since: DateTime<Utc>,
    remarked: BTreeSet<Id>,
    watchman: Watchman,
}

/// What a round of checks has found.
#[derive(Default)]
struct Round {
    firings: Vec<Firing>,
    missed: Vec<(String, DateTime<Utc>)>,
}

/// Runs until the wall clock cannot be waited on.
pub async fn run(
    assistant: Assistant,
    notifications: Notifications,
    mut run_now: mpsc::UnboundedReceiver<RunNow>,
) -> Result<()> {
    let (alarm, mut changes) = (Alarm::new()?, assistant.world.routines.watch());
    let mut happenings = std::pin::pin!(happenings::all(&assistant));
    let mut scheduler = Scheduler {
        runner: Runner::new(assistant.clone(), notifications),
        assistant,
        agenda: Agenda::default(),
        waiting: BTreeMap::new(),
        held: BTreeSet::new(),
        quiet_since: Utc::now(),
        remarked: BTreeSet::new(),
        watchman: Watchman::default(),
    };
    scheduler.start().await;
    loop {
        let next_check = scheduler.next_check();
        tokio::select! {
            biased;
            Some(id) = changes.recv() => scheduler.file(id),
            Some((routine, answer)) = run_now.recv() => scheduler.runner.run_now(routine, answer),
            Some(happening) = happenings.next() => scheduler.notice(happening).await,
            alerts = scheduler.watchman.alerts() => scheduler.alert(alerts).await,
            woken = alarm.wait(Some(next_check)) => match woken? {
                Woken::OnTime => scheduler.check(scheduler.agenda.due(Utc::now())).await,
                Woken::ClockSet => scheduler.notice(Happening::ClockChanged).await,
            },
        }
    }
}

/// When the quiet hours end, if these are they.
pub fn quiet_until(assistant: &Assistant) -> Option<DateTime<Utc>> {
    let now = Local::now();
    let end = assistant.settings().routines.quiet_until(now.time())?;
    let date = if end > now.time() { now.date_naive() } else { now.date_naive().succ_opt()? };
    // In an hour that is repeated, their end may have come once already.
    Some(routines::local_instant(date.and_time(end), &Local)).filter(|&end| end > now)
}

impl Scheduler {
    /// Settles what the last run left half done.
    async fn start(&mut self) {
        let (table, now) = (self.assistant.world.routines.clone(), Local::now());
        let (mut draft, mut missed) = (table.draft().await, Vec::new());
        for mut routine in table.all() {
            match routine.unfinished {
                Some(_) if self.holds(&routine) => drop(self.held.insert(routine.id)),
                Some(due) => {
                    // It may have been done already, and doing it twice is worse.
                    missed.push((routine.title(), due));
                    routine.unfinished = None;
                    draft.put(routine);
                }
                None if routine.was_over_by(now - Missed::SHOWN_FOR) => draft.remove(routine.id),
                None => {}
            }
        }
        report_missed(&self.assistant, missed).await;
        draft.insist().await;
        self.notice(Happening::ClockChanged).await;
        self.on(|event| *event == Event::Startup).await;
    }

    /// Puts a routine where it will next be looked for.
    fn file(&mut self, id: Id) {
        let routine = self.assistant.world.routines.get(id).filter(|routine| routine.enabled);
        let event = routine.as_ref().and_then(|routine| match &routine.trigger {
            Trigger::Event(event) => Some(event.clone()),
            Trigger::Schedule(_) => None,
        });
        let next = match &event {
            Some(Event::Quiet { seconds }) if !self.remarked.contains(&id) => {
                Some(self.quiet_since + TimeDelta::seconds(*seconds as i64))
            }
            _ => routine.and_then(|routine| routine.next(&Local)),
        };
        self.agenda.set(id, next);
        self.watchman.set(id, event.as_ref());
        match event {
            Some(event) => self.waiting.insert(id, event),
            None => self.waiting.remove(&id),
        };
    }

    /// There always is one, because only a clock that is waited on tells when it is set.
    fn next_check(&self) -> DateTime<Utc> {
        let held = (!self.held.is_empty()).then(|| self.quiet_until().unwrap_or_else(Utc::now));
        self.agenda
            .next()
            .into_iter()
            .chain(held)
            .min()
            .unwrap_or(Utc::now() + TimeDelta::days(365))
    }

    fn quiet_until(&self) -> Option<DateTime<Utc>> {
        quiet_until(&self.assistant)
    }

    fn holds(&self, routine: &Routine) -> bool {
        !routine.was_asked_for() && self.quiet_until().is_some()
    }

    async fn notice(&mut self, happening: Happening) {
        match happening {
            Happening::Request => self.end_quiet_spell(),
            Happening::SettingsChanged => {}
            Happening::Outside(id, cause) => self.occasion(vec![(id, cause)]).await,
            Happening::Resumed => self.on(|event| *event == Event::Resume).await,
            Happening::Woke if self.quiet_until().is_some() => {}
            Happening::Woke => self.on(|event| *event == Event::FirstWake).await,
            Happening::Signal(sent) => {
                self.on(
                    |event| matches!(event, Event::Signal { name } if fold(name) == fold(&sent)),
                )
                .await
            }
            Happening::ClockChanged => {
                self.end_quiet_spell();
                self.check(
                    self.assistant.world.routines.all().iter().map(|routine| routine.id).collect(),
                )
                .await;
            }
        }
    }

    fn end_quiet_spell(&mut self) {
        (self.quiet_since, self.remarked) = (Utc::now(), BTreeSet::new());
        for id in self.waiting_for(|event| matches!(event, Event::Quiet { .. })) {
            self.file(id);
        }
    }

    fn waiting_for(&self, wanted: impl Fn(&Event) -> bool) -> Vec<Id> {
        self.waiting.iter().filter(|(_, event)| wanted(event)).map(|(id, _)| *id).collect()
    }

    async fn on(&mut self, wanted: impl Fn(&Event) -> bool) {
        self.occasion(self.waiting_for(wanted).into_iter().map(|id| (id, None)).collect()).await;
    }

    /// An alert is not held, since it might be untrue by morning. It is looked for again instead.
    async fn alert(&mut self, mut alerts: Vec<(Id, Option<String>)>) {
        let table = self.assistant.world.routines.clone();
        let too_late_at_night =
            |(id, _): &mut (Id, _)| table.get(*id).is_some_and(|routine| self.holds(&routine));
        for (id, _) in alerts.extract_if(.., too_late_at_night).collect::<Vec<_>>() {
            self.watchman.forget(id);
        }
        self.occasion(alerts).await;
    }

    /// Fires routines whose event has happened, each with any words on the cause.
    async fn occasion(&mut self, fired: Vec<(Id, Option<String>)>) {
        let (now, mut causes) = (Local::now(), BTreeMap::from_iter(fired));
        self.settle(causes.keys().copied().collect(), |routine, round| {
            if routine.trigger != Trigger::Event(Event::FirstWake) || routine.first_today(&now) {
                round.firings.push(Firing::new(
                    routine,
                    now.to_utc(),
                    causes.remove(&routine.id).flatten(),
                ));
            }
        })
        .await;
    }

    /// Fires whichever of these routines are due by the clock, and those that need be held no longer.
    async fn check(&mut self, ids: Vec<Id>) {
        let released = if self.quiet_until().is_none() {
            std::mem::take(&mut self.held)
        } else {
            BTreeSet::new()
        };
        let now = Local::now();
        // The only event with a place in the agenda is a quiet spell.
        let mut bored = BTreeSet::from_iter(self.agenda.due(now.to_utc()));
        bored.retain(|id| self.waiting.contains_key(id));
        self.remarked.extend(&bored);
        self.settle(
            ids.iter().chain(&released).chain(&bored).copied().collect(),
            |routine, round| {
                let (due, id) = (routine.catch_up(&now), routine.id);
                let waited = released.contains(&id) || bored.contains(&id);
                round.missed.extend(due.missed.map(|first| (routine.title(), first)));
                let fire = due.fire.or(waited.then(|| now.to_utc()));
                round.firings.extend(fire.map(|due| Firing::new(routine, due, None)));
            },
        )
        .await;
    }

    /// Lets `examine` look at each routine. What it finds is saved before any of it is acted on.
    async fn settle(
        &mut self,
        ids: BTreeSet<Id>,
        mut examine: impl FnMut(&mut Routine, &mut Round),
    ) {
        let table = self.assistant.world.routines.clone();
        let (mut draft, mut round) = (table.draft().await, Round::default());
        for old in ids.iter().filter_map(|&id| table.get(id)) {
            let mut routine = old.clone();
            match routine.enabled {
                true => examine(&mut routine, &mut round),
                false => routine.unfinished = None,
            }
            if routine != old {
                draft.put(routine);
            }
        }
        let (held, firings): (Vec<_>, _) =
            round.firings.into_iter().partition(|firing| self.holds(&firing.routine));
        self.held.extend(held.iter().map(|firing| firing.routine.id));
        report_missed(&self.assistant, round.missed).await;
        self.runner.begin(firings, draft).await;
        ids.into_iter().for_each(|id| self.file(id));
    }
}
