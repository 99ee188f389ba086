//! Lists: shopping, to-do, or any other name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::connected::todo::Remote;
use super::undo::Reversal;
use super::{Attempt, Context, Detail, Effect, Nothing, Outcome, Tool, ask, done, fail, names};
use crate::language::wording::{all_of, one_of};
use crate::store::{Draft, Id, Record};
use crate::{language, say};

const MOST_LISTS: usize = 100;
const MOST_ITEMS: usize = 500;
const LONGEST_ITEM: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct List {
    id: Id,
    name: String,
    items: Vec<String>,
}

impl Record for List {
    const TABLE: &'static str = "lists";

    fn id(&self) -> Id {
        self.id
    }
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "list.add",
            Effect::Reversible,
            "Adds things to a list, making it if need be.",
            add,
        ),
        Tool::new("list.remove", Effect::Reversible, "Takes things off a list.", remove),
        Tool::new(
            "list.show",
            Effect::Reads,
            "Reads a list, or tells whether things are on it.",
            show,
        ),
        Tool::new("list.clear", Effect::Reversible, "Empties a list.", clear),
        Tool::new("list.create", Effect::Reversible, "Makes an empty list.", create),
        Tool::new("list.delete", Effect::Reversible, "Deletes a whole list.", delete),
        Tool::new("list.names", Effect::Reads, "Tells which lists there are.", names),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Things {
    /// The list's name, such as "shopping" or "to-do".
    list: Option<String>,
    /// One thing each.
    #[serde(default)]
    items: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    /// The list's name, such as "shopping" or "to-do".
    list: Option<String>,
}

/// "Groceries" is the shopping list.
fn usual(name: &str) -> String {
    language::read("list_name", name).unwrap_or_else(|| name.trim().to_lowercase())
}

/// The list with this name. With none, the only list, or the only one that holds all the `items`.
fn find(name: Option<&str>, items: &[String], context: &Context) -> Result<List, Outcome> {
    let mut lists = context.world.lists.all();
    if let Some(name) = name.map(usual) {
        let found = names::closest(lists, &name, |list| Some(list.name.clone())).pop();
        return found.ok_or_else(|| fail(say!("no-such-list", list = name)));
    }
    let holds = |list: &List| items.iter().all(|item| !list.matching(item).is_empty());
    if lists.iter().any(holds) {
        lists.retain(holds);
    }
    match lists.len() {
        0 => Err(fail(say!("no-lists"))),
        1 => Ok(lists.remove(0)),
        2..=5 => {
            let names: Vec<String> = lists.into_iter().map(|list| list.name).collect();
            Err(ask(Detail::List, say!("ask-which-list", lists = one_of(&names))))
        }
        _ => Err(ask(Detail::List, say!("ask-list"))),
    }
}

/// Where a list is kept while it is being changed.
enum Shelf {
    Here(Draft<List>),
    Server(Remote),
}

impl Shelf {
    /// The list with this name if it lives on the calendar's server, and the shelf for it.
    async fn of(name: Option<&str>, context: &Context) -> Result<(Self, Option<List>), Outcome> {
        Ok(match on_server(name, context).await? {
            Some((list, remote)) => (Self::Server(remote), Some(list)),
            None => (Self::Here(context.world.lists.draft().await), None),
        })
    }

    async fn save(self, list: List, outcome: Outcome, context: &Context) -> Attempt {
        match self {
            Self::Server(remote) => remote.save(&list.items, outcome, context).await,
            Self::Here(mut draft) => {
                draft.put(list);
                Ok(outcome.undone_by(Reversal::Lists(draft.commit().await?)))
            }
        }
    }
}

async fn on_server(
    name: Option<&str>,
    context: &Context,
) -> Result<Option<(List, Remote)>, Outcome> {
    let Some(name) = name.map(usual) else { return Ok(None) };
    let remote = Remote::open(&name, context).await?;
    Ok(remote.map(|remote| (List { id: 0, name, items: remote.items() }, remote)))
}

fn fresh(name: &str, id: Id, context: &Context) -> Result<List, Outcome> {
    if context.world.lists.count() >= MOST_LISTS || !(1..=LONGEST_ITEM).contains(&name.trim().len())
    {
        return Err(over_limit());
    }
    Ok(List { id, name: usual(name), items: vec![] })
}

/// Each is compared with everything on a list.
fn check(items: &[impl AsRef<str>]) -> Result<(), Outcome> {
    let fits = items.iter().all(|item| item.as_ref().len() <= LONGEST_ITEM);
    if fits && items.len() <= MOST_ITEMS { Ok(()) } else { Err(over_limit()) }
}

fn over_limit() -> Outcome {
    fail(say!("list-limits", lists = MOST_LISTS, items = MOST_ITEMS, bytes = LONGEST_ITEM))
}

impl List {
    fn matching(&self, item: &str) -> Vec<String> {
        names::called(self.items.clone(), item, String::clone)
    }
}

