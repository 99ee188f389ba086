//! Answers one peer: with what is on offer, the wake word, transcripts and speech.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::frame::Frame;
use crate::audio::raw::Decoder;
use crate::audio::{HEARING_RATE, MIXING_RATE};
use crate::config::Settings;
use crate::config::engines::{Recogniser, Synthesiser};
use crate::config::language::Language;
use crate::frontend::{Assistant, check_text};
use crate::hearing::{Event, Listener};
use crate::studio::LONGEST_RECORDING;
use crate::{commands, models};

/// How long a peer may neither send nor read.
const PATIENCE: Duration = Duration::from_secs(30);

struct Session {
    assistant: Assistant,
    sentries: Arc<Semaphore>,
    job: Job,
    decoder: Option<Decoder>,
}

/// What the sound that is coming is for.
enum Job {
    Transcribe(Option<Language>, Vec<f32>),
    Detect(Box<Sentry>),
}

struct Sentry {
    listener: Listener,
    samples: u64,
    has_woken: bool,
    _place: OwnedSemaphorePermit,
}

impl Default for Job {
    fn default() -> Self {
        Self::Transcribe(None, vec![])
    }
}

/// A mistake is answered with an `error`, and ends the connection.
pub async fn serve(stream: TcpStream, assistant: Assistant, sentries: Arc<Semaphore>) {
    stream.set_nodelay(true).ok();
    let mut session = Session { assistant, sentries, job: Job::default(), decoder: None };
    let mut peer = BufReader::new(stream);
    if let Err(error) = session.run(&mut peer).await {
        let error = Frame::new("error", json!({"text": format!("{error:#}")}));
        timeout(PATIENCE, error.write(&mut peer)).await.ok();
    }
}

impl Session {
    async fn run(&mut self, peer: &mut BufReader<TcpStream>) -> Result<()> {
        while let Some(frame) =
            timeout(PATIENCE, Frame::read(peer)).await.context("nothing came")??
        {
            for answer in self.answer(frame).await? {
                timeout(PATIENCE, answer.write(peer)).await??;
            }
        }
        Ok(())
    }

    /// Only this machine's own engines, so that a peer cannot spend a key, or make a loop.
    fn settings(&self) -> Settings {
        let mut settings = Settings::clone(&self.assistant.settings());
        if settings.hearing.engine != Recogniser::Vosk {
            settings.hearing.engine = Recogniser::Whisper;
        }
        settings.speaking.engine = Synthesiser::Piper;
        settings
    }

    async fn answer(&mut self, frame: Frame) -> Result<Vec<Frame>> {
        match &*frame.kind {
            "describe" => return Ok(vec![Frame::new("info", self.info())]),
            "ping" => return Ok(vec![Frame::new("pong", frame.data)]),
            "synthesize" => return self.synthesise(&frame.data).await,
            "transcribe" => {
                self.job =
                    Job::Transcribe(frame.data["language"].as_str().and_then(Language::of), vec![])
            }
            "detect" => self.job = Job::Detect(self.sentry().await?.into()),
            "audio-start" => self.decoder = None,
            "audio-chunk" => {
                let samples = frame.samples(&mut self.decoder, HEARING_RATE)?;
                return self.hear(samples).await;
            }
            "audio-stop" => return self.finish().await,
            // The protocol has a peer pass over what it does not know.
            _ => {}
        }
        Ok(vec![])
    }

    async fn sentry(&mut self) -> Result<Sentry> {
        self.job = Job::default();
        let _place = self.sentries.clone().try_acquire_owned();
        let _place = _place.ok().context("too many streams are waiting for the wake word")?;
        let (models, mut hearing) = (self.assistant.paths.models.clone(), self.settings().hearing);
        (hearing.engine, hearing.double_clap) = (Recogniser::Whisper, false);
        let load = move || Listener::load(&models, &hearing, commands::expectations());
        Ok(Sentry { listener: spawn_blocking(load).await??, samples: 0, has_woken: false, _place })
    }

    async fn hear(&mut self, samples: Vec<f32>) -> Result<Vec<Frame>> {
        let mut sentry = match std::mem::take(&mut self.job) {
            Job::Detect(sentry) => sentry,
            Job::Transcribe(language, mut speech) => {
                speech.extend(samples);
                let most = LONGEST_RECORDING.as_secs();
                let fits = speech.len() as u64 <= most * u64::from(HEARING_RATE);
                ensure!(fits, "the sound is longer than {most} seconds");
                self.job = Job::Transcribe(language, speech);
                return Ok(vec![]);
            }
        };
        let (woke, sentry) = spawn_blocking(move || (sentry.hear(&samples), sentry)).await?;
        let timestamp = sentry.samples * 1000 / u64::from(HEARING_RATE);
        self.job = Job::Detect(sentry);
        let name = wake_name(&self.assistant.settings());
        let detection = Frame::new("detection", json!({"name": name, "timestamp": timestamp}));
        Ok(Vec::from_iter(woke.then_some(detection)))
    }

