//! What a fact is about, which fact it replaces, and which questions it answers.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rusqlite::{Connection, Result};
use serde::Deserialize;

use super::{Item, Kind, rows};
use crate::embedding::{Embedder, cosine};
use crate::language::passages::stem;
use crate::language::{self, ENGLISH, Sentence, plain_words};

/// In bytes.
pub const LONGEST: usize = 1000;
/// Two values this alike, as "red" and "blue" are, are alternatives.
const ALTERNATIVES: f32 = 0.6;

/// The words of a text that say what it is about, without their endings.
pub type Terms = BTreeSet<String>;

/// A fact or a preference, taken apart.
#[derive(Debug)]
pub struct Fact {
    /// It as it is stored.
    pub item: Item,
    /// What it says of its subject, or all of it if that cannot be told.
    pub value: String,
    /// What a question about it would mention.
    pub about: Terms,
    /// What any request to do with it might mention.
    pub terms: Terms,
    /// Whether it is about the user.
    pub is_personal: bool,
    /// Its subject in the user's words.
    pub subject: Option<String>,
    /// The same for all the values of one thing.
    key: Option<String>,
    /// Whether its subject can have no other value beside it.
    is_only_value: bool,
}

/// The fields of a `statement` or a `manner` in `memory.toml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Statement {
    subject: Option<String>,
    #[serde(alias = "aspect")]
    topic: Option<String>,
    value: Option<String>,
    now: bool,
}

/// The fields of an `enquiry` there.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Enquiry {
    word: String,
    thing: String,
    rest: String,
}

/// "My sister is Ayşe" and "my sister is a doctor" differ in this, and so can both be true.
#[derive(PartialEq)]
enum Shape {
    Place,
    Number,
    Name,
    Description,
}

/// The [`Terms`] of `text`.
pub fn terms(text: &str) -> Terms {
    let mut words = plain_words(text);
    words.retain(|word| !ENGLISH.is("common_words", word));
    if !words.iter().all(|word| ENGLISH.is("naming", word)) {
        words.retain(|word| !ENGLISH.is("naming", word));
    }
    words.iter().map(|word| stem(ENGLISH.value("same_word", word).unwrap_or(word)).into()).collect()
}

/// Whether `text` has a word of one of the language's `[sets]`.
pub fn has(text: &str, set: &str) -> bool {
    plain_words(text).iter().any(|word| ENGLISH.is(set, word))
}

/// The sentences of a request in which the user tells of their own life.
pub fn statements(request: &str) -> String {
    let sentences = request.lines().flat_map(language::passages::sentences);
    // "My sister is Ann, what should I give her?" tells something before it asks.
    let told = sentences.filter_map(|sentence| match sentence.ends_with('?') {
        true => sentence.rsplit_once(',').map(|(opening, _)| opening),
        false => Some(sentence),
    });
    told.filter(|sentence| has(sentence, "owners")).collect::<Vec<_>>().join("\n")
}

/// Whether `said` has every word of `fact` that carries meaning, and denies it no more or less.
pub fn is_grounded(fact: &str, said: &str) -> bool {
    let denies =
        |text: &str| Sentence::new(text).words.iter().any(|word| ENGLISH.is("denials", word));
    let claimed = terms(fact);
    let sentences = said.split_inclusive(['.', '!', '?', ';', '\n']);
    let mut bearing = sentences.filter(|sentence| !terms(sentence).is_disjoint(&claimed));
    claimed.is_subset(&terms(said)) && bearing.any(|sentence| denies(sentence) == denies(fact))
}

/// "My sister is Ayşe" as "your sister is Ayşe".
pub fn said_back(text: &str) -> String {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\b(i am|i was)\b|\S*[\w'’]").expect("the pattern is valid")
    });
    let turn = |found: &regex::Captures| {
        let phrase = Sentence::new(&found[0]).words.join(" ");
        let is_initials = found[0].len() > 1 && found[0] == found[0].to_uppercase();
        ENGLISH.value("in_reply", &phrase).filter(|_| !is_initials).unwrap_or(&found[0]).to_owned()
    };
    WORDS.replace_all(text, turn).into()
}

impl Fact {
    /// Takes `item` apart.
    pub fn new(item: Item) -> Self {
        let kind = if item.kind == Kind::Preference { "manner" } else { "statement" };
        let Statement { subject, topic, value, now } =
            language::read(kind, &item.text).unwrap_or_default();
        // "Tom is my dentist" says what "my dentist is Tom" does.
        let is_own = |part: &Option<String>| {
            part.as_ref().is_some_and(|part| language::read::<String>("own", part).is_some())
        };
        let (subject, value) = if is_own(&value) && !is_own(&subject) && topic.is_none() {
            (value, subject)
        } else {
            (subject, value)
        };
        let subject = subject.filter(|subject| !terms(subject).is_empty());
        let about = terms(subject.as_ref().unwrap_or(&item.text));
        let key = subject.as_ref().map(|subject| format!("{about:?} {}", has(subject, "owners")));
        let is_only_value = now
            || topic.is_some()
            || subject.as_ref().is_some_and(|subject| has(subject, "attributes"));
        let key = topic.or(key);
        let value = value.filter(|_| key.is_some()).unwrap_or_else(|| item.text.clone());
        let (terms, is_personal) = (&about | &terms(&item.text), has(&item.text, "first_person"));
        Self { item, value, about, terms, is_personal, subject, key, is_only_value }
    }

