//! A fully connected layer with int8 weights.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{ExtendInit, MinMax, Quantize};

use super::quantise::SCALES_SUFFIX;
use super::{Mapped, Weights, add};

/// rten rearranges the weights before it multiplies several rows, which costs as much as this many
/// rows taken one at a time.
const FEW_ROWS: usize = 16;
/// This much of the weights stays in a core's cache while those rows pass over it.
const CACHED_BYTES: usize = 128 << 10;

type Gemm = GemmExecutor<u8, i8, i32>;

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
        let (gemm, outputs) = (Gemm::new(), self.outputs());
        // Without VNNI, x86 adds pairs of products in 16 bits, which 7-bit inputs cannot overflow.
        let levels = if gemm.may_saturate() { 127.0 } else { 255.0 };
        let input = QuantisedRows::new(rows, self.inputs(), levels);
        let count = input.scales.len();
        let mut sums = vec![0; count * outputs];
        if (2..=FEW_ROWS).contains(&count) {
            let step = CACHED_BYTES / self.inputs();
            let mut blocks: Vec<Vec<_>> = (0..outputs.div_ceil(step)).map(|_| vec![]).collect();
            for row in sums.chunks_mut(outputs) {
                row.chunks_mut(step).zip(&mut blocks).for_each(|(part, block)| block.push(part));
            }
            blocks.into_par_iter().enumerate().for_each(|(block, parts)| {
                for (row, part) in parts.into_iter().enumerate() {
                    self.multiply(&gemm, &input, row..row + 1, block * step, part);
                }
            });
        } else {
            self.multiply(&gemm, &input, 0..count, 0, &mut sums);
        }

        // Each float takes the place of its sum.
        let mut output: Vec<f32> = bytemuck::cast_vec(sums);
        let rows = output.par_chunks_mut(outputs).zip(input.scales).with_min_len(FEW_ROWS);
        rows.for_each(|(row, row_scale)| {
            for (value, scale) in row.iter_mut().zip(&*self.scales) {
                *value = value.to_bits().cast_signed() as f32 * scale * row_scale;
            }
            self.bias.iter().for_each(|bias| add(row, bias));
        });
        output
    }

    /// Fills `sums` for some `rows` of the input, with as many outputs from `first` on as fit.
    fn multiply(
        &self,
        gemm: &Gemm,
        input: &QuantisedRows,
        rows: Range<usize>,
        first: usize,
        sums: &mut [i32],
    ) {
        let (width, outputs) = (self.inputs(), sums.len() / rows.len());
        let weights = &self.weights[first * width..][..outputs * width];
        let values = &input.values[rows.start * width..rows.end * width];
        gemm.gemm(
            sums,
            GemmInputA::Unpacked(Matrix::from_data([rows.len(), width], values)),
            GemmInputB::Unpacked(Matrix::from_data([outputs, width], weights).transposed()),
            GemmOptions {
                a_quant: Some(QuantParams { zero_point: &input.zeros[rows] }),
                ..Default::default()
            },
        )
        .expect("the shapes come from the weights");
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
