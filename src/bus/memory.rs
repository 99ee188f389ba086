//! `org.jarvis.Memory1`. Forgetting passes the gate.

use std::path::PathBuf;

use chrono::{Local, Utc};
use rusqlite::Connection;
use serde_json::json;

use super::error::{Error, call};
use super::interface::json;
use crate::frontend::{Assistant, Request, check_length, check_text};
use crate::memory::{Filter, Item, Kind, facts, forget, rows, transfer};
use crate::store::{Id, Store};
use crate::tools::Call;
use crate::{background, say};

/// More could pass the size of a message on the bus.
const MOST_ITEMS: u32 = 1000;

pub struct Interface(pub Assistant);

fn full(path: String) -> Result<PathBuf, Error> {
    let path = PathBuf::from(path);
    path.is_absolute()
        .then_some(path)
        .ok_or_else(|| Error::Invalid("the path must start with /".into()))
}

fn kind(name: &str) -> Result<Option<Kind>, Error> {
    let unknown = || Error::Invalid(format!("there is no kind of memory called {name:?}"));
    Some(name)
        .filter(|name| !name.is_empty())
        .map(|name| Kind::named(name).ok_or_else(unknown))
        .transpose()
}

fn counted(limit: u32) -> Result<u32, Error> {
    let is_allowed = (1..=MOST_ITEMS).contains(&limit);
    is_allowed
        .then_some(limit)
        .ok_or_else(|| Error::Invalid(format!("the limit must be from 1 to {MOST_ITEMS}")))
}

fn invalid(error: anyhow::Error) -> Error {
    Error::Invalid(format!("{error:#}"))
}

impl Interface {
    fn store(&self) -> &Store {
        self.0.world.memory.store()
    }
}

#[zbus::interface(name = "org.jarvis.Memory1", introspection_docs = false)]
impl Interface {
    #[zbus(out_args("json"))]
    async fn list(&self, kind: &str, limit: u32) -> Result<String, Error> {
        let (kind, limit) = (self::kind(kind)?, counted(limit)?);
        let items = match kind {
            Some(kind) => self.store().with(move |db| rows::latest(db, kind, limit)).await?,
            None => {
                let current = self.0.world.memory.current();
                let latest = &current[current.len().saturating_sub(limit as usize)..];
                latest.iter().map(|fact| fact.item.clone()).collect()
            }
        };
        Ok(json(&items))
    }

    #[zbus(out_args("json"))]
    async fn search(&self, text: &str, kind: &str, limit: u32) -> Result<String, Error> {
        check_text(text)?;
        let kinds = Vec::from_iter(self::kind(kind)?);
        let filter = Filter { kinds, ..Filter::new(counted(limit)? as usize, Local::now()) };
        let hits = self.0.world.memory.search(text, filter).await?;
        Ok(json(&hits.into_iter().map(|hit| hit.item).collect::<Vec<Item>>()))
    }

    #[zbus(out_args("json"))]
    async fn show(&self, id: Id) -> Result<String, Error> {
        let read = move |db: &Connection| {
            let Some(item) = rows::get(db, id)? else { return Ok(None) };
            let (earlier, source) = match item.kind {
                Kind::Fact | Kind::Preference => {
                    (facts::history(db, &item)?, forget::source(db, &item)?)
                }
                _ => (vec![], None),
            };
            Ok(Some([item].into_iter().chain(source).chain(earlier).collect::<Vec<_>>()))
        };
        let items = self.store().with(read).await?;
        Ok(json(&items.ok_or_else(|| Error::Invalid(format!("there is no memory {id}")))?))
    }

    #[zbus(out_args("reply"))]
    async fn forget(&self, ids: Vec<Id>) -> Result<String, Error> {
        counted(ids.len() as u32)?;
        Ok(call(&self.0, "memory.forget", json!({"ids": ids})).await?.reply)
    }

    #[zbus(out_args("waiting"))]
    async fn erase(&self, about: &str, when: &str, all: bool) -> Result<u64, Error> {
        check_length(about).and(check_length(when))?;
        let [about, when] = [about, when].map(|text| Some(text).filter(|text| !text.is_empty()));
        let arguments = json!({"about": about, "when": when, "all": all.then_some(true)});
        let mut call = Call::new("memory.erase", arguments);
        call.arguments.retain(|_, value| !value.is_null());
        let outcome = self.0.call(&call).await;
        let id = self.0.gate.waiting().borrow().last().map(|pending| pending.id);
        id.filter(|_| outcome.waits_for_a_person()).ok_or(Error::Failed(outcome.reply))
    }

    #[zbus(out_args("added", "present"))]
    async fn import(&self, path: String) -> Result<(u32, u32), Error> {
        let path = full(path)?;
        let items = background::run(move || transfer::read(&path)).await;
        let items = items.ok_or_else(|| Error::Failed(say!("tool-crashed")))?.map_err(invalid)?;
        let count = items.len() as u32;
        let added = self.0.world.memory.change(move |db| transfer::import(db, &items)).await?;
        Ok((added, count - added))
    }

    #[zbus(out_args("count"))]
    async fn export(&self, path: String) -> Result<u32, Error> {
        let path = full(path)?;
        self.store().with(move |db| Ok(transfer::export(db, &path))).await?.map_err(invalid)
    }

    #[zbus(out_args("json"))]
    async fn stats(&self) -> Result<String, Error> {
        Ok(json(&self.store().with(rows::stats).await?))
    }

    async fn back_up(&self, path: String) -> Result<(), Error> {
        self.store().back_up(full(path)?).await.map_err(invalid)
    }

    async fn restore(&self, path: String) -> Result<(), Error> {
        let path = full(path)?;
        Ok(self.0.request(|answer| Request::Restore(path, answer)).await?)
    }

    async fn report_focus(&self, application: &str, title: &str) -> Result<(), Error> {
        check_length(application).and(check_length(title))?;
        if self.0.settings().activity.enabled {
            self.0.board.told_the_focus();
        }
        Ok(self
            .0
            .world
            .memory
            .focus(application, title, &self.0.settings().activity, Utc::now())
            .await?)
    }

    #[zbus(property(emits_changed_signal = "false"))]
    fn off_the_record(&self) -> bool {
        self.0.world.memory.is_off_the_record()
    }
}
