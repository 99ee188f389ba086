//! Records that are kept in memory as well, so that they can be read whatever becomes of the disk.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use rusqlite::{Connection, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedMutexGuard, mpsc};
use tokio::task::JoinHandle;

use super::Store;

/// A record's number, which is never reused.
pub type Id = i64;

/// Something that is stored as JSON. Its serialised form is part of the stored format.
pub trait Record: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The name of its table.
    const TABLE: &'static str;
    /// Its number.
    fn id(&self) -> Id;
}

/// One record before and after a change. Absent means that there was no such record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Change<T> {
    pub id: Id,
    pub before: Option<T>,
    pub after: Option<T>,
}

/// A handle on all the records of one type.
#[derive(Clone)]
pub struct Table<T> {
    store: Store,
    memory: Arc<Mutex<Memory<T>>>,
    /// The last number given out. Whoever holds it is the only writer.
    last_id: Arc<tokio::sync::Mutex<Id>>,
}

struct Memory<T> {
    rows: BTreeMap<Id, T>,
    watchers: Vec<mpsc::UnboundedSender<Id>>,
}

/// Changes that happen together or not at all. No other draft exists meanwhile.
pub struct Draft<T> {
    table: Table<T>,
    last_id: OwnedMutexGuard<Id>,
    changes: Vec<Change<T>>,
}

/// Waits for a change from [`Table::watch`], and takes any others that came with it.
pub async fn changed(changes: &mut mpsc::UnboundedReceiver<Id>) {
    changes.recv_many(&mut Vec::new(), usize::MAX).await;
}

impl<T: Record> Table<T> {
    /// Reads the saved records. One that is damaged is left on the disk, and the rest still load.
    pub async fn load(store: Store) -> Result<Self> {
        let read = |db: &Connection| {
            let mut rows = BTreeMap::new();
            let mut select = db.prepare(&format!("SELECT id, body FROM {}", T::TABLE))?;
            for row in select.query_map([], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))? {
                let (id, body): (Id, _) = row?;
                match serde_json::from_str(&body) {
                    Ok(record) => drop(rows.insert(id, record)),
                    Err(_) => {
                        tracing::error!("row {id} of {} is damaged, and is skipped", T::TABLE)
                    }
                }
            }
            let last = "SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = ?1";
            Ok((rows, db.query_row(last, [T::TABLE], |row| row.get(0))?))
        };
        let (rows, last_id) = store.with(read).await?;
        let memory = Arc::new(Mutex::new(Memory { rows, watchers: vec![] }));
        Ok(Self { store, memory, last_id: Arc::new(tokio::sync::Mutex::new(last_id)) })
    }

    /// The record with this number.
    pub fn get(&self, id: Id) -> Option<T> {
        self.memory().rows.get(&id).cloned()
    }

    /// Every record, oldest first.
    pub fn all(&self) -> Vec<T> {
        self.select(|_| true)
    }

    /// The records that are `wanted`, oldest first.
    pub fn select(&self, wanted: impl Fn(&T) -> bool) -> Vec<T> {
        self.memory().rows.values().filter(|record| wanted(record)).cloned().collect()
    }

    /// How many records there are.
    pub fn count(&self) -> usize {
        self.memory().rows.len()
    }

    /// Gives the number of each record that changes from now on.
    pub fn watch(&self) -> mpsc::UnboundedReceiver<Id> {
        let (watcher, changes) = mpsc::unbounded_channel();
        self.memory().watchers.push(watcher);
        changes
    }

    /// Waits until no other change is under way, and begins one.
    pub async fn draft(&self) -> Draft<T> {
        Draft {
            last_id: self.last_id.clone().lock_owned().await,
            table: self.clone(),
            changes: vec![],
        }
    }

    /// Makes changes at once and saves them if it can, for what must happen even on a full disk.
    pub fn force(&self, rows: Vec<(Id, Option<T>)>) -> JoinHandle<()> {
        let (table, ids): (_, Vec<Id>) = (self.clone(), rows.iter().map(|(id, _)| *id).collect());
        self.remember(rows);
        tokio::spawn(async move {
            let _writer = table.last_id.lock().await;
            if let Err(error) = table.save(ids.into_iter().map(|id| (id, table.get(id)))).await {
                tracing::warn!("a change to the {} will not outlast a restart: {error}", T::TABLE);
            }
        })
    }

    fn memory(&self) -> MutexGuard<'_, Memory<T>> {
        self.memory.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn remember(&self, rows: Vec<(Id, Option<T>)>) {
        let mut memory = self.memory();
        for (id, record) in rows {
            match record {
                Some(record) => memory.rows.insert(id, record),
                None => memory.rows.remove(&id),
            };
            memory.watchers.retain(|watcher| watcher.send(id).is_ok());
        }
    }

    async fn save(&self, rows: impl Iterator<Item = (Id, Option<T>)>) -> Result<()> {
        let rows: Vec<_> = rows.collect();
        let write = move |db: &Connection| {
            let mut put =
                db.prepare_cached(&format!("REPLACE INTO {} VALUES (?1, ?2)", T::TABLE))?;
            let mut delete =
                db.prepare_cached(&format!("DELETE FROM {} WHERE id = ?1", T::TABLE))?;
            for (id, record) in rows {
                match record.map(|record| serde_json::to_string(&record)) {
                    Some(body) => put.execute((id, body.expect("every key is a string")))?,
                    None => delete.execute([id])?,
                };
            }
            Ok(())
        };
        self.store.with(write).await
    }
}

impl<T: Record> Draft<T> {
    /// A number for a new record.
    pub fn new_id(&mut self) -> Id {
        *self.last_id += 1;
        *self.last_id
    }

    /// Adds a record, or replaces the one with its number.
    pub fn put(&mut self, record: T) {
        self.set(record.id(), Some(record));
    }

    /// Removes a record.
    pub fn remove(&mut self, id: Id) {
        self.set(id, None);
    }

    /// Takes back `changes`, unless any of their records has changed since.
    pub fn reverse(&mut self, changes: Vec<Change<T>>) -> bool {
        let untouched = changes.iter().all(|change| self.table.get(change.id) == change.after);
        if untouched {
            changes.into_iter().for_each(|change| self.set(change.id, change.before));
        }
        untouched
    }

    /// Saves the changes. Nobody sees them until they are on the disk.
    pub async fn commit(self) -> Result<Vec<Change<T>>> {
        // A task of its own, so that a caller who gives up cannot leave memory and disk apart.
        let commit = tokio::spawn(async move {
            let rows = || self.changes.iter().map(|change| (change.id, change.after.clone()));
            self.table.save(rows()).await?;
            self.table.remember(rows().collect());
            drop(self.last_id);
            Ok(self.changes)
        });
        commit.await.expect("saving does not panic")
    }

    /// Makes the changes as [`Table::force`] does, and waits for the attempt to save them.
    pub async fn insist(self) {
        if self.changes.is_empty() {
            return;
        }
        let rows = self.changes.into_iter().map(|change| (change.id, change.after));
        let saving = self.table.force(rows.collect());
        drop(self.last_id);
        saving.await.expect("saving does not panic");
    }

    fn set(&mut self, id: Id, after: Option<T>) {
        self.changes.push(Change { id, before: self.table.get(id), after });
    }
}
