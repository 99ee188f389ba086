//! The user's timers. A change is on the disk before anyone hears of it.

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{Result, Row};
use tokio::sync::watch;

use crate::english;
use crate::store::Store;

/// A timer's number, which is never reused.
pub type TimerId = i64;

/// A timer, from being set until it has rung out or is stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Timer {
    /// Its number.
    pub id: TimerId,
    /// What the user called it.
    pub name: Option<String>,
    /// The length that it was set for.
    pub seconds: u32,
    /// How far it has got.
    pub countdown: Countdown,
}

/// How far a timer has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Countdown {
    /// It rings at this moment by the wall clock, which goes on while the machine sleeps.
    Until(DateTime<Utc>),
    /// It is paused with this much left.
    Paused(TimeDelta),
}

impl Timer {
    /// "pasta timer", or "5 minute timer" if it has no name.
    pub fn label(&self) -> String {
        format!(
            "{} timer",
            self.name.clone().unwrap_or_else(|| english::duration_adjective(self.seconds.into()))
        )
    }

    /// When it rings, unless it is paused.
    pub fn due(&self) -> Option<DateTime<Utc>> {
        match self.countdown {
            Countdown::Until(due) => Some(due),
            Countdown::Paused(_) => None,
        }
    }

    /// The time left, which is zero once it is due.
    pub fn left(&self, now: DateTime<Utc>) -> TimeDelta {
        match self.countdown {
            Countdown::Until(due) => (due - now).max(TimeDelta::zero()),
            Countdown::Paused(left) => left,
        }
    }

    /// The time left in whole seconds, rounded up.
    pub fn seconds_left(&self, now: DateTime<Utc>) -> u64 {
        self.left(now).num_milliseconds().unsigned_abs().div_ceil(1000)
    }

    fn from_row(row: &Row) -> Result<Self> {
        let countdown = match row.get::<_, Option<i64>>("due_at")? {
            Some(due) => Countdown::Until(DateTime::from_timestamp_millis(due).unwrap_or_default()),
            None => Countdown::Paused(TimeDelta::milliseconds(row.get("left_ms")?)),
        };
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            seconds: row.get("seconds")?,
            countdown,
        })
    }
}

impl Countdown {
    fn columns(self) -> (Option<i64>, Option<i64>) {
        match self {
            Self::Until(due) => (Some(due.timestamp_millis()), None),
            Self::Paused(left) => (None, Some(left.num_milliseconds())),
        }
    }
}

/// All timers. They are also held in memory, so they ring whatever becomes of the disk.
#[derive(Clone)]
pub struct Timers {
    store: Store,
    current: watch::Sender<Vec<Timer>>,
}

impl Timers {
    /// Reads the saved timers.
    pub async fn load(store: Store) -> Result<Self> {
        let saved = store
            .with(|db| {
                db.prepare("SELECT * FROM timers ORDER BY id")?
                    .query_map([], Timer::from_row)?
                    .collect()
            })
            .await?;
        Ok(Self { store, current: watch::Sender::new(saved) })
    }

    /// The timers, oldest first.
    pub fn all(&self) -> Vec<Timer> {
        self.current.borrow().clone()
    }

    /// Tells of each change from now on.
    pub fn watch(&self) -> watch::Receiver<Vec<Timer>> {
        self.current.subscribe()
    }

    /// Starts a timer that rings at `due`.
    pub async fn start(
        &self,
        name: Option<String>,
        seconds: u32,
        due: DateTime<Utc>,
    ) -> Result<Timer> {
        let sql = "INSERT INTO timers (name, seconds, due_at) VALUES (?1, ?2, ?3) RETURNING *";
        let timer = self
            .store
            .with(move |db| {
                db.query_row(sql, (name, seconds, due.timestamp_millis()), Timer::from_row)
            })
            .await?;
        self.current.send_modify(|all| all.push(timer.clone()));
        Ok(timer)
    }

    /// Pauses or resumes timers: all of them or, on an error, none.
    pub async fn set(&self, changes: Vec<(TimerId, Countdown)>) -> Result<()> {
        let save = move |db: &rusqlite::Connection| {
            for (id, countdown) in &changes {
                let (due, left) = countdown.columns();
                db.execute(
                    "UPDATE timers SET due_at = ?2, left_ms = ?3 WHERE id = ?1",
                    (id, due, left),
                )?;
            }
            Ok(changes)
        };
        let changes = self.store.with(save).await?;
        self.current.send_modify(|all| {
            for (id, countdown) in changes {
                all.iter_mut()
                    .filter(|timer| timer.id == id)
                    .for_each(|timer| timer.countdown = countdown);
            }
        });
        Ok(())
    }

    /// Removes timers: all of them or, on an error, none.
    pub async fn cancel(&self, ids: Vec<TimerId>) -> Result<()> {
        let delete = move |db: &rusqlite::Connection| {
            ids.iter()
                .try_for_each(|id| db.execute("DELETE FROM timers WHERE id = ?1", [id]).map(drop))
                .map(|()| ids)
        };
        self.forget(&self.store.with(delete).await?);
        Ok(())
    }

    /// Removes timers from memory alone, so that a ring can be stopped even on a full disk.
    pub fn forget(&self, ids: &[TimerId]) {
        self.current.send_modify(|all| all.retain(|timer| !ids.contains(&timer.id)));
    }
}
