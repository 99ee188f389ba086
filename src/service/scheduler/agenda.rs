//! When each routine next needs attention, kept in order so that their number costs nothing.

use std::collections::{BTreeSet, HashMap};

use chrono::{DateTime, Utc};

use crate::store::Id;

#[derive(Default)]
pub struct Agenda {
    in_order: BTreeSet<(DateTime<Utc>, Id)>,
    by_id: HashMap<Id, DateTime<Utc>>,
}

impl Agenda {
    pub fn set(&mut self, id: Id, time: Option<DateTime<Utc>>) {
        if let Some(old) = self.by_id.remove(&id) {
            self.in_order.remove(&(old, id));
        }
        if let Some(time) = time {
            self.by_id.insert(id, time);
            self.in_order.insert((time, id));
        }
    }

    pub fn next(&self) -> Option<DateTime<Utc>> {
        self.in_order.first().map(|(time, _)| *time)
    }

    pub fn due(&self, now: DateTime<Utc>) -> Vec<Id> {
        self.in_order.iter().take_while(|(time, _)| *time <= now).map(|(_, id)| *id).collect()
    }
}
