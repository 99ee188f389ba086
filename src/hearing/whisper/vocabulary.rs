//! Whisper's tokens.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use rten_text::TokenId;
use rten_text::models::{Bpe, BpeOptions, Model, char_to_byte, merge_pairs_from_lines};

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

pub struct Vocabulary {
    bpe: Bpe,
    bytes: HashMap<char, u8>,
}

impl Vocabulary {
    /// The merges are enough, because tokens are numbered in their order.
    pub fn load(merges: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(merges)?;
        let merges = merge_pairs_from_lines(&text.lines().collect::<Vec<_>>());
        let bpe = Bpe::new(BpeOptions { merges: &merges, ..Default::default() })?;
        Ok(Self { bpe, bytes: char_to_byte() })
    }

    /// The tokens of `phrase` as it would open a transcript.
    pub fn encode(&self, phrase: &str) -> Vec<TokenId> {
        let encode = |word| self.bpe.encode(&format!(" {word}")).expect("every byte has a token");
        phrase.split_whitespace().flat_map(encode).collect()
    }

    /// Lossy, because a transcript may end within a character.
    pub fn decode(&self, tokens: &[TokenId]) -> String {
        let spelling: String = tokens.iter().filter_map(|&id| self.bpe.get_token_str(id)).collect();
        let bytes: Vec<u8> = spelling.chars().map(|letter| self.bytes[&letter]).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
