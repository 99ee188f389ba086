//! A sentence's meaning as a vector, from MiniLM.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use rten_text::models::{Model, WordPiece};

use crate::models::catalogue::{EMBEDDER, EMBEDDER_WORDS};
pub use crate::neural::cosine;
use crate::neural::{Attention, FeedForward, LayerNorm, Linear, Weights, add};

/// The length of an embedding.
pub const WIDTH: usize = 384;
/// The model was trained on no more.
const MOST_TOKENS: usize = 256;
const HEAD: usize = 32;
const OPENING: u32 = 101;
const CLOSING: u32 = 102;

/// The model. Its weights are mapped, and take no memory until they are used.
pub struct Embedder {
    weights: Weights,
    network: Network,
    /// Its tables are large, so they are made only when a sentence is not an exact command.
    pieces: LazyLock<WordPiece, Box<dyn FnOnce() -> WordPiece + Send>>,
}

impl Embedder {
    /// Loads it from the folder that `jarvisctl models fetch` filled.
    pub fn load(models: &Path) -> Result<Self> {
        let words = EMBEDDER_WORDS.load(models, |path| Ok(std::fs::read_to_string(path)?))?;
        let pieces = move || {
            WordPiece::from_vocab(
                words.lines().map(String::from).zip(0..).collect(),
                Default::default(),
            )
        };
        let (network, weights) = EMBEDDER.load(models, |path| {
            let weights = Weights::open(path)?;
            Ok((Network::load(&weights)?, weights))
        })?;
        Ok(Self { weights, network, pieces: LazyLock::new(Box::new(pieces)) })
    }

    /// Gives back the memory of the weights, until they are next used.
    pub fn release(&self) {
        self.weights.release();
    }

    /// A vector of length 1 for the start of `text`. Case, accents and punctuation do not count.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        Ok(rten::thread_pool().run(|| self.embed_all(&[text])).concat())
    }

    /// The same for several, which is quicker than one by one. It runs on the caller's pool of
    /// threads, and not on the one that hearing needs.
    pub fn embed_all(&self, texts: &[impl AsRef<str>]) -> Vec<Vec<f32>> {
        let texts: Vec<Vec<u32>> = texts.iter().map(|text| self.tokens(text.as_ref())).collect();
        let all = self.network.run(&texts);
        let mut rest = &all[..];
        let pool = |tokens: &Vec<u32>| {
            let rows = rest.split_off(..tokens.len() * WIDTH).expect("each token has a row");
            let mut sum = vec![0.0; WIDTH];
            rows.chunks(WIDTH).for_each(|row| add(&mut sum, row));
            let length = cosine(&sum, &sum).sqrt();
            sum.into_iter().map(|value| value / length).collect()
        };
        texts.iter().map(pool).collect()
    }

    fn tokens(&self, text: &str) -> Vec<u32> {
        let words = crate::language::plain_words(text);
        let pieces = words.iter().flat_map(|word| self.pieces.encode(word).unwrap_or_default());
        [OPENING].into_iter().chain(pieces.take(MOST_TOKENS - 2)).chain([CLOSING]).collect()
    }
}

/// BERT, which normalises after each block.
struct Network {
    /// Tables of a row for each token, each position and each kind of sentence.
    tables: [Linear; 3],
    norm: LayerNorm,
    layers: Vec<Layer>,
}

type Layer = (Attention, LayerNorm, FeedForward, LayerNorm);

impl Network {
    fn load(weights: &Weights) -> Result<Self> {
        let table = |name| Linear::load(weights, &format!("embeddings.{name}_embeddings"));
        let layer = |layer: &str| {
            let name = |part| format!("{layer}.{part}");
            let parts = ["self.query", "self.key", "self.value", "output.dense"];
            Ok((
                Attention::load(
                    weights,
                    parts.map(|part| format!("{layer}.attention.{part}")),
                    HEAD,
                )?,
                LayerNorm::load(weights, &name("attention.output.LayerNorm"))?,
                FeedForward::load(weights, &name("intermediate.dense"), &name("output.dense"))?,
                LayerNorm::load(weights, &name("output.LayerNorm"))?,
            ))
        };
        Ok(Self {
            tables: [table("word")?, table("position")?, table("token_type")?],
            norm: LayerNorm::load(weights, "embeddings.LayerNorm")?,
            layers: weights.layers("encoder.layer", "output.dense", layer)?,
        })
    }

    fn run(&self, texts: &[Vec<u32>]) -> Vec<f32> {
        let [words, positions, kinds] = &self.tables;
        let row = |(position, token): (usize, u32)| {
            let parts = words.row(token as usize).zip(positions.row(position)).zip(kinds.row(0));
            parts.map(|((word, position), kind)| word + position + kind)
        };
        let tokens = texts.iter().flat_map(|tokens| tokens.iter().copied().enumerate());
        let lengths: Vec<usize> = texts.iter().map(Vec::len).collect();
        let rows = self.norm.apply(&tokens.flat_map(row).collect::<Vec<_>>());
        let pass = |rows: Vec<f32>, (attention, between, feed_forward, after): &Layer| {
            let mut attended = attention.attend_apart(&rows, &lengths);
            add(&mut attended, &rows);
            let rows = between.apply(&attended);
            let mut fed = feed_forward.apply(&rows);
            add(&mut fed, &rows);
            after.apply(&fed)
        };
        self.layers.iter().fold(rows, pass)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_has_the_same_embedding_alone_and_among_others() {
        let embedder = Embedder::load(&crate::test_models()).unwrap();
        let texts = ["The ferry leaves at nine, unless the wind gets up.", "", "Feed the bees."];
        assert!(embedder.embed_all(&texts) == texts.map(|text| embedder.embed(text).unwrap()));
    }
}
