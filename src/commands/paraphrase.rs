//! Finds the command in a sentence whose area is known. `paraphrases.toml` has the rules.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::grammar::{self, Clause, Sentences};
use crate::language::{self, Fields, Match, Pattern, Reader};
use crate::tools::Call;

pub const SOURCE: &str = include_str!("../../languages/en/paraphrases.toml");

pub static ENGLISH: LazyLock<Paraphrases> = LazyLock::new(|| grammar::load(SOURCE));

#[derive(Deserialize)]
pub struct Paraphrases {
    sets: HashMap<String, String>,
    pub paraphrases: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// With none, the sentences that match are not commands.
    pub command: Option<String>,
    area: Option<String>,
    pub sentences: Sentences,
    #[serde(default)]
    pub find: Vec<Sentences>,
    #[serde(default)]
    with: Fields,
    #[serde(default)]
    pub reads: bool,
    #[serde(default)]
    partial: bool,
    /// Whether its answer would be wrong if it ignored a doubt, though it only reads.
    #[serde(default)]
    strict: bool,
    /// The set of the only words, besides common ones, that may be left over.
    only: Option<String>,
    /// Doubts and refusals that are usual here, and change nothing.
    #[serde(default)]
    despite: String,
}

/// The call that `clause` most likely means, if there is no reason to doubt it.
pub fn read(clause: &Clause, area: &str) -> Option<Call> {
    let (question, reader) = (clause.is_question(), clause.reader);
    let words = clause.cores.iter().min_by_key(|core| core.len())?.clone();
    for entry in ENGLISH.paraphrases.iter().filter(|entry| entry.area() == area) {
        let Some(mut found) = reader.matches(&entry.sentences.0, words.clone()) else { continue };
        let command = entry.command.clone()?;
        // A slot that only showed which entry this is may have been read short, and is found again.
        let kinds = entry.sentences.0.kinds();
        if entry.find.iter().any(|find| kinds.iter().all(|kind| find.0.kinds().contains(kind)))
            && !kinds.is_empty()
        {
            found = Match { fields: Fields::new(), slots: vec![] };
        }
        entry.find.iter().for_each(|pattern| search(reader, &pattern.0, words.clone(), &mut found));
        let left = || words.clone().filter(|at| !found.slots.iter().any(|slot| slot.contains(at)));
        let has = |set: &str| left().any(|at| entry.counts(set, &reader.sentence.words[at]));
        let number = left().any(|at| {
            let word = &reader.sentence.words[at];
            word.contains(|sign: char| sign.is_ascii_digit())
                || (reader.slot("number", at..at + 1).is_some()
                    && !entry.counts("not_numbers", word))
        });
        let doubtful = number || has("doubts");
        let is_strange = |at: usize| {
            let word = &reader.sentence.words[at];
            let is_unlisted = |set: &str| {
                !is_in(&ENGLISH.sets[set], word) && !language::ENGLISH.is("common_words", word)
            };
            entry.only.as_deref().is_some_and(is_unlisted)
        };
        let is_unsafe = question || has("refusals") || (doubtful && !entry.partial);
        let would_mislead =
            left().any(is_strange) || (entry.strict && (doubtful || has("refusals")));
        if has("repeats") {
            return None;
        } else if would_mislead || (is_unsafe && !entry.reads) {
            continue;
        } else if doubtful && entry.partial {
            found.fields.clear();
        }
        found.fields.extend(entry.with.clone());
        return Some(Call { tool: command, arguments: found.fields });
    }
    None
}

/// Adds the longest match of `pattern` among the words that no slot has taken.
fn search(reader: &Reader, pattern: &Pattern, words: Range<usize>, found: &mut Match) {
    let longest = |start| {
        let taken = |at: &usize| found.slots.iter().any(|slot| slot.contains(at));
        let free = start..(start..words.end).find(taken).unwrap_or(words.end);
        Some(start..reader.ends(pattern, free).into_iter().max()?)
    };
    let Some(place) = words.clone().rev().filter_map(longest).max_by_key(Range::len) else {
        return;
    };
    let fields = reader.matches(pattern, place.clone()).map_or_default(|new| new.fields);
    if !fields.keys().any(|field| found.fields.contains_key(field)) {
        found.fields.extend(fields);
        found.slots.push(place);
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|member| member == word)
}

impl Entry {
    fn area(&self) -> &str {
        let name = self.area.as_ref().or(self.command.as_ref());
        name.and_then(|name| name.split('.').next()).unwrap_or_default()
    }

    fn counts(&self, set: &str, word: &str) -> bool {
        is_in(&ENGLISH.sets[set], word) && !is_in(&self.despite, word)
    }
}
