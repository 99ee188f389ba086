//! Whisper's tokens.

use std::path::Path;

use anyhow::{Context, Result};
use rten_text::TokenId;
use rten_text::models::char_to_byte;

/// Every token below this one is text.
pub const END: TokenId = 50257;
pub const COMMA: TokenId = 11;
/// "!", "." and "?".
pub const STOPS: [TokenId; 3] = [0, 13, 30];
/// Opens text that was said before this audio.
pub const PREVIOUS: TokenId = 50361;
pub const NO_SPEECH: TokenId = 50362;
/// Start of transcript, English, transcribe, no timestamps.
pub const PROMPT: [TokenId; 4] = [50258, 50259, 50359, 50363];
/// The place of the language in that. The other languages' tokens follow English's.
pub const LANGUAGE: usize = 1;

/// It takes under a megabyte, where a general tokeniser's tables would take eight.
pub struct Vocabulary {
    /// The bytes of every token, and where each starts.
    bytes: Vec<u8>,
    starts: Vec<u32>,
    /// The tokens in the order of their bytes.
    sorted: Vec<TokenId>,
}

impl Vocabulary {
    /// The merges are enough, because after the single bytes, tokens are numbered in their order.
    pub fn load(merges: &Path) -> Result<Self> {
        let (text, alphabet) = (std::fs::read_to_string(merges)?, char_to_byte());
        let mut letters: Vec<String> = alphabet.keys().map(char::to_string).collect();
        letters.sort();
        let mut all = Self { bytes: vec![], starts: vec![0], sorted: vec![] };
        for spelling in letters.iter().map(String::as_str).chain(text.lines().skip(1)) {
            for letter in spelling.chars().filter(|&letter| letter != ' ') {
                all.bytes.push(*alphabet.get(&letter).context("it has a letter that is no byte")?);
            }
            all.starts.push(all.bytes.len() as u32);
        }
        let mut sorted: Vec<TokenId> = (0..all.starts.len() as TokenId - 1).collect();
        sorted.sort_unstable_by_key(|&token| all.spell(token));
        Ok(Self { sorted, ..all })
    }

    /// The tokens of `phrase` as it would open a transcript.
    pub fn encode(&self, phrase: &str) -> Vec<TokenId> {
        phrase
            .split_whitespace()
            .flat_map(|word| self.encode_word(format!(" {word}").as_bytes()))
            .collect()
    }

    /// Lossy, because a transcript may end within a character.
    pub fn decode(&self, tokens: &[TokenId]) -> String {
        let bytes: Vec<u8> = tokens.iter().flat_map(|&token| self.spell(token)).copied().collect();
        String::from_utf8_lossy_owned(bytes)
    }

    /// Starts from single bytes, and joins whichever neighbours make the earliest token.
    fn encode_word(&self, word: &[u8]) -> Vec<TokenId> {
        let mut cuts: Vec<usize> = (0..=word.len()).collect();
        let joined = |(at, &[from, _, to]): (usize, &[usize; 3])| {
            Some((self.find(&word[from..to])?, at + 1))
        };
        while let Some((_, cut)) = cuts.array_windows().enumerate().filter_map(joined).min() {
            cuts.remove(cut);
        }
        cuts.array_windows().filter_map(|&[from, to]| self.find(&word[from..to])).collect()
    }

    fn spell(&self, token: TokenId) -> &[u8] {
        let ends = self.starts.get(token as usize..token as usize + 2);
        ends.map_or(&[], |ends| &self.bytes[ends[0] as usize..ends[1] as usize])
    }

    fn find(&self, bytes: &[u8]) -> Option<TokenId> {
        let place = self.sorted.binary_search_by_key(&bytes, |&token| self.spell(token));
        place.ok().map(|place| self.sorted[place])
    }
}

#[cfg(test)]
mod tests {
    use rten_text::models::{Bpe, BpeOptions, Model, merge_pairs_from_lines};

    use super::*;

    #[test]
    fn it_agrees_with_a_general_tokeniser() {
        let path = crate::test_models().join(crate::models::catalogue::WHISPER_MERGES.path);
        let (vocabulary, text) =
            (Vocabulary::load(&path).unwrap(), std::fs::read_to_string(&path).unwrap());
        let merges = merge_pairs_from_lines(&text.lines().collect::<Vec<_>>());
        let general = Bpe::new(BpeOptions { merges: &merges, ..Default::default() }).unwrap();
        for word in "Hey, Jarvis what's 1,250 Ayşe unbelievably 你好 #version pomodoro?".split(' ')
        {
            let tokens = vocabulary.encode(word);
            assert_eq!(tokens, general.encode(&format!(" {word}")).unwrap(), "{word}");
            assert_eq!(vocabulary.decode(&tokens).trim(), word);
        }
    }
}
