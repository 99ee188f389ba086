//! What Jarvis remembers: facts, preferences, every turn, the user's documents and their activity.

pub mod activity;
pub mod facts;
pub mod folder;
pub mod forget;
mod item;
mod rank;
pub mod rows;
mod search;
mod span;
pub mod summaries;
#[cfg(test)]
mod tests;
pub mod transfer;
mod vectors;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;
use rusqlite::{Connection, Result};
use tokio::sync::{Notify, watch};

use self::facts::Fact;
use self::forget::Forgotten;
pub use self::item::{Item, JARVIS, Kind, Origin, USER};
pub use self::search::{Filter, Hit};
pub use self::span::Span;
use crate::background;
use crate::embedding::Embedder;
use crate::store::{Id, Store};

const OFF_THE_RECORD: &str = "off_the_record";
/// How many memories are embedded between two looks at whether the user is speaking.
const BATCH: u32 = 128;
/// How many go through the model at once.
const TOGETHER: usize = 16;

/// The way to all of it.
pub struct Memory {
    store: Store,
    /// Until it is there, searches go by words alone.
    pub embedder: OnceLock<Arc<Embedder>>,
    /// Told after a search, and when there may be something to embed.
    pub used: Notify,
    /// The window that has the focus.
    tracker: tokio::sync::Mutex<activity::Tracker>,
    /// What was forgotten last, for "undo". It never reaches the disk.
    pub forgotten: Mutex<Option<Arc<Forgotten>>>,
    /// The facts and preferences that hold now, oldest first.
    current: watch::Sender<Arc<[Arc<Fact>]>>,
    learning: tokio::sync::Mutex<()>,
    off_the_record: AtomicBool,
    skipped_a_turn: AtomicBool,
    epoch: AtomicU64,
}

impl Memory {
    /// Reads what every turn needs.
    pub async fn load(store: Store) -> Result<Arc<Self>> {
        let memory = Arc::new(Self {
            off_the_record: (store.recall(OFF_THE_RECORD).await?.as_deref() == Some("true")).into(),
            store,
            embedder: OnceLock::new(),
            used: Notify::new(),
            tracker: Default::default(),
            forgotten: Mutex::default(),
            current: watch::Sender::default(),
            learning: Default::default(),
            skipped_a_turn: AtomicBool::default(),
            epoch: AtomicU64::default(),
        });
        memory.change(|_| Ok(())).await.map(|()| memory)
    }

