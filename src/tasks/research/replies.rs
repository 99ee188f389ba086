//! Reads what a model replies, in whichever of the usual shapes it chose.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::passages;
use crate::language::wording::one_line;
use crate::tasks::evidence::regex;

const LONGEST_QUESTION: usize = 200;

static BULLET: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*(?:[-*•]|[0-9]{1,2}[.):])\s+"));
/// "2: words", "[2] words" or "Passage 2. words".
static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^(?:- )?(?:passage )?(?:\[([0-9]{1,3})\][:.]?|([0-9]{1,3})[:.)]) +(.*\p{Alphabetic}{4}.*)$",
    )
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[0-9]{1,3}\b"));
static CITATION: LazyLock<Regex> = LazyLock::new(|| regex(r"\s*\[[0-9]+(?:\s*[,;]\s*[0-9]+)*\]"));
/// A sentence's end and the citations after it, which are that sentence's.
static LATE_CITATIONS: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r#"([.!?。]["”]?)((?:{})+)\.?"#, CITATION.as_str())));

/// A passage that the model chose.
#[derive(Debug, PartialEq)]
pub struct Choice {
    pub place: usize,
    /// What the model says that it shows, which may be nothing.
    pub claim: String,
}

/// The questions in `reply`.
pub fn questions(reply: &str) -> Vec<String> {
    let lines = reply.lines().map(|line| one_line(&BULLET.replace(&line.replace("**", ""), "")));
    let question = |line: String| {
        let end = line.find(['?', '？', '؟'])?;
        let text = line[..line.ceil_char_boundary(end + 1)].trim_start_matches(['"', '“']);
        (text.chars().count() <= LONGEST_QUESTION && passages::terms(text).next().is_some())
            .then(|| text.into())
    };
    lines.filter_map(question).collect()
}

/// Which of `count` passages `reply` chooses. Absent if it makes no sense.
pub fn choices(reply: &str, count: usize) -> Option<Vec<Choice>> {
    let choice = |number: &str, claim: &str| {
        let place = number.parse::<usize>().ok()?.checked_sub(1).filter(|&place| place < count)?;
        Some(Choice { place, claim: claim.into() })
    };
    let mut choices = Vec::new();
    for line in reply.lines().map(|line| one_line(&line.replace("**", ""))) {
        match CLAIM.captures(&line) {
            Some(found) => choices.extend(
                found.get(1).or(found.get(2)).and_then(|number| choice(number.as_str(), &found[3])),
            ),
            None => choices
                .extend(NUMBER.find_iter(&line).filter_map(|number| choice(number.as_str(), ""))),
        }
    }
    let mut seen = std::collections::HashSet::new();
    choices.retain(|choice| seen.insert(choice.place));
    let declines = reply.trim().trim_matches(['"', '.']) == "0";
    (declines || !choices.is_empty()).then_some(choices)
}

/// The sentences of `reply`, each without its citations and with the numbers in those.
pub fn sentences(reply: &str) -> Vec<(String, Vec<usize>)> {
    let mut sentences = Vec::new();
    // The second is the mark round text from outside, which a small model may echo.
    for line in reply.lines().filter(|line| !line.trim_start().starts_with(['#', '<'])) {
        let line = one_line(&BULLET.replace(&line.replace("**", ""), ""));
        // A line that opens with its citation has no use for the moving of others.
        let line = if line.starts_with('[') {
            line
        } else {
            LATE_CITATIONS.replace_all(&line, "$2$1").into()
        };
        for sentence in passages::sentences(&line) {
            let cited = CITATION
                .find_iter(sentence)
                .flat_map(|citation| citation.as_str().split(|sign: char| !sign.is_ascii_digit()));
            let numbers = cited.filter_map(|number| number.parse().ok()).collect();
            sentences.push((one_line(&CITATION.replace_all(sentence, "")), numbers));
        }
    }
    // One that ends in a colon only leads in to the rest.
    sentences.retain(|(text, _)| text.contains(char::is_alphanumeric) && !text.ends_with(':'));
    sentences
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn questions_are_found_among_chatter() {
        let reply =
            "Here are some:\n1. **What does it cost?** This matters.\n- \"Is it safe?\"\n???";
        assert_eq!(questions(reply), ["What does it cost?", "Is it safe?"]);
    }

    #[test]
    fn a_choice_is_a_number_with_or_without_a_claim() {
        let read = |reply| {
            let show = |choice: Choice| format!("{}{}", choice.place, choice.claim);
            choices(reply, 3).map(|all| all.into_iter().map(show).collect::<Vec<_>>().join("|"))
        };
        assert_eq!(read("Passages [3] and 1, and 3 and 9.").unwrap(), "2|0");
        assert_eq!(
            read("2: It costs 3 euros.\n[1] Dogs ride.").unwrap(),
            "1It costs 3 euros.|0Dogs ride."
        );
        assert_eq!(read(" 0.").unwrap(), "");
        assert_eq!(read("{\"error\": true}"), None);
    }

    #[test]
    fn a_citation_belongs_to_the_sentence_before_it() {
        let cited = |text: &str, numbers: &[usize]| (text.to_owned(), numbers.to_vec());
        assert_eq!(
            sentences(
                "## Answer\nIn short:\n- It sails [1]. It is late. [2][3] Dr. Lee says so [1, 4].\n[2] It is red."
            ),
            [
                cited("It sails.", &[1]),
                cited("It is late.", &[2, 3]),
                cited("Dr. Lee says so.", &[1, 4]),
                cited("It is red.", &[2])
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn junk_chooses_nothing_that_is_not_there(reply in r"([0-9\[\]:.,?？\n -]|\PC|word){0,60}") {
            prop_assert!(choices(&reply, 3).unwrap_or_default().iter().all(|choice| choice.place < 3));
            prop_assert!(questions(&reply).iter().all(|question| !question.contains('\n')));
            prop_assert!(sentences(&reply).iter().all(|(text, _)| !text.is_empty()));
        }
    }
}
