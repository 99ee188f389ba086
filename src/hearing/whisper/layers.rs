//! The parts of a transformer, on rten's kernels. Activations are rows of floats, one per position.

use anyhow::Result;
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, QuantParams};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::{
    ExtendInit, Gelu, MinMax, Normalize, NormalizeOptions, Quantize, Softmax, Sum, SumSquareSub,
};

use super::weights::{Mapped, Weights};
use crate::models::quantise::SCALES_SUFFIX;

/// The width of an attention head in every size of Whisper.
const HEAD: usize = 64;

/// A fully connected layer with int8 weights.
pub struct Linear {
    /// A row of weights for each output.
    weights: Mapped<i8>,
    scales: Mapped<f32>,
    bias: Option<Mapped<f32>>,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        let bias = format!("{name}.bias");
        Ok(Self {
            weights: weights.get(&format!("{name}.weight"))?,
            scales: weights.get(&format!("{name}.weight{SCALES_SUFFIX}"))?,
            bias: weights.has(&bias).then(|| weights.get(&bias)).transpose()?,
        })
    }

    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs()
    }

    pub fn outputs(&self) -> usize {
        self.scales.len()
    }

    /// The weights of one output, which for the output layer are also that token's embedding.
    pub fn row(&self, output: usize) -> impl Iterator<Item = f32> {
        let (scale, row) = (self.scales[output], &self.weights[output * self.inputs()..]);
        row[..self.inputs()].iter().map(move |&weight| f32::from(weight) * scale)
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let gemm = GemmExecutor::<u8, i8, i32>::new();
        // Without VNNI, x86 adds pairs of products in 16 bits, which 7-bit inputs cannot overflow.
        let levels = if gemm.may_saturate() { 127.0 } else { 255.0 };
        let input = QuantisedRows::new(rows, self.inputs(), levels);
        let weights = Matrix::from_data([self.outputs(), self.inputs()], &*self.weights);
        let mut sums = vec![0; input.scales.len() * self.outputs()];
        gemm.gemm(
            &mut sums,
            GemmInputA::Unpacked(Matrix::from_data(
                [input.scales.len(), self.inputs()],
                &*input.values,
            )),
            GemmInputB::Unpacked(weights.transposed()),
            GemmOptions {
                a_quant: Some(QuantParams { zero_point: &input.zeros }),
                ..Default::default()
            },
        )
        .expect("the shapes come from the weights");

        let mut output = Vec::with_capacity(sums.len());
        for (sums, row_scale) in sums.chunks(self.outputs()).zip(input.scales) {
            let start = output.len();
            output.extend(
                sums.iter().zip(&*self.scales).map(|(&sum, scale)| sum as f32 * scale * row_scale),
            );
            if let Some(bias) = &self.bias {
                add(&mut output[start..], bias);
            }
        }
        output
    }
}

/// Activations as bytes. Each row has its own scale, so one outlier does not coarsen the rest.
struct QuantisedRows {
    values: Vec<u8>,
    scales: Vec<f32>,
    zeros: Vec<u8>,
}

impl QuantisedRows {
    fn new(rows: &[f32], width: usize, levels: f32) -> Self {
        let mut all =
            Self { values: Vec::with_capacity(rows.len()), scales: vec![], zeros: vec![] };
        for row in rows.chunks(width) {
            let (low, high) = MinMax::new(row).dispatch();
            let (low, high) = (low.min(0.0), high.max(1e-6));
            let scale = (high - low) / levels;
            let zero = (-low / scale).round() as u8;
            all.values.extend_init(|free| {
                Quantize::new(row, &mut free[..width], 1.0 / scale, zero).dispatch()
            });
            all.scales.push(scale);
            all.zeros.push(zero);
        }
        all
    }
}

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
    pub norm: LayerNorm,
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
}

impl Attention {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        let linear = |part| Linear::load(weights, &format!("{name}.{part}_proj"));
        Ok(Self {
            norm: LayerNorm::load(weights, &format!("{name}_layer_norm"))?,
            query: linear("q")?,
            key: linear("k")?,
            value: linear("v")?,
            output: linear("out")?,
        })
    }

    pub fn remember(&self, rows: &[f32], memory: &mut Memory) {
        let (keys, values) = rayon::join(|| self.key.apply(rows), || self.value.apply(rows));
        memory.keys.extend(keys);
        memory.values.extend(values);
    }

    pub fn attend(&self, rows: &[f32], memory: &Memory, sight: Sight) -> Vec<f32> {
        let (queries, width) = (self.query.apply(rows), self.query.outputs());
        let heads: Vec<Vec<f32>> = (0..width / HEAD)
            .into_par_iter()
            .map(|index| {
                let [queries, keys, values] =
                    [&queries, &memory.keys, &memory.values].map(|rows| head(rows, width, index));
                attend_one_head(queries, keys, values, &memory.log_counts, sight)
            })
            .collect();
        let mut joined = Vec::with_capacity(queries.len());
        for start in (0..heads[0].len()).step_by(HEAD) {
            heads.iter().for_each(|head| joined.extend(&head[start..start + HEAD]));
        }
        self.output.apply(&joined)
    }
}

fn head(rows: &[f32], width: usize, index: usize) -> Matrix<'_> {
    Matrix::from_data([rows.len() / width, width], rows)
        .slice((.., index * HEAD..(index + 1) * HEAD))
}

fn attend_one_head(
    queries: Matrix,
    keys: Matrix,
    values: Matrix,
    log_counts: &[f32],
    sight: Sight,
) -> Vec<f32> {
    let (count, known) = (queries.size(0), keys.size(0));
    let mut scores = multiply(queries, keys.transposed(), (HEAD as f32).sqrt().recip());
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
    norm: LayerNorm,
    expand: Linear,
    contract: Linear,
}

impl FeedForward {
    pub fn load(weights: &Weights, layer: &str) -> Result<Self> {
        Ok(Self {
            norm: LayerNorm::load(weights, &format!("{layer}.final_layer_norm"))?,
            expand: Linear::load(weights, &format!("{layer}.fc1"))?,
            contract: Linear::load(weights, &format!("{layer}.fc2"))?,
        })
    }

    pub fn add_to(&self, rows: &mut [f32]) {
        let hidden = gelu(self.expand.apply(&self.norm.apply(rows)));
        add(rows, &self.contract.apply(&hidden));
    }
}

pub fn gelu(mut values: Vec<f32>) -> Vec<f32> {
    Gelu {}.map_mut(&mut values);
    values
}

pub fn add(totals: &mut [f32], values: &[f32]) {
    totals.iter_mut().zip(values).for_each(|(total, value)| *total += value);
}
