//! The settings of hearing, and of a microphone array.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

pub use jarvis_signal::{MOST_MICROPHONES, Microphone};

use super::checks::{checked, follow_up, pause, switch, wake_word, within};
use super::engines::Recogniser;
use super::language::Language;

/// The arrays whose geometry Jarvis knows. `audio/arrays.rs` has it, in this order.
pub const PRESETS: [&str; 5] = [
    "respeaker-v2",
    "respeaker-xvf3800",
    "respeaker-lite",
    "respeaker-2mic-hat",
    "respeaker-4mic-hat",
];

/// When a request begins and ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct HearingSettings {
    /// The name that begins a request.
    #[serde(deserialize_with = "wake_word")]
    pub wake_word: String,
    /// How readily it is heard, from 0 to 1.
    #[serde(deserialize_with = "sensitivity")]
    pub sensitivity: f64,
    /// Whether two claps do as well.
    #[serde(deserialize_with = "switch")]
    pub double_clap: bool,
    /// Whether any speech interrupts Jarvis, and not only its name and "stop".
    #[serde(deserialize_with = "switch")]
    pub barge_in: bool,
    /// The silence that ends a request whose words show nothing either way.
    #[serde(deserialize_with = "pause")]
    pub pause_seconds: f64,
    /// How long after a reply no wake word is needed.
    #[serde(deserialize_with = "follow_up")]
    pub follow_up_seconds: f64,
    /// Which Whisper recognises speech.
    #[serde(deserialize_with = "size")]
    pub model: Size,
    /// What turns a request into words. Whisper still confirms the wake word, and stands in.
    pub engine: Recogniser,
    /// That engine's model, or empty for its default.
    pub engine_model: String,
    /// The languages that may be spoken, the usual one first. There is at least one.
    #[serde(deserialize_with = "super::language::several")]
    pub languages: Vec<Language>,
}

impl Default for HearingSettings {
    fn default() -> Self {
        Self {
            wake_word: "Jarvis".into(),
            sensitivity: 0.5,
            double_clap: false,
            barge_in: true,
            pause_seconds: 0.6,
            follow_up_seconds: 5.0,
            model: Size::Base,
            engine: Recogniser::Whisper,
            engine_model: String::new(),
            languages: vec![Language::ENGLISH],
        }
    }
}

/// A size of Whisper.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Size {
    Tiny,
    Base,
    Small,
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// Where the microphones of an array are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct ArraySettings {
    /// "auto", "none" or one of the [`PRESETS`].
    #[serde(deserialize_with = "preset")]
    pub preset: String,
    /// An array of the user's own, which comes before any preset.
    #[serde(deserialize_with = "microphones")]
    pub microphones: Vec<Microphone>,
}

impl Default for ArraySettings {
    fn default() -> Self {
        Self { preset: "auto".into(), microphones: vec![] }
    }
}

fn sensitivity<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    within(input, 0.0..=1.0)
}

fn size<'de, D: Deserializer<'de>>(input: D) -> Result<Size, D::Error> {
    let name = String::deserialize(input).unwrap_or_default().to_lowercase();
    let size =
        [Size::Tiny, Size::Base, Size::Small].into_iter().find(|size| size.to_string() == name);
    size.ok_or_else(|| D::Error::custom("expected \"tiny\", \"base\" or \"small\""))
}

fn preset<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let names = [&["auto", "none"], &PRESETS[..]].concat();
    let valid = |name: &String| names.contains(&&*name.to_lowercase());
    Ok(checked(input, valid, &format!("one of {}", names.join(", ")))?.to_lowercase())
}

fn microphones<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Microphone>, D::Error> {
    let valid = |all: &Vec<Microphone>| {
        let fits = |(index, one): (usize, &Microphone)| {
            let apart = |other: &Microphone| {
                other.channel != one.channel && (other.x - one.x).hypot(other.y - one.y) >= 2.0
            };
            one.channel < 32 && one.x.hypot(one.y) <= 500.0 && all[..index].iter().all(apart)
        };
        all.len() != 1 && all.len() <= MOST_MICROPHONES && all.iter().enumerate().all(fits)
    };
    let expected = "2 to 8 of { channel = 0, x = -32, y = 0 }, on different channels below 32, \
        at least 2 mm apart and within 500 mm of the centre";
    checked(input, valid, expected)
}