    fn shape(&self) -> Shape {
        let words = plain_words(&self.value);
        let is_number = |word: &String| {
            word.contains(|sign: char| sign.is_ascii_digit())
                || language::read::<f64>("number", word).is_some()
        };
        match words.first() {
            Some(first) if ENGLISH.is("prepositions", first) => Shape::Place,
            _ if words.iter().any(is_number) => Shape::Number,
            _ if self.value.starts_with(char::is_uppercase) => Shape::Name,
            _ => Shape::Description,
        }
    }

    fn is_about_the_same_as(&self, other: &Self) -> bool {
        self.item.kind == other.item.kind && self.key.is_some() && self.key == other.key
    }

    /// Whether it says what `other` does.
    pub fn repeats(&self, other: &Self) -> bool {
        let same = |one: &str, other: &str| plain_words(one) == plain_words(other);
        same(&self.item.text, &other.item.text)
            || (self.is_about_the_same_as(other) && same(&self.value, &other.value))
    }

    /// In doubt, both stay. This may run a model.
    pub fn replaces(&self, old: &Self, embedder: Option<&Embedder>) -> bool {
        let alike = || {
            let [new, old] = [self, old].map(|fact| embedder?.embed(&fact.value).ok());
            Some(cosine(&new?, &old?) >= ALTERNATIVES)
        };
        self.is_about_the_same_as(old)
            && old.item.time <= self.item.time
            && !has(&self.value, "additions")
            && (self.is_only_value
                || (self.shape() == old.shape()
                    && (self.shape() != Shape::Description || alike() == Some(true))))
    }

    /// How well it answers: 2 if it is about just what is asked, 1 if about a part, and else 0.
    fn fit(&self, Enquiry { word, rest, .. }: &Enquiry, asked: &Terms) -> u8 {
        let text = &self.item.text;
        if word == "any" {
            return u8::from(!asked.is_empty());
        } else if word == "who" && !has(rest, "owners") {
            let (name, value) = (plain_words(rest), plain_words(&self.value));
            if value.starts_with(&name) && !has(rest, "small_words") {
                return 2;
            }
        }
        let suits = match &**word {
            "where" => has(text, "prepositions"),
            "when" => {
                has(text, "time_words")
                    || has(text, "months")
                    || self.shape() == Shape::Number
                    || text.contains(char::is_numeric)
            }
            _ => true,
        };
        // "What is a birthday?" is not about Ayşe's.
        let is_particular = has(rest, "owners") || asked.len() > 1 || word == "where";
        match asked.is_subset(&self.about) && !asked.is_empty() && suits {
            true if *asked == self.about
                && has(rest, "owners")
                    == self.subject.as_ref().is_some_and(|subject| has(subject, "owners")) =>
            {
                2
            }
            true if word == "where" && self.subject.is_none() && !has(rest, "owners") => 0,
            fits => u8::from(fits && is_particular),
        }
    }
}

/// The facts that plainly answer `question`, newest first.
pub fn answering(facts: &[Arc<Fact>], question: &str) -> Vec<Arc<Fact>> {
    let enquiry = (!facts.is_empty()).then(|| language::read::<Enquiry>("enquiry", question));
    let Some(enquiry) = enquiry.flatten() else { return vec![] };
    let asked = terms(&enquiry.rest);
    // "What colour is my car?" wants more than any fact about the car.
    let needed = &asked | &terms(&enquiry.thing);
    let facts = facts.iter().rev();
    let facts = facts.filter(|fact| fact.item.kind == Kind::Fact && needed.is_subset(&fact.terms));
    let fits: Vec<_> = facts.map(|fact| (fact.fit(&enquiry, &asked), fact)).collect();
    let best = fits.iter().map(|(fit, _)| *fit).max().filter(|&best| best > 0);
    fits.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, fact)| fact.clone()).collect()
}

/// The values that `item` itself replaced.
pub fn replaced_by(db: &Connection, item: &Item) -> Result<Vec<Item>> {
    let condition = "kind = ?1 AND until = ?2 AND id < ?3";
    let earlier =
        rows::select(db, condition, (item.kind.name(), item.time.timestamp_millis(), item.id))?;
    let fact = Fact::new(item.clone());
    Ok(earlier
        .into_iter()
        .filter(|old| fact.is_about_the_same_as(&Fact::new(old.clone())))
        .collect())
}

/// All the values that came before a fact's, newest first.
pub fn history(db: &Connection, item: &Item) -> Result<Vec<Item>> {
    let (mut all, mut next) = (replaced_by(db, item)?, 0);
    while let Some(old) = all.get(next) {
        all.extend(replaced_by(db, old)?);
        next += 1;
    }
    Ok(all)
}

/// Removes a fact, and lets what it replaced hold again. Returns those, as they were.
pub fn withdraw(db: &Connection, item: &Item) -> Result<Vec<Item>> {
    let earlier = replaced_by(db, item)?;
    earlier.iter().try_for_each(|old| rows::set_until(db, old.id, item.until))?;
    rows::remove(db, item).map(|()| earlier)
}
