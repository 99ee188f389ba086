//! Takes back the latest action, even after a restart.

use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::list::List;
use super::media::{self, Move};
use super::note::Note;
use super::{
    Attempt, Context, Effect, Nothing, Outcome, Tool, document, done, fail, memory, volume,
};
use super::{desktop, file};
use crate::audio::volume::Volume;
use crate::memory::forget::Forgotten;
use crate::routines::Routine;
use crate::say;
use crate::store::{Change, Id, Record, Table};
use crate::timers::Timer;

const MOST_KEPT: i64 = 100;
/// Nobody who says "undo" means something from last week.
const REACH_SECONDS: i64 = 86_400;

/// How to take an action back. This is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reversal {
    Timers(Vec<Change<Timer>>),
    Routines(Vec<Change<Routine>>),
    Lists(Vec<Change<List>>),
    Notes(Vec<Change<Note>>),
    Volume(Volume),
    Media(Move),
    /// The player was this many seconds in.
    Sought(u32),
    /// A fact or a preference was stored under this number.
    Learnt(Id),
    /// Items were forgotten, of which this was the first. They are kept only in memory.
    Forgot(Id),
    /// A note was written to this file, with this text.
    Wrote(std::path::PathBuf, String),
    Files(Vec<crate::files::Step>),
    /// A setting had this value.
    Setting(crate::desktop::settings::Setting, String),
    /// This puts the window with this id back.
    Window(String, crate::desktop::windows::Act),
    /// What it held is kept only in memory.
    Clipboard,
    Connected(super::connected::Back),
}

pub fn tools() -> Vec<Tool> {
    let purpose = "Takes back the latest action of the last day.";
    vec![Tool::new("assistant.undo", Effect::Reversible, purpose, undo)]
}

pub async fn record(reversal: &Reversal, reply: &str, context: &Context) {
    let reversal = serde_json::to_string(reversal).expect("every key is a string");
    let row = (context.now.timestamp(), reply.to_owned(), reversal);
    let saved = context.world.store.with(move |db| {
        db.execute("INSERT INTO undo (at, reply, reversal) VALUES (?1, ?2, ?3)", row)?;
        db.execute("DELETE FROM undo WHERE id <= last_insert_rowid() - ?1", [MOST_KEPT])
    });
    if let Err(error) = saved.await {
        tracing::warn!("that action cannot be undone: {error}");
    }
}

/// Drops the entries that repeat something `forgotten`.
pub fn withhold(db: &rusqlite::Connection, forgotten: &Forgotten) -> rusqlite::Result<()> {
    let mut select = db.prepare("SELECT id, at, reply || ' ' || reversal FROM undo")?;
    let entries: Vec<(i64, i64, String)> =
        select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    for (id, at, text) in entries {
        if forgotten.covers(chrono::DateTime::from_timestamp(at, 0).unwrap_or_default(), &text) {
            db.execute("DELETE FROM undo WHERE id = ?1", [id])?;
        }
    }
    Ok(())
}

async fn undo(_: Nothing, context: Context) -> Attempt {
    let since = context.now.timestamp() - REACH_SECONDS;
    let latest = latest(&context, since, None).await?;
    reverse_entry(latest.ok_or_else(|| fail(say!("nothing-to-undo")))?, context).await
}

/// Undoes each action whose own reply is a part of `reply`, from `context.now` on.
pub async fn take_back(reply: &str, context: &Context) -> Result<(), Outcome> {
    while let Some(entry) = latest(context, context.now.timestamp() - 1, Some(reply.into())).await?
    {
        reverse_entry(entry, context.clone()).await?;
    }
    Ok(())
}

/// An action's number, its reply and its [`Reversal`].
type Entry = (i64, String, String);

async fn latest(
    context: &Context,
    after: i64,
    within: Option<String>,
) -> rusqlite::Result<Option<Entry>> {
    let sql = "SELECT id, reply, reversal FROM undo WHERE at > ?1 AND ifnull(instr(?2, reply), 1) ORDER BY id DESC LIMIT 1";
    context
        .world
        .store
        .with(move |db| db.query_row(sql, (after, within), |row| row.try_into()).optional())
        .await
}

async fn reverse_entry((id, reply, reversal): Entry, context: Context) -> Attempt {
    let world = &context.world;
    let undone = match serde_json::from_str(&reversal) {
        Ok(Reversal::Timers(changes)) => reverse(&world.timers, changes).await?,
        Ok(Reversal::Routines(changes)) => reverse(&world.routines, changes).await?,
        Ok(Reversal::Lists(changes)) => reverse(&world.lists, changes).await?,
        Ok(Reversal::Notes(changes)) => reverse(&world.notes, changes).await?,
        Ok(Reversal::Volume(old)) => Some(volume::change(move |_| old, &context).await),
        Ok(Reversal::Media(back)) => Some(media::go(back, context.clone()).await),
        Ok(Reversal::Sought(to)) => Some(
            media::seek(media::Seek { to: Some(to), forward: None, back: None }, context.clone())
                .await,
        ),
        Ok(Reversal::Learnt(id)) => memory::unlearn(id, &context).await?,
        Ok(Reversal::Forgot(id)) => Some(memory::bring_back(id, &context).await),
        Ok(Reversal::Wrote(path, text)) => document::unwrite(path, text).await,
        Ok(Reversal::Files(steps)) => Some(file::change::put_back(steps).await),
        Ok(Reversal::Setting(setting, old)) => {
            Some(desktop::settings::put_back(setting, old, &context).await)
        }
        Ok(Reversal::Window(id, act)) => desktop::windows::put_back(id, act, &context).await,
        Ok(Reversal::Clipboard) => desktop::clipboard::put_back(&context).await,
        Ok(Reversal::Connected(back)) => super::connected::take_back(back, &context).await,
        Err(_) => None,
    };
    world.store.with(move |db| db.execute("DELETE FROM undo WHERE id = ?1", [id])).await?;
    match undone.ok_or_else(|| fail(say!("changed-since", reply = &reply)))? {
        Ok(Outcome { status, reply: new, quotes, .. }) if !new.is_empty() => {
            Ok(Outcome { quotes, ..status.saying(new) })
        }
        other => other.map(|_| done(say!("undone", reply = reply))),
    }
}

/// Absent if a record has changed since, which putting it back would lose.
async fn reverse<T: Record>(
    table: &Table<T>,
    changes: Vec<Change<T>>,
) -> Result<Option<Attempt>, Outcome> {
    let mut draft = table.draft().await;
    if !draft.reverse(changes) {
        return Ok(None);
    }
    draft.commit().await?;
    Ok(Some(Ok(done(String::new()))))
}
