//! Which engines hear and speak, and the settings of Gemini Live.

use std::fmt;

use reqwest::Url;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::checks::{address, switch};

const ELEVENLABS: &str = "https://api.elevenlabs.io";

/// What turns a request into words.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Recogniser {
    /// The embedded one.
    #[default]
    Whisper,
    /// Vosk, in this process.
    Vosk,
    /// A Wyoming server.
    Wyoming(Url),
    /// A WhisperLive server.
    WhisperLive(Url),
    /// A server with OpenAI's transcription API.
    OpenAi(Url),
}

/// What turns a reply into sound.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Synthesiser {
    /// The embedded one.
    #[default]
    Piper,
    /// espeak-ng's own voice.
    Espeak,
    /// A Wyoming server.
    Wyoming(Url),
    /// A server with OpenAI's speech API.
    OpenAi(Url),
    /// ElevenLabs.
    ElevenLabs(Url),
}

/// An address with a host and one of these schemes. A key has no place in it.
fn server(text: &str, schemes: &[&str]) -> Option<Url> {
    Url::parse(text).ok().filter(|url| {
        let has_a_port = url.port_or_known_default().is_some();
        schemes.contains(&url.scheme()) && url.has_host() && has_a_port && url.password().is_none()
    })
}

impl<'de> Deserialize<'de> for Recogniser {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input).unwrap_or_default();
        match &*text.to_lowercase() {
            "whisper" => Some(Self::Whisper),
            "vosk" => Some(Self::Vosk),
            _ => (server(&text, &["tcp"]).map(Self::Wyoming))
                .or_else(|| server(&text, &["ws", "wss"]).map(Self::WhisperLive))
                .or_else(|| server(&text, &["http", "https"]).map(Self::OpenAi)),
        }
        .ok_or_else(|| {
            D::Error::custom(
                "expected \"whisper\", \"vosk\", \"tcp://HOST:PORT\" for Wyoming, \
                 \"ws://HOST:PORT\" for WhisperLive or \"http://HOST:PORT/v1\" for OpenAI's API",
            )
        })
    }
}

impl<'de> Deserialize<'de> for Synthesiser {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input).unwrap_or_default();
        let web = |text| server(text, &["http", "https"]);
        match &*text.to_lowercase() {
            "piper" => Some(Self::Piper),
            "espeak" | "espeak-ng" => Some(Self::Espeak),
            "elevenlabs" => web(ELEVENLABS).map(Self::ElevenLabs),
            _ => (server(&text, &["tcp"]).map(Self::Wyoming))
                .or_else(|| web(&text).map(Self::OpenAi))
                .or_else(|| web(text.strip_prefix("elevenlabs+")?).map(Self::ElevenLabs)),
        }
        .ok_or_else(|| {
            D::Error::custom(
                "expected \"piper\", \"espeak\", \"elevenlabs\", \"tcp://HOST:PORT\" for Wyoming \
                 or \"http://HOST:PORT/v1\" for OpenAI's API",
            )
        })
    }
}

impl fmt::Display for Recogniser {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whisper => out.write_str("whisper"),
            Self::Vosk => out.write_str("vosk"),
            Self::Wyoming(url) | Self::WhisperLive(url) | Self::OpenAi(url) => url.fmt(out),
        }
    }
}

impl fmt::Display for Synthesiser {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Piper => out.write_str("piper"),
            Self::Espeak => out.write_str("espeak"),
            Self::Wyoming(url) | Self::OpenAi(url) => url.fmt(out),
            Self::ElevenLabs(url) => write!(out, "elevenlabs+{url}"),
        }
    }
}

impl Serialize for Recogniser {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl Serialize for Synthesiser {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

/// Gemini Live, which hears a request and answers in its own voice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct LiveSettings {
    /// Whether it takes the spoken requests that are not commands.
    #[serde(deserialize_with = "switch")]
    pub enabled: bool,
    /// What Google calls the model.
    pub model: String,
    /// One of Google's voices, or empty for its default.
    pub voice: String,
    /// Where it is served. Its key is kept under this host's name.
    #[serde(deserialize_with = "address")]
    pub server: String,
}

impl Default for LiveSettings {
    fn default() -> Self {
        Self {
            enabled: false,
            model: "gemini-3.8-live".into(),
            voice: String::new(),
            server: "https://generativelanguage.googleapis.com".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::config::file;

    #[test]
    fn a_wrong_engine_or_an_open_door_is_refused_with_the_remedy() {
        for (text, expected) in [
            ("hearing.engine = 'tcp://box'", "tcp://HOST:PORT"),
            ("hearing.engine = 'http://me:key@box/v1'", "OpenAI's API"),
            ("speaking.engine = 'ws://box:1'", "\"piper\""),
            ("hearing.languages = []", "one or more languages"),
            ("hearing.languages = 'en, elvish'", "one or more languages"),
            ("wyoming.peers = ['10.0.0.0/33']", "192.168.1.0/24"),
            ("room.hub = 'http://box:7466'", "https://"),
        ] {
            let mistake = file::parse(text, Path::new("config.toml")).unwrap_err().to_string();
            assert!(mistake.contains(expected), "{mistake}");
        }
    }
}
