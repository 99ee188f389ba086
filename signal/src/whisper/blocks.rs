//! The blocks of a Whisper layer. Each normalises the rows, and adds its result to them.

use anyhow::Result;

use crate::neural::{Attention, FeedForward, LayerNorm, Memory, Sight, Weights, add};

/// The width of an attention head in every size of Whisper.
const HEAD: usize = 64;

pub struct Attending {
    norm: LayerNorm,
    pub attention: Attention,
}

impl Attending {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        let names = ["q", "k", "v", "out"].map(|part| format!("{name}.{part}_proj"));
        Ok(Self {
            norm: LayerNorm::load(weights, &format!("{name}_layer_norm"))?,
            attention: Attention::load(weights, names, HEAD)?,
        })
    }

    /// The rows join the `memory` that they attend to.
    pub fn to_self(&self, rows: &mut [f32], memory: &mut Memory, sight: Sight) {
        let normal = self.norm.apply(rows);
        self.attention.remember(&normal, memory);
        add(rows, &self.attention.attend(&normal, memory, sight));
    }

    pub fn to_other(&self, rows: &mut [f32], memory: &Memory) {
        let found = self.attention.attend(&self.norm.apply(rows), memory, Sight::Everything);
        add(rows, &found);
    }
}

pub struct Feeding {
    norm: LayerNorm,
    block: FeedForward,
}

impl Feeding {
    pub fn load(weights: &Weights, layer: &str) -> Result<Self> {
        Ok(Self {
            norm: LayerNorm::load(weights, &format!("{layer}.final_layer_norm"))?,
            block: FeedForward::load(weights, &format!("{layer}.fc1"), &format!("{layer}.fc2"))?,
        })
    }

    pub fn add_to(&self, rows: &mut [f32]) {
        let found = self.block.apply(&self.norm.apply(rows));
        add(rows, &found);
    }
}
