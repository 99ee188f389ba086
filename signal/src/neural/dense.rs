//! A fully connected layer of floats, for the small networks that are built into the program.

use safetensors::SafeTensors;

/// Summing in this many lanes lets the compiler use vector instructions.
const LANES: usize = 8;

/// A dense layer.
#[derive(Clone)]
pub struct Dense {
    /// A row for each output.
    pub weights: Vec<f32>,
    /// One for each output.
    pub bias: Vec<f32>,
}

impl Dense {
    /// The layer of this name, in a file that is known to have it.
    pub fn load(file: &SafeTensors, name: &str) -> Self {
        let tensor = |part| {
            bytemuck::pod_collect_to_vec(
                file.tensor(&format!("{name}.{part}")).expect("it is there").data(),
            )
        };
        Self { weights: tensor("weight"), bias: tensor("bias") }
    }

    /// The length of `input` is a multiple of 8.
    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        let output = |(row, bias): (&[f32], &f32)| {
            let mut sums = [0.0; LANES];
            for (weights, values) in
                row.as_chunks::<LANES>().0.iter().zip(input.as_chunks::<LANES>().0)
            {
                (0..LANES).for_each(|lane| sums[lane] += weights[lane] * values[lane]);
            }
            bias + sums.iter().sum::<f32>()
        };
        self.weights.chunks(input.len()).zip(&self.bias).map(output).collect()
    }

    /// The same, with nothing below zero.
    pub fn rectified(&self, input: &[f32]) -> Vec<f32> {
        self.apply(input).into_iter().map(|sum| sum.max(0.0)).collect()
    }
}
