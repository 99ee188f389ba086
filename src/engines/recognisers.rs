//! Has the chosen engine transcribe a request.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::Url;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};

use super::socket::Socket;
use super::vosk::Vosk;
use super::{Errand, Health, LONGEST_JSON, or};
use crate::audio::{HEARING_RATE, file};
use crate::config::engines::Recogniser;
use crate::config::hearing::HearingSettings;
use crate::config::language::Language;
use crate::language::wording::short_line;
use crate::wyoming::client;

/// A server has this long, and half the length of the speech.
const PATIENCE: Duration = Duration::from_secs(6);
/// Far more than can be said in one turn.
const LONGEST_TRANSCRIPT: usize = 2000;
/// WhisperLive looks at nothing shorter than a second.
const LEAST_SAMPLES: usize = HEARING_RATE as usize * 11 / 10;

/// A recogniser that the user chose instead of the embedded one.
pub struct Engine {
    choice: Recogniser,
    model: String,
    vosk: Option<Result<Vosk, String>>,
    /// Whether it works.
    pub health: Health,
}

impl Engine {
    /// There is none for the embedded Whisper. Nothing is connected until there is a request.
    pub fn chosen(models: &Path, settings: &HearingSettings) -> Option<Self> {
        let (choice, model) = (settings.engine.clone(), settings.engine_model.clone());
        let load = || Vosk::load(models, &model).map_err(|error| format!("{error:#}"));
        let (vosk, mut health) = ((choice == Recogniser::Vosk).then(load), Health::default());
        health.note(vosk.as_ref().and_then(|vosk| vosk.as_ref().err()).cloned());
        (choice != Recogniser::Whisper).then_some(Self { choice, model, vosk, health })
    }

    /// Takes a request as far as it has come. An engine that streams gives the words so far.
    pub fn follow(&mut self, speech: &[f32]) -> Option<String> {
        self.vosk.as_mut()?.as_mut().ok()?.follow(speech)
    }

    /// The words in 16 kHz `speech`. This blocks.
    pub fn transcribe(&mut self, speech: &[f32], language: Language) -> Result<String> {
        if let Some(vosk) = &mut self.vosk {
            return vosk.as_mut().map_err(|reason| anyhow!("{reason}"))?.transcribe(speech);
        }
        let patience = PATIENCE + Duration::from_secs(speech.len() as u64 / 2) / HEARING_RATE;
        let (choice, model, speech) = (self.choice.clone(), self.model.clone(), speech.to_vec());
        let errand = Errand::begin(|results| async move {
            let text = match &choice {
                Recogniser::Wyoming(url) => {
                    client::transcribe(url, &model, &speech, language).await
                }
                Recogniser::WhisperLive(url) => whisper_live(url, &model, speech, language).await,
                Recogniser::OpenAi(url) => open_ai(url, &model, &speech, language).await,
                Recogniser::Whisper | Recogniser::Vosk => bail!("it is not a server"),
            };
            results.send(text).ok();
            Ok(())
        });
        let text = errand.next(patience).unwrap_or_else(|| bail!("it gave no transcript"));
        Ok(short_line(&text.with_context(|| self.choice.to_string())?, LONGEST_TRANSCRIPT))
    }
}

async fn open_ai(url: &Url, model: &str, speech: &[f32], language: Language) -> Result<String> {
    let sound = Part::bytes(file::wav(speech, HEARING_RATE)).file_name("speech.wav");
    let form = (Form::new().part("file", sound.mime_str("audio/wav")?))
        .text("model", or(model, "whisper-1").to_owned())
        .text("language", language.code())
        .text("response_format", "json");
    let request = super::post_with_bearer(url, &["audio", "transcriptions"]).await?;
    let body = super::body(super::send(request.multipart(form)).await?, LONGEST_JSON).await?;
    let answer: Value = serde_json::from_slice(&body).context("its answer is not JSON")?;
    Ok(answer["text"].as_str().context("its answer has no text")?.into())
}

async fn whisper_live(
    url: &Url,
    model: &str,
    mut speech: Vec<f32>,
    language: Language,
) -> Result<String> {
    let bearer = super::key(url).await.map(|key| ("authorization", format!("Bearer {key}")));
    let mut socket = Socket::open(url, bearer).await?;
    let options = json!({
        "uid": format!("jarvis-{:016x}", fastrand::u64(..)),
        "language": language,
        "task": "transcribe",
        "model": or(model, "small"),
        "use_vad": false,
        "send_last_n_segments": 100,
    });
    socket.send(&options).await?;
    while checked(socket.receive().await?)?["message"] != "SERVER_READY" {}
    // In one frame, so that its first reading is of all of it.
    speech.resize(speech.len().max(LEAST_SAMPLES), 0.0);
    socket.send_bytes(speech.iter().flat_map(|sample| sample.to_le_bytes()).collect()).await?;
    loop {
        if let Some(segments) = checked(socket.receive().await?)?["segments"].as_array() {
            // Only now, because it drops whatever it has not read by this message.
            socket.send_bytes("END_OF_AUDIO".into()).await.ok();
            let texts = segments.iter().filter_map(|segment| segment["text"].as_str());
            return Ok(texts.collect::<Vec<_>>().join(" "));
        }
    }
}

/// A message of WhisperLive's, unless it is a refusal.
fn checked(message: Value) -> Result<Value> {
    let reason = || short_line(&message["message"].to_string(), 200);
    ensure!(message["status"] != "WAIT", "it has too many clients");
    ensure!(message["status"] != "ERROR" && message["message"] != "DISCONNECT", "{}", reason());
    Ok(message)
}
