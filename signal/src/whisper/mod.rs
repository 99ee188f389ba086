//! Whisper's encoder and decoder.

mod blocks;

use anyhow::Result;
use rten_text::TokenId;

use self::blocks::{Attending, Feeding};
use crate::neural::{LayerNorm, Linear, Mapped, Memory, Sight, Weights, add, gelu};

/// A stand-in for silence covers one row more for every this many since the speech ended.
const SILENCE_THINNING: usize = 12;
const MOST_ROWS_AS_ONE: usize = 23;
/// The power of its count that a stand-in is weighted by. At 1, a single stand-in can draw all the
/// attention, and a sentence then comes out as one word.
const DAMPING: f32 = 0.7;

/// Turns a spectrogram of any length up to 30 seconds into a row for every 20 ms.
pub struct Encoder {
    convolutions: [Linear; 2],
    positions: Mapped<f32>,
    layers: Vec<(Attending, Feeding)>,
    norm: LayerNorm,
}

impl Encoder {
    pub fn load(weights: &Weights) -> Result<Self> {
        let convolution = |name| Linear::load(weights, &format!("model.encoder.{name}"));
        Ok(Self {
            convolutions: [convolution("conv1")?, convolution("conv2")?],
            positions: weights.get("model.encoder.embed_positions.weight")?,
            layers: weights.layers("model.encoder.layers", "fc1", |layer| {
                Ok((
                    Attending::load(weights, &format!("{layer}.self_attn"))?,
                    Feeding::load(weights, layer)?,
                ))
            })?,
            norm: LayerNorm::load(weights, "model.encoder.layer_norm")?,
        })
    }

    pub fn encode(&self, spectrogram: &[f32]) -> Encoded {
        let [first, second] = &self.convolutions;
        let mut rows = convolve(second, &convolve(first, spectrogram, 1), 2);
        let log_counts = self.fill_window(&mut rows);
        for (attention, feed_forward) in &self.layers {
            attention.to_self(&mut rows, &mut Memory::with_counts(&log_counts), Sight::Everything);
            feed_forward.add_to(&mut rows);
        }
        Encoded { rows: self.norm.apply(&rows), log_counts }
    }

    /// Gives `rows` their positions, and appends stand-ins for the rest of the window.
    ///
    /// Whisper learnt on speech padded to 30 seconds, and without the padding it mishears and
    /// repeats short phrases. Silent rows differ only in position, so a few of them, each
    /// attended to as if it were many, do the same for a fraction of the work.
    fn fill_window(&self, rows: &mut Vec<f32>) -> Vec<f32> {
        let width = self.convolutions[1].outputs();
        let used = rows.len() / width;
        // The very last row saw the edge of the convolution.
        let silence = rows[(used - 2) * width..][..width].to_vec();
        add(rows, &self.positions);
        let mut log_counts = vec![0.0; used];
        let (mut next, window) = (used, self.positions.len() / width);
        while next < window {
            let count =
                (1 + (next - used) / SILENCE_THINNING).min(MOST_ROWS_AS_ONE).min(window - next);
            let position = &self.positions[(next + count / 2) * width..];
            rows.extend(silence.iter().zip(position).map(|(a, b)| a + b));
            log_counts.push((count as f32).ln() * DAMPING);
            next += count;
        }
        log_counts
    }
}

/// Audio as the decoder reads it.
pub struct Encoded {
    rows: Vec<f32>,
    log_counts: Vec<f32>,
}

/// A convolution three frames wide, as a linear layer over each frame and its neighbours.
fn convolve(kernel: &Linear, frames: &[f32], stride: usize) -> Vec<f32> {
    let channels = kernel.inputs() / 3;
    let padded = [&vec![0.0; channels], frames, &vec![0.0; channels]].concat();
    let mut patches = Vec::with_capacity(frames.len() * 3 / stride);
    for patch in padded.windows(3 * channels).step_by(stride * channels) {
        patches.extend(
            (0..channels).flat_map(|c| [patch[c], patch[channels + c], patch[2 * channels + c]]),
        );
    }
    gelu(kernel.apply(&patches))
}

/// Predicts each next token from the encoded audio and the tokens so far.
pub struct Decoder {
    embedding: Linear,
    positions: Mapped<f32>,
    layers: Vec<DecoderLayer>,
    norm: LayerNorm,
}

struct DecoderLayer {
    on_text: Attending,
    on_audio: Attending,
    feed_forward: Feeding,
}

/// What the decoder has seen of one stretch of audio.
pub struct Context {
    /// For each layer, its memory of the text and of the audio.
    layers: Vec<(Memory, Memory)>,
    pub tokens: usize,
}

impl Decoder {
    pub fn load(weights: &Weights) -> Result<Self> {
        Ok(Self {
            embedding: Linear::load(weights, "model.decoder.embed_tokens")?,
            positions: weights.get("model.decoder.embed_positions.weight")?,
            layers: weights.layers("model.decoder.layers", "fc1", |layer| {
                Ok(DecoderLayer {
                    on_text: Attending::load(weights, &format!("{layer}.self_attn"))?,
                    on_audio: Attending::load(weights, &format!("{layer}.encoder_attn"))?,
                    feed_forward: Feeding::load(weights, layer)?,
                })
            })?,
            norm: LayerNorm::load(weights, "model.decoder.layer_norm")?,
        })
    }

    pub fn width(&self) -> usize {
        self.embedding.inputs()
    }

    pub fn start(&self, audio: &Encoded) -> Context {
        let remember = |layer: &DecoderLayer| {
            let mut memory = Memory::with_counts(&audio.log_counts);
            layer.on_audio.attention.remember(&audio.rows, &mut memory);
            (Memory::default(), memory)
        };
        Context { layers: self.layers.iter().map(remember).collect(), tokens: 0 }
    }

    /// Forgets all but the first `tokens` tokens.
    pub fn rewind(&self, context: &mut Context, tokens: usize) {
        context.tokens = tokens;
        context.layers.iter_mut().for_each(|(text, _)| text.truncate(tokens * self.width()));
    }

    /// Reads `tokens` in one pass, and returns a row for each to give to [`Self::logits`].
    pub fn read(&self, context: &mut Context, tokens: &[TokenId]) -> Vec<f32> {
        let mut rows: Vec<f32> =
            tokens.iter().flat_map(|&id| self.embedding.row(id as usize)).collect();
        add(&mut rows, &self.positions[context.tokens * self.width()..]);
        context.tokens += tokens.len();
        for (layer, (text, audio)) in self.layers.iter().zip(&mut context.layers) {
            layer.on_text.to_self(&mut rows, text, Sight::OnlyThePast);
            layer.on_audio.to_other(&mut rows, audio);
            layer.feed_forward.add_to(&mut rows);
        }
        self.norm.apply(&rows)
    }

    /// For each of `rows`, how well each token would follow the one that the row came from.
    pub fn logits(&self, rows: &[f32]) -> Vec<f32> {
        self.embedding.apply(rows)
    }
}
