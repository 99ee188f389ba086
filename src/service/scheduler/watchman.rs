//! Reads the machine's gauges, but only while a routine has a limit on one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::task::JoinHandle;

use crate::machine::{Gauge, Machine};
use crate::routines::Event;
use crate::routines::limits::Limit;
use crate::store::Id;

/// The processor's load is a mean over this long, so that a moment's work raises no alert.
const INTERVAL: Duration = Duration::from_secs(30);
const FIRST_INTERVAL: Duration = Duration::from_secs(3);

type Readings = HashMap<Gauge, f64>;

#[derive(Default)]
pub struct Watchman {
    /// Each routine's limits, and whether each is passed.
    limits: BTreeMap<Id, Vec<(Limit, bool)>>,
    machine: Option<Arc<Mutex<Machine>>>,
    reading: Option<JoinHandle<Readings>>,
}

impl Watchman {
    pub fn set(&mut self, id: Id, event: Option<&Event>) {
        match event {
            Some(Event::Limits { limits }) => {
                let known = self.limits.entry(id).or_default();
                if !known.iter().map(|(limit, _)| limit).eq(limits) {
                    *known = limits.iter().map(|&limit| (limit, false)).collect();
                }
            }
            _ => drop(self.limits.remove(&id)),
        }
    }

    /// Waits until limits are newly passed, and gives each routine with words on the cause.
    /// It can be cancelled without losing a reading.
    pub async fn alerts(&mut self) -> Vec<(Id, Option<String>)> {
        loop {
            if self.limits.is_empty() {
                (self.machine, self.reading) = (None, None);
                return std::future::pending().await;
            } else if self.reading.is_none() {
                self.reading = Some(self.read_later());
            }
            let readings =
                self.reading.as_mut().expect("it was just begun").await.unwrap_or_default();
            self.reading = None;
            let alerts = self.compare(&readings);
            if !alerts.is_empty() {
                return alerts;
            }
        }
    }

    /// Lets a routine's limits be passed afresh, if they still are.
    pub fn forget(&mut self, id: Id) {
        self.limits.get_mut(&id).into_iter().flatten().for_each(|(_, passed)| *passed = false);
    }

    fn read_later(&mut self) -> JoinHandle<Readings> {
        let wait = if self.machine.is_none() { FIRST_INTERVAL } else { INTERVAL };
        let machine = self.machine.get_or_insert_default().clone();
        let gauges: HashSet<Gauge> =
            self.limits.values().flatten().map(|(limit, _)| limit.gauge).collect();
        let read = move || {
            let mut machine = machine.lock().expect("nothing panics with it");
            // A battery that is low but charging is no trouble.
            let charging = machine.battery().is_some_and(|(_, draining)| !draining);
            let reading = |gauge| Some((gauge, machine.read(gauge)?));
            let mut readings: Readings = gauges.into_iter().filter_map(reading).collect();
            readings.retain(|&gauge, &mut charge| {
                !(gauge == Gauge::Battery && charging && charge < 50.0)
            });
            readings
        };
        tokio::spawn(async move {
            tokio::time::sleep(wait).await;
            tokio::task::spawn_blocking(read).await.unwrap_or_default()
        })
    }

    fn compare(&mut self, readings: &Readings) -> Vec<(Id, Option<String>)> {
        let newly_passed = |(limit, passed): &mut (Limit, bool)| {
            let reading = *readings.get(&limit.gauge)?;
            let was = std::mem::replace(passed, limit.is_passed(reading, *passed));
            (*passed && !was).then(|| limit.gauge.describe(reading))
        };
        let alert = |(id, limits): (&Id, &mut Vec<_>)| {
            let causes: Vec<String> = limits.iter_mut().filter_map(newly_passed).collect();
            (!causes.is_empty()).then(|| (*id, Some(causes.join(" "))))
        };
        self.limits.iter_mut().filter_map(alert).collect()
    }
}
