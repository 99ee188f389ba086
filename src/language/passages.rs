//! Cuts pages into passages that can be quoted, and compares texts by their words.

use std::collections::{BTreeSet, HashMap};
use std::range::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::language::ENGLISH;
use crate::language::wording::{one_line, short_line};

/// In bytes. A passage takes sentences until it has the first, and none is longer than the second.
const ENOUGH: usize = 140;
const LONGEST: usize = 480;
/// Anything shorter is a heading, a caption or a button.
const SHORTEST: usize = 30;

/// The sentences of a text that has no line breaks.
pub fn sentences(line: &str) -> Vec<&str> {
    let (mut sentences, mut start, mut within_marks) = (Vec::new(), 0, false);
    for (at, piece) in line.split_sentence_bound_indices() {
        let (end, last) = (at + piece.len(), piece.split_whitespace().last().unwrap_or_default());
        let abbreviated = last.strip_suffix('.').is_some_and(|word| {
            let initial = word
                .rsplit('.')
                .next()
                .is_some_and(|end| end.chars().count() == 1 && end.starts_with(char::is_uppercase));
            initial || ENGLISH.is("abbreviations", &word.to_lowercase())
        });
        within_marks ^= piece.matches(['"', '“', '”']).count() % 2 == 1;
        let goes_on = abbreviated || (within_marks && end - start < LONGEST / 2);
        if !goes_on || end == line.len() {
            sentences.push(line[start..end].trim());
            start = end;
        }
    }
    sentences
}

/// The passages of `text`, each of which differs from its words there only in whitespace.
pub fn split(text: &str) -> Vec<String> {
    let mut passages = Vec::new();
    for paragraph in text.split("\n\n").map(one_line) {
        let mut start = 0;
        let mut end_at = |end: usize, start: &mut usize| {
            passages.push(paragraph[*start..end].trim().to_owned());
            *start = end;
        };
        for sentence in sentences(&paragraph) {
            let Range { start: from, end } =
                paragraph.substr_range(sentence).expect("it is a part of the paragraph");
            if from - start >= ENOUGH || end - start > LONGEST {
                end_at(from, &mut start);
            }
            while end - start > LONGEST {
                let most = &paragraph[start..paragraph.floor_char_boundary(start + LONGEST)];
                let length = most.rfind(' ').filter(|&space| space > 0).unwrap_or(most.len());
                end_at(start + length, &mut start);
            }
        }
        end_at(paragraph.len(), &mut start);
    }
    passages.retain(|passage| passage.len() >= SHORTEST);
    passages
}

/// So many sentences of `text` as have most of its commonest words, in their own order.
pub fn main_sentences(text: &str, most: usize) -> Vec<String> {
    let mut counts = HashMap::<String, f32>::new();
    terms(text).for_each(|term| *counts.entry(term).or_default() += 1.0);
    let paragraphs = text.split("\n\n").flat_map(|paragraph| {
        // A PDF breaks its lines within sentences, while a list or a table has an entry to a line.
        let is_prose =
            paragraph.trim_end().ends_with(['.', '?', '!']) && !paragraph.starts_with(['#', '-']);
        if is_prose { vec![one_line(paragraph)] } else { paragraph.lines().map(one_line).collect() }
    });
    let paragraphs: Vec<String> = paragraphs.collect();
    let score = |(place, sentence): &(usize, &str)| {
        let own: BTreeSet<String> = terms(sentence).collect();
        let weight: f32 =
            own.iter().filter_map(|term| counts.get(term)).map(|count| count.ln_1p()).sum();
        let fits = (SHORTEST..LONGEST).contains(&sentence.len()) && !sentence.starts_with('#');
        (
            fits,
            (1000.0 * weight / (own.len() as f32 + 8.0) * (1.0 + 1.0 / (2.0 + *place as f32)))
                as u32,
        )
    };
    let mut all: Vec<_> =
        paragraphs.iter().flat_map(|paragraph| sentences(paragraph)).enumerate().collect();
    all.sort_by_cached_key(|sentence| std::cmp::Reverse(score(sentence)));
    all.truncate(most);
    all.sort_unstable();
    all.into_iter()
        .map(|(_, sentence)| short_line(sentence.trim_start_matches(['#', '-', ' ']), LONGEST))
        .collect()
}

/// The words of `text` that say what it is about, without their endings.
pub fn terms(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(['\'', '’']).flat_map(str::unicode_words).map(str::to_lowercase);
    words.filter(|word| !ENGLISH.is("common_words", word)).map(|word| stem(&word).into())
}

/// A lower-case word without its ending.
pub fn stem(word: &str) -> &str {
    let endings = [
        "ments", "ment", "ations", "ation", "ating", "ated", "ates", "ate", "ings", "ing", "ies",
        "ied", "ers", "er", "ed", "es", "ly", "s", "e", "y",
    ];
    let stem = |ending| {
        word.strip_suffix(ending)
            .filter(|stem| stem.len() >= 3 && !(ending == "s" && stem.ends_with('s')))
    };
    endings.into_iter().find_map(stem).unwrap_or(word)
}

/// The share of the terms of `text` that are in `other`.
pub fn shared(text: &str, other: &str) -> f32 {
    let (own, other): (BTreeSet<_>, BTreeSet<_>) = (terms(text).collect(), terms(other).collect());
    own.intersection(&other).count() as f32 / own.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_title_or_an_initial_ends_no_sentence() {
        let line =
            "Dr. Lee met J. Doe in the U.S. Senate. She said \"Go. Now.\" It cost 2.5 euros.";
        assert_eq!(sentences(line).len(), 3, "{:?}", sentences(line));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_passage_is_short_and_in_its_page(text in "([A-Zé語][a-z語]{0,90}[ .\"\n。]{0,3}){0,40}") {
            for passage in split(&text) {
                prop_assert!(passage.len() <= LONGEST && one_line(&text).contains(&passage));
            }
        }
    }
}
