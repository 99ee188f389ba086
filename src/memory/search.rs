//! Finds the items worth ranking. The whole history is scored roughly, and only the best are read.

use std::collections::BTreeSet;

use chrono::{DateTime, Local};
use rusqlite::{Connection, Result};

use super::rank::{self, Candidate, Query, Term};
use super::{Item, JARVIS, Kind, Origin, Span, USER, rows, vectors};
use crate::embedding::Embedder;
use crate::language::{ENGLISH, plain_words};
use crate::store::Id;

const SHORTLIST: usize = 64;
const MOST_TERMS: usize = 24;
/// How many items on each side of one are read with it.
const NEIGHBOURS: Id = 2;

/// What a search is limited to.
#[derive(Clone)]
pub struct Filter {
    /// The most hits.
    pub limit: usize,
    /// With none, any.
    pub kinds: Vec<Kind>,
    /// When they are from. A time within the words of a search only favours what is from then.
    pub span: Option<Span>,
    /// What "yesterday" is counted from.
    pub now: DateTime<Local>,
}

/// Something that was found.
#[derive(Clone, Debug)]
pub struct Hit {
    /// What it is.
    pub item: Item,
    /// Whether it plainly bears on the search, and is not merely the best that there is.
    pub is_close: bool,
}

impl Hit {
    /// Whether it is close, and neither out of date nor the echo of another item.
    pub fn is_an_answer(&self) -> bool {
        self.is_close && !self.item.is_replaced() && !self.item.is_from(Origin::Memory)
    }
}

impl Filter {
    /// No limit but the number of hits.
    pub fn new(limit: usize, now: DateTime<Local>) -> Self {
        Self { limit, kinds: vec![], span: None, now }
    }

    fn admits(&self, item: &Item) -> bool {
        (self.kinds.is_empty() || self.kinds.contains(&item.kind))
            && self.span.as_ref().is_none_or(|span| span.0.contains(&item.time))
            && item.kind != Kind::Activity
    }
}

pub fn run(
    db: &Connection,
    text: &str,
    filter: &Filter,
    embedder: Option<&Embedder>,
) -> Result<Vec<Hit>> {
    let (span, rest) = Span::find(text, filter.now);
    let mut words = plain_words(&rest);
    let is_plain = |word: &String| ENGLISH.is("common_words", word) || ENGLISH.is("asking", word);
    let has_a_subject = !words.iter().all(is_plain);
    if let Some(span) = span.as_ref().filter(|_| !has_a_subject) {
        return during(db, span, filter);
    }
    let last: Id = db.query_row("SELECT ifnull(max(id), 0) FROM memories", [], |row| row.get(0))?;
    let speakers = speakers_among(db, &words)?;
    let is_name = |word: &String| speakers.iter().any(|(_, names)| names.contains(word));
    let (mut terms, mut seen) = (Vec::new(), BTreeSet::new());
    let wanted =
        words.iter().filter(|word| !(has_a_subject && is_plain(word)) && seen.insert(*word));
    for word in wanted.take(MOST_TERMS) {
        let holders = rows::holding(db, std::slice::from_ref(word))?;
        terms.push(Term::new(holders, last, is_name(word)));
    }
    let asks_when =
        words.first().and_then(|word| ENGLISH.value("question_word", word)) == Some("when");
    // Who said something is no part of what it means.
    if !words.iter().all(is_name) {
        words.retain(|word| !is_name(word) && word != "s");
    }
    let meaning =
        embedder.filter(|_| !words.is_empty()).and_then(|model| model.embed(&words.join(" ")).ok());
    let speakers = speakers.into_iter().map(|(speaker, _)| speaker).collect();
    let query = Query { terms, speakers, span, asks_when };

    let mut candidates = Vec::new();
    for id in shortlist(db, &query, meaning.as_deref(), filter, last)? {
        if let Some(item) = rows::get(db, id)? {
            let cosine =
                meaning.as_ref().map_or(Ok(0.0), |meaning| vectors::cosine(db, id, meaning))?;
            candidates.push(Candidate { item, cosine: cosine.max(0.0) });
        }
    }
    // A day with one conversation has the same summary as that.
    let (hits, mut summaries) = (rank::rank(&query, candidates).into_iter(), BTreeSet::new());
    let hits = hits.filter(|Hit { item, .. }| {
        item.kind != Kind::Summary || summaries.insert(item.text.clone())
    });
    Ok(hits.filter(|hit| filter.admits(&hit.item)).take(filter.limit).collect())
}