async fn add(Things { list: name, items }: Things, context: Context) -> Attempt {
    let items: Vec<&str> =
        items.iter().map(|item| item.trim()).filter(|item| !item.is_empty()).collect();
    if items.is_empty() {
        return Err(ask(Detail::Items, say!("ask-add")));
    }
    check(&items)?;
    let (mut shelf, remote) = Shelf::of(name.as_deref(), &context).await?;
    let name = name.or_else(|| (context.world.lists.count() == 0).then(|| say!("first-list")));
    let mut list =
        match (remote.map_or_else(|| find(name.as_deref(), &[], &context), Ok), name, &mut shelf) {
            (Err(_), Some(name), Shelf::Here(draft)) => fresh(&name, draft.new_id(), &context)?,
            (found, ..) => found?,
        };
    let (mut added, mut there) = (vec![], vec![]);
    for item in items.into_iter().map(String::from) {
        if list.items.iter().any(|old| names::same(old, &item)) {
            there.push(item);
        } else {
            list.items.push(item.clone());
            added.push(item);
        }
    }
    if list.items.len() > MOST_ITEMS {
        return Err(over_limit());
    } else if added.is_empty() {
        return Ok(done(say!("already-listed", items = all_of(&there), list = &list.name))
            .about("list", list.name));
    }
    let mut reply = say!("added", items = all_of(&added), list = &list.name);
    if !there.is_empty() {
        reply = format!("{reply} {}", say!("had-already", items = all_of(&there)));
    }
    let outcome = done(reply).about("list", list.name.clone()).about("items", added);
    shelf.save(list, outcome, &context).await
}

async fn remove(Things { list, items }: Things, context: Context) -> Attempt {
    check(&items)?;
    let (shelf, remote) = Shelf::of(list.as_deref(), &context).await?;
    if items.is_empty() {
        return Err(ask(Detail::Items, say!("ask-remove")));
    }
    let (mut list, mut removed, mut absent) =
        (remote.map_or_else(|| find(list.as_deref(), &items, &context), Ok)?, vec![], vec![]);
    for item in items {
        match &list.matching(&item)[..] {
            [] => absent.push(item),
            [only] => removed.push(only.clone()),
            several => {
                return Err(ask(Detail::Items, say!("ask-which", options = one_of(several))));
            }
        }
    }
    let missing = (!absent.is_empty())
        .then(|| say!("not-listed", items = one_of(&absent), list = &list.name));
    if removed.is_empty() {
        return Err(fail(missing.unwrap_or_default()));
    }
    let reply =
        [say!("removed", items = all_of(&removed), list = &list.name)].into_iter().chain(missing);
    let outcome = done(reply.collect::<Vec<_>>().join(" ")).about("list", list.name.clone());
    list.items.retain(|item| !removed.contains(item));
    shelf.save(list, outcome, &context).await
}

async fn show(Things { list, items }: Things, context: Context) -> Attempt {
    check(&items)?;
    let remote = on_server(list.as_deref(), &context).await?.map(|(list, _)| list);
    // Others may write to a list on a server.
    let quotes = remote.is_some();
    let list = remote
        .map_or_else(|| find(list.as_deref(), &items, &context), Ok)
        .map_err(Outcome::into_answer)?;
    let answer = |item: &String| match &list.matching(item)[..] {
        [] => say!("not-listed", items = item, list = &list.name),
        found => say!("listed", items = all_of(found), list = &list.name),
    };
    let reply = match items.is_empty() {
        true => say!(
            "list-holds",
            list = &list.name,
            count = list.items.len(),
            items = all_of(&list.items)
        ),
        false => items.iter().map(answer).collect::<Vec<_>>().join(" "),
    };
    Ok(Outcome { quotes, ..done(reply).about("list", list.name) })
}

async fn clear(Which { list }: Which, context: Context) -> Attempt {
    let (shelf, remote) = Shelf::of(list.as_deref(), &context).await?;
    let list = remote.map_or_else(|| find(list.as_deref(), &[], &context), Ok)?;
    let reply = say!("cleared", list = &list.name, count = list.items.len());
    let outcome = done(reply).about("list", list.name.clone());
    shelf.save(List { items: vec![], ..list }, outcome, &context).await
}

async fn create(Which { list }: Which, context: Context) -> Attempt {
    let name = list.ok_or_else(|| ask(Detail::List, say!("ask-list-name")))?;
    let remote = on_server(Some(&name), &context).await?.map(|(list, _)| list);
    let mut draft = context.world.lists.draft().await;
    if let Some(old) = remote.or_else(|| find(Some(&name), &[], &context).ok()) {
        let reply = say!("list-exists", list = &old.name, count = old.items.len());
        return Ok(done(reply).about("list", old.name));
    }
    let list = fresh(&name, draft.new_id(), &context)?;
    let outcome = done(say!("list-made", list = &list.name)).about("list", list.name.clone());
    draft.put(list);
    Ok(outcome.undone_by(Reversal::Lists(draft.commit().await?)))
}

async fn delete(Which { list }: Which, context: Context) -> Attempt {
    let mut draft = context.world.lists.draft().await;
    let name = list.ok_or_else(|| ask(Detail::List, say!("ask-list")))?;
    if Remote::names(&context).iter().any(|own| names::same(own, &usual(&name))) {
        return Err(fail(say!("list-on-server")));
    }
    let list = find(Some(&name), &[], &context)?;
    draft.remove(list.id);
    let reply = say!("list-deleted", list = list.name, count = list.items.len());
    Ok(done(reply).undone_by(Reversal::Lists(draft.commit().await?)))
}

async fn names(_: Nothing, context: Context) -> Attempt {
    let mut lists: Vec<String> =
        context.world.lists.all().into_iter().map(|list| list.name).collect();
    let remote = Remote::names(&context);
    lists.retain(|name| !remote.contains(name));
    lists.extend(remote);
    Ok(done(match lists.len() {
        0 => say!("no-lists"),
        count => say!("lists", count = count, lists = all_of(&lists)),
    }))
}
