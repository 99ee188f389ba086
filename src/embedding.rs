//! A sentence's meaning as a vector, from MiniLM.

use std::path::Path;

use anyhow::{Result, anyhow};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};
use rten_text::models::{Model, WordPiece};

use crate::models::catalogue::{EMBEDDER, EMBEDDER_WORDS};

/// The length of an embedding.
pub const WIDTH: usize = 384;
/// The model was trained on no more.
const MOST_TOKENS: usize = 256;
const OPENING: i32 = 101;
const CLOSING: i32 = 102;

/// The loaded model.
pub struct Embedder {
    network: rten::Model,
    pieces: WordPiece,
}

impl Embedder {
    /// Loads it from the folder that `jarvisctl models fetch` filled.
    pub fn load(models: &Path) -> Result<Self> {
        let pieces = EMBEDDER_WORDS.load(models, |path| {
            let words = std::fs::read_to_string(path)?;
            Ok(WordPiece::from_vocab(
                words.lines().map(String::from).zip(0..).collect(),
                Default::default(),
            ))
        })?;
        Ok(Self {
            network: EMBEDDER.load(models, |path| Ok(rten::Model::load_file(path)?))?,
            pieces,
        })
    }

    /// A vector of length 1 for the start of `text`. Case, accents and punctuation do not count.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let plain = deunicode::deunicode(text).to_lowercase();
        let words =
            plain.split(|sign: char| !sign.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let pieces = words.flat_map(|word| self.pieces.encode(word).unwrap_or_default());
        let inner = pieces.take(MOST_TOKENS - 2).map(|piece| piece as i32);
        let tokens: Vec<i32> = [OPENING].into_iter().chain(inner).chain([CLOSING]).collect();
        let shape = [1, tokens.len()];
        let inputs = [
            ("input_ids", NdTensor::from_data(shape, tokens)),
            ("attention_mask", NdTensor::full(shape, 1)),
            ("token_type_ids", NdTensor::zeros(shape)),
        ];
        let inputs =
            inputs.into_iter().map(|(name, value)| Ok((self.network.node_id(name)?, value.into())));
        let output = self.network.node_id("last_hidden_state")?;
        let [rows] = self.network.run_n(inputs.collect::<Result<_>>()?, [output], None)?;
        let rows = Tensor::<f32>::try_from(rows).map_err(|error| anyhow!("{error}"))?.to_vec();
        let sum: Vec<f32> =
            (0..WIDTH).map(|column| rows[column..].iter().step_by(WIDTH).sum()).collect();
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}
