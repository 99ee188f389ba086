//! The parts of networks. Whisper and MiniLM have mapped int8 weights and run on rten's kernels.
//! Activations are rows of floats, one for each position.

mod dense;
mod layers;
mod linear;
mod weights;

pub use self::dense::Dense;
pub(crate) use self::layers::{Attention, FeedForward, LayerNorm, Memory, Sight, gelu};
pub(crate) use self::linear::Linear;
pub(crate) use self::weights::{Mapped, Weights};

pub(crate) fn add(totals: &mut [f32], values: &[f32]) {
    totals.iter_mut().zip(values).for_each(|(total, value)| *total += value);
}
