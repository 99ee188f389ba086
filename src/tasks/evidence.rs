//! What code can check of a model's words: that a quote is on its page, and that a claim's numbers
//! and quoted words are in its quotes.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use text2num::{Language, replace_numbers_in_text};
use unicode_normalization::UnicodeNormalization;

use crate::language::passages;
use crate::language::wording::one_line;
use crate::language::{ENGLISH, Sentence};
use crate::say;

/// A claim that shares less than this of its words with its quotes is not taken to rest on them.
const LEAST_SHARED: f32 = 0.5;
/// The same, for a claim that must keep close to them.
const CLOSE: f32 = 0.75;
/// From here on, scripts put no spaces between words.
const UNSPACED: char = '\u{2e80}';

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:(?:^|[\s(])([-−]))?(\.[0-9]+|[0-9]+(?:[.,][0-9]+)*|\p{Number})"));
static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| regex(r"^[0-9]{1,3}(,[0-9]{3})+(\.[0-9]+)?$"));
/// An apostrophe is within a word, and a mark that is never closed runs to the end.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"["“„«「『]([^"“”„«»「」『』]+)(?:["“”»」』]|$)|(?:^|\W)['‘](\w.*?)['’](?:$|\W)"#)
});

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Why a claim does not stand.
#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    /// It cites nothing that exists.
    NoSource,
    /// It has this number, and its quotes do not.
    Number(String),
    /// It quotes words that its quotes do not have.
    Quote,
    /// Its words are mostly not theirs. It may still be a fair paraphrase or a translation.
    Wording,
}

impl Flaw {
    pub fn describe(&self) -> String {
        match self {
            Self::NoSource => say!("flaw-no-source"),
            Self::Number(number) => say!("flaw-number", number = number),
            Self::Quote => say!("flaw-quote"),
            Self::Wording => say!("flaw-wording"),
        }
    }
}

/// A text in the one form in which quotes are compared.
pub struct Exact(String);

impl Exact {
    /// Evens out whitespace, quotation marks and Unicode forms, and nothing else.
    pub fn new(text: &str) -> Self {
        let mut plain = String::with_capacity(text.len());
        for sign in text.chars() {
            match sign {
                '"' | '‘'..='‟' | '«' | '»' | '‹' | '›' | '「'..='』' => {
                    plain.push('\'')
                }
                '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
                // Its compatible form would make 10² into 102.
                _ if sign.is_numeric() && !('０'..='９').contains(&sign) => plain.push(sign),
                _ => plain.extend(std::iter::once(sign).nfkd()),
            }
        }
        Self(one_line(&plain).nfc().collect())
    }

    /// Whether it has `quote`, in whole words and whole numbers.
    pub fn holds(&self, quote: &str) -> bool {
        let (Self(text), Self(quote)) = (self, Self::new(quote));
        let whole =
            |(start, _): (usize, &str)| !cuts(text, start) && !cuts(text, start + quote.len());
        quote.contains(char::is_alphanumeric) && text.match_indices(&quote).any(whole)
    }
}

/// Whether the place `at` is inside a word or a number.
fn cuts(text: &str, at: usize) -> bool {
    let (mut before, mut after) = (text[..at].chars().rev(), text[at..].chars());
    let digit = |sign: Option<char>| sign.is_some_and(|sign| sign.is_ascii_digit());
    let letter = |sign: char| sign.is_alphanumeric() && sign < UNSPACED;
    match (before.next(), after.next()) {
        (Some(left), Some(right)) if letter(left) && letter(right) => true,
        (Some('.' | ','), right) if digit(right) => digit(before.next()),
        (left, Some('.' | ',')) if digit(left) => digit(after.next()),
        _ => false,
    }
}

/// The words that `text` puts in quotation marks, less the punctuation that is tucked inside those.
pub fn quoted(text: &str) -> Vec<&str> {
    let inside = QUOTED.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let words = inside.map(|words| words.as_str().trim().trim_end_matches([',', '.', ';']));
    words.filter(|words| words.contains(char::is_alphanumeric)).collect()
}

/// Whether `claim` stands on these `quotes`, as far as code can tell.
pub fn check(claim: &str, quotes: &[&str]) -> Result<(), Flaw> {
    let exact: Vec<Exact> = quotes.iter().map(|quote| Exact::new(quote)).collect();
    let is_held = |words: &str| exact.iter().any(|quote| quote.holds(words));
    if quotes.is_empty() {
        return Err(Flaw::NoSource);
    } else if is_held(claim) {
        return Ok(());
    } else if !quoted(claim).into_iter().all(is_held) {
        return Err(Flaw::Quote);
    }
    let known: BTreeSet<String> = quotes.iter().flat_map(|quote| numbers(quote, 0.0)).collect();
    // "One of" and "the first" are seldom figures.
    if let Some(number) = numbers(claim, 2.0).into_iter().find(|number| !known.contains(number)) {
        return Err(Flaw::Number(number));
    }
    if passages::shared(claim, &quotes.join(" ")) < LEAST_SHARED {
        Err(Flaw::Wording)
    } else {
        Ok(())
    }
}

