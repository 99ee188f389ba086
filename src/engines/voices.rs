//! Has a server say a sentence, and passes its sound on as it comes.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::StreamExt;
use reqwest::header::CONTENT_TYPE;
use reqwest::{RequestBuilder, Url};
use serde_json::json;

use super::{Errand, Results, or};
use crate::audio::raw::{Decoder, Format};
use crate::audio::resample::resample;
use crate::audio::{HEARING_RATE, MIXING_RATE, file};
use crate::config::engines::Synthesiser;
use crate::config::settings::SpeakingSettings;
use crate::wyoming::client;

/// For the first sound, and between pieces.
const PATIENCE: Duration = Duration::from_secs(6);
/// No sentence is as long, nor takes as long to make.
const LONGEST: Duration = Duration::from_mins(1);
/// What both OpenAI and ElevenLabs are asked for.
const RAW: Format = Format::mono(24_000);

/// `sentence` in pieces at [`MIXING_RATE`]. Waiting for each blocks.
pub fn say(
    settings: &SpeakingSettings,
    sentence: &str,
) -> impl Iterator<Item = Result<Vec<f32>>> + use<> {
    let (settings, sentence, began) = (settings.clone(), sentence.to_owned(), Instant::now());
    let errand = Errand::begin(|results| async move {
        let mut sink = Sink { results, samples: 0, began };
        match &settings.engine {
            Synthesiser::Wyoming(url) => {
                let take = |piece| sink.take(piece);
                client::synthesise(url, &settings.engine_voice, &sentence, take).await
            }
            Synthesiser::OpenAi(url) => sink.fetch(open_ai(url, &settings, &sentence).await?).await,
            Synthesiser::ElevenLabs(url) => {
                sink.fetch(eleven_labs(url, &settings, &sentence).await?).await
            }
            Synthesiser::Piper | Synthesiser::Espeak => bail!("it is not a server"),
        }
    });
    std::iter::from_fn(move || errand.next(PATIENCE))
}

async fn open_ai(url: &Url, settings: &SpeakingSettings, text: &str) -> Result<RequestBuilder> {
    Ok(super::post_with_bearer(url, &["audio", "speech"]).await?.json(&json!({
        "model": or(&settings.engine_model, "tts-1"),
        "voice": or(&settings.engine_voice, "alloy"),
        "input": text,
        "speed": settings.speed,
        "response_format": "pcm",
    })))
}

async fn eleven_labs(url: &Url, settings: &SpeakingSettings, text: &str) -> Result<RequestBuilder> {
    let (voice, host) = (&settings.engine_voice, url.host_str().unwrap_or_default());
    ensure!(!voice.is_empty(), "set speaking.engine_voice to the ID of one of your voices");
    let key = super::key(url).await;
    let key = key.ok_or_else(|| anyhow!("it has no key; run `jarvisctl key set {host}`"))?;
    let request = super::post(url, &["v1", "text-to-speech", voice, "stream"])?;
    let mut body =
        json!({"text": text, "model_id": or(&settings.engine_model, "eleven_flash_v2_5")});
    // These take the place of the settings that the user has saved for the voice.
    if settings.speed != 1.0 {
        body["voice_settings"] = json!({"speed": settings.speed.clamp(0.7, 1.2)});
    }
    Ok(request.header("xi-api-key", key).query(&[("output_format", "pcm_24000")]).json(&body))
}

struct Sink {
    results: Results<Vec<f32>>,
    samples: usize,
    began: Instant,
}

impl Sink {
    fn take(&mut self, piece: Vec<f32>) -> Result<()> {
        self.samples += piece.len();
        let length = Duration::from_secs(self.samples as u64) / MIXING_RATE;
        ensure!(length.max(self.began.elapsed()) < LONGEST, "a sentence took over a minute");
        self.results.send(Ok(piece)).ok().context("nobody is listening")
    }

    async fn fetch(&mut self, request: RequestBuilder) -> Result<()> {
        let response = super::send(request).await?;
        let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let kind = kind.unwrap_or_default().to_lowercase();
        // Some servers send a file whatever they are asked for, which must not be played as samples.
        if kind.contains("wav") || kind.contains("flac") {
            let samples = file::from_bytes(super::body(response, 16 << 20).await?, LONGEST)?;
            return self.take(resample(&samples, HEARING_RATE, MIXING_RATE)?);
        }
        let is_raw =
            kind.is_empty() || ["pcm", "l16", "raw", "octet"].iter().any(|raw| kind.contains(raw));
        ensure!(is_raw, "it sent {kind} instead of samples");
        let (mut decoder, mut chunks) = (Decoder::new(RAW, MIXING_RATE)?, response.bytes_stream());
        while let Some(chunk) = chunks.next().await {
            self.take(decoder.push(&chunk.map_err(reqwest::Error::without_url)?))?;
        }
        Ok(())
    }
}
