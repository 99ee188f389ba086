//! Removes items, with everything that repeats them or was made from them.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{Connection, Result};

use super::facts::{self, Fact, Terms};
use super::{Item, JARVIS, Kind, Origin, Span, USER, rows};
use crate::language::passages::stem;
use crate::language::{ENGLISH, plain_words};
use crate::store::Id;

/// A value this long with a figure in it is a code, which is private wherever it stands.
const SHORTEST_CODE: usize = 4;
/// The log and the undo entries are timed only to the second.
const SLACK: TimeDelta = TimeDelta::seconds(1);
/// Every kind but the passages, which are the user's files'.
const OWN: [Kind; 5] = [Kind::Fact, Kind::Preference, Kind::Message, Kind::Summary, Kind::Activity];

/// What is to be forgotten.
pub enum Choice {
    /// These, and a fact's earlier values.
    Items(Vec<Item>),
    /// The turn with this message. A value that it replaced holds again.
    Turn(Item),
    /// Everything from this time that has these words, or everything from then if there are none.
    Everything(Vec<String>, Span),
}

/// What has been removed.
#[derive(Default)]
pub struct Forgotten {
    /// By number.
    pub items: BTreeMap<Id, Item>,
    /// Facts that hold again, as they were before.
    reopened: Vec<Item>,
    mentions: Vec<Mention>,
    /// When each turn among the items ended, by when it began.
    turns: BTreeMap<DateTime<Utc>, DateTime<Utc>>,
}

/// What shows that a text repeats something.
struct Mention {
    /// It has all of these,
    words: Vec<String>,
    /// and one of these, if there are any: "blue" alone does not give a favourite colour away.
    context: Terms,
}

/// The words of `text` that something must have to be about it.
pub fn keywords(text: &str) -> Vec<String> {
    let all = plain_words(text);
    let telling = all.iter().filter(|word| !ENGLISH.is("common_words", word)).cloned();
    Some(telling.collect::<Vec<_>>()).filter(|telling| !telling.is_empty()).unwrap_or(all)
}

impl Mention {
    fn of(fact: &Fact) -> Self {
        let is_code = |word: &String| {
            word.len() >= SHORTEST_CODE && word.contains(|sign: char| sign.is_ascii_digit())
        };
        let words = keywords(&fact.value);
        let stands_alone = matches!(&words[..], [only] if is_code(only) && !is_year(only));
        let context = &fact.about - &facts::terms(&fact.value);
        Self { words, context: if stands_alone { Terms::new() } else { context } }
    }

    fn has_context_in(&self, text: &Wording) -> bool {
        self.context.is_empty()
            || self
                .context
                .iter()
                .any(|term| text.stems.contains(term) || text.terms.contains(term))
    }

    fn is_in(&self, text: &Wording) -> bool {
        !self.words.is_empty()
            && self.words.iter().all(|word| text.stems.contains(stem(word)))
            && self.has_context_in(text)
    }
}

/// A text, taken apart once for all the mentions that it is compared with.
struct Wording {
    stems: Terms,
    terms: Terms,
}

impl Wording {
    fn of(text: &str) -> Self {
        let stems = plain_words(text).iter().map(|word| stem(word).into()).collect();
        Self { stems, terms: facts::terms(text) }
    }
}

fn is_year(word: &str) -> bool {
    word.parse().is_ok_and(|number: u32| (1900..2100).contains(&number))
}

/// A request and its reply, given either. Any other item stands alone.
fn turn(db: &Connection, item: Item) -> Result<Vec<Item>> {
    let (step, other) = match (item.kind, &*item.speaker) {
        (Kind::Message, USER) => (1, JARVIS),
        (Kind::Message, JARVIS) => (-1, USER),
        _ => return Ok(vec![item]),
    };
    let partner = rows::get(db, item.id + step)?;
    let partner =
        partner.filter(|partner| partner.kind == Kind::Message && partner.speaker == other);
    let mut both: Vec<Item> = partner.into_iter().chain([item]).collect();
    both.sort_by_key(|item| item.id);
    Ok(both)
}

