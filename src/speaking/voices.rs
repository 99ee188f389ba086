//! Finds a voice for each sentence: the chosen engine, or else Piper, or else espeak-ng.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};

use super::espeak;
use super::piper::Voice;
use crate::config::engines::Synthesiser;
use crate::config::language::Language;
use crate::config::settings::SpeakingSettings;
use crate::engines::{self, Health};
use crate::worker::Condition;
use crate::{language, models, say};

/// A sentence whose peak is lower was not spoken.
const AUDIBLE: f32 = 0.002;

/// Takes each piece of a sentence's sound, and returns nothing to have no more.
pub type Sink<'a> = &'a mut dyn FnMut(&[f32]) -> Option<()>;

/// All that may speak under one set of settings.
pub struct Voices {
    models: PathBuf,
    settings: SpeakingSettings,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The Piper voice of the settings, and the last that another language needed.
    own: Option<(String, Arc<Voice>)>,
    other: Option<(Language, Arc<Voice>)>,
    /// Why `own` is absent, or is an older choice.
    problem: Option<String>,
    server: Health,
}

/// How a sentence was said.
#[derive(PartialEq)]
pub enum Said {
    /// By the voice that the settings ask for.
    AsChosen,
    /// By one that stood in for it.
    Otherwise,
    /// The sink wanted no more.
    CutShort,
}

impl Voices {
    /// Takes over the Piper voice of the `old` ones. Behind a server, Piper loads only if needed.
    pub fn new(models: &Path, settings: SpeakingSettings, old: Option<&Self>) -> Self {
        let is_piper = settings.engine == Synthesiser::Piper;
        let own = old.and_then(|old| old.state().own.take()).filter(|_| is_piper);
        let state = Mutex::new(State { own, ..State::default() });
        let voices = Self { models: models.into(), settings, state };
        if is_piper {
            voices.own().ok();
        }
        voices
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// What speaks, or what is wrong with the voice that should.
    pub fn condition(&self) -> Condition {
        let state = self.state();
        match (state.server.trouble(), &state.problem, &state.own) {
            (Some(reason), ..) => {
                Condition::Impaired(format!("using the embedded voice: {reason}"))
            }
            _ if self.settings.engine != Synthesiser::Piper => {
                Condition::Working(self.settings.engine.to_string())
            }
            (_, None, _) => Condition::Working(self.settings.voice.clone()),
            (_, Some(problem), Some((old, _))) => {
                Condition::Impaired(format!("still using {old}: {problem}"))
            }
            (_, Some(problem), None) => Condition::Impaired(format!("using espeak-ng: {problem}")),
        }
    }

    /// The language of the voice in the settings.
    pub fn language(&self) -> Language {
        let loaded = self.state().own.as_ref().and_then(|(_, voice)| voice.language());
        loaded.or(Language::of(&self.settings.voice)).unwrap_or_default()
    }

    /// Gives `sink` the sound of one sentence. It is an error if no voice can make any.
    pub fn say(&self, sentence: &str, language: Language, sink: Sink) -> Result<Said> {
        let engine = &self.settings.engine;
        if matches!(engine, Synthesiser::Piper | Synthesiser::Espeak) {
            return self.say_here(sentence, language, sink);
        }
        if !self.state().server.is_resting() {
            let said = pour(engines::voices::say(&self.settings, sentence), sink);
            let trouble = said.as_ref().err().map(|error| format!("{engine}: {error:#}"));
            let worked_until_now = self.state().server.note(trouble);
            if said.is_ok() {
                return said;
            }
            let notice = language::with(language, || say!("voice-stands-in"));
            if worked_until_now && self.say_here(&notice, language, sink)? == Said::CutShort {
                return Ok(Said::CutShort);
            }
        }
        self.say_here(sentence, language, sink).map(Said::instead)
    }

    fn say_here(&self, sentence: &str, language: Language, sink: Sink) -> Result<Said> {
        let speed = self.settings.speed as f32;
        let espeak = |sink: Sink| pour([espeak::say(sentence, language, speed)].into_iter(), sink);
        if self.settings.engine == Synthesiser::Espeak {
            return espeak(sink);
        }
        match self.piper(language).and_then(|voice| pour(voice.say(sentence, speed)?, sink)) {
            Ok(said) => Ok(said),
            Err(error) => espeak(sink).map(Said::instead).with_context(|| format!("{error:#}")),
        }
    }

    fn own(&self) -> Result<Arc<Voice>> {
        let (mut state, name) = (self.state(), &self.settings.voice);
        if state.problem.is_none() && state.own.as_ref().is_none_or(|(loaded, _)| loaded != name) {
            match Voice::load(&self.models, name) {
                Ok(voice) => state.own = Some((name.clone(), voice.into())),
                Err(error) => state.problem = Some(format!("{error:#}")),
            }
        }
        let voice = state.own.as_ref().map(|(_, voice)| voice.clone());
        voice.with_context(|| state.problem.clone().unwrap_or_default())
    }

    fn piper(&self, language: Language) -> Result<Arc<Voice>> {
        if language == self.language() {
            return self.own();
        }
        let mut state = self.state();
        let voice = match state.other.take().filter(|(loaded, _)| *loaded == language) {
            Some((_, voice)) => voice,
            None => {
                let name = models::voice_for(&self.models, language);
                let name =
                    name.with_context(|| format!("no voice for \"{language}\" is on disk"))?;
                Voice::load(&self.models, &name)?.into()
            }
        };
        Ok(state.other.insert((language, voice)).1.clone())
    }
}

impl Said {
    fn instead(self) -> Self {
        if self == Self::AsChosen { Self::Otherwise } else { self }
    }
}

fn pour(pieces: impl Iterator<Item = Result<Vec<f32>>>, sink: Sink) -> Result<Said> {
    let mut was_audible = false;
    for piece in pieces {
        let piece = piece?;
        was_audible = was_audible || piece.iter().any(|sample| sample.abs() > AUDIBLE);
        if sink(if was_audible { &piece } else { &[] }).is_none() {
            return Ok(Said::CutShort);
        }
    }
    ensure!(was_audible, "it made no sound");
    Ok(Said::AsChosen)
}
