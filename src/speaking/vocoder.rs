//! Runs the last and costliest part of a voice piece by piece, so that sound starts sooner.

use std::time::{Duration, Instant};

use anyhow::Result;
use rten::{Model, NodeId, Value, ValueOrView};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

/// Where Piper's graph has laid the sentence out in time. From here on it is only convolutions.
pub const FRAMES: &str = "/dec/conv_pre/Conv_output_0";
/// About a third of a second. Each later piece is as long as all those before it.
const FIRST_PIECE: usize = 28;
/// How far the convolutions see to either side. With this much extra, pieces join exactly.
const CONTEXT: usize = 10;
/// A machine that makes sound fewer times faster than it plays could leave a gap within a word.
const SAFE_SPEED: u32 = 3;

/// The samples of one sentence, made as they are asked for.
pub struct Vocoder<'a> {
    network: &'a Model,
    frames: NdTensor<f32, 3>,
    speaker: Option<(NodeId, Value)>,
    rate: u32,
    done: usize,
}

impl<'a> Vocoder<'a> {
    pub fn new(
        network: &'a Model,
        frames: NdTensor<f32, 3>,
        speaker: Option<(NodeId, Value)>,
        rate: u32,
    ) -> Self {
        Self { network, frames, speaker, rate, done: 0 }
    }

    fn next_piece(&mut self) -> Result<Vec<f32>> {
        let (began, first) = (Instant::now(), self.done == 0);
        let mut samples = self.render(self.done.max(FIRST_PIECE))?;
        let length = Duration::from_secs(samples.len() as u64) / self.rate;
        if first && began.elapsed() * SAFE_SPEED > length && self.done < self.frames.size(2) {
            samples.extend(self.render(self.frames.size(2))?);
        }
        Ok(samples)
    }

    /// The samples of up to `count` more frames.
    fn render(&mut self, count: usize) -> Result<Vec<f32>> {
        let total = self.frames.size(2);
        let (start, end) = (self.done, (self.done + count).min(total));
        let seen = start.saturating_sub(CONTEXT)..(end + CONTEXT).min(total);
        self.done = end;
        let frames = self.frames.slice((.., .., seen.clone())).to_tensor();
        let mut inputs: Vec<(NodeId, ValueOrView)> =
            vec![(self.network.node_id(FRAMES)?, frames.into())];
        inputs.extend(self.speaker.as_ref().map(|(node, value)| (*node, value.into())));
        let [samples] = self.network.run_n(inputs, [self.network.node_id("output")?], None)?;
        let samples = Tensor::<f32>::try_from(samples)?.into_data();
        let per_frame = samples.len() / seen.len();
        Ok(samples[(start - seen.start) * per_frame..(end - seen.start) * per_frame].to_vec())
    }
}

impl Iterator for Vocoder<'_> {
    type Item = Result<Vec<f32>>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.done < self.frames.size(2)).then(|| self.next_piece())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_join_into_the_same_sound_as_one_run() {
        let path = crate::test_models().join("voices/en_US-ljspeech-medium.onnx");
        let network = Model::load_file(path).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let frames = NdTensor::from_simple_fn([1, 256, 90], || random.f32() - 0.5);
        let render = |counts: &[usize]| {
            let mut vocoder = Vocoder::new(&network, frames.clone(), None, 22_050);
            counts.iter().flat_map(|&count| vocoder.render(count).unwrap()).collect::<Vec<_>>()
        };
        let (whole, joined) = (render(&[90]), render(&[28, 28, 56]));
        let peak = whole.iter().copied().fold(0.0, f32::max);
        assert!(whole.len() == joined.len() && peak > 0.0);
        assert!(whole.iter().zip(joined).all(|(a, b)| (a - b).abs() < peak / 1000.0));
    }
}
