//! Every setting, with its default and its limits. `config/config.toml` documents them for users.

use std::ops::RangeInclusive;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// The whole settings file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The `[audio]` table.
    pub audio: AudioSettings,
    /// The `[hearing]` table.
    pub hearing: HearingSettings,
    /// The `[speaking]` table.
    pub speaking: SpeakingSettings,
    /// The `[clock]` table.
    pub clock: ClockSettings,
    /// The `[journal]` table.
    pub journal: JournalSettings,
}

/// Which devices to use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct AudioSettings {
    /// The microphone.
    #[serde(deserialize_with = "device")]
    pub input: String,
    /// The speaker.
    #[serde(deserialize_with = "device")]
    pub output: String,
}

impl Default for AudioSettings {
    fn default() -> Self {
        Self { input: "default".into(), output: "default".into() }
    }
}

/// When a request begins and ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct HearingSettings {
    /// The name that begins a request.
    #[serde(deserialize_with = "wake_word")]
    pub wake_word: String,
    /// The silence that ends a request whose words show nothing either way.
    #[serde(deserialize_with = "pause")]
    pub pause_seconds: f64,
    /// How long after a reply no wake word is needed.
    #[serde(deserialize_with = "follow_up")]
    pub follow_up_seconds: f64,
}

impl Default for HearingSettings {
    fn default() -> Self {
        Self { wake_word: "Jarvis".into(), pause_seconds: 0.8, follow_up_seconds: 5.0 }
    }
}

/// How Jarvis sounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct SpeakingSettings {
    /// The name of a Piper voice.
    #[serde(deserialize_with = "voice")]
    pub voice: String,
    /// A multiple of the voice's own pace.
    #[serde(deserialize_with = "speed")]
    pub speed: f64,
    /// Whether a chime shows that Jarvis is waiting for a request.
    #[serde(deserialize_with = "switch")]
    pub chime: bool,
}

impl Default for SpeakingSettings {
    fn default() -> Self {
        Self { voice: "en_US-ljspeech-medium".into(), speed: 1.0, chime: true }
    }
}

/// How times are given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct ClockSettings {
    /// 12 or 24.
    #[serde(deserialize_with = "hours")]
    pub hours: i64,
}

impl ClockSettings {
    /// How to write a time of day, for chrono's `format`.
    pub fn time_format(&self) -> &'static str {
        if self.hours == 24 { "%H:%M" } else { "%-I:%M %p" }
    }
}

impl Default for ClockSettings {
    fn default() -> Self {
        Self { hours: 12 }
    }
}

/// What is logged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct JournalSettings {
    /// Whether the user's words and the replies are.
    #[serde(deserialize_with = "switch")]
    pub transcripts: bool,
}

fn device<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |name: &String| !name.trim().is_empty() && !name.contains(char::is_control);
    checked(input, valid, "\"default\" or a name from `jarvisctl devices`")
}

fn wake_word<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |words: &String| {
        let letters = words.chars().filter(|letter| letter.is_alphabetic()).count();
        letters >= 3 && words.len() <= 40 && words.split_whitespace().count() <= 3
    };
    checked(input, valid, "one to three words, of 3 to 40 letters in all")
}

fn voice<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |name: &String| !name.is_empty() && !name.contains(['/', '\0']);
    checked(input, valid, "the name of a voice, such as \"en_US-bryce-medium\"")
}

fn switch<'de, D: Deserializer<'de>>(input: D) -> Result<bool, D::Error> {
    checked(input, |_| true, "true or false")
}

fn hours<'de, D: Deserializer<'de>>(input: D) -> Result<i64, D::Error> {
    checked(input, |hours| [12, 24].contains(hours), "12 or 24")
}

fn pause<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    within(input, 0.3..=3.0)
}

fn follow_up<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    within(input, 0.0..=30.0)
}

fn speed<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    within(input, 0.5..=2.0)
}

fn within<'de, D: Deserializer<'de>>(
    input: D,
    range: RangeInclusive<f64>,
) -> Result<f64, D::Error> {
    checked(
        input,
        |value| range.contains(value),
        &format!("a number from {} to {}", range.start(), range.end()),
    )
}

/// Checking during deserialisation lets the parser say on which line the value stands.
fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
    valid: impl Fn(&T) -> bool,
    expected: &str,
) -> Result<T, D::Error> {
    T::deserialize(input)
        .ok()
        .filter(valid)
        .ok_or_else(|| D::Error::custom(format!("expected {expected}")))
}
