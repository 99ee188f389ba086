//! What the user was not told in time.

use chrono::{DateTime, Local, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use crate::config::settings::ClockSettings;
use crate::language::wording;
use crate::say;
use crate::store::{Id, Record, Table};

const MOST_KEPT: usize = 1000;

/// A timer or routine that did not reach the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Missed {
    /// Its number among the missed.
    pub id: Id,
    /// The timer's label or the routine's title.
    pub title: String,
    /// When it was first due.
    pub due: DateTime<Utc>,
    /// When it was found to be missed.
    pub found: DateTime<Utc>,
}

impl Record for Missed {
    const TABLE: &'static str = "missed";

    fn id(&self) -> Id {
        self.id
    }
}

impl Missed {
    /// For how long it is shown.
    pub const SHOWN_FOR: TimeDelta = TimeDelta::days(7);

    /// Adds what was found missed just now, each with its title and when it was due.
    pub async fn record(
        table: &Table<Self>,
        missed: Vec<(String, DateTime<Utc>)>,
        now: DateTime<Utc>,
    ) {
        let (mut draft, old) = (table.draft().await, table.all());
        let fresh = missed.len().min(MOST_KEPT);
        old.iter().rev().skip(MOST_KEPT - fresh).for_each(|old| draft.remove(old.id));
        for (title, due) in missed.into_iter().take(fresh) {
            if !old.iter().any(|old| old.title == title && old.due == due) {
                let id = draft.new_id();
                draft.put(Self { id, title, due, found: now });
            }
        }
        draft.insist().await;
    }

    /// Those that were found within `span` of `now`, oldest first.
    pub fn recent(table: &Table<Self>, span: TimeDelta, now: DateTime<Utc>) -> Vec<Self> {
        table.select(|missed| (now - missed.found).abs() < span)
    }

    /// "call the dentist, yesterday at 5:00 PM".
    pub fn describe(&self, now: DateTime<Local>, clock: &ClockSettings) -> String {
        let due = self.due.with_timezone(&Local).naive_local();
        say!(
            "routine-when",
            title = &self.title,
            when = wording::moment(due, now.date_naive(), clock)
        )
    }
}
