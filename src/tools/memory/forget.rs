//! Forgetting, down to the disk.

use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::memory::facts::{self, Fact};
use crate::memory::forget::{Choice, Forgotten, keywords};
use crate::memory::{Item, Kind, Span, rows};
use crate::say;
use crate::store::{self, Id};
use crate::tools::gate::audit;
use crate::tools::undo::{self, Reversal};
use crate::tools::{Attempt, Caller, Context, Outcome, Status, done, fail};

/// For how long "undo" can bring something back. Only the running service holds it meanwhile.
const REPRIEVE: Duration = Duration::from_mins(10);
/// Nobody who says "that" means anything older.
const THAT: TimeDelta = TimeDelta::hours(1);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct One {
    /// Words of the fact. With none, the last turn is forgotten.
    about: Option<String>,
    /// Whether all the user's wishes about your answers are meant.
    #[serde(default)]
    preferences: bool,
    #[serde(default)]
    #[schemars(skip)]
    ids: Vec<Id>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Many {
    /// Words that each thing holds.
    about: Option<String>,
    /// Such as "today" or "last week".
    when: Option<String>,
    /// Whether everything is meant.
    #[serde(default)]
    all: bool,
}

pub async fn forget(One { about, preferences, ids }: One, context: Context) -> Attempt {
    let memory = &context.world.memory;
    let choice = match about.filter(|about| !about.trim().is_empty()) {
        Some(about) => Choice::Items(vec![the_fact(&about, &memory.current())?]),
        None if preferences => {
            let current = memory.current();
            let wishes = current.iter().filter(|fact| fact.item.kind == Kind::Preference);
            Choice::Items(wishes.map(|wish| wish.item.clone()).collect())
        }
        None if ids.is_empty() => last_turn(&context).await?,
        None => Choice::Items(numbered(ids, &context).await?),
    };
    let (forgotten, scrubbed) = remove(choice, &context).await?;
    let Some(&first) = forgotten.items.keys().next() else {
        return Err(fail(say!("nothing-to-forget")));
    };
    let (kept, memory) = (Arc::new(forgotten), memory.clone());
    let mine = Arc::downgrade(&kept);
    *memory.forgotten.lock().expect("nothing panics with it") = Some(kept);
    tokio::spawn(async move {
        tokio::time::sleep(REPRIEVE).await;
        memory
            .forgotten
            .lock()
            .expect("nothing panics with it")
            .take_if(|_| mine.strong_count() > 0);
    });
    // The reply is stored with the undo, so it names nothing.
    Ok(scrubbed.unwrap_or_else(|| done(say!("forgotten"))).undone_by(Reversal::Forgot(first)))
}

/// The one fact or preference that has these words.
fn the_fact(about: &str, current: &[Arc<Fact>]) -> Result<Item, Outcome> {
    let wanted = facts::terms(about);
    let fits = |fact: &&Arc<Fact>| !wanted.is_empty() && wanted.is_subset(&fact.terms);
    let (exact, others): (Vec<_>, _) =
        current.iter().filter(fits).partition(|fact| fact.about == wanted);
    match if exact.is_empty() { &others[..] } else { &exact[..] } {
        [] => Err(fail(say!("no-such-fact"))),
        [only] => Ok(only.item.clone()),
        several => Err(fail(say!("several-facts", count = several.len()))),
    }
}

async fn last_turn(context: &Context) -> Result<Choice, Outcome> {
    let memory = &context.world.memory;
    // An import, or a clock that was once ahead, may have left items from the future.
    let condition = "kind = ?1 AND time <= ?2 ORDER BY time DESC, id DESC LIMIT 1";
    let now = context.now.timestamp_millis();
    let latest = move |db: &Connection| {
        let latest = |kind: Kind| rows::select(db, condition, (kind.name(), now));
        [Kind::Message, Kind::Fact, Kind::Preference]
            .map(latest)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
    };
    let latest =
        memory.store().with(latest).await?.into_iter().flatten().max_by_key(|item| item.time);
    // What was said off the record is not there, and the turn before it is not meant.
    let is_meant =
        |item: &Item| context.now.to_utc() - item.time < THAT && !memory.skipped_a_turn();
    latest.filter(is_meant).map(Choice::Turn).ok_or_else(|| fail(say!("nothing-to-forget")))
}

async fn numbered(ids: Vec<Id>, context: &Context) -> Result<Vec<Item>, Outcome> {
    // Counting from one, it could clear everything with no confirmation.
    if context.caller != Caller::User {
        return Err(fail(say!("no-such-fact")));
    }
    let get =
        move |db: &Connection| ids.into_iter().map(|id| Ok((id, rows::get(db, id)?))).collect();
    let found: Vec<(Id, Option<Item>)> = context.world.memory.store().with(get).await?;
    let check = |(id, item): (Id, Option<Item>)| match item {
        None => Err(fail(say!("no-such-memory", id = id))),
        Some(Item { kind: Kind::Passage, .. }) => Err(fail(say!("forget-passage", id = id))),
        Some(Item { kind: Kind::Summary, .. }) => Err(fail(say!("forget-summary", id = id))),
        Some(item) => Ok(item),
    };
    found.into_iter().map(check).collect()
}

pub async fn erase(Many { about, when, all }: Many, context: Context) -> Attempt {
    let span = super::span(when.as_deref(), &context)?;
    let words = keywords(about.as_deref().unwrap_or_default());
    if words.is_empty() && (about.is_some() || (span.is_none() && !all)) {
        return Err(fail(say!("erase-what")));
    }
    let choice = Choice::Everything(words.clone(), span.unwrap_or(Span::ALWAYS));
    let (forgotten, scrubbed) = remove(choice, &context).await?;
    let in_files = move |db: &Connection| {
        let left = rows::holding(db, &words)?.into_iter().map(|id| rows::get(db, id));
        Ok(left.flatten().flatten().any(|item| item.kind == Kind::Passage))
    };
    let in_files =
        context.world.memory.store().with(in_files).await?.then(|| done(say!("still-in-files")));
    let erased = done(say!("erased", count = forgotten.items.len()));
    Ok(Outcome::together([Some(erased), scrubbed, in_files].into_iter().flatten().collect()))
}

/// What went, and an outcome if the disk may still have traces of it.
async fn remove(
    choice: Choice,
    context: &Context,
) -> Result<(Forgotten, Option<Outcome>), Outcome> {
    let memory = context.world.memory.clone();
    memory.forgotten.lock().expect("nothing panics with it").take();
    let remove = move |db: &Connection| {
        memory.begin_epoch();
        let forgotten = Forgotten::remove(db, choice)?;
        audit::withhold(db, &forgotten)?;
        undo::withhold(db, &forgotten).map(|()| forgotten)
    };
    let forgotten = context.world.memory.change(remove).await?;
    let traces =
        |error| Status::Unverified.saying(say!("traces-remain", reason = store::reason(&error)));
    Ok((forgotten, context.world.store.scrub().await.err().map(traces)))
}

/// Takes back the forgetting that began with this item.
pub async fn bring_back(first: Id, context: &Context) -> Attempt {
    let memory = &context.world.memory;
    let is_it = |kept: &mut Arc<Forgotten>| kept.items.contains_key(&first);
    let kept = memory.forgotten.lock().expect("nothing panics with it").take_if(is_it);
    let kept = kept.ok_or_else(|| fail(say!("gone-for-good")))?;
    memory.change(move |db| kept.restore(db)).await?;
    Ok(done(say!("brought-back")))
}
