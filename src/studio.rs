//! Hears recordings and speaks into memory, for other devices. It never delays the room's own turn.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::sync::{Mutex, Semaphore};

use crate::audio::resample::resample;
use crate::audio::{HEARING_RATE, MIXING_RATE};
use crate::config::Settings;
use crate::config::hearing::HearingSettings;
use crate::frontend::Refusal;
use crate::hearing::whisper::Whisper;
use crate::hearing::{Event, Listener};
use crate::speaking::piper::Voice;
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
    voice: Shelf<String, Voice>,
}

impl Studio {
    /// Loads nothing yet.
    pub fn new(models: PathBuf) -> Self {
        Self { models, listener: Shelf::default(), voice: Shelf::default() }
    }

    /// The words in 16 kHz mono `samples`.
    pub async fn transcribe(
        &self,
        samples: Vec<f32>,
        settings: &Settings,
    ) -> Result<String, Refusal> {
        let models = self.models.clone();
        let load = move |hearing: &HearingSettings| {
            let whisper = Box::new(Whisper::load(&models, hearing.model)?);
            let mut listener = Listener::new(whisper, hearing, commands::expectations());
            listener.stay_awake(true);
            Ok(listener)
        };
        let hear = move |listener: &mut Listener| {
            let mut texts = Vec::new();
            for event in listener.hear_at_once(&samples) {
                if let Event::Heard(request) = event {
                    texts.pop_if(|_| request.amends);
                    texts.push(request.text);
                }
            }
            Ok(texts.join(" "))
        };
        self.listener.with(settings.hearing.clone(), load, hear).await
    }

    /// `text` as Jarvis would say it, at [`MIXING_RATE`].
    pub async fn speak(&self, text: String, settings: &Settings) -> Result<Vec<f32>, Refusal> {
        let (models, speed) = (self.models.clone(), settings.speaking.speed as f32);
        let say = move |voice: &mut Voice| {
            let mut samples = Vec::new();
            for sentence in speaking::spoken(&text) {
                samples.resize(if samples.is_empty() { 0 } else { samples.len() + GAP }, 0.0);
                for piece in voice.say(&sentence, speed)? {
                    samples.extend(piece?);
                }
            }
            Ok(samples)
        };
        let load = move |name: &String| Voice::load(&models, name);
        self.voice.with(settings.speaking.voice.clone(), load, say).await
    }

    /// What the recogniser makes of a spoken `sentence`.
    pub async fn try_hearing(
        &self,
        sentence: String,
        settings: &Settings,
    ) -> Result<String, Refusal> {
        let spoken = self.speak(sentence, settings).await?;
        let samples = resample(&spoken, MIXING_RATE, HEARING_RATE).expect("both rates are usual");
        self.transcribe(samples, settings).await
    }

    /// Fails unless the voice can say `sentence`.
    pub async fn try_voice(&self, sentence: String, settings: &Settings) -> Result<(), Refusal> {
        self.speak(sentence, settings).await.map(drop)
    }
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
        let result = background::run(move || {
            let kept = slot.0.take().filter(|(own, _)| *own == key);
            let mut model = kept.map_or_else(|| load(&key), |(_, model)| Ok(model))?;
            let result = work(&mut model);
            slot.0 = Some((key, model));
            result
        });
        let result = result.await.unwrap_or_else(|| Err(anyhow::anyhow!("the model failed")));
        result.map_err(|error| Refusal::Unavailable(format!("{error:#}")))
    }
}
