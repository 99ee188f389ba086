//! Moves a room's notes, turns, facts and activity to its hub.
//!
//! The outbox is simply what the room has stored since it joined. A parcel is removed only once the
//! hub has it, and the hub knows one that it has had by its time and its words.

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::memory::{Item, Kind, rows};
use crate::tools::World;
use crate::tools::note::{LONGEST_NOTE, MOST_NOTES, Note};

const MOST_AT_ONCE: usize = 20;
const JOINED: &str = "joined_a_hub";

/// One thing for the hub to keep.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parcel {
    /// A note.
    Note(Note),
    /// A message, a fact, a preference or a stretch of activity.
    Memory(Item),
}

/// Since when this has been a room, if it is one `now`. What is older stays on this machine.
pub async fn since(world: &World, now: Option<DateTime<Utc>>) -> Result<Option<DateTime<Utc>>> {
    let saved = world.store.recall(JOINED).await?.and_then(|time| time.parse().ok());
    if saved.is_some() != now.is_some() {
        world.store.remember(JOINED, now.map_or_default(|time| time.to_rfc3339())).await?;
    }
    Ok(now.map(|now| saved.unwrap_or(now)))
}

/// The oldest few that are waiting, in order.
pub async fn next(world: &World, since: DateTime<Utc>) -> Result<Vec<Parcel>> {
    let oldest = "id IN (SELECT id FROM memories WHERE kind IN ('message', 'fact', 'preference', \
                  'activity') AND time >= ?1 ORDER BY time, id LIMIT ?2)";
    let values = (since.timestamp_millis(), MOST_AT_ONCE as i64);
    let items = world.store.with(move |db| rows::select(db, oldest, values)).await?;
    let notes = world.notes.select(|note| note.taken >= since).into_iter().map(Parcel::Note);
    let mut parcels: Vec<Parcel> = notes.chain(items.into_iter().map(Parcel::Memory)).collect();
    parcels.sort_by_key(|parcel| match parcel {
        Parcel::Note(note) => note.taken,
        Parcel::Memory(item) => item.time,
    });
    parcels.truncate(MOST_AT_ONCE);
    Ok(parcels)
}

/// Removes what the hub now has.
pub async fn remove(world: &World, parcels: Vec<Parcel>) -> Result<()> {
    let (mut notes, mut items) = (world.notes.draft().await, Vec::new());
    for parcel in parcels {
        match parcel {
            Parcel::Note(note) => notes.remove(note.id),
            Parcel::Memory(item) => items.push(item),
        }
    }
    notes.commit().await?;
    let remove = move |db: &Connection| {
        // It may have been forgotten meanwhile.
        let still = items.iter().filter_map(|item| rows::get(db, item.id).transpose());
        still.into_iter().try_for_each(|item| rows::remove(db, &item?))
    };
    Ok(world.memory.change(remove).await?)
}

/// Keeps a room's parcel at the hub, unless it is there already.
pub async fn take_in(world: &World, parcel: Parcel) -> Result<()> {
    let memory = &world.memory;
    match parcel {
        Parcel::Note(note) => {
            let mut draft = world.notes.draft().await;
            if world
                .notes
                .select(|own| (own.taken, &own.text) == (note.taken, &note.text))
                .is_empty()
            {
                let fits = world.notes.count() < MOST_NOTES && note.text.len() <= LONGEST_NOTE;
                ensure!(fits, "the hub has no room for a note");
                let id = draft.new_id();
                draft.put(Note { id, text: note.text.replace('\0', ""), ..note });
                draft.commit().await?;
            }
        }
        Parcel::Memory(item) => {
            let item = Item { id: 0, text: item.text.replace('\0', ""), ..item };
            match item.kind {
                Kind::Fact | Kind::Preference => {
                    drop(memory.learn(Item { until: None, ..item }, memory.epoch()).await?)
                }
                Kind::Message | Kind::Activity if memory.is_off_the_record() => {}
                Kind::Message | Kind::Activity => {
                    memory.change(move |db| keep_once(db, &item)).await?
                }
                Kind::Summary | Kind::Passage => {
                    anyhow::bail!("a room sends no {}", item.kind.name())
                }
            }
        }
    }
    Ok(())
}

/// A stretch of activity comes again as it grows, and then replaces itself.
fn keep_once(db: &Connection, item: &Item) -> rusqlite::Result<()> {
    let values = (item.kind.name(), item.time.timestamp_millis(), &item.speaker);
    for old in rows::select(db, "kind = ?1 AND time = ?2 AND speaker = ?3", values)? {
        match item.kind {
            Kind::Activity => rows::remove(db, &old)?,
            _ if old.text == item.text => return Ok(()),
            _ => {}
        }
    }
    rows::insert(db, item).map(drop)
}