/// Whether `claim` is little more than a shortening of its `quotes`: nearly all its words and every
/// name are theirs or the `topic`'s, and it denies only what its nearest sentence there denies.
pub fn keeps_close(claim: &str, quotes: &[&str], topic: &str) -> bool {
    let known = format!("{} {topic}", quotes.join(" "));
    let names: Vec<&str> =
        claim.split(' ').skip(1).filter(|word| word.starts_with(char::is_uppercase)).collect();
    let is_known = |name: &&str| {
        passages::shared(name, &known) >= 1.0 || passages::terms(name).next().is_none()
    };
    let denies =
        |text: &str| Sentence::new(text).words.iter().any(|word| ENGLISH.is("denials", word));
    let nearest =
        (quotes.iter().flat_map(|quote| passages::sentences(quote))).max_by(|one, other| {
            passages::shared(claim, one).total_cmp(&passages::shared(claim, other))
        });
    passages::shared(claim, &known) >= CLOSE
        && names.iter().all(is_known)
        && nearest.map(denies) == Some(denies(claim))
}

/// In figures, whether they are written so or in words from `least` up.
fn numbers(text: &str, least: f64) -> Vec<String> {
    let text = replace_numbers_in_text(&Exact::new(text).0, &Language::english(), least);
    let plain = |found: regex::Captures| {
        let (sign, figures) = (found.get(1).map_or("", |_| "-"), &found[2]);
        let separator = if THOUSANDS.is_match(figures) { "," } else { " " };
        format!("{sign}{}", figures.replace(separator, ""))
    };
    NUMBER.captures_iter(&text).map(plain).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PAGE: &str =
        "It’s “ﬁne” at the Cafe\u{301},\n\tand\u{a0}illegal at 2.5 million or 10² m. 東京は晴れ。";

    #[test]
    fn only_whitespace_quotation_marks_and_unicode_forms_may_differ() {
        let page = Exact::new(PAGE);
        for quote in ["It's \"fine\" at the Café, and illegal", "２.５ million", "は晴れ"] {
            assert!(page.holds(quote), "{quote}");
        }
        for quote in
            ["it's", "the Cafe,", "Café and", "legal", "5 million", "at 2", "102 m", " ", "."]
        {
            assert!(!page.holds(quote), "{quote}");
        }
    }

    #[test]
    fn a_claim_needs_its_numbers_and_its_quoted_words() {
        let quote = "The ferry carries 1,200 people on two decks, cost $4.5 million and is \"very safe\" at -5 degrees.";
        let number = |figures: &str| Err(Flaw::Number(figures.into()));
        for (claim, verdict) in [
            ("The ferry's 2 decks carry 1200 people.", Ok(())),
            ("The ferry is called “very safe.”", Ok(())),
            ("The ferry carries 120 people.", number("120")),
            ("The ferry has three decks.", number("3")),
            ("The ferry cost $45 million.", number("45")),
            ("The ferry cost $4.5 billion.", number("1000000000")),
            ("The ferry is safe at 5 degrees.", number("5")),
            ("The ferry is \"completely safe\".", Err(Flaw::Quote)),
            ("The ferry is 'never late'.", Err(Flaw::Quote)),
            ("The ferry is “very safe and cheap", Err(Flaw::Quote)),
            ("Penguins steer the ferry by starlight.", Err(Flaw::Wording)),
        ] {
            assert_eq!(check(claim, &[quote]), verdict, "{claim}");
        }
        assert_eq!(check(quote, &[]), Err(Flaw::NoSource));
    }

    #[test]
    fn a_close_claim_adds_no_name_and_turns_nothing_round() {
        let quote =
            "The ferry does not sail in winter. In summer it calls at Oban and Mull twice a day.";
        let is_close = |claim| keeps_close(claim, &[quote], "the Islay ferry");
        assert!(
            is_close("The Islay ferry calls at Oban twice a day.")
                && is_close("It doesn't sail in the winter.")
        );
        assert!(
            !is_close("The ferry sails in winter.")
                && !is_close("The ferry calls at Oban and Skye twice a day.")
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_quote_with_one_sign_changed_is_not_held(
            words in prop::collection::vec("[a-e0-4é]{1,6}", 1..12),
            place: prop::sample::Index,
            other in "[f-z5-9ü]",
        ) {
            let page = Exact::new(&words.join("\n "));
            prop_assert!(page.holds(&words.join(" ")));
            let mut signs: Vec<String> = words.join(" ").chars().map(String::from).collect();
            *place.get_mut(&mut signs) = other;
            prop_assert!(!page.holds(&signs.concat()));
        }
    }
}
