//! Puts a command in another language into English, which the rest of Jarvis then reads.

use std::collections::HashMap;
use std::sync::OnceLock;

use deunicode::deunicode;
use serde::Deserialize;

use super::{Pattern, Reader, Rules, Sentence};

/// The kind of a whole sentence.
const REQUEST: &str = "request";
const MOST_WORDS: usize = 40;
const MOST_WORDS_IN_A_NAME: usize = 3;
const MOST_WORDS_IF_SHORT: usize = 3;
/// A shorter word has too many neighbours to be known by a misspelling.
const FEWEST_LETTERS_IF_MISSPELT: usize = 7;
/// It stands for an apostrophe, because it parts words and "l'heure" is two.
const BREAK: char = '`';

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    examples: String,
    before: String,
    after: String,
    small_words: String,
    rules: Rules,
    /// For each kind, patterns and the English for them.
    kinds: HashMap<String, Vec<(String, String)>>,
}

/// One language's `commands.toml`.
pub struct Phrasebook {
    file: File,
    numbers: Option<text2num::Language>,
    kinds: HashMap<String, Vec<(Pattern, String)>>,
    small_words: Vec<String>,
    short: OnceLock<Vec<Vec<String>>>,
}

/// As patterns and sentences are compared: accents are often left off, by people and by Whisper.
fn plain(text: &str) -> String {
    deunicode(text).replace('\'', " ")
}

/// Whisper spells an unfamiliar word by ear: a letter is wrong, or only its vowels are.
fn is_misspelling(said: &str, word: &str) -> bool {
    let consonants = |word: &str| word.replace(['a', 'e', 'i', 'o', 'u'], "");
    said.len().min(word.len()) >= FEWEST_LETTERS_IF_MISSPELT
        && (strsim::levenshtein(said, word) == 1 || consonants(said) == consonants(word))
}

impl Phrasebook {
    pub(super) fn load(code: &str, source: &str) -> Self {
        let file: File = toml::from_str(source).expect("the tests load every file");
        let rules = file.rules.iter().map(|(name, rule)| (name.clone(), plain(rule))).collect();
        let compile = |(kind, entries): (&String, &Vec<(String, String)>)| {
            let entry = |(pattern, english): &(String, String)| {
                let polite = format!("{} ({pattern}) {}", file.before, file.after);
                let source = if kind == REQUEST { &polite } else { pattern };
                (Pattern::shipped(&plain(source), &rules), english.clone())
            };
            (kind.clone(), entries.iter().map(entry).collect())
        };
        Self {
            numbers: text2num::get_interpreter_for(code),
            kinds: file.kinds.iter().map(compile).collect(),
            small_words: plain(&file.small_words).split_whitespace().map(Into::into).collect(),
            short: OnceLock::new(),
            file,
        }
    }

    /// The English for `text`, if it is one of the sentences.
    pub fn translate(&self, text: &str) -> Option<String> {
        self.read(text, None)
    }

    /// The same, but long words may be misspelt, or split by a hyphen.
    pub fn translate_loosely(&self, text: &str) -> Option<String> {
        let loosely = |text: &str| self.read(text, Some(is_misspelling));
        self.translate(text).or_else(|| loosely(text)).or_else(|| loosely(&text.replace('-', "")))
    }

    fn read(&self, text: &str, is_alike: Option<fn(&str, &str) -> bool>) -> Option<String> {
        let text = text.replace(['\'', '’'], &BREAK.to_string()).replace(['¿', '¡'], "");
        let mut sentence = Sentence::new(&text);
        sentence.words.iter_mut().for_each(|word| *word = deunicode(word));
        let reader = Reader::translating(&sentence, self, is_alike);
        let english =
            reader.slot(REQUEST, Some(sentence.all()).filter(|all| all.len() <= MOST_WORDS)?)?;
        Some(english.as_str()?.replace(BREAK, "'"))
    }

    /// A few sentences with the commands' words in them.
    pub fn examples(&self) -> &str {
        &self.file.examples
    }

    /// Whether a sentence that ends with `word` is not over yet.
    pub fn is_small(&self, word: &str) -> bool {
        self.small_words.contains(&deunicode(word))
    }

    /// Each sentence of a few words that has no slot, as it is spelt.
    pub fn short_sentences(&self) -> &[Vec<String>] {
        self.short.get_or_init(|| {
            let sentences = |(source, _): &(String, String)| {
                let pattern = Pattern::shipped(source, &self.file.rules);
                let owned = |words: Vec<&str>| words.into_iter().map(String::from).collect();
                pattern.sentences(MOST_WORDS_IF_SHORT).into_iter().map(owned).collect::<Vec<_>>()
            };
            self.file.kinds[REQUEST].iter().flat_map(sentences).collect()
        })
    }

    /// The English for some `words` as a slot of this `kind`.
    pub(super) fn slot(
        &self,
        reader: &Reader,
        kind: &str,
        words: std::ops::Range<usize>,
    ) -> Option<String> {
        let (own, written) =
            (&reader.sentence.words[words.clone()], reader.sentence.written(words.clone()));
        let written = written.trim_matches(BREAK);
        match kind {
            "text" => Some(written.into()),
            "label" => {
                let is_name = |word: &String| !self.is_small(word) && self.count(word).is_none();
                (own.len() <= MOST_WORDS_IN_A_NAME && own.iter().all(is_name))
                    .then(|| written.into())
            }
            "count" => self.count(&own.join(" ")).or_else(|| self.count(&written.to_lowercase())),
            // "7:30".
            "figures" => {
                (own.len() == 1 && own[0].contains([':', '.'])).then(|| own[0].replace('.', ":"))
            }
            _ => self.kinds.get(kind)?.iter().find_map(|(pattern, english)| {
                let fields = reader.matches(pattern, words.clone())?.fields;
                // In one pass, so that braces in the user's own words stay as they are.
                let pieces = english.split(['{', '}']).zip([false, true].into_iter().cycle());
                let filled = pieces.map(|(piece, is_slot)| match is_slot {
                    true => fields.get(piece).and_then(|value| value.as_str()).unwrap_or_default(),
                    false => piece,
                });
                Some(filled.collect::<String>().trim().into())
            }),
        }
    }

    fn count(&self, words: &str) -> Option<String> {
        let spelt = || text2num::text2digits(words, self.numbers.as_ref()?).ok();
        let is_figures = |text: &String| text.parse::<u32>().is_ok();
        Some(words.to_owned()).filter(is_figures).or_else(spelt).filter(is_figures)
    }
}
