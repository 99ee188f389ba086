//! Hears recordings and speaks into memory, for other devices. It never delays the room's own turn.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use tokio::sync::{Mutex, Semaphore};

use crate::audio::resample::resample;
use crate::audio::{HEARING_RATE, MIXING_RATE};
use crate::config::Settings;
use crate::config::engines::Synthesiser;
use crate::config::hearing::HearingSettings;
use crate::config::language::Language;
use crate::config::settings::SpeakingSettings;
use crate::frontend::Refusal;
use crate::hearing::{Event, Listener};
use crate::speaking::voices::Voices;
use crate::{background, commands, speaking};

/// The longest recording that is taken.
pub const LONGEST_RECORDING: Duration = Duration::from_mins(2);
const MOST_WAITING: usize = 32;
/// How long a model stays loaded after its last use.
const KEPT: Duration = Duration::from_mins(1);
const GAP: usize = MIXING_RATE as usize / 4;

/// A recogniser and a voice of its own, each loaded when it is wanted.
pub struct Studio {
    models: PathBuf,
    listener: Shelf<HearingSettings, Listener>,
    voice: Shelf<SpeakingSettings, Voices>,
    /// A JPEG for Gemini Live to see with the next spoken request, and when it came.
    pub picture: std::sync::Mutex<Option<(std::time::Instant, Vec<u8>)>>,
}

impl Studio {
    /// Loads nothing yet.
    pub fn new(models: PathBuf) -> Self {
        Self {
            models,
            listener: Shelf::default(),
            voice: Shelf::default(),
            picture: Default::default(),
        }
    }

    /// The words in 16 kHz mono `samples`.
    pub async fn transcribe(
        &self,
        samples: Vec<f32>,
        settings: &Settings,
    ) -> Result<String, Refusal> {
        let models = self.models.clone();
        let load = move |hearing: &HearingSettings| load_listener(&models, hearing);
        self.listener
            .with(settings.hearing.clone(), load, move |listener| Ok(hear(listener, &samples)))
            .await
    }

    /// `text` as Jarvis would say it, at [`MIXING_RATE`].
    pub async fn speak(&self, text: String, settings: &Settings) -> Result<Vec<f32>, Refusal> {
        let models = self.models.clone();
        let load =
            move |speaking: &SpeakingSettings| Ok(Voices::new(&models, speaking.clone(), None));
        self.voice
            .with(settings.speaking.clone(), load, move |voices| {
                say(voices, &text, voices.language())
            })
            .await
    }

    /// What the chosen recogniser makes of `sentence` in the embedded voice. Nothing stands in.
    pub async fn try_hearing(
        &self,
        sentence: String,
        settings: &Settings,
    ) -> Result<String, Refusal> {
        let (models, hearing) = (self.models.clone(), settings.hearing.clone());
        let speaking = SpeakingSettings { engine: Synthesiser::Piper, ..settings.speaking.clone() };
        aside(move || {
            let spoken =
                say(&Voices::new(&models, speaking, None), &sentence, hearing.languages[0])?;
            let mut listener = load_listener(&models, &hearing)?;
            let text = hear(&mut listener, &resample(&spoken, MIXING_RATE, HEARING_RATE)?);
            match listener.trouble() {
                Some(reason) => bail!("{reason}"),
                None if text.is_empty() => bail!("the recogniser heard no words"),
                None => Ok(text),
            }
        })
        .await
    }

    /// Fails unless the chosen voice itself can say `sentence`.
    pub async fn try_voice(&self, sentence: String, settings: &Settings) -> Result<(), Refusal> {
        let (models, speaking) = (self.models.clone(), settings.speaking.clone());
        aside(move || {
            let voices = Voices::new(&models, speaking, None);
            say(&voices, &sentence, voices.language())?;
            ensure!(voices.condition().is_working(), "{}", voices.condition().detail());
            Ok(())
        })
        .await
    }
}

fn load_listener(models: &Path, settings: &HearingSettings) -> Result<Listener> {
    let mut listener = Listener::load(models, settings, commands::expectations())?;
    listener.stay_awake(true);
    Ok(listener)
}

fn hear(listener: &mut Listener, samples: &[f32]) -> String {
    let mut texts = Vec::new();
    for event in listener.hear_at_once(samples) {
        if let Event::Heard(request) = event {
            texts.pop_if(|_| request.amends);
            texts.push(request.text);
        }
    }
    texts.join(" ")
}

fn say(voices: &Voices, text: &str, language: Language) -> Result<Vec<f32>> {
    let mut samples = Vec::new();
    for sentence in speaking::spoken_in(text, language) {
        samples.resize(if samples.is_empty() { 0 } else { samples.len() + GAP }, 0.0);
        voices.say(&sentence, language, &mut |piece| {
            samples.extend(piece);
            Some(())
        })?;
    }
    Ok(samples)
}

async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T, Refusal> {
    let result = background::run(work).await.unwrap_or_else(|| bail!("the model failed"));
    result.map_err(|error| Refusal::Unavailable(format!("{error:#}")))
}

/// A model with what it was loaded for, and how many times it has been used.
type Slot<Key, Model> = (Option<(Key, Model)>, u64);

struct Shelf<Key, Model> {
    slot: Arc<Mutex<Slot<Key, Model>>>,
    queue: Semaphore,
}

impl<Key, Model> Default for Shelf<Key, Model> {
    fn default() -> Self {
        Self { slot: Arc::new(Mutex::new((None, 0))), queue: Semaphore::new(MOST_WAITING) }
    }
}

impl<Key: PartialEq + Send + 'static, Model: Send + 'static> Shelf<Key, Model> {
    async fn with<T: Send + 'static>(
        &self,
        key: Key,
        load: impl FnOnce(&Key) -> Result<Model> + Send + 'static,
        work: impl FnOnce(&mut Model) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let busy = |_| Refusal::Unavailable(format!("{MOST_WAITING} requests are already waiting"));
        let _place = self.queue.try_acquire().map_err(busy)?;
        let (shared, mut slot) = (self.slot.clone(), self.slot.clone().lock_owned().await);
        slot.1 += 1;
        let uses = slot.1;
        tokio::spawn(async move {
            tokio::time::sleep(KEPT).await;
            let mut slot = shared.lock().await;
            if slot.1 == uses {
                slot.0 = None;
            }
        });
        aside(move || {
            let kept = slot.0.take().filter(|(own, _)| *own == key);
            let mut model = kept.map_or_else(|| load(&key), |(_, model)| Ok(model))?;
            let result = work(&mut model);
            slot.0 = Some((key, model));
            result
        })
        .await
    }
}