/// For a search that names only a time. Requests come first, since they say most in the least.
fn during(db: &Connection, span: &Span, filter: &Filter) -> Result<Vec<Hit>> {
    let mut items = Vec::new();
    for kind in [Kind::Message, Kind::Summary, Kind::Fact, Kind::Passage] {
        items.extend(rows::within(db, kind, span)?.into_iter().filter(|item| filter.admits(item)));
    }
    items.sort_by_key(|item| item.speaker == JARVIS);
    Ok(items.into_iter().take(filter.limit).map(|item| Hit { item, is_close: true }).collect())
}

/// The people in an imported history whom `words` name, each with the words of their name.
fn speakers_among(db: &Connection, words: &[String]) -> Result<Vec<(String, Vec<String>)>> {
    // This steps through the index from name to name, where DISTINCT would read all of it.
    let sql = "WITH RECURSIVE names (name) AS (SELECT '' UNION ALL SELECT (
            SELECT min(speaker) FROM memories INDEXED BY memories_by_speaker
            WHERE kind = 'message' AND speaker > name
        ) FROM names WHERE name NOTNULL) SELECT name FROM names WHERE name NOT IN (?1, ?2)";
    let mut select = db.prepare_cached(sql)?;
    let all: Vec<String> =
        select.query_map([USER, JARVIS], |row| row.get(0))?.collect::<Result<_>>()?;
    let named = all.into_iter().map(|speaker| (plain_words(&speaker), speaker));
    let named = named.filter(|(names, _)| names.first().is_some_and(|first| words.contains(first)));
    Ok(named.map(|(names, speaker)| (speaker, names)).collect())
}

/// The numbers of the likeliest items and of their neighbours.
fn shortlist(
    db: &Connection,
    query: &Query,
    meaning: Option<&[f32]>,
    filter: &Filter,
    last: Id,
) -> Result<BTreeSet<Id>> {
    let mut scores = vec![0.0; last as usize + 1];
    let mut add =
        |id: Id, score: f32| scores.get_mut(id as usize).into_iter().for_each(|sum| *sum += score);
    let whole = query.weight();
    for term in &query.terms {
        let share =
            if term.is_name { rank::ROUGH_NAME } else { rank::ROUGH_WORDS * term.weight / whole };
        term.holders.iter().for_each(|&id| add(id, share));
    }
    if let Some(meaning) = meaning {
        vectors::estimate_all(db, meaning, |id, cosine| {
            add(id, rank::ROUGH_MEANING * cosine.max(0.0))
        })?;
    }
    if let Some(span) = &query.span {
        numbers(db, &[Kind::Message], &span.and_the_week_after())?
            .into_iter()
            .for_each(|id| add(id, rank::DATED));
    }
    let mut ids = match (&filter.kinds[..], &filter.span) {
        ([], None) => (1..=last).collect(),
        ([], Some(span)) => numbers(db, clap::ValueEnum::value_variants(), span)?,
        (kinds, span) => numbers(db, kinds, span.as_ref().unwrap_or(&Span::ALWAYS))?,
    };
    ids.retain(|&id| scores[id as usize] > 0.0);
    let most = SHORTLIST.max(filter.limit);
    if ids.len() > most {
        let order = |one: &Id, other: &Id| {
            scores[*other as usize].total_cmp(&scores[*one as usize]).then(other.cmp(one))
        };
        ids.select_nth_unstable_by(most, order);
        ids.truncate(most);
    }
    Ok(ids.into_iter().flat_map(|id| id - NEIGHBOURS..=id + NEIGHBOURS).collect())
}

fn numbers(db: &Connection, kinds: &[Kind], span: &Span) -> Result<Vec<Id>> {
    let sql = "SELECT id FROM memories WHERE kind = ?1 AND time >= ?2 AND time < ?3";
    let (mut select, (from, until), mut ids) =
        (db.prepare_cached(sql)?, span.milliseconds(), vec![]);
    for kind in kinds {
        for id in select.query_map((kind.name(), from, until), |row| row.get(0))? {
            ids.push(id?);
        }
    }
    Ok(ids)
}
