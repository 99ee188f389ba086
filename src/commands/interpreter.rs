//! Reads a sentence by every means there is, the surest first.

use std::ops::Range;
use std::sync::Arc;

use super::grammar::{self, Clause};
use super::{Command, Phrases, paraphrase, router, with_reader};
use crate::config::language::Language;
use crate::embedding::Embedder;
use crate::language::Reader;
use crate::memory::{Memory, facts};
use crate::tools::Call;

/// A clause this long that means nothing to Jarvis is a request of its own, not an aside.
const FEWEST_WORDS_IN_A_REQUEST: usize = 3;

const TIMED: [&str; 2] = ["alarm.set", "reminder.set"];

/// What a sentence asks for, taken by itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The sentence.
    pub text: String,
    /// In order. There are none if it was not understood.
    pub commands: Vec<Command>,
    /// Whether patterns gave them, with no guess at the meaning.
    pub exact: bool,
    /// The language that it was understood in, or else the one that it was expected in.
    pub language: Language,
    /// The English for it, if it is a known sentence of another language.
    pub translation: Option<String>,
}

impl Reading {
    /// The words that the grammar reads.
    pub fn english(&self) -> &str {
        self.translation.as_ref().unwrap_or(&self.text)
    }
}

/// Without an embedder, it knows only the exact sentences.
#[derive(Clone, Default)]
pub struct Interpreter {
    /// The user's own phrases, which come before all others.
    pub phrases: Arc<Phrases>,
    /// What gives the router a sentence's meaning.
    pub embedder: Option<Arc<Embedder>>,
    /// A question that one of its facts answers is a command.
    pub memory: Option<Arc<Memory>>,
    /// Whether a chat model takes what is not a command.
    pub has_a_model: bool,
    /// The user's languages, the usual one first. English is understood in any case.
    pub languages: Vec<Language>,
}

impl Interpreter {
    /// This may run a model for some milliseconds.
    pub fn read(&self, text: &str) -> Reading {
        self.read_in(text, self.languages.first().copied().unwrap_or_default())
    }

    /// The same, for a text that is `expected` to be in one language but may be in another.
    pub fn read_in(&self, text: &str, expected: Language) -> Reading {
        let translate = |&language: &Language| {
            let english = crate::language::phrasebook(language)?.translate_loosely(text)?;
            let reading = self.read_english(&english);
            Some(Reading { text: text.into(), language, translation: Some(english), ..reading })
        };
        translate(&expected).unwrap_or_else(|| match self.read_english(text) {
            reading if reading.exact => reading,
            guess => self.languages.iter().find_map(translate).unwrap_or_else(|| {
                let language = if guess.commands.is_empty() { expected } else { Language::ENGLISH };
                Reading { language, ..guess }
            }),
        })
    }

    fn read_english(&self, text: &str) -> Reading {
        let found = with_reader(text, |reader| {
            let words = reader.sentence.all();
            let exact = self.at_two_times(reader).or_else(|| self.exactly(reader, words.clone()));
            let exact = exact.map(|calls| (calls, true));
            let known = || Some((vec![self.known(reader, words.clone())?], true));
            exact.or_else(known).or_else(|| Some((self.loosely(reader, words)?, false)))
        });
        let (calls, exact) = found.unwrap_or_default();
        Reading {
            text: text.into(),
            commands: calls.into_iter().map(Command::from).collect(),
            exact,
            ..Reading::default()
        }
    }

    /// The call, and whether it keeps any "and" to itself.
    fn one(&self, reader: &Reader, words: Range<usize>) -> Option<(Call, bool)> {
        let clause = Clause::new(reader, words);
        let own = self.phrases.read(&clause).map(|call| (call, true));
        let exact =
            || clause.exact().filter(|exact| !(exact.entry.without_a_model && self.has_a_model));
        own.or_else(|| exact().map(|exact| (exact.call, exact.entry.keeps_and)))
    }

    fn at_two_times(&self, reader: &Reader) -> Option<Vec<Call>> {
        let read = |text: String| with_reader(&text, |own| self.one(own, own.sentence.all()));
        let [first, second] = grammar::for_each_time(reader, reader.sentence.all())?.map(read);
        let (first, second) = (first?.0, second?.0);
        let differ =
            first.arguments.iter().filter(|(name, own)| second.arguments.get(*name) != Some(own));
        let is_one_thing = first.tool == second.tool && differ.map(|(name, _)| name).eq(["when"]);
        (is_one_thing && TIMED.contains(&&*first.tool)).then(|| vec![first, second])
    }

    fn known(&self, reader: &Reader, words: Range<usize>) -> Option<Call> {
        let current = self.memory.as_ref()?.current();
        let cores = Clause::new(reader, words).cores.into_iter();
        let mut questions = cores.map(|core| reader.sentence.written(core));
        let question =
            questions.find(|question| !facts::answering(&current, question).is_empty())?;
        Some(Call::new("memory.recall", serde_json::json!({"about": question})))
    }

    fn exactly(&self, reader: &Reader, words: Range<usize>) -> Option<Vec<Call>> {
        let whole = self.one(reader, words.clone());
        let mut splits = grammar::splits(reader, words).into_iter();
        // Only the first part that is a command is tried, or a long text could be parted in endless ways.
        let mut joined = || {
            let (first, rest) =
                splits.find_map(|(first, rest)| Some((self.one(reader, first)?.0, rest)))?;
            Some(join([vec![first], self.exactly(reader, rest)?].concat()))
                .filter(|calls| !calls.is_empty())
        };
        match whole {
            Some((call, true)) => Some(vec![call]),
            whole => joined().or(whole.map(|(call, _)| vec![call])),
        }
    }

    fn loosely(&self, reader: &Reader, words: Range<usize>) -> Option<Vec<Call>> {
        for (first, second) in grammar::splits(reader, words.clone()) {
            let exact =
                |words: &Range<usize>| self.one(reader, words.clone()).map(|(call, _)| call);
            let (known, other, known_first) = match (exact(&first), exact(&second)) {
                (Some(call), _) => (call, second, true),
                (_, Some(call)) => (call, first, false),
                _ => continue,
            };
            if known_first && Clause::new(reader, other.clone()).is_aside() {
                return Some(join(vec![known]));
            }
            return match self.area(reader, other.clone()) {
                // "Skip this song and move on to another" is one request.
                Some(area) if known.tool.starts_with(area) => break,
                Some(area) => {
                    let guess = paraphrase::read(&Clause::new(reader, other), area)?;
                    Some(join(if known_first { vec![known, guess] } else { vec![guess, known] }))
                }
                // Doing half of it would drop the other half in silence.
                None if other.len() >= FEWEST_WORDS_IN_A_REQUEST => None,
                None => break,
            };
        }
        let area = self.area(reader, words.clone())?;
        Some(vec![paraphrase::read(&Clause::new(reader, words), area)?])
    }

    fn area(&self, reader: &Reader, words: Range<usize>) -> Option<&'static str> {
        let embedding = self.embedder.as_ref()?.embed(&reader.sentence.words[words].join(" "));
        router::area(
            &embedding.inspect_err(|error| tracing::error!("cannot embed: {error:#}")).ok()?,
        )
    }
}

/// "Skip this song and play the next one" is one skip, and "okay and" opens nothing.
fn join(mut calls: Vec<Call>) -> Vec<Call> {
    calls.dedup();
    calls.retain(|call| matches!(Command::from(call.clone()), Command::Call(_)));
    calls
}
