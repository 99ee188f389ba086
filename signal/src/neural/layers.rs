//! Normalisation, attention and the feed-forward block.

use anyhow::Result;
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::{Linear, Mapped, Weights, add};

/// Less than this is not worth handing to another thread.
const VALUES_TO_SHARE: usize = 1 << 15;

pub struct LayerNorm {
    scale: Mapped<f32>,
    bias: Mapped<f32>,
}

impl LayerNorm {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        Ok(Self {
            scale: weights.get(&format!("{name}.weight"))?,
            bias: weights.get(&format!("{name}.bias"))?,
        })
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let (mut output, width) = (rows.to_vec(), self.scale.len());
        for row in output.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + 1e-5).sqrt().recip(),
                element_scale: Some(&self.scale),
                element_bias: Some(&self.bias),
                ..Default::default()
            };
            Normalize::new_mut(row, options).dispatch();
        }
        output
    }
}

/// The keys and values that an attention layer looks back at.
#[derive(Default)]
pub struct Memory {
    keys: Vec<f32>,
    values: Vec<f32>,
    /// The logarithm of how many positions each row counts as. Empty means one each.
    log_counts: Vec<f32>,
}

impl Memory {
    pub fn with_counts(log_counts: &[f32]) -> Self {
        Self { log_counts: log_counts.to_vec(), ..Self::default() }
    }

    pub fn truncate(&mut self, length: usize) {
        self.keys.truncate(length);
        self.values.truncate(length);
    }
}

/// How much of a [`Memory`] each position sees.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Everything,
    /// The positions are the memory's last ones, and none sees those after it.
    OnlyThePast,
}

pub struct Attention {
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
    head_width: usize,
}

impl Attention {
    /// `names` are those of the layers for the query, key, value and output.
    pub fn load(weights: &Weights, names: [String; 4], head_width: usize) -> Result<Self> {
        let [query, key, value, output] = names.map(|name| Linear::load(weights, &name));
        Ok(Self { query: query?, key: key?, value: value?, output: output?, head_width })
    }

    pub fn remember(&self, rows: &[f32], memory: &mut Memory) {
        let (keys, values) = rayon::join(|| self.key.apply(rows), || self.value.apply(rows));
        memory.keys.extend(keys);
        memory.values.extend(values);
    }

    pub fn attend(&self, rows: &[f32], memory: &Memory, sight: Sight) -> Vec<f32> {
        let Memory { keys, values, log_counts } = memory;
        self.output.apply(&self.mix([&self.query.apply(rows), keys, values], log_counts, sight))
    }

    /// For several texts at once, with so many rows each. Each sees all of itself and no other.
    pub fn attend_apart(&self, rows: &[f32], lengths: &[usize]) -> Vec<f32> {
        let mut memory = Memory::default();
        self.remember(rows, &mut memory);
        let (all, mut mixed) = ([self.query.apply(rows), memory.keys, memory.values], Vec::new());
        for length in lengths {
            let own =
                all.each_ref().map(|all| &all[mixed.len()..][..length * self.query.outputs()]);
            mixed.extend(self.mix(own, &[], Sight::Everything));
        }
        self.output.apply(&mixed)
    }

    /// `all` is the queries, the keys and the values.
    fn mix(&self, all: [&[f32]; 3], log_counts: &[f32], sight: Sight) -> Vec<f32> {
        let (width, size) = (self.query.outputs(), self.head_width);
        let heads: Vec<Vec<f32>> = (0..width / size)
            .into_par_iter()
            .map(|index| {
                let [queries, keys, values] = all.map(|rows| {
                    let all = Matrix::from_data([rows.len() / width, width], rows);
                    all.slice((.., index * size..(index + 1) * size))
                });
                attend_one_head(queries, keys, values, log_counts, sight)
            })
            .collect();
        let mut joined = Vec::with_capacity(all[0].len());
        for start in (0..heads[0].len()).step_by(size) {
            heads.iter().for_each(|head| joined.extend(&head[start..start + size]));
        }
        joined
    }
}

fn attend_one_head(
    queries: Matrix,
    keys: Matrix,
    values: Matrix,
    log_counts: &[f32],
    sight: Sight,
) -> Vec<f32> {
    let (count, known) = (queries.size(0), keys.size(0));
    let mut scores = multiply(queries, keys.transposed(), (keys.size(1) as f32).sqrt().recip());
    for (position, row) in scores.chunks_mut(known).enumerate() {
        if sight == Sight::OnlyThePast {
            row[known - count + position + 1..].fill(f32::NEG_INFINITY);
        }
        add(row, log_counts);
        Softmax::new_mut(row).dispatch();
    }
    multiply(Matrix::from_data([count, known], &*scores), values, 1.0)
}

fn multiply(left: Matrix, right: Matrix, alpha: f32) -> Vec<f32> {
    let mut product = vec![0.0; left.size(0) * right.size(1)];
    let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Unpacked(right));
    GemmExecutor::<f32>::new()
        .gemm(&mut product, left, right, GemmOptions { alpha, ..Default::default() })
        .expect("every head has the same width");
    product
}

pub struct FeedForward {
    expand: Linear,
    contract: Linear,
}

impl FeedForward {
    pub fn load(weights: &Weights, expand: &str, contract: &str) -> Result<Self> {
        Ok(Self {
            expand: Linear::load(weights, expand)?,
            contract: Linear::load(weights, contract)?,
        })
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        self.contract.apply(&gelu(self.expand.apply(rows)))
    }
}

pub fn gelu(mut values: Vec<f32>) -> Vec<f32> {
    values.par_chunks_mut(VALUES_TO_SHARE).for_each(|part| Gelu {}.map_mut(part));
    values
}
