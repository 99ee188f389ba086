//! Orders candidates. A message often makes sense only with those around it, so they count too.

use chrono::TimeDelta;

use super::{Hit, Item, Kind, Origin, Span};
use crate::language::ENGLISH;
use crate::store::Id;

// What each sign is worth. Those of words and of meaning are multiplied by how well they fit.
const OWN_WORDS: f32 = 1.0;
const WORDS_AROUND: f32 = 2.0;
const BEST_WORDS_NEARBY: f32 = 1.0;
const OWN_MEANING: f32 = 4.0;
const MEANING_AROUND: f32 = 1.0;
const ANSWERS_A_LIKE_QUESTION: f32 = 2.5;
const BEST_MEANING_NEARBY: f32 = 5.5;
const NAMED: f32 = 3.0;
pub const DATED: f32 = 4.0;
const TOLD_SOON_AFTER: f32 = 3.0;
const SAYS_WHEN_AS_ASKED: f32 = 2.0;
/// For each of: it is about its speaker; it says when; it asks nothing.
const INFORMATIVE: f32 = 0.5;
const A_FACT: f32 = 3.0;
const AN_ECHO: f32 = -3.0;

// The same, for choosing candidates, where an item's surroundings are not known.
pub const ROUGH_WORDS: f32 = OWN_WORDS + WORDS_AROUND + BEST_WORDS_NEARBY;
pub const ROUGH_MEANING: f32 = OWN_MEANING + BEST_MEANING_NEARBY;
pub const ROUGH_NAME: f32 = 0.5;

/// The cosine from which an item is worth listing, and from which it plainly bears on the search.
const RELATED: f32 = 0.2;
const CLOSE: f32 = 0.4;
/// It also does if it has this share of the search's words, by weight.
const MOST_OF_THE_WORDS: f32 = 0.6;
const ONE_CONVERSATION: TimeDelta = TimeDelta::minutes(30);

/// A word of the search.
pub struct Term {
    /// The items that hold it, in order.
    pub holders: Vec<Id>,
    pub weight: f32,
    /// Whether it is the name of a speaker.
    pub is_name: bool,
}

pub struct Query {
    pub terms: Vec<Term>,
    pub speakers: Vec<String>,
    pub span: Option<Span>,
    pub asks_when: bool,
}

pub struct Candidate {
    pub item: Item,
    pub cosine: f32,
}

impl Term {
    /// The rarer it is `among` so many items, the more it weighs, as in BM25.
    pub fn new(holders: Vec<Id>, among: Id, is_name: bool) -> Self {
        let count = holders.len() as f32;
        let rarity = ((among as f32 - count + 0.5) / (count + 0.5)).ln_1p();
        Self { holders, weight: if is_name { 0.0 } else { rarity }, is_name }
    }

    fn is_in(&self, id: Id) -> bool {
        self.holders.binary_search(&id).is_ok()
    }
}

impl Query {
    /// The weight of all its words.
    pub fn weight(&self) -> f32 {
        self.terms.iter().map(|term| term.weight).sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// The weight of those that any of `these` holds.
    fn held_by(&self, these: &[&Candidate]) -> f32 {
        let held = |term: &&Term| these.iter().any(|one| term.is_in(one.item.id));
        self.terms.iter().filter(held).map(|term| term.weight).sum()
    }

    /// People greet each other by name, so in a conversation only the speaker counts.
    fn names(&self, item: &Item) -> bool {
        match item.source {
            None if item.kind == Kind::Message => self.speakers.contains(&item.speaker),
            _ => self.terms.iter().any(|term| term.is_name && term.is_in(item.id)),
        }
    }

    /// What an item is worth whatever its words have in common with the search's.
    fn prior(&self, item: &Item) -> f32 {
        let lower = item.text.to_lowercase();
        let has =
            |set| lower.split(|sign: char| !sign.is_alphabetic()).any(|word| ENGLISH.is(set, word));
        let says_when = has("time_words");
        let within = |span: Span| span.0.contains(&item.time);
        let dated = self.span.clone().is_some_and(within);
        let soon_after =
            !dated && self.span.as_ref().map(Span::and_the_week_after).is_some_and(within);
        let signs = [
            (self.names(item), NAMED),
            (dated, DATED),
            (soon_after, TOLD_SOON_AFTER),
            (says_when && self.asks_when, SAYS_WHEN_AS_ASKED),
            (says_when, INFORMATIVE),
            (has("first_person"), INFORMATIVE),
            (!item.text.contains('?'), INFORMATIVE),
            (item.kind == Kind::Fact && !item.is_replaced(), A_FACT),
            (item.is_from(Origin::Memory) || item.is_replaced(), AN_ECHO),
        ];
        signs.into_iter().filter(|(holds, _)| *holds).map(|(_, worth)| worth).sum()
    }
}

/// Whether two items are of one conversation or one file.
fn belong_together(one: &Candidate, other: &Candidate) -> bool {
    let (one, other) = (&one.item, &other.item);
    match (one.kind, other.kind) {
        (Kind::Message, Kind::Message) => (one.time - other.time).abs() < ONE_CONVERSATION,
        (Kind::Passage, Kind::Passage) => one.source == other.source,
        _ => false,
    }
}

/// Those of `candidates`, which are in order of number, that have anything to do with the search.
pub fn rank(query: &Query, candidates: Vec<Candidate>) -> Vec<Hit> {
    let words = |one: &Candidate| query.held_by(&[one]);
    let most_words = candidates.iter().map(words).fold(f32::MIN_POSITIVE, f32::max);
    let mut scored = Vec::new();
    for group in candidates.chunk_by(belong_together) {
        let best_words = group.iter().map(words).fold(0.0, f32::max) / most_words;
        let best_meaning = group.iter().map(|one| one.cosine).fold(0.0, f32::max);
        for (place, own) in group.iter().enumerate() {
            let at = |offset: Id| {
                let other = group.get(place.checked_add_signed(offset as isize)?)?;
                (other.item.id == own.item.id + offset).then_some(other)
            };
            let cosine = |one: Option<&Candidate>| one.map_or(0.0, |one| one.cosine);
            let around =
                query.held_by(&[-2, -1, 0, 1].into_iter().filter_map(at).collect::<Vec<_>>());
            let question = cosine(at(-1).filter(|before| before.item.text.contains('?')));
            let score = OWN_WORDS * words(own) / most_words
                + WORDS_AROUND * around / most_words
                + BEST_WORDS_NEARBY * best_words
                + OWN_MEANING * own.cosine
                + MEANING_AROUND * (cosine(at(-2)) + cosine(at(1)))
                + ANSWERS_A_LIKE_QUESTION * question
                + BEST_MEANING_NEARBY * best_meaning;
            let is_close = own.cosine >= CLOSE || words(own) >= MOST_OF_THE_WORDS * query.weight();
            if around > 0.0 || own.cosine.max(question) >= RELATED || query.names(&own.item) {
                scored.push((
                    score + query.prior(&own.item),
                    Hit { item: own.item.clone(), is_close },
                ));
            }
        }
    }
    scored
        .sort_by(|one, other| other.0.total_cmp(&one.0).then(other.1.item.id.cmp(&one.1.item.id)));
    scored.into_iter().map(|(_, hit)| hit).collect()
}
