//! Matches patterns against one sentence.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

use super::phrasebook::Phrasebook;
use super::{Pattern, Sentence, slots};

/// A user's own pattern could otherwise backtrack for hours. No shipped one comes near.
const MOST_STEPS: usize = 5_000_000;

/// The values that a match found, by name.
pub type Fields = serde_json::Map<String, Value>;

/// What a pattern found.
pub struct Match {
    /// The value of each field.
    pub fields: Fields,
    /// Which words its slots took.
    pub slots: Vec<Range<usize>>,
}

/// A sentence being read. It remembers each slot, since many patterns ask for the same ones.
pub struct Reader<'a> {
    /// What is being read.
    pub sentence: &'a Sentence<'a>,
    known: RefCell<HashMap<String, Slots>>,
    steps: Cell<usize>,
    /// What its slots are read with, if it is not in English.
    phrasebook: Option<&'a Phrasebook>,
    /// Whether a word of the sentence will do for another in a pattern.
    is_alike: Option<fn(&str, &str) -> bool>,
}

/// What each run of words has been found to be, as one kind of slot.
type Slots = HashMap<Range<usize>, Option<Value>>;
/// The fields found so far, in order, with the words of each.
type Trail<'p> = Vec<(&'p str, Value, Range<usize>)>;
/// Matches the rest of a pattern from a position.
type Then<'t, 'p> = &'t mut dyn FnMut(usize, &mut Trail<'p>) -> bool;

impl<'a> Reader<'a> {
    /// Starts with nothing known.
    pub fn new(sentence: &'a Sentence<'a>) -> Self {
        Self {
            sentence,
            known: RefCell::default(),
            steps: Cell::new(0),
            phrasebook: None,
            is_alike: None,
        }
    }

    /// For a sentence in another language. The value of each slot is the English for it.
    pub(super) fn translating(
        sentence: &'a Sentence<'a>,
        phrasebook: &'a Phrasebook,
        is_alike: Option<fn(&str, &str) -> bool>,
    ) -> Self {
        Self { phrasebook: Some(phrasebook), is_alike, ..Self::new(sentence) }
    }

    /// The first way in which `pattern` matches exactly these `words`.
    pub fn matches(&self, pattern: &Pattern, words: Range<usize>) -> Option<Match> {
        let mut trail = Trail::new();
        let whole = self.walk(pattern, words.clone(), &mut trail, &mut |at, _| at == words.end);
        whole.then(|| Match::of(trail))
    }

    /// Each place where `pattern` can end if it starts with `words`, in the order that it prefers.
    pub fn ends(&self, pattern: &Pattern, words: Range<usize>) -> Vec<usize> {
        let mut ends = Vec::new();
        self.walk(pattern, words, &mut Trail::new(), &mut |at, _| {
            if !ends.contains(&at) {
                ends.push(at);
            }
            false
        });
        ends
    }

    /// The value of `words` as a slot of this `kind`, if they are one.
    pub fn slot(&self, kind: &str, words: Range<usize>) -> Option<Value> {
        if words.is_empty() || words.len() > slots::most_words(kind) {
            return None;
        }
        if let Some(known) = self.known.borrow().get(kind).and_then(|known| known.get(&words)) {
            return known.clone();
        }
        let remember = |value| {
            self.known.borrow_mut().entry(kind.into()).or_default().insert(words.clone(), value)
        };
        // A kind that begins with itself, as a sum does, must not come back to the same words.
        remember(None);
        let value = match self.phrasebook {
            Some(phrasebook) => phrasebook.slot(self, kind, words.clone()).map(Value::from),
            None => slots::read(self, kind, words.clone()),
        };
        remember(value.clone());
        value
    }

    fn is_word(&self, at: usize, word: &str) -> bool {
        let said = &self.sentence.words[at];
        said == word || self.is_alike.is_some_and(|is_alike| is_alike(said, word))
    }