    /// The database, for reading and for what neither adds nor removes a fact.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Runs `work` in one transaction, and then brings the current facts up to date.
    pub async fn change<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let memory = self.clone();
        // A task of its own, so that a caller who gives up cannot leave those facts stale.
        let change = tokio::spawn(async move {
            let result = memory.store.with(work).await?;
            memory.used.notify_one();
            memory.store.clone().with(move |db| memory.refresh(db)).await.map(|()| result)
        });
        change.await.expect("database work does not panic")
    }

    fn refresh(&self, db: &Connection) -> Result<()> {
        let before = self.current();
        let read: HashMap<Id, _> = before.iter().map(|fact| (fact.item.id, fact)).collect();
        let items = rows::select(db, "kind IN ('fact', 'preference') AND until IS NULL", [])?;
        let fact = |item: Item| match read.get(&item.id) {
            Some(&known) => known.clone(),
            None => Arc::new(Fact::new(item)),
        };
        self.current.send_replace(items.into_iter().map(fact).collect());
        Ok(())
    }

    /// The facts and preferences that hold now, oldest first.
    pub fn current(&self) -> Arc<[Arc<Fact>]> {
        self.current.borrow().clone()
    }

    /// Stores a fact or a preference, unless it is known, or anything was forgotten since `epoch`.
    /// Returns it with its number, and what it replaced.
    pub async fn learn(
        self: &Arc<Self>,
        item: Item,
        epoch: u64,
    ) -> Result<Option<(Item, Vec<Item>)>> {
        let (memory, _one_at_a_time) = (self.clone(), self.learning.lock().await);
        let learn = move |db: &Connection| {
            let (new, current) = (Fact::new(item), memory.current());
            if memory.epoch() != epoch || current.iter().any(|old| new.repeats(old)) {
                return Ok(None);
            }
            let embedder = memory.embedder.get().map(Arc::as_ref);
            let replaced = current.iter().filter(|old| new.replaces(old, embedder));
            let replaced: Vec<Item> = replaced.map(|old| old.item.clone()).collect();
            replaced.iter().try_for_each(|old| rows::set_until(db, old.id, Some(new.item.time)))?;
            Ok(Some((Item { id: rows::insert(db, &new.item)?, ..new.item }, replaced)))
        };
        self.change(learn).await
    }

    /// Stores `items`, unless anything has been forgotten since `epoch`, which they might repeat.
    pub async fn record(self: &Arc<Self>, items: Vec<Item>, epoch: u64) -> Result<()> {
        let memory = self.clone();
        let write = move |db: &Connection| {
            let mut items = items.iter().filter(|_| memory.epoch() == epoch);
            items.try_for_each(|item| rows::insert(db, item).map(drop))
        };
        self.store.with(write).await.inspect(|()| self.used.notify_one())
    }

    /// Whether the last turn was left out of the history.
    pub fn skipped_a_turn(&self) -> bool {
        self.skipped_a_turn.load(SeqCst)
    }

    /// Sets that.
    pub fn set_skipped_a_turn(&self, skipped: bool) {
        self.skipped_a_turn.store(skipped, SeqCst);
    }

    /// A number that changes whenever what was said before must not be repeated.
    pub fn epoch(&self) -> u64 {
        self.epoch.load(SeqCst)
    }

    /// Changes that number.
    pub fn begin_epoch(&self) {
        self.epoch.fetch_add(1, SeqCst);
    }

    /// Whether nothing is to be stored.
    pub fn is_off_the_record(&self) -> bool {
        self.off_the_record.load(SeqCst)
    }

    /// Takes effect even if it cannot be saved.
    pub async fn set_off_the_record(&self, off: bool) -> Result<()> {
        if self.off_the_record.swap(off, SeqCst) && !off {
            self.begin_epoch();
        }
        self.store.remember(OFF_THE_RECORD, off.to_string()).await
    }

    /// What best fits `text`, by words and by meaning, best first.
    pub async fn search(&self, text: &str, filter: Filter) -> Result<Vec<Hit>> {
        self.used.notify_one();
        let (text, embedder) = (text.to_owned(), self.embedder.get().cloned());
        self.store.with(move |db| search::run(db, &text, &filter, embedder.as_deref())).await
    }

    /// Embeds some of what lacks an embedding, at low priority. Returns whether there was any.
    pub async fn embed_some(&self) -> Result<bool> {
        let Some(embedder) = self.embedder.get().cloned() else { return Ok(false) };
        let items = self.store.with(|db| vectors::lacking(db, BATCH)).await?;
        if items.is_empty() {
            return Ok(false);
        }
        let embed = move || {
            // Threads take the priority of the one that starts them.
            let pool = rayon::ThreadPoolBuilder::new().build().ok()?;
            let embed = |some: &[Item]| {
                let texts: Vec<_> = some.iter().map(Item::indexed_text).collect();
                Vec::from_iter(some.iter().map(|item| item.id).zip(embedder.embed_all(&texts)))
            };
            Some(pool.install(|| items.par_chunks(TOGETHER).flat_map(embed).collect::<Vec<_>>()))
        };
        let Some(embedded) = background::run(embed).await.flatten() else { return Ok(false) };
        let save = move |db: &Connection| {
            embedded.iter().try_for_each(|(id, embedding)| vectors::put(db, *id, embedding))
        };
        self.store.with(save).await.map(|()| true)
    }
}
