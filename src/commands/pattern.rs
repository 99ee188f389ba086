//! Sentence patterns: `(a|b)` is a choice, `[a]` is optional, `<rule>` is named, `{slot}` is read.

use std::collections::HashMap;
use std::iter::Peekable;

use serde_json::Value;

#[derive(Debug)]
pub enum Pattern {
    Word(String),
    Slot(String),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
}

/// One way of matching the start of a sentence.
#[derive(Clone, Default)]
pub struct Match {
    /// How many words it took.
    pub length: usize,
    pub slots: serde_json::Map<String, Value>,
}

/// Gives the value of a slot for some words, if they are one.
pub type SlotReader<'a> = &'a dyn Fn(&str, &[String]) -> Option<Value>;

impl Pattern {
    /// Panics on a mistake, because patterns ship inside the program and the tests load them all.
    pub fn parse(source: &str, rules: &HashMap<String, String>) -> Self {
        let spaced = "()[]|"
            .chars()
            .fold(source.to_owned(), |text, mark| text.replace(mark, &format!(" {mark} ")));
        let mut tokens = spaced.split_whitespace().peekable();
        let pattern = Self::choice(&mut tokens, rules);
        assert!(tokens.next().is_none(), "unbalanced brackets in {source}");
        pattern
    }

    fn choice<'a>(
        tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
        rules: &HashMap<String, String>,
    ) -> Self {
        let mut options = vec![Self::sequence(tokens, rules)];
        while tokens.next_if_eq(&"|").is_some() {
            options.push(Self::sequence(tokens, rules));
        }
        Self::Choice(options)
    }

    fn sequence<'a>(
        tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
        rules: &HashMap<String, String>,
    ) -> Self {
        let mut parts = Vec::new();
        while let Some(token) = tokens.next_if(|token| !["|", ")", "]"].contains(token)) {
            let inside = |open, close| token.strip_prefix(open)?.strip_suffix(close);
            parts.push(if token == "(" || token == "[" {
                let (group, optional) = (Self::choice(tokens, rules), token == "[");
                assert_eq!(
                    tokens.next(),
                    Some(if optional { "]" } else { ")" }),
                    "unbalanced brackets"
                );
                if optional { Self::Choice(vec![group, Self::Sequence(vec![])]) } else { group }
            } else if let Some(rule) = inside('<', '>') {
                Self::parse(&rules[rule], rules)
            } else if let Some(slot) = inside('{', '}') {
                Self::Slot(slot.into())
            } else {
                Self::Word(token.into())
            });
        }
        Self::Sequence(parts)
    }

    /// Every way to carry on each of the matches in `so_far`, earlier choices first.
    pub fn extend(&self, mut so_far: Vec<Match>, words: &[String], read: SlotReader) -> Vec<Match> {
        match self {
            _ if so_far.is_empty() => so_far,
            Self::Word(word) => {
                so_far.retain(|found| words.get(found.length) == Some(word));
                so_far.iter_mut().for_each(|found| found.length += 1);
                so_far
            }
            Self::Slot(slot) => {
                so_far.iter().flat_map(|found| found.filling(slot, words, read)).collect()
            }
            Self::Sequence(parts) => {
                parts.iter().fold(so_far, |so_far, part| part.extend(so_far, words, read))
            }
            Self::Choice(options) => options
                .iter()
                .flat_map(|option| option.extend(so_far.clone(), words, read))
                .collect(),
        }
    }
}

impl Match {
    fn filling(
        &self,
        slot: &str,
        words: &[String],
        read: SlotReader,
    ) -> impl Iterator<Item = Self> {
        (self.length + 1..=words.len()).rev().filter_map(move |length| {
            let value = read(slot, &words[self.length..length])?;
            let mut slots = self.slots.clone();
            slots.insert(slot.into(), value);
            Some(Self { length, slots })
        })
    }
}
