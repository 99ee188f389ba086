//! A Piper voice, run by rten.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use rten_tensor::{NdTensor, Tensor};
use serde::Deserialize;

use super::phonemes::phonemes;
use super::vocoder::{self, Vocoder};
use crate::audio::resample::{Resampler, resample};
use crate::audio::{HEARING_RATE, MIXING_RATE};
use crate::config::language::Language;
use crate::models;

/// A trial phrase is brought to this peak, so that voices are equally loud.
const PEAK: f32 = 0.55;
const SILENCE: f32 = 0.002;

/// A loaded voice.
pub struct Voice {
    network: rten::Model,
    about: About,
    gain: f32,
    steady: bool,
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
        let mut voice = Self {
            network: models::load_voice_file(models, &network, |path| {
                Ok(rten::Model::load_file(path)?)
            })?,
            about: models::load_voice_file(models, &about, |path| {
                Ok(serde_json::from_slice(&std::fs::read(path)?)?)
            })?,
            gain: 1.0,
            steady: true,
        };
        let peak = voice
            .dictate("Hello there.")?
            .iter()
            .fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
        ensure!(peak > 0.0, "the voice {name} makes no sound");
        (voice.gain, voice.steady) = (PEAK / peak, false);
        Ok(voice)
    }

    /// The language that it speaks, if that is one that Jarvis can tell.
    pub fn language(&self) -> Option<Language> {
        Language::of(&self.about.espeak.voice)
    }

    /// Takes the chance out of the voice, so that a sentence always sounds the same.
    pub fn steady(self) -> Self {
        Self { steady: true, ..self }
    }

    /// The whole of `text` at the voice's own pace, as the microphone would deliver it.
    pub fn dictate(&self, text: &str) -> Result<Vec<f32>> {
        let mut samples = Vec::new();
        for sentence in super::spoken(text) {
            for piece in self.say(&sentence, 1.0)? {
                samples.extend(piece?);
            }
        }
        Ok(resample(&samples, MIXING_RATE, HEARING_RATE)?)
    }

    /// One sentence from [`super::spoken`], in pieces at [`MIXING_RATE`].
    pub fn say(
        &self,
        sentence: &str,
        speed: f32,
    ) -> Result<impl Iterator<Item = Result<Vec<f32>>> + use<'_>> {
        let (mut resampler, mut sounding) =
            (Resampler::new(self.about.audio.sample_rate, MIXING_RATE)?, false);
        Ok(self.run(sentence, speed)?.map(move |piece| {
            let mut samples = Vec::new();
            for sample in piece? {
                let block =
                    resampler.push((sample * self.gain).clamp(-1.0, 1.0)).unwrap_or_default();
                // The network often opens with some silence, which would only delay the reply.
                sounding = sounding || block.iter().any(|sample| sample.abs() > SILENCE);
                samples.extend(block.iter().filter(|_| sounding));
            }
            Ok(samples)
        }))
    }

    fn run(
        &self,
        sentence: &str,
        speed: f32,
    ) -> Result<Box<dyn Iterator<Item = Result<Vec<f32>>> + '_>> {
        let phonemes = phonemes(sentence, &self.about.espeak.voice)?;
        let is_known = |symbol: char| {
            symbol.is_alphabetic() && self.about.phoneme_id_map.contains_key(&symbol.to_string())
        };
        ensure!(phonemes.contains(is_known), "the voice has none of the sounds in that sentence");
        let ids = self.phoneme_ids(&phonemes);
        let Inference { noise_scale, length_scale, noise_w } = self.about.inference;
        let (node, chance) =
            (|name| self.network.node_id(name), if self.steady { 0.0 } else { 1.0 });
        let mut inputs = vec![
            (node("input_lengths")?, NdTensor::from([ids.len() as i32]).into()),
            (node("input")?, NdTensor::from_data([1, ids.len()], ids).into()),
            (
                node("scales")?,
                NdTensor::from([noise_scale * chance, length_scale / speed, noise_w * chance])
                    .into(),
            ),
        ];
        // A voice with several speakers uses its first.
        let speaker = self
            .network
            .find_node("sid")
            .map(|node| (node, rten::Value::from(NdTensor::from([0]))));
        inputs.extend(speaker.clone().map(|(node, value)| (node, value.into())));
        // A voice that was exported with other names for its nodes is run in one go.
        let frames = self.network.find_node(vocoder::FRAMES);
        let [result] = self.network.run_n(inputs, [frames.unwrap_or(node("output")?)], None)?;
        Ok(match frames {
            Some(_) => Box::new(Vocoder::new(
                &self.network,
                result.try_into()?,
                speaker,
                self.about.audio.sample_rate,
            )),
            None => Box::new(std::iter::once(Ok(Tensor::<f32>::try_from(result)?.into_data()))),
        })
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
