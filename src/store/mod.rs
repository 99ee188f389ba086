//! The SQLite database that holds all of Jarvis's state.

mod file;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rusqlite::{Connection, ErrorCode, OptionalExtension};
use rusqlite_migration::{M, Migrations};
use tokio::sync::Mutex;

pub use self::file::{NAME, stage, write_new};
pub use self::table::{Change, Draft, Id, Record, Table, changed};
use crate::say;

/// Each format's changes from the one before. A released step is never edited.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/1-timers.sql")),
    M::up(include_str!("migrations/2-records.sql")),
    M::up(include_str!("migrations/3-log.sql")),
    M::up(include_str!("migrations/4-tasks.sql")),
    M::up(include_str!("migrations/5-memory.sql")),
    M::up(include_str!("migrations/6-devices.sql")),
];

/// A handle on the database. Work runs off the async threads, in the order it was asked for.
#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    /// Where a damaged database was put, to make way for this one.
    pub damaged: Option<PathBuf>,
}

impl Store {
    /// Opens the database in `folder`, making both if needed, for this process alone.
    pub fn open(folder: &Path) -> Result<Self> {
        let open = || {
            let (connection, damaged) = file::open(folder)?;
            anyhow::Ok(Self { damaged, ..Self::migrate(connection)? })
        };
        open().with_context(|| format!("cannot open {}", folder.join(NAME).display()))
    }

    /// A database that lasts only as long as its handles.
    pub fn in_memory() -> Result<Self> {
        Self::migrate(Connection::open_in_memory()?)
    }

    fn migrate(mut connection: Connection) -> Result<Self> {
        let migrated = Migrations::from_slice(MIGRATIONS).to_latest(&mut connection);
        migrated.map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => anyhow!("{err}"),
            other => other.into(),
        })?;
        Ok(Self { connection: Arc::new(Mutex::new(connection)), damaged: None })
    }

    /// Runs `work` in one transaction. When this returns, the change is on the disk.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> rusqlite::Result<T> {
        let run = move |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        };
        self.alone(run).await
    }

    async fn alone<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> T + Send + 'static,
    ) -> T {
        let mut connection = self.connection.clone().lock_owned().await;
        let running = tokio::task::spawn_blocking(move || work(&mut connection));
        running.await.expect("database work does not panic")
    }

    /// Writes the files afresh, so that they keep nothing that has been deleted.
    pub async fn scrub(&self) -> rusqlite::Result<()> {
        self.alone(|db| db.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")).await
    }

    /// Copies the database to a new file.
    pub async fn back_up(&self, path: PathBuf) -> Result<()> {
        let copy = move |db: &mut Connection| {
            write_new(&path, |file| {
                let name = file.path().to_str().context("its path is not in UTF-8")?;
                db.execute("VACUUM INTO ?1", [name]).map(drop).map_err(|error| anyhow!("{error}"))
            })
        };
        self.alone(copy).await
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
        self.connection.lock().await.execute_batch("PRAGMA query_only = ON").unwrap();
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
    fn a_newer_database_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(NAME);
        Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
        let before = std::fs::read(&path).unwrap();
        assert!(refusal(folder.path()).contains("a newer Jarvis"));
        assert!(format!("{:#}", stage(&path, folder.path()).unwrap_err()).contains("a newer"));
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }

    #[test]
    fn each_damaged_database_is_set_aside_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(NAME);
        assert_eq!(Store::open(folder.path()).unwrap().damaged, None);
        let good = std::fs::read(&path).unwrap();
        let mut holed = good.clone();
        holed[8192..12288].fill(0xff);
        let kinds = [holed, good[..good.len() / 2].into(), "shopping list ".repeat(100).into()];
        let asides = kinds.each_ref().map(|bytes| {
            std::fs::write(&path, bytes).unwrap();
            assert!(stage(&path, folder.path()).is_err());
            Store::open(folder.path()).unwrap().damaged.unwrap()
        });
        assert!(asides.map(|aside| std::fs::read(aside).unwrap()) == kinds);
    }
}
