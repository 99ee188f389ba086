//! Cuts a text that arrives in fragments into pieces that can be spoken before the rest has come.

use super::sentences::LONGEST;

/// A shorter opening clause sounds clipped, and saves no time.
const FEWEST_WORDS_IN_A_CLAUSE: usize = 3;
/// With no comma in sight, this many words are enough if a new phrase follows them.
const FEWEST_WORDS_IN_A_PHRASE: usize = 5;
/// A speaker may draw breath before these, so a cut there sounds natural.
const OPENS_A_PHRASE: [&str; 16] = [
    "and", "at", "because", "but", "during", "for", "from", "if", "in", "or", "unless", "until",
    "when", "which", "while", "with",
];

/// In bytes. No word or address is so long, but a model that has broken down repeats one sign.
const LONGEST_WITHOUT_A_SPACE: usize = 10 * LONGEST;

/// The first piece may be a clause, so that speech starts early. The rest are sentences.
#[derive(Default)]
pub struct Clauses {
    waiting: String,
    /// No piece ends within so many bytes of that, whatever comes next.
    searched: usize,
    begun: bool,
}

impl Clauses {
    /// Takes more text, and returns the pieces that are now whole. Together they lose nothing.
    pub fn push(&mut self, fragment: &str) -> Vec<String> {
        self.waiting.push_str(fragment);
        let mut pieces = Vec::new();
        while let Some(end) = self.first_end() {
            (self.begun, self.searched) = (true, 0);
            pieces.push(self.waiting.drain(..end).collect());
        }
        // A whole word settles everything before it.
        let in_a_word = |sign: char| !sign.is_whitespace();
        let whole_words = self.waiting.trim_end_matches(in_a_word).trim_end();
        self.searched = whole_words.trim_end_matches(in_a_word).len();
        pieces
    }

    /// Whatever is left, now that no more will come.
    pub fn finish(&mut self) -> Option<String> {
        self.searched = 0;
        Some(std::mem::take(&mut self.waiting)).filter(|rest| !rest.is_empty())
    }

    fn first_end(&self) -> Option<usize> {
        let text = &self.waiting;
        let first_word = text.find(char::is_alphanumeric);
        let from = first_word.unwrap_or(text.floor_char_boundary(LONGEST_WITHOUT_A_SPACE));
        let from = from.max(self.searched);
        let mut ends =
            text[from..].char_indices().map(|(at, sign)| (from + at + sign.len_utf8(), sign));
        let is_end = |&(end, sign): &(usize, char)| {
            let (piece, rest) = text.split_at(end);
            match sign {
                _ if end > LONGEST_WITHOUT_A_SPACE => true,
                '\n' | '。' | '！' | '？' => true,
                ' ' => end > 2 * LONGEST || (!self.begun && is_between_phrases(piece, rest)),
                _ if !rest.starts_with(char::is_whitespace) => false,
                ',' | ';' | ':' => {
                    !self.begun && piece.split_whitespace().count() >= FEWEST_WORDS_IN_A_CLAUSE
                }
                // "Dr." and "4 p.m." end no sentence, which only the next word can show.
                '.' | '!' | '?' => rest.split_whitespace().next().is_some_and(|next| {
                    super::spoken(&format!("{piece} {next}")).len()
                        > super::spoken(piece).len().max(1)
                }),
                _ => false,
            }
        };
        ends.find(is_end).map(|(end, _)| end)
    }
}

fn is_between_phrases(before: &str, after: &str) -> bool {
    let last = before.split_whitespace().next_back().unwrap_or_default();
    before.split_whitespace().count() >= FEWEST_WORDS_IN_A_PHRASE
        // Not within "four hundred and five", "between 3 and 4", or "and if".
        && last.chars().all(char::is_lowercase)
        && !["hundred", "thousand"].iter().chain(&OPENS_A_PHRASE).any(|word| *word == last)
        && after.split_once(' ').is_some_and(|(next, _)| OPENS_A_PHRASE.contains(&next))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cut(fragments: impl Iterator<Item = String>) -> Vec<String> {
        let mut clauses = Clauses::default();
        let mut pieces: Vec<String> =
            fragments.flat_map(|fragment| clauses.push(&fragment)).collect();
        pieces.extend(clauses.finish());
        pieces
    }

    #[test]
    fn speech_starts_with_a_clause_and_goes_on_in_sentences() {
        let text = "Yes, if you must, ask Dr. Lee at 4 p.m. today, for 1,200.5 g. Is that all? Good\n1. Boil it";
        let pieces = [
            "Yes, if you must,",
            " ask Dr. Lee at 4 p.m. today, for 1,200.5 g.",
            " Is that all?",
            " Good\n",
            "1. Boil it",
        ];
        assert_eq!(cut(text.chars().map(String::from)), pieces);
    }

    #[test]
    fn a_long_opening_is_cut_before_a_phrase_and_only_once() {
        let pieces = cut("We met in May for the first time in years and talked for hours."
            .chars()
            .map(String::from));
        assert_eq!(pieces, ["We met in May for the first time ", "in years and talked for hours."]);
    }

    #[test]
    fn a_model_that_repeats_one_sign_leaves_little_waiting() {
        for token in ["!!!!", "GGGG", " . .", "…"] {
            let pieces = cut(std::iter::repeat_n(token.to_owned(), 1500));
            assert!(
                pieces.iter().all(|piece| piece.len() < LONGEST_WITHOUT_A_SPACE + 4),
                "{token}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn nothing_is_lost_however_it_arrives(fragments in prop::collection::vec("[A-Ca-cé語 ,.?。\n]{0,9}", 0..30)) {
            prop_assert_eq!(cut(fragments.iter().cloned()).concat(), fragments.concat());
        }
    }
}