    async fn finish(&mut self) -> Result<Vec<Frame>> {
        self.decoder = None;
        if let Job::Transcribe(language, speech) = &mut self.job {
            let (language, speech) = (language.take(), std::mem::take(speech));
            let mut settings = self.settings();
            settings.hearing.languages =
                language.map_or(settings.hearing.languages, |one| vec![one]);
            let text = self.assistant.studio.transcribe(speech, &settings).await?;
            return Ok(vec![Frame::new("transcript", json!({"text": text}))]);
        }
        // The word is confirmed a moment after it ends, which may be after the sound has.
        let mut answers = self.hear(vec![0.0; HEARING_RATE as usize / 2]).await?;
        if let Job::Detect(sentry) = &mut self.job {
            sentry.samples = 0;
            if !std::mem::take(&mut sentry.has_woken) {
                answers.push(Frame::new("not-detected", json!({})));
            }
        }
        Ok(answers)
    }

    async fn synthesise(&mut self, request: &Value) -> Result<Vec<Frame>> {
        let (text, mut settings) = (request["text"].as_str().unwrap_or_default(), self.settings());
        check_text(text)?;
        let is_plain = request["text_format"].as_str().is_none_or(|format| format == "text");
        ensure!(is_plain, "only plain text can be spoken");
        let mut voices = self.voices(&settings).into_iter();
        let wanted = &request["voice"];
        let voice = match (wanted["name"].as_str(), wanted["language"].as_str()) {
            (Some(name), _) => voices.find(|voice| voice == name),
            (_, Some(tag)) => voices.find(|voice| Language::of(locale(voice)) == Language::of(tag)),
            _ => Some(settings.speaking.voice.clone()),
        };
        settings.speaking.voice = voice.context("there is no such voice")?;
        let samples = self.assistant.studio.speak(text.into(), &settings).await?;
        ensure!(!samples.is_empty(), "there is nothing in the text to say");
        Ok(Frame::of_audio(&samples, MIXING_RATE))
    }

    /// The user's own comes first.
    fn voices(&self, settings: &Settings) -> Vec<String> {
        let mut voices = models::voices_on_disk(&self.assistant.paths.models);
        voices.sort_by_key(|name| *name != settings.speaking.voice);
        voices
    }

    fn info(&self) -> Value {
        let settings = self.settings();
        let artifact = |name: &str, mut own: Value| {
            (own["name"], own["description"]) = (name.into(), name.into());
            (own["installed"], own["version"]) = (true.into(), env!("CARGO_PKG_VERSION").into());
            own["attribution"] = json!({"name": "Jarvis", "url": ""});
            own
        };
        let program = |field: &str, all: Vec<Value>| [artifact("Jarvis", json!({field: all}))];
        let (model, languages) = match settings.hearing.engine {
            Recogniser::Vosk => ("vosk".into(), settings.hearing.languages.clone()),
            _ => (format!("whisper-{}", settings.hearing.model), Language::all().collect()),
        };
        let voice = |name: &String| artifact(name, json!({"languages": [locale(name)]}));
        let wake =
            json!({"languages": settings.hearing.languages, "phrase": settings.hearing.wake_word});
        json!({
            "asr": program("models", vec![artifact(&model, json!({"languages": languages}))]),
            "tts": program("voices", self.voices(&settings).iter().map(voice).collect()),
            "wake": program("models", vec![artifact(&wake_name(&settings), wake)]),
        })
    }
}

impl Sentry {
    /// Whether the wake word ends in these samples.
    fn hear(&mut self, samples: &[f32]) -> bool {
        let mut woke = false;
        for block in samples.chunks(HEARING_RATE as usize / 10) {
            let frames: Vec<f32> = block.iter().flat_map(|&sample| [0.0, sample]).collect();
            if self.listener.hear(&frames).iter().any(|(_, event)| *event == Event::Wake) {
                // The request after it is the peer's business.
                self.listener.sleep();
                (woke, self.has_woken) = (true, true);
            }
        }
        self.samples += samples.len() as u64;
        woke
    }
}

/// Such as "en_GB".
fn locale(voice: &str) -> &str {
    Language::of(voice).and(voice.split('-').next()).unwrap_or("en")
}

fn wake_name(settings: &Settings) -> String {
    settings.hearing.wake_word.to_lowercase().replace(' ', "_")
}
