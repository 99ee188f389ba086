//! A Piper voice, run by rten.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rten_tensor::{NdTensor, Tensor};
use serde::Deserialize;

use super::phonemes::phonemes;
use crate::audio::resample::resample;
use crate::audio::{HEARING_RATE, MIXING_RATE};
use crate::models;

/// Every sentence is brought to this peak, so that voices are equally loud.
const PEAK: f32 = 0.7;

/// A loaded voice.
pub struct Voice {
    network: rten::Model,
    about: About,
}

/// The parts of a voice's `.onnx.json` that matter here.
#[derive(Deserialize)]
struct About {
    audio: Audio,
    espeak: Espeak,
    inference: Inference,
    phoneme_id_map: HashMap<String, Vec<i32>>,
}

#[derive(Deserialize)]
struct Audio {
    sample_rate: u32,
}

#[derive(Deserialize)]
struct Espeak {
    voice: String,
}

#[derive(Deserialize)]
struct Inference {
    noise_scale: f32,
    length_scale: f32,
    noise_w: f32,
}

impl Voice {
    /// Loads a voice from the models folder and tries it, which also warms it up.
    pub fn load(models: &Path, name: &str) -> Result<Self> {
        let [network, about] = models::voice_paths(name);
        let voice = Self {
            network: models::load_voice_file(models, &network, |path| {
                Ok(rten::Model::load_file(path)?)
            })?,
            about: models::load_voice_file(models, &about, |path| {
                Ok(serde_json::from_slice(&std::fs::read(path)?)?)
            })?,
        };
        voice.dictate("Hi.")?;
        Ok(voice)
    }

    /// Takes the chance out of the voice, so that a sentence always sounds the same.
    pub fn steady(mut self) -> Self {
        (self.about.inference.noise_scale, self.about.inference.noise_w) = (0.0, 0.0);
        self
    }

    /// The whole of `text` at the voice's own pace, as the microphone would deliver it.
    pub fn dictate(&self, text: &str) -> Result<Vec<f32>> {
        let sentences = super::spoken(text)
            .iter()
            .map(|sentence| self.say(sentence, 1.0))
            .collect::<Result<Vec<_>>>()?;
        Ok(resample(&sentences.concat(), MIXING_RATE, HEARING_RATE)?)
    }

    /// One sentence from [`super::spoken`], at [`MIXING_RATE`].
    pub fn say(&self, sentence: &str, speed: f32) -> Result<Vec<f32>> {
        let ids = self.phoneme_ids(&phonemes(sentence, &self.about.espeak.voice)?);
        let (node, inference) = (|name| self.network.node_id(name), &self.about.inference);
        let mut inputs = vec![
            (node("input_lengths")?, NdTensor::from([ids.len() as i32]).into()),
            (node("input")?, NdTensor::from_data([1, ids.len()], ids).into()),
            (
                node("scales")?,
                NdTensor::from([
                    inference.noise_scale,
                    inference.length_scale / speed,
                    inference.noise_w,
                ])
                .into(),
            ),
        ];
        // A voice with several speakers uses its first.
        inputs.extend(
            self.network.find_node("sid").map(|speaker| (speaker, NdTensor::from([0]).into())),
        );
        let [audio] =
            self.network.run_n(inputs, [node("output")?], None).context("the voice failed")?;
        let audio = Tensor::<f32>::try_from(audio)?.into_data();
        let peak = audio.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
        ensure!(peak > 0.0, "the voice made no sound");
        // The network often opens with a breath of silence, which would only delay the reply.
        let first_sound = audio.iter().position(|sample| sample.abs() > peak / 200.0).unwrap_or(0);
        let start = first_sound.saturating_sub(self.about.audio.sample_rate as usize / 100);
        let audio: Vec<f32> =
            audio[start..].iter().map(|sample| sample * PEAK / peak.max(0.1)).collect();
        Ok(resample(&audio, self.about.audio.sample_rate, MIXING_RATE)?)
    }

    /// Piper's input: a start mark, the phonemes, and an end mark, with padding between them all.
    fn phoneme_ids(&self, phonemes: &str) -> Vec<i32> {
        let ids = |symbol: char| self.about.phoneme_id_map.get(&symbol.to_string());
        let padded = "^"
            .chars()
            .chain(phonemes.chars())
            .filter(|&symbol| ids(symbol).is_some())
            .flat_map(|symbol| [symbol, '_']);
        padded.chain(['$']).filter_map(ids).flatten().copied().collect()
    }
}
