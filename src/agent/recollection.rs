//! What a prompt carries of memory: a core that seldom changes, an index, and what bears on the turn.

use std::sync::Arc;

use chrono::{DateTime, Utc};

use crate::config::chat::Policy;
use crate::memory::facts::Fact;
use crate::memory::{Filter, Item, Kind};
use crate::say;
use crate::tools::Context;

/// The tool that reaches the rest.
pub const RECALL: &str = "memory.recall";
const HITS: usize = 12;
const MOST_RECALLED: usize = 5;

/// What memory has for one request.
#[derive(Default)]
pub struct Recollection {
    current: Arc<[Arc<Fact>]>,
    /// Best first. None has text from outside, which would hold up every change in the turn.
    bearing: Vec<Item>,
    has_documents: bool,
    /// Whether the best that there is is in one of the user's files.
    pub in_documents: bool,
    is_open: bool,
}

/// The first of `texts` that fit in `bytes`.
fn within(texts: impl IntoIterator<Item = String>, mut bytes: usize) -> Vec<String> {
    let fits =
        |text: &String| bytes.checked_sub(text.len() + 2).inspect(|&left| bytes = left).is_some();
    texts.into_iter().filter(fits).collect()
}

impl Recollection {
    /// What was said since the conversation `began` is in the prompt already.
    pub async fn gather(request: &str, began: DateTime<Utc>, context: &Context) -> Self {
        let is_allowed = Policy::runs_unasked(RECALL, &context.settings.tools);
        if !is_allowed || context.is_locked_out().await {
            return Self::default();
        }
        let memory = &context.world.memory;
        let hits = memory.search(request, Filter::new(HITS, context.now)).await;
        let hits = hits.inspect_err(|error| tracing::warn!("cannot search the memory: {error}"));
        let answers =
            hits.into_iter().flatten().filter(|hit| hit.is_an_answer()).map(|hit| hit.item);
        let mut bearing: Vec<Item> =
            answers.filter(|item| item.kind != Kind::Message || item.time < began).collect();
        let in_documents = bearing.iter().take(2).any(|item| item.kind == Kind::Passage);
        bearing.retain(|item| !item.outside);
        let has_documents = !context.settings.memory.folders.is_empty();
        Self { current: memory.current(), bearing, has_documents, in_documents, is_open: true }
    }

    /// The texts that are `wanted`, newest first.
    fn texts(&self, wanted: fn(&Fact) -> bool) -> impl Iterator<Item = String> {
        let facts =
            self.current.iter().rev().filter(move |fact| wanted(fact) && !fact.item.outside);
        facts.map(|fact| fact.item.text.clone())
    }

    /// For the system prompt, in about twice `bytes`. It has no counts, so a turn does not change it.
    pub fn standing(&self, bytes: usize) -> Vec<String> {
        let wishes = within(self.texts(|fact| fact.item.kind == Kind::Preference), bytes / 2);
        let core =
            within(self.texts(|fact| fact.item.kind == Kind::Fact && fact.is_personal), bytes);
        let others = self.current.iter().rev().map(|fact| &**fact);
        let others =
            others.filter(|fact| fact.item.kind == Kind::Fact && !core.contains(&fact.item.text));
        // A fact with no plain subject is known by its opening.
        let opening = |fact: &Fact| fact.item.text.split(' ').take(3).collect::<Vec<_>>().join(" ");
        let subjects = within(
            others.map(|fact| fact.subject.clone().unwrap_or_else(|| opening(fact))),
            bytes / 2,
        );
        let (count, documents) = (subjects.len(), usize::from(self.has_documents));
        let parts = [
            (!wishes.is_empty()).then(|| say!("prompt-wishes", wishes = wishes.join("; "))),
            (!core.is_empty()).then(|| say!("prompt-core", facts = core.join("; "))),
            self.is_open.then(|| {
                say!(
                    "prompt-index",
                    documents = documents,
                    count = count,
                    subjects = subjects.join(", ")
                )
            }),
        ];
        parts.into_iter().flatten().collect()
    }

    /// For the request, in about `bytes`, without what the prompt `has` already.
    pub fn for_the_turn(&self, bytes: usize, has: impl Fn(&str) -> bool) -> Option<String> {
        let new = self.bearing.iter().filter(|item| !has(&item.text)).take(MOST_RECALLED);
        let lines = within(new.map(Item::line), bytes);
        let parts = [
            (!lines.is_empty()).then(|| say!("prompt-recalled", lines = lines.join("\n"))),
            self.in_documents.then(|| say!("prompt-documents")),
        ];
        parts.into_iter().flatten().reduce(|one, other| format!("{one}\n{other}"))
    }
}
