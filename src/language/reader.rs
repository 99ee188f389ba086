//! Matches patterns against one sentence.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::slice;

use serde_json::Value;

use super::phrasebook::Phrasebook;
use super::{Pattern, Sentence, slots};

/// A user's own pattern could otherwise backtrack for hours.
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
/// The places that a repeat has reached, each with the fields that later ones must agree with.
type Tried<'p> = HashSet<(usize, BTreeMap<&'p str, Value>)>;
/// Matches the rest of a pattern from a position.
type Then<'t, 'p> = &'t mut dyn FnMut(usize, &mut Trail<'p>) -> bool;

/// Whether a pattern can begin at a place, to judge by one word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Opening {
    Impossible,
    /// Only by taking no words.
    Empty,
    Possible,
}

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
        if !self.take_a_step() {
            return false;
        }
        match pattern {
            Pattern::Word(word) => at < end && self.is_word(at, word) && then(at + 1, trail),
            Pattern::Anything => (at..=end).any(|next| then(next, trail)),
            Pattern::Set(field, value) => fill(trail, field, value.clone(), at..at, then),
            Pattern::Slot { .. } => self.walk_all(slice::from_ref(pattern), at..end, trail, then),
            Pattern::Choice(options) => {
                options.iter().any(|option| self.walk(option, at..end, trail, then))
            }
            Pattern::Sequence(parts) => self.walk_all(parts, at..end, trail, then),
            Pattern::Repeat(part) => self.repeat(part, at..end, trail, &mut Tried::new(), then),
        }
    }

    /// "Monday Tuesday Friday" can be parted in many ways. Going on from one place with the same
    /// fields is tried only once, or the work would double with each word.
    fn repeat<'p>(
        &self,
        part: &'p Pattern,
        words: Range<usize>,
        trail: &mut Trail<'p>,
        tried: &mut Tried<'p>,
        then: Then<'_, 'p>,
    ) -> bool {
        self.walk(part, words.clone(), trail, &mut |next, trail| {
            if next == words.start {
                return then(next, trail);
            }
            let binding = trail.iter().filter(|(field, ..)| !field.starts_with('+'));
            let fields = binding.map(|(field, value, _)| (*field, value.clone())).collect();
            tried.insert((next, fields))
                && (self.repeat(part, next..words.end, trail, tried, then) || then(next, trail))
        })
    }

    fn walk_all<'p>(
        &self,
        parts: &'p [Pattern],
        words: Range<usize>,
        trail: &mut Trail<'p>,
        then: Then<'_, 'p>,
    ) -> bool {
        let Some((first, rest)) = parts.split_first() else { return then(words.start, trail) };
        let Range { start: at, end } = words;
        let then = &mut |next, trail: &mut Trail<'p>| self.walk_all(rest, next..end, trail, then);
        let Pattern::Slot { field, kind, lazy } = first else {
            return self.walk(first, words, trail, then);
        };
        let mut nexts = at + 1..=end.min(at.saturating_add(slots::most_words(kind)));
        // Reading a slot can cost much, so the word after it is looked at first.
        let attempt = |next| {
            self.take_a_step()
                && self.opening_of_all(rest, next..end) != Opening::Impossible
                && (self.slot(kind, at..next))
                    .is_some_and(|value| fill(trail, field, value, at..next, then))
        };
        if *lazy { nexts.any(attempt) } else { nexts.rev().any(attempt) }
    }

    fn take_a_step(&self) -> bool {
        self.steps.replace(self.steps.get() + 1) <= MOST_STEPS
    }

    fn opening(&self, pattern: &Pattern, words: Range<usize>) -> Opening {
        match pattern {
            Pattern::Word(word) if words.is_empty() || !self.is_word(words.start, word) => {
                Opening::Impossible
            }
            Pattern::Word(_) | Pattern::Slot { .. } | Pattern::Anything => Opening::Possible,
            Pattern::Set(..) => Opening::Empty,
            Pattern::Choice(options) => {
                let all = options.iter().map(|option| self.opening(option, words.clone()));
                all.max().unwrap_or(Opening::Impossible)
            }
            Pattern::Sequence(parts) => self.opening_of_all(parts, words),
            Pattern::Repeat(part) => self.opening(part, words),
        }
    }

    fn opening_of_all(&self, parts: &[Pattern], words: Range<usize>) -> Opening {
        let mut all = parts.iter().map(|part| self.opening(part, words.clone()));
        all.find(|opening| *opening != Opening::Empty).unwrap_or(Opening::Empty)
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
    fn a_long_sum_or_run_of_days_takes_few_steps() {
        for (kind, text, is_one) in [
            ("arithmetic", ["12"; 50].join(" + "), true),
            ("moment", "Thursday ".repeat(30) + "perhaps", false),
        ] {
            let sentence = Sentence::new(&text);
            let reader = Reader::new(&sentence);
            assert_eq!(reader.slot(kind, sentence.all()).is_some(), is_one);
            assert!(reader.steps.get() < MOST_STEPS / 20, "{kind}: {}", reader.steps.get());
        }
    }

    #[test]
    fn a_pattern_that_backtracks_without_end_gives_up() {
        assert_eq!(read("(* a)+ * * * * * * * * b", &"a ".repeat(90)), None);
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
