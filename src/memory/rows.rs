//! Reads and writes items. Only this adds or removes one, so the indexes always agree with them.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use rusqlite::{Connection, Params, Result, Row, params};
use serde::{Deserialize, Serialize};

use super::{Item, Kind, Span, vectors};
use crate::language::plain_words;
use crate::store::Id;

/// How much is remembered.
#[derive(Serialize, Deserialize)]
pub struct Stats {
    /// How many there are of each kind.
    pub items: BTreeMap<String, u32>,
    /// How many can so far be found only by their words.
    pub unembedded: u32,
    /// How many files have been read.
    pub documents: u32,
    /// Why each of the others could not be.
    pub unread: Vec<String>,
    /// The size of the database.
    pub bytes: i64,
}

fn moment(milliseconds: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(milliseconds).unwrap_or_default()
}

fn item(row: &Row) -> Result<Item> {
    Ok(Item {
        id: row.get(0)?,
        kind: Kind::named(row.get_ref(1)?.as_str()?).unwrap_or_default(),
        time: moment(row.get(2)?),
        until: row.get::<_, Option<i64>>(3)?.map(moment),
        speaker: row.get(4)?,
        source: row.get(5)?,
        outside: row.get(6)?,
        text: row.get(7)?,
    })
}

/// Gives `take` each item that an SQL `condition` picks, without holding them all.
pub fn each<E: From<rusqlite::Error>>(
    db: &Connection,
    condition: &str,
    values: impl Params,
    mut take: impl FnMut(Item) -> Result<(), E>,
) -> Result<(), E> {
    let mut statement = db.prepare_cached(&format!("SELECT * FROM memories WHERE {condition}"))?;
    statement.query_map(values, item)?.try_for_each(|item| take(item?))
}

/// The items that an SQL `condition` picks, oldest first.
pub fn select(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    each(db, condition, values, |item| {
        items.push(item);
        Result::<()>::Ok(())
    })?;
    items.sort_by_key(|item| (item.time, item.id));
    Ok(items)
}

/// The item with this number.
pub fn get(db: &Connection, id: Id) -> Result<Option<Item>> {
    Ok(select(db, "id = ?1", [id])?.pop())
}

/// The items of one kind that begin within `span`.
pub fn within(db: &Connection, kind: Kind, span: &Span) -> Result<Vec<Item>> {
    let (from, until) = span.milliseconds();
    select(db, "kind = ?1 AND time >= ?2 AND time < ?3", (kind.name(), from, until))
}

/// The latest `count` items of one kind, oldest first.
pub fn latest(db: &Connection, kind: Kind, count: u32) -> Result<Vec<Item>> {
    select(db, "kind = ?1 ORDER BY time DESC, id DESC LIMIT ?2", (kind.name(), count))
}

/// The numbers of the items that hold all of these [`plain_words`], in some form, in order.
pub fn holding(db: &Connection, words: &[String]) -> Result<Vec<Id>> {
    if words.is_empty() {
        return Ok(vec![]);
    }
    // They have only letters and figures, and within quotation marks not even "or" is syntax.
    let query = format!("\"{}\"", words.join("\" \""));
    let mut select = db.prepare_cached("SELECT rowid FROM words WHERE words MATCH ?1")?;
    select.query_map([query], |row| row.get(0))?.collect()
}

/// Adds an item, under its own number if it has one, and returns that.
pub fn insert(db: &Connection, item: &Item) -> Result<Id> {
    let Item { id, kind, time, until, speaker, source, outside, text } = item;
    let (time, until) = (time.timestamp_millis(), until.map(|until| until.timestamp_millis()));
    db.prepare_cached("INSERT INTO memories VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8)")?
        .execute(params![id, kind.name(), time, until, speaker, source, outside, text])?;
    let id = db.last_insert_rowid();
    // Titles would crowd out what was said.
    if *kind != Kind::Activity {
        let words = plain_words(&item.indexed_text()).join(" ");
        db.prepare_cached("INSERT INTO words (rowid, text) VALUES (?1, ?2)")?
            .execute((id, words))?;
        db.prepare_cached("INSERT INTO unembedded VALUES (?1)")?.execute([id])?;
    }
    Ok(id)
}

/// Sets when an item ends.
pub fn set_until(db: &Connection, id: Id, until: Option<DateTime<Utc>>) -> Result<()> {
    let until = until.map(|until| until.timestamp_millis());
    db.execute("UPDATE memories SET until = ?2 WHERE id = ?1", (id, until)).map(drop)
}

/// Removes an item. Its words are no longer found, but stay in their index until [`compact`].
pub fn remove(db: &Connection, item: &Item) -> Result<()> {
    db.prepare_cached("DELETE FROM memories WHERE id = ?1")?.execute([item.id])?;
    if item.kind != Kind::Activity {
        db.prepare_cached("DELETE FROM words WHERE rowid = ?1")?.execute([item.id])?;
        vectors::remove(db, item.id)?;
    }
    Ok(())
}

/// Writes the index of words afresh.
pub fn compact(db: &Connection) -> Result<()> {
    db.execute_batch("INSERT INTO words (words) VALUES ('optimize')")
}

/// Counts everything.
pub fn stats(db: &Connection) -> Result<Stats> {
    let count = |sql| db.query_row(sql, [], |row| row.get(0));
    let mut kinds = db.prepare("SELECT kind, count(*) FROM memories GROUP BY kind")?;
    let mut unread = db.prepare("SELECT problem FROM documents WHERE problem NOTNULL")?;
    let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    Ok(Stats {
        items: kinds.query_map([], |row| row.try_into())?.collect::<Result<_>>()?,
        unembedded: count("SELECT count(*) FROM unembedded")?,
        documents: count("SELECT count(*) FROM documents WHERE problem ISNULL")?,
        unread: unread.query_map([], |row| row.get(0))?.collect::<Result<_>>()?,
        bytes: db.query_row(size, [], |row| row.get(0))?,
    })
}
