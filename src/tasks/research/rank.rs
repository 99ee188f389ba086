//! Finds the passages that bear on a question, with BM25 and no model.

use std::collections::{BTreeMap, BTreeSet};

use crate::language::passages::{shared, split, terms};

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
/// A page that is less than this much about the subject, beside the best, was a stray result.
const ON_THE_SUBJECT: f32 = 0.6;
/// A page with a term this many times is half as surely about it as one with the term in its title.
const MENTIONS: f32 = 3.0;
/// In bytes. A shorter passage is seldom a whole thought.
const FULL: f32 = 120.0;

/// How many times each term is there.
type Counts = BTreeMap<String, f32>;

/// Some words of a page, and that page's place among those that were ranked.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub page: usize,
    pub text: String,
}

/// The `most` passages that best answer `question`, which is part of `topic`, best first. Each of
/// `pages` is a title and a text. None is like another, or like one that is `taken`.
pub fn best(
    pages: &[(&str, String)],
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

/// Whether one of two texts says little that the other does not.
fn alike(one: &str, other: &str) -> bool {
    shared(one, other).max(shared(other, one)) >= ALIKE
}

/// The places of the pages that are about what `question` shares with `topic`. Without this, a page
/// that only has the question's other words, such as "price" and "problems", would answer it.
fn on_the_subject(pages: &[(&str, String)], question: &str, topic: &str) -> Vec<usize> {
    let (asked, all): (BTreeSet<_>, BTreeSet<_>) =
        (terms(question).collect(), terms(topic).collect());
    let subject = if asked.is_disjoint(&all) { all } else { &asked & &all };
    let fit = |(title, text): &(&str, String)| {
        let mut counts = Counts::new();
        terms(text)
            .filter(|term| subject.contains(term))
            .for_each(|term| *counts.entry(term).or_default() += 1.0);
        counts.values_mut().for_each(|times| *times /= *times + MENTIONS);
        counts.extend(terms(title).filter(|term| subject.contains(term)).map(|term| (term, 1.0)));
        counts.values().sum::<f32>()
    };
    let fits: Vec<f32> = pages.iter().map(fit).collect();
    let bar = fits.iter().copied().fold(0.0, f32::max) * ON_THE_SUBJECT;
    (0..pages.len()).filter(|&place| fits[place] >= bar).collect()
}

/// How likely the passage at this `place` in its page is to state something, whatever its words.
fn promise(text: &str, place: usize) -> f32 {
    let is_statement = text.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '!', '。']);
    let opening = 1.0 + 1.0 / (4.0 + place as f32);
    (text.len() as f32 / FULL).clamp(0.5, 1.0) * opening * if is_statement { 1.0 } else { 0.7 }
}

/// Only passages that have a term of their own, and two with their title's, are kept.
fn score(pages: &[(&str, String)], question: &str, topic: &str) -> Vec<(f32, Passage)> {
    let weights: Counts = (terms(topic).map(|term| (term, OF_THE_TOPIC)))
        .chain(terms(question).map(|term| (term, 1.0)))
        .collect();
    let (mut found, mut holders) = (Vec::new(), Counts::new());
    let (mut count, mut all_lengths) = (0.0, 0.0);
    let wanted =
        |text: &str| terms(text).filter(|term| weights.contains_key(term)).collect::<Vec<_>>();
    for page in on_the_subject(pages, question, topic) {
        let (title, text) = &pages[page];
        let titled: Counts = wanted(title).into_iter().map(|term| (term, IN_TITLE)).collect();
        for (place, text) in split(text).into_iter().enumerate() {
            (count, all_lengths) = (count + 1.0, all_lengths + text.len() as f32);
            let (own, mut counts) = (wanted(&text), titled.clone());
            own.iter().for_each(|term| *counts.entry(term.clone()).or_default() += 1.0);
            counts.keys().for_each(|term| *holders.entry(term.clone()).or_default() += 1.0);
            if !own.is_empty() && counts.len() >= weights.len().div_ceil(2).min(2) {
                found.push((counts, promise(&text, place), Passage { page, text }));
            }
        }
    }
    let score = |(counts, promise, passage): (Counts, f32, Passage)| {
        let length = passage.text.len() as f32 * count / all_lengths;
        let damping = SATURATION * (1.0 - LENGTH_MATTERS + LENGTH_MATTERS * length);
        let part = |(term, times): (&String, &f32)| {
            // The pages were all found by these terms, so a common one still counts.
            let rarity = (2.0 + (count - holders[term] + 0.5) / (holders[term] + 0.5)).ln();
            weights[term] * rarity * times / (times + damping)
        };
        (promise * counts.iter().map(part).sum::<f32>(), passage)
    };
    found.into_iter().map(score).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_passages_that_answer_come_first_and_once_and_from_no_stray_page() {
        let [fare, dogs, other, stray] = [
            "A ticket for the ferry costs nine euros, and children pay half.",
            "Dogs are welcome on the ferry if they stay on the open deck.",
            "The bakery by the harbour sells rye bread on most mornings.",
            "Opera tickets cost more than ever, and the cost of a ticket will rise.",
        ];
        let pages = [
            ("Island", format!("{other}\n\n{dogs}\n\n{fare}")),
            ("Island", fare.into()),
            ("Opera", stray.into()),
        ];
        let ask = |question, taken: &[String]| {
            let found = best(&pages, (question, "the island ferry"), taken, 5);
            found.into_iter().map(|passage| passage.text).collect::<Vec<_>>()
        };
        assert_eq!(ask("What do tickets cost?", &[]), [fare]);
        assert_eq!(ask("Is a dog welcome?", &[])[0], dogs);
        assert_eq!(ask("What do tickets cost?", &[fare.into()]), [""; 0]);
    }
}