    fn walk<'p>(
        &self,
        pattern: &'p Pattern,
        Range { start: at, end }: Range<usize>,
        trail: &mut Trail<'p>,
        then: Then<'_, 'p>,
    ) -> bool {
        if self.steps.replace(self.steps.get() + 1) > MOST_STEPS {
            return false;
        }
        match pattern {
            Pattern::Word(word) => at < end && self.is_word(at, word) && then(at + 1, trail),
            Pattern::Anything => (at..=end).any(|next| then(next, trail)),
            Pattern::Set(field, value) => fill(trail, field, value.clone(), at..at, then),
            Pattern::Slot { field, kind, lazy } => {
                let mut nexts = at + 1..=end.min(at.saturating_add(slots::most_words(kind)));
                let attempt = |next| {
                    let value = self.slot(kind, at..next);
                    value.is_some_and(|value| fill(trail, field, value, at..next, then))
                };
                if *lazy { nexts.any(attempt) } else { nexts.rev().any(attempt) }
            }
            Pattern::Choice(options) => {
                options.iter().any(|option| self.walk(option, at..end, trail, then))
            }
            Pattern::Sequence(parts) => self.walk_all(parts, at..end, trail, then),
            Pattern::Repeat(part) => self.walk(part, at..end, trail, &mut |next, trail| {
                (next > at && self.walk(pattern, next..end, trail, then)) || then(next, trail)
            }),
        }
    }

    fn walk_all<'p>(
        &self,
        parts: &'p [Pattern],
        words: Range<usize>,
        trail: &mut Trail<'p>,
        then: Then<'_, 'p>,
    ) -> bool {
        let Some((first, rest)) = parts.split_first() else { return then(words.start, trail) };
        self.walk(first, words.clone(), trail, &mut |next, trail| {
            self.walk_all(rest, next..words.end, trail, then)
        })
    }
}

/// Gives a field its value and goes on. No field but a list may have two different values.
fn fill<'p>(
    trail: &mut Trail<'p>,
    field: &'p str,
    value: Value,
    words: Range<usize>,
    then: Then<'_, 'p>,
) -> bool {
    if !field.starts_with('+') && trail.iter().any(|(name, old, _)| *name == field && *old != value)
    {
        return false;
    }
    trail.push((field, value, words.clone()));
    then(words.end, trail) || trail.pop().is_none()
}

impl Match {
    fn of(trail: Trail) -> Self {
        let slots = trail.iter().map(|(.., words)| words.clone()).filter(|words| !words.is_empty());
        let (slots, mut fields) = (slots.collect(), Fields::new());
        for (field, value, _) in trail {
            match field.strip_prefix('+') {
                None => drop(fields.insert(field.into(), value)),
                Some(field) => {
                    let list = fields.entry(field).or_insert(Value::Array(vec![]));
                    list.as_array_mut().into_iter().for_each(|list| list.push(value.clone()));
                }
            }
        }
        Self { fields, slots }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(pattern: &str, text: &str) -> Option<Value> {
        let (pattern, sentence) =
            (Pattern::parse(pattern, &Default::default()).unwrap(), Sentence::new(text));
        Reader::new(&sentence).matches(&pattern, sentence.all()).map(|found| found.fields.into())
    }

    #[test]
    fn choices_slots_and_lists() {
        let pattern = "What's (on {on=true} | off) [the] ({+sizes:1-9})+ * for {text}";
        assert_eq!(
            read(pattern, "what is on 3 four, you know, for Tea for Two?"),
            Some(json!({"on": true, "sizes": [3, 4], "text": "Tea for Two"}))
        );
        assert_eq!(read(pattern, "what is off the 10 for tea"), None);
    }

    #[test]
    fn a_pattern_that_backtracks_without_end_gives_up() {
        assert_eq!(read("((* a)+)+ b", &"a ".repeat(90)), None);
    }

    #[test]
    fn a_mistake_in_a_pattern_is_named() {
        for (pattern, mistake) in [
            ("(a|b", "\"(\" is never closed"),
            ("a]", "\"]\" closes nothing"),
            ("<nope>", "there is no rule <nope>"),
            ("{text", "\"{\" is never closed"),
            (&"(".repeat(9999), "brackets are more than 32 deep"),
        ] {
            assert_eq!(Pattern::parse(pattern, &Default::default()).unwrap_err(), mistake);
        }
    }
}
