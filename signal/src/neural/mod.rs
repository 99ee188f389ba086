//! The parts of networks. Whisper and MiniLM have mapped int8 weights and run on rten's kernels.
//! Activations are rows of floats, one for each position.

mod dense;
mod layers;
mod linear;
pub mod quantise;
mod weights;

use rten_simd::SimdOp;
use rten_vecmath::{LogSoftmax, MaxNum};

pub use self::dense::Dense;
pub use self::layers::{Attention, FeedForward, LayerNorm, Memory, Sight, gelu};
pub use self::linear::Linear;
pub use self::weights::{Mapped, Weights};

pub fn add(totals: &mut [f32], values: &[f32]) {
    totals.iter_mut().zip(values).for_each(|(total, value)| *total += value);
}

/// Maps a model file into memory.
#[expect(unsafe_code, reason = "there is no safe way to map a file")]
pub fn map(path: &std::path::Path) -> std::io::Result<memmap2::Mmap> {
    // SAFETY: Jarvis replaces model files by renaming, and never changes one in place.
    unsafe { memmap2::Mmap::map(&std::fs::File::open(path)?) }
}

/// Turns logits into log-probabilities.
pub fn log_softmax(logits: &[f32]) -> Vec<f32> {
    let mut scores = logits.to_vec();
    LogSoftmax::new_mut(&mut scores).dispatch();
    scores
}

/// The greatest of `scores`, and its first place.
pub fn best(scores: &[f32]) -> (f32, Option<usize>) {
    let best = MaxNum::new(scores).dispatch();
    (best, scores.iter().position(|score| *score == best))
}

/// How alike two embeddings are, up to 1. It is 0 if either is empty.
pub fn cosine(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}
