//! The database as a file: who may read it, whether it is sound, and putting another in its place.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode};
use tempfile::NamedTempFile;

use super::MIGRATIONS;

/// The database's name in the data folder.
pub const NAME: &str = "jarvis.db";
/// A checked backup, which takes its place at the next start.
const STAGED: &str = "jarvis.db.restoring";

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("another program has it open; is Jarvis already running?")]
    Busy,
    #[error("a newer Jarvis wrote it; upgrade this one")]
    Newer,
    #[error("it is damaged, or not a database")]
    Damaged,
    #[error("{0}")]
    Other(String),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            _ => Self::Other(error.to_string()),
        }
    }
}

/// The database in `folder`, and where the last one went if that was damaged.
pub fn open(folder: &Path) -> Result<(Connection, Option<PathBuf>)> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // Fetching the models may have made it first.
    fs::set_permissions(folder, Permissions::from_mode(0o700)).ok();
    let (path, staged) = (folder.join(NAME), folder.join(STAGED));
    let mut current = connect(&path);
    if staged.exists() && !matches!(current, Err(Fault::Busy)) {
        drop(current);
        set_aside(&path, "replaced")?;
        fs::rename(staged, &path)?;
        current = connect(&path);
    }
    if matches!(current, Err(Fault::Damaged)) {
        let aside = set_aside(&path, "damaged")?;
        return Ok((connect(&path)?, Some(aside)));
    }
    Ok((current?, None))
}

/// Nothing is written to a file that turns out to be newer or damaged.
fn connect(path: &Path) -> Result<Connection, Fault> {
    // SQLite would let others read it. If this fails, so does the next line, with the reason.
    File::options().write(true).create_new(true).mode(0o600).open(path).ok();
    let db = Connection::open(path)?;
    db.busy_timeout(Duration::ZERO)?;
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // An exclusive lock keeps a second Jarvis from ringing the same timers. It also spares WAL its
    // shared-memory file, so the database still opens on a full disk.
    db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    if version(&db)? as usize > MIGRATIONS.len() {
        return Err(Fault::Newer);
    } else if db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        return Err(Fault::Damaged);
    }
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
         PRAGMA journal_size_limit = 8000000",
    )?;
    Ok(db)
}

fn version(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| Ok(row.get::<_, i32>(0)?.cast_unsigned()))
}

fn log(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// Renames the database, with its log, to a name that nothing has.
fn set_aside(path: &Path, why: &str) -> io::Result<PathBuf> {
    let day = chrono::Local::now().date_naive();
    let mut names = (1..).map(|count| path.with_extension(format!("db.{why}-{day}-{count}")));
    let aside = names.find(|name| !name.exists()).expect("there is no end of names");
    if log(path).exists() {
        fs::rename(log(path), log(&aside))?;
    }
    fs::rename(path, &aside).map(|()| aside)
}

/// Checks `backup`, and leaves a copy in `folder` to take the database's place when it next opens.
pub fn stage(backup: &Path, folder: &Path) -> Result<()> {
    let stage = || {
        ensure!(backup.metadata()?.is_file(), "it is not an ordinary file");
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let scratch = tempfile::tempdir_in(folder)?;
        let copy = scratch.path().join(NAME);
        let mut file = File::options().write(true).create_new(true).mode(0o600).open(&copy)?;
        io::copy(&mut File::open(backup)?, &mut file)?;
        // One that was set aside, or copied by hand after a crash, has its latest changes there.
        if log(backup).exists() {
            fs::copy(log(backup), log(&copy))?;
        }
        file.sync_all()?;
        let db = connect(&copy)?;
        let is_ours = version(&db)? > 0 && db.table_exists(None, "timers")?;
        ensure!(is_ours, "it is not a backup of Jarvis's");
        // Or a device that has been revoked since would be let in again.
        if db.table_exists(None, "devices")? {
            db.execute("DELETE FROM devices", [])?;
        }
        db.close().map_err(|(_, error)| anyhow!("{error}"))?;
        Ok(fs::rename(copy, folder.join(STAGED))?)
    };
    stage().with_context(|| format!("cannot restore {}", backup.display()))
}

/// Makes a file that only the user can read. It appears whole or not at all, and replaces none.
pub fn write_new(path: &Path, fill: impl FnOnce(&mut NamedTempFile) -> Result<()>) -> Result<()> {
    let write = || {
        ensure!(!path.exists(), "it is there already");
        let mut file = NamedTempFile::new_in(path.parent().context("it is not a file's name")?)?;
        fill(&mut file)?;
        file.as_file().sync_all()?;
        Ok(file.persist_noclobber(path).map(drop).map_err(|failure| failure.error)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
