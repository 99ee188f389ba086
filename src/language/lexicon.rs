//! A language's words for numbers, times, sums, units and places, loaded from its data files.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Pattern, Rules};

const FILES: [&str; 8] = [
    include_str!("../../languages/en/words.toml"),
    include_str!("../../languages/en/times.toml"),
    include_str!("../../languages/en/sums.toml"),
    include_str!("../../languages/en/units.toml"),
    include_str!("../../languages/en/places.toml"),
    include_str!("../../languages/en/memory.toml"),
    include_str!("../../languages/en/desktop-words.toml"),
    include_str!("../../languages/en/household.toml"),
];

/// The English lexicon.
pub static ENGLISH: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

/// Apart from the lexicon, whose patterns are spelt with it.
pub(super) static SPELLINGS: LazyLock<HashMap<String, String>> =
    LazyLock::new(|| File::parse(FILES[0]).spellings);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    spellings: HashMap<String, String>,
    sets: HashMap<String, String>,
    rules: Rules,
    kinds: HashMap<String, Vec<String>>,
    values: HashMap<String, HashMap<String, String>>,
}

impl File {
    fn parse(text: &str) -> Self {
        toml::from_str(text).expect("the tests load every file")
    }
}

/// What slots are read with.
#[derive(Default)]
pub struct Lexicon {
    /// Rules that any pattern may use.
    pub rules: Rules,
    /// Kinds of slot whose value is the fields of a pattern.
    pub(super) kinds: HashMap<String, Pattern>,
    /// Kinds of slot that are looked up: for each, the value of each phrase.
    pub(super) values: HashMap<String, HashMap<String, String>>,
    /// The pattern that each of those values was written with.
    sources: HashMap<String, HashMap<String, String>>,
    sets: HashMap<String, HashSet<String>>,
}

impl Lexicon {
    fn load() -> Self {
        let mut lexicon = Self::default();
        for file in FILES.map(File::parse) {
            lexicon.rules.extend(file.rules);
            for (name, words) in file.sets {
                lexicon.sets.insert(name, words.split_whitespace().map(Into::into).collect());
            }
            for (kind, forms) in file.kinds {
                lexicon.kinds.insert(kind, Pattern::shipped(&forms.join(" | "), &lexicon.rules));
            }
            for (kind, values) in file.values {
                let phrases = lexicon.values.entry(kind.clone()).or_default();
                for (value, forms) in &values {
                    for phrase in Pattern::shipped(forms, &lexicon.rules).sentences(usize::MAX) {
                        let other = phrases.insert(phrase.join(" "), value.clone());
                        assert!(
                            other.is_none_or(|other| other == *value),
                            "{phrase:?} is used twice"
                        );
                    }
                }
                lexicon.sources.insert(kind, values);
            }
        }
        lexicon
    }

    /// Whether `word` is in one of the `[sets]`.
    pub fn is(&self, set: &str, word: &str) -> bool {
        self.sets[set].contains(word)
    }

    /// Whether a slot may be of this kind.
    pub fn has_kind(&self, kind: &str) -> bool {
        super::slots::is_built_in(kind)
            || self.kinds.contains_key(kind)
            || self.values.contains_key(kind)
    }

    /// The value of a phrase among the `[values]` of one kind.
    pub fn value(&self, kind: &str, phrase: &str) -> Option<&str> {
        self.values[kind].get(phrase).map(String::as_str)
    }

    /// The ways to say a value of one of the `[values]`, as they are written there.
    pub fn forms(&self, kind: &str, value: &str) -> impl Iterator<Item = &str> {
        self.sources[kind].get(value).into_iter().flat_map(|forms| forms.split('|').map(str::trim))
    }
}
