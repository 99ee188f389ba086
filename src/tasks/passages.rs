//! Cuts pages into passages that can be quoted, and ranks those for a question with BM25.

use std::collections::{BTreeMap, BTreeSet};

use unicode_segmentation::UnicodeSegmentation;

use crate::language::ENGLISH;
use crate::language::wording::one_line;

/// In bytes. A passage takes sentences until it has the first, and none is longer than the second.
const ENOUGH: usize = 140;
const LONGEST: usize = 480;
/// Anything shorter is a heading, a caption or a button.
const SHORTEST: usize = 30;
/// BM25's usual `k1`, and a low `b` since passages differ little in length.
const SATURATION: f32 = 1.2;
const LENGTH_MATTERS: f32 = 0.3;
/// How much a word counts if it is only in the page's title, or only in the task's request.
const IN_TITLE: f32 = 0.5;
const OF_THE_TOPIC: f32 = 0.6;
/// A passage that scores under this share of the best is not offered.
const LEAST_OF_BEST: f32 = 0.5;
/// Each passage that is taken from a page scales the score of its next by this.
const SAME_PAGE: f32 = 0.85;
/// Passages that share this much are one, as when two sites print one report.
const ALIKE: f32 = 0.8;

/// Some words of a page, and that page's place among those that were ranked.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub page: usize,
    pub text: String,
}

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
            let from = sentence.as_ptr().addr() - paragraph.as_ptr().addr();
            let end = from + sentence.len();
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

/// The words of `text` that say what it is about, without their endings.
pub fn terms(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(['\'', '’']).flat_map(str::unicode_words).map(str::to_lowercase);
    words.filter(|word| !ENGLISH.is("common_words", word)).map(|word| stem(&word).into())
}

fn stem(word: &str) -> &str {
    let endings = [
        "ations", "ation", "ating", "ated", "ates", "ate", "ings", "ing", "ies", "ied", "ers",
        "er", "ed", "es", "ly", "s", "e", "y",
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

/// Whether one of two texts says little that the other does not.
pub fn alike(one: &str, other: &str) -> bool {
    shared(one, other).max(shared(other, one)) >= ALIKE
}

/// The `most` passages that best answer `question`, which is part of `topic`, best first. Each of
/// `pages` is a title and a text. None is like another, or like one that is `taken`.
pub fn best(
    pages: impl Iterator<Item = (String, String)>,
    (question, topic): (&str, &str),
    taken: &[String],
    most: usize,
) -> Vec<Passage> {
    let mut scored = score(pages, question, topic);
    let bar = scored.iter().map(|(score, _)| score * LEAST_OF_BEST).fold(0.0, f32::max);
    scored.retain(|(score, _)| *score >= bar);
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    scored.truncate(20 * most);
    let mut chosen: Vec<Passage> = Vec::new();
    while chosen.len() < most && !scored.is_empty() {
        let (_, next) = scored.remove(0);
        let mut known = chosen.iter().map(|passage| &passage.text).chain(taken);
        if !known.any(|text| alike(text, &next.text)) {
            let same_page = scored.iter_mut().filter(|(_, passage)| passage.page == next.page);
            same_page.for_each(|(score, _)| *score *= SAME_PAGE);
            scored.sort_by(|one, other| other.0.total_cmp(&one.0));
            chosen.push(next);
        }
    }
    chosen
}

/// Only passages that have a term of their own, and two with their title's, are kept.
fn score(
    pages: impl Iterator<Item = (String, String)>,
    question: &str,
    topic: &str,
) -> Vec<(f32, Passage)> {
    let weights: BTreeMap<String, f32> = (terms(topic).map(|term| (term, OF_THE_TOPIC)))
        .chain(terms(question).map(|term| (term, 1.0)))
        .collect();
    let (mut found, mut holders) = (Vec::new(), BTreeMap::<String, f32>::new());
    let (mut count, mut all_lengths) = (0.0, 0.0);
    let wanted =
        |text: &str| terms(text).filter(|term| weights.contains_key(term)).collect::<Vec<_>>();
    for (page, (title, text)) in pages.enumerate() {
        let titled: BTreeMap<String, f32> =
            wanted(&title).into_iter().map(|term| (term, IN_TITLE)).collect();
        for text in split(&text) {
            (count, all_lengths) = (count + 1.0, all_lengths + text.len() as f32);
            let (own, mut counts) = (wanted(&text), titled.clone());
            own.iter().for_each(|term| *counts.entry(term.clone()).or_default() += 1.0);
            counts.keys().for_each(|term| *holders.entry(term.clone()).or_default() += 1.0);
            if !own.is_empty() && counts.len() >= weights.len().div_ceil(2).min(2) {
                found.push((counts, Passage { page, text }));
            }
        }
    }
    let score = |(counts, passage): (BTreeMap<String, f32>, Passage)| {
        let length = passage.text.len() as f32 * count / all_lengths;
        let damping = SATURATION * (1.0 - LENGTH_MATTERS + LENGTH_MATTERS * length);
        let part = |(term, times): (&String, &f32)| {
            // The pages were all found by these terms, so a common one still counts.
            let rarity = (2.0 + (count - holders[term] + 0.5) / (holders[term] + 0.5)).ln();
            weights[term] * rarity * times / (times + damping)
        };
        (counts.iter().map(part).sum::<f32>(), passage)
    };
    found.into_iter().map(score).collect()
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

    #[test]
    fn the_passages_that_answer_come_first_and_only_once() {
        let [fare, dogs, other] = [
            "A ticket for the ferry costs nine euros, and children pay half.",
            "Dogs are welcome on the ferry if they stay on the open deck.",
            "The bakery by the harbour sells rye bread on most mornings.",
        ];
        let pages = || {
            [format!("{other}\n\n{dogs}\n\n{fare}"), fare.into()]
                .map(|text| ("Island".into(), text))
                .into_iter()
        };
        let ask = |question, taken: &[String]| {
            let found = best(pages(), (question, "the island ferry"), taken, 5);
            found.into_iter().map(|passage| passage.text).collect::<Vec<_>>()
        };
        assert_eq!(ask("What do tickets cost?", &[]), [fare]);
        assert_eq!(ask("Is a dog welcome?", &[])[0], dogs);
        assert_eq!(ask("What do tickets cost?", &[fare.into()]), [""; 0]);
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