impl Forgotten {
    /// Removes what `choice` names. The files keep traces of it until the store is scrubbed.
    pub fn remove(db: &Connection, choice: Choice) -> Result<Self> {
        let (mut all, with_history) = (Self::default(), !matches!(choice, Choice::Turn(_)));
        let numbers = |items: &[Item]| items.iter().map(|item| item.id).collect::<BTreeSet<Id>>();
        let (chosen, mut waiting) = match choice {
            Choice::Items(items) => (numbers(&items), items),
            Choice::Turn(message) => ([message.id].into(), vec![message]),
            Choice::Everything(words, span) => ([].into(), all.everything(db, words, &span)?),
        };
        while let Some(item) = waiting.pop() {
            if item.kind == Kind::Passage || all.items.contains_key(&item.id) {
                continue;
            } else if matches!(item.kind, Kind::Fact | Kind::Preference) {
                waiting.extend(if with_history { facts::history(db, &item)? } else { vec![] });
                waiting.extend(all.repeating(db, &item)?);
                all.items.insert(item.id, item);
                continue;
            }
            let (was_chosen, turn) = (chosen.contains(&item.id), turn(db, item)?);
            let (began, ended) = (turn[0].time, turn[turn.len() - 1].time);
            if turn[0].kind == Kind::Message {
                all.turns.insert(began, ended);
            }
            // A turn that only mentions what is to go may have given other facts, which stay.
            if was_chosen && turn[0].kind == Kind::Message && turn[0].source.is_some() {
                let during = Span(began..ended + TimeDelta::milliseconds(1));
                waiting.extend(rows::within(db, Kind::Fact, &during)?);
                waiting.extend(rows::within(db, Kind::Preference, &during)?);
            }
            all.items.extend(turn.into_iter().map(|item| (item.id, item)));
        }
        for summary in rows::within(db, Kind::Summary, &Span::ALWAYS)? {
            let covered = summary.time..=summary.until.unwrap_or(summary.time).max(summary.time);
            if all.turns.range(covered).next().is_some() {
                all.items.insert(summary.id, summary);
            }
        }
        for item in all.items.values() {
            match item.kind {
                Kind::Fact | Kind::Preference => all.reopened.extend(facts::withdraw(db, item)?),
                _ => rows::remove(db, item)?,
            }
        }
        rows::compact(db).map(|()| all)
    }

    fn everything(
        &mut self,
        db: &Connection,
        words: Vec<String>,
        span: &Span,
    ) -> Result<Vec<Item>> {
        let (holders, mut items) = (rows::holding(db, &words)?, Vec::new());
        let mention = Mention { words, context: Terms::new() };
        let is_meant = |item: &Item| {
            mention.words.is_empty()
                || holders.binary_search(&item.id).is_ok()
                || (item.kind == Kind::Activity
                    && mention.is_in(&Wording::of(&format!("{} {}", item.speaker, item.text))))
        };
        for kind in OWN {
            items.extend(rows::within(db, kind, span)?.into_iter().filter(is_meant));
        }
        self.mentions.extend((*span == Span::ALWAYS).then_some(mention));
        Ok(items)
    }

    /// The turn that a fact came from, and the turns and summaries that give it away.
    fn repeating(&mut self, db: &Connection, fact: &Item) -> Result<Vec<Item>> {
        let mention = Mention::of(&Fact::new(fact.clone()));
        let mut found = Vec::from_iter(source(db, fact)?);
        for id in rows::holding(db, &mention.words)? {
            let said = |item: &Item| matches!(item.kind, Kind::Message | Kind::Summary);
            let Some(item) = rows::get(db, id)?.filter(said) else { continue };
            let turn = turn(db, item)?;
            if turn.iter().any(|item| mention.has_context_in(&Wording::of(&item.text))) {
                found.extend(turn);
            }
        }
        self.mentions.push(mention);
        Ok(found)
    }

    /// Whether a record that was made at `time`, and holds `text`, is a trace of any of it.
    pub fn covers(&self, time: DateTime<Utc>, text: &str) -> bool {
        let latest = self.turns.range(..time + SLACK).next_back();
        let text = LazyCell::new(|| Wording::of(text));
        latest.is_some_and(|(_, ended)| time <= *ended)
            || self.mentions.iter().any(|mention| mention.is_in(&text))
    }

    /// Puts it all back. Summaries are left to be written again.
    pub fn restore(&self, db: &Connection) -> Result<()> {
        let mut items = self.items.values().filter(|item| item.kind != Kind::Summary);
        items.try_for_each(|item| rows::insert(db, item).map(drop))?;
        self.reopened.iter().try_for_each(|old| rows::set_until(db, old.id, old.until))
    }
}

/// The request that a fact was drawn from.
pub fn source(db: &Connection, fact: &Item) -> Result<Option<Item>> {
    let said =
        rows::within(db, Kind::Message, &Span(fact.time..fact.time + TimeDelta::milliseconds(1)))?;
    Ok(said.into_iter().find(|item| item.speaker == USER && fact.is_from(Origin::Conversation)))
}
