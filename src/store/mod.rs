//! The SQLite database that holds all of Jarvis's state.

mod table;

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rusqlite::{Connection, ErrorCode, OptionalExtension};
use rusqlite_migration::{M, MigrationDefinitionError, Migrations};
use tokio::sync::Mutex;

pub use self::table::{Change, Draft, Id, Record, Table, changed};
use crate::say;

/// Each format's changes from the one before. A released step is never edited.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/1-timers.sql")),
    M::up(include_str!("migrations/2-records.sql")),
    M::up(include_str!("migrations/3-log.sql")),
    M::up(include_str!("migrations/4-tasks.sql")),
];

/// A handle on the database. Work runs off the async threads, in the order it was asked for.
#[derive(Clone)]
pub struct Store(Arc<Mutex<Connection>>);

impl Store {
    /// Opens the database in `folder`, making both if needed, for this process alone.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("jarvis.db");
        let open = || {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            let connection = Connection::open(&path)?;
            connection.busy_timeout(Duration::ZERO)?;
            // An exclusive lock keeps a second Jarvis from ringing the same timers. It also spares
            // WAL its shared-memory file, so the database still opens on a full disk.
            let pragmas = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
            connection.execute_batch(pragmas).map_err(|error| match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseBusy) => {
                    anyhow!("another program has it open; is Jarvis already running?")
                }
                _ => anyhow!("{error}"),
            })?;
            Self::migrate(connection)
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    /// A database that lasts only as long as its handles.
    pub fn in_memory() -> Result<Self> {
        Self::migrate(Connection::open_in_memory()?)
    }

    fn migrate(mut connection: Connection) -> Result<Self> {
        use rusqlite_migration::Error;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection).map_err(
            |error| match error {
                Error::MigrationDefinition(MigrationDefinitionError::DatabaseTooFarAhead) => {
                    anyhow!("a newer Jarvis wrote it; upgrade this one")
                }
                Error::RusqliteError { err, .. } => anyhow!("{err}"),
                other => other.into(),
            },
        )?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// Runs `work` in one transaction. When this returns, the change is on the disk.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> rusqlite::Result<T> {
        let mut connection = self.0.clone().lock_owned().await;
        let run = move || {
            let transaction = connection.transaction()?;
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        };
        tokio::task::spawn_blocking(run).await.expect("database work does not panic")
    }

    /// What [`Self::remember`] last saved under `key`.
    pub async fn recall(&self, key: &'static str) -> rusqlite::Result<Option<String>> {
        self.with(move |db| {
            db.query_row("SELECT value FROM state WHERE key = ?1", [key], |row| row.get(0))
                .optional()
        })
        .await
    }

    /// Saves `value` under `key`. Nothing is written if it is there already.
    pub async fn remember(&self, key: &'static str, value: String) -> rusqlite::Result<()> {
        let sql = "INSERT INTO state VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2";
        self.with(move |db| db.execute(sql, (key, value)).map(drop)).await
    }
}

/// Why a write failed, in words that can be spoken.
pub fn reason(error: &rusqlite::Error) -> String {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => say!("disk-full"),
        Some(ErrorCode::ReadOnly) => say!("disk-read-only"),
        Some(ErrorCode::DatabaseCorrupt) => say!("disk-damaged"),
        _ => say!("disk-error"),
    }
}

#[cfg(test)]
impl Store {
    /// Makes every later write fail as it would on a disk that cannot be written.
    pub async fn break_writes(&self) {
        self.0.lock().await.execute_batch("PRAGMA query_only = ON").unwrap();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(folder: &Path) -> String {
        format!("{:#}", Store::open(folder).err().unwrap())
    }

    #[test]
    fn a_database_in_use_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        drop(Store::open(folder.path()).unwrap());
        let _first = Store::open(folder.path()).unwrap();
        assert!(refusal(folder.path()).ends_with("is Jarvis already running?"));
    }

    #[tokio::test]
    async fn timers_in_the_first_format_are_kept() {
        use crate::timers::{Countdown, Timer};
        let mut connection = Connection::open_in_memory().unwrap();
        Migrations::from_slice(MIGRATIONS).to_version(&mut connection, 1).unwrap();
        let rows = "INSERT INTO timers VALUES (4, 'tea', 60, 1800000000250, NULL), (7, NULL, 90, NULL, 1500)";
        connection.execute_batch(rows).unwrap();
        let timers = Table::<Timer>::load(Store::migrate(connection).unwrap()).await.unwrap().all();
        let due = chrono::DateTime::from_timestamp_millis(1_800_000_000_250).unwrap();
        assert_eq!(
            timers
                .iter()
                .map(|timer| (timer.id, timer.label(), timer.countdown))
                .collect::<Vec<_>>(),
            [
                (4, "tea timer".into(), Countdown::Until(due)),
                (
                    7,
                    "1 minute 30 second timer".into(),
                    Countdown::Paused(chrono::TimeDelta::milliseconds(1500))
                ),
            ]
        );
    }

    #[test]
    fn a_newer_or_foreign_file_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("jarvis.db");
        Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
        assert!(refusal(folder.path()).contains("a newer Jarvis"));
        std::fs::write(&path, "shopping list ".repeat(100)).unwrap();
        assert!(refusal(folder.path()).contains("not a database"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "shopping list ".repeat(100));
    }
}
