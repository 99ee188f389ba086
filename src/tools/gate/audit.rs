//! The record of what was called, by whom, and what came of it.

use chrono::{DateTime, Local, SecondsFormat};
use serde::{Deserialize, Serialize};

use crate::memory::forget::Forgotten;
use crate::store::Store;
use crate::tools::{Call, Caller, Context};

const MOST_KEPT: i64 = 10_000;
const LONGEST_ARGUMENTS: usize = 2000;
const WITHHELD: &str = "{}";

/// One line of the record.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// In RFC 3339.
    pub time: String,
    /// "user", "model", "routine", "task" or "program".
    pub caller: String,
    /// The tool's name.
    pub tool: String,
    /// JSON, cut short if it is long, and empty if it is private.
    pub arguments: String,
    /// A status, or "waiting", "confirmed", "denied", "expired" or "refused".
    pub outcome: String,
}

/// The reply does not wait for the disk, but entries are written in the order that they were made.
pub fn record(context: &Context, call: &Call, caller: Caller, outcome: &'static str) {
    // Or the call that forgets something would keep it.
    let is_private = context.off_the_record
        || call.tool.starts_with("memory.")
        || call.arguments.contains_key("pin");
    let (store, given) = (&context.world.store, serde_json::Value::from(call.arguments.clone()));
    let mut arguments = if is_private { WITHHELD.into() } else { given.to_string() };
    arguments.truncate(arguments.floor_char_boundary(LONGEST_ARGUMENTS));
    let tool = call.tool[..call.tool.floor_char_boundary(200)].to_owned();
    let (time, store) = (Local::now().to_rfc3339_opts(SecondsFormat::Secs, false), store.clone());
    let write = move |db: &rusqlite::Connection| {
        let sql =
            "INSERT INTO log (time, caller, tool, arguments, outcome) VALUES (?1, ?2, ?3, ?4, ?5)";
        db.execute(sql, (time, caller.name(), tool, arguments, outcome))?;
        db.execute("DELETE FROM log WHERE id <= last_insert_rowid() - ?1", [MOST_KEPT])
    };
    tokio::spawn(async move {
        store.with(write).await.inspect_err(|error| tracing::warn!("cannot write the log: {error}"))
    });
}

/// Empties the arguments that repeat something `forgotten`. That there was a call stays known.
pub fn withhold(db: &rusqlite::Connection, forgotten: &Forgotten) -> rusqlite::Result<()> {
    let mut select = db.prepare("SELECT id, time, arguments FROM log WHERE arguments != ?1")?;
    let entries: Vec<(i64, String, String)> =
        select.query_map([WITHHELD], |row| row.try_into())?.collect::<Result<_, _>>()?;
    for (id, time, arguments) in entries {
        if forgotten.covers(time.parse::<DateTime<_>>().unwrap_or_default(), &arguments) {
            db.execute("UPDATE log SET arguments = ?2 WHERE id = ?1", (id, WITHHELD))?;
        }
    }
    Ok(())
}

/// The latest entries, oldest first.
pub async fn latest(store: &Store, count: u32) -> rusqlite::Result<Vec<Entry>> {
    // So that entries which were made just now come first in the queue for the database.
    tokio::task::yield_now().await;
    let read = move |db: &rusqlite::Connection| {
        let sql = "SELECT * FROM (SELECT * FROM log ORDER BY id DESC LIMIT ?1) ORDER BY id";
        let entry = |row: &rusqlite::Row| {
            let (_, time, caller, tool, arguments, outcome): (i64, _, _, _, _, _) =
                row.try_into()?;
            Ok(Entry { time, caller, tool, arguments, outcome })
        };
        db.prepare(sql)?.query_map([count], entry)?.collect()
    };
    store.with(read).await
}
