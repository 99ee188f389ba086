//! A language's sentences, loaded from its data file.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::duration;
use super::pattern::{Match, Pattern};
use crate::tools::Detail;

const MOST_WORDS_IN_A_NAME: usize = 3;

pub static ENGLISH: LazyLock<Grammar> = LazyLock::new(|| Grammar::load(include_str!("en.toml")));

pub type Arguments = Map<String, Value>;

#[derive(Deserialize)]
struct Source {
    examples: String,
    before: String,
    after: String,
    unfinished: String,
    not_names: String,
    homophones: HashMap<String, String>,
    rules: HashMap<String, String>,
    commands: Vec<Entry<String>>,
    answers: Vec<Entry<Detail>>,
}

#[derive(Deserialize)]
struct Entry<Meaning> {
    #[serde(rename = "command", alias = "to")]
    meaning: Meaning,
    #[serde(default)]
    with: Arguments,
    sentences: Vec<String>,
}

pub struct Grammar {
    pub examples: String,
    before: Pattern,
    after: Pattern,
    unfinished: String,
    not_names: String,
    homophones: HashMap<String, String>,
    commands: Vec<(Entry<String>, Pattern)>,
    answers: Vec<(Entry<Detail>, Pattern)>,
}

impl Grammar {
    fn load(text: &str) -> Self {
        fn compile<M>(
            entries: Vec<Entry<M>>,
            rules: &HashMap<String, String>,
        ) -> Vec<(Entry<M>, Pattern)> {
            let with_pattern = |entry: Entry<M>| {
                let pattern = Pattern::parse(&entry.sentences.join(" | "), rules);
                (entry, pattern)
            };
            entries.into_iter().map(with_pattern).collect()
        }
        let Source {
            examples,
            before,
            after,
            unfinished,
            not_names,
            homophones,
            rules,
            commands,
            answers,
        } = toml::from_str(text).expect("the tests load this file");
        Self {
            before: Pattern::parse(&before, &rules),
            after: Pattern::parse(&after, &rules),
            commands: compile(commands, &rules),
            answers: compile(answers, &rules),
            examples,
            unfinished,
            not_names,
            homophones,
        }
    }

    /// The name and arguments of the command that the whole of `words` is.
    pub fn command(&self, words: &[String]) -> Option<(&str, Arguments)> {
        self.commands.iter().find_map(|(entry, pattern)| {
            Some((entry.meaning.as_str(), self.read(entry, pattern, words)?))
        })
    }

    /// The arguments that `words` give, as an answer to a question about `detail`.
    pub fn answer(&self, detail: Detail, words: &[String]) -> Option<Arguments> {
        let mut answers = self.answers.iter().filter(|(entry, _)| entry.meaning == detail);
        answers.find_map(|(entry, pattern)| self.read(entry, pattern, words))
    }

    pub fn leaves_unfinished(&self, last_word: &str) -> bool {
        has_word(&self.unfinished, last_word)
    }

    fn read<M>(&self, entry: &Entry<M>, pattern: &Pattern, words: &[String]) -> Option<Arguments> {
        let read = |slot: &str, words: &[String]| self.slot(slot, words);
        let matches = [&self.before, pattern, &self.after]
            .iter()
            .fold(vec![Match::default()], |so_far, part| part.extend(so_far, words, &read));
        let whole = matches.into_iter().find(|found| found.length == words.len())?;
        Some(whole.slots.into_iter().chain(entry.with.clone()).collect())
    }

    fn slot(&self, slot: &str, words: &[String]) -> Option<Value> {
        match slot {
            "seconds" => duration::seconds(words).map(Value::from),
            "name" => self.is_name(words).then(|| self.spell_name(words).into()),
            _ => panic!("there is no slot called {slot}"),
        }
    }

    fn spell_name(&self, words: &[String]) -> String {
        words
            .iter()
            .map(|word| self.homophones.get(word).unwrap_or(word).as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// A name does not open with a number: "a timer for five" has lost its unit, not gained a name.
    fn is_name(&self, words: &[String]) -> bool {
        words.len() <= MOST_WORDS_IN_A_NAME
            && words[0].starts_with(char::is_alphabetic)
            && duration::number(&[&words[0]]).is_none()
            && !words.iter().any(|word| has_word(&self.not_names, word) || word.len() > 40)
    }
}

fn has_word(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
