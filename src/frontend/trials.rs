//! Tries one part for real, and says what came of it.

use std::time::{Duration, Instant};

use serde::Deserialize;

use super::{Assistant, Refusal, Request};
use crate::config::chat::{ModelSettings, Work};
use crate::config::engines::LiveSettings;
use crate::engines::live;
use crate::language::wording::short_line;
use crate::llm::{Ladder, Message, Prompt};
use crate::say;

/// About -45 dBFS. Speech that peaks lower is hard to recognise.
pub const TOO_QUIET: f32 = 0.25;

/// What can be tried.
#[derive(Clone, Copy, Debug, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Trial {
    /// Measure the microphone's level for three seconds
    Microphone,
    /// Say a sentence through the speaker
    Speaker,
    /// Have the recogniser transcribe a sentence
    Hearing,
    /// Have the voice make a sentence
    Voice,
    /// Put a question to each chat model
    Model,
}

impl Assistant {
    /// `name` chooses one of the chat models.
    pub async fn try_out(&self, trial: Trial, name: Option<&str>) -> Result<String, Refusal> {
        let (settings, began) = (self.settings(), Instant::now());
        let took = move || began.elapsed().as_millis() as u64;
        let sentence = say!("trial-sentence");
        match trial {
            Trial::Microphone => self.try_microphone().await,
            Trial::Speaker => {
                self.request(|answer| Request::Say(sentence, answer)).await?;
                Ok(say!("trial-speaker"))
            }
            Trial::Hearing => {
                let sentence =
                    crate::language::with(settings.hearing.languages[0], || say!("trial-sentence"));
                let text = self.studio.try_hearing(sentence, &settings).await?;
                Ok(say!("trial-hearing", text = text))
            }
            Trial::Voice => {
                self.studio.try_voice(sentence.clone(), &settings).await?;
                let milliseconds = took();
                // With no speaker, the voice has still passed.
                self.request(|answer| Request::Say(sentence, answer)).await.ok();
                Ok(say!("trial-voice", milliseconds = milliseconds))
            }
            Trial::Model => {
                let wanted = |model: &&ModelSettings| name.is_none_or(|name| name == model.name);
                let trials = settings.models.iter().filter(wanted).map(try_model);
                let mut answers = futures_util::future::try_join_all(trials).await?;
                if settings.live.enabled && name.is_none_or(|name| name == settings.live.model) {
                    answers.push(try_live(&settings.live).await?);
                }
                let answers = Some(answers.join("\n")).filter(|answers| !answers.is_empty());
                answers.ok_or_else(|| Refusal::Unavailable(say!("trial-no-model")))
            }
        }
    }

    async fn try_microphone(&self) -> Result<String, Refusal> {
        let mut peak = 0.0_f32;
        for _ in 0..60 {
            peak = peak.max(self.meter.level());
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        let percent = (peak * 100.0).round();
        match peak < TOO_QUIET {
            true => Err(Refusal::Unavailable(say!("trial-quiet", percent = percent))),
            false => Ok(say!("trial-loud", percent = percent)),
        }
    }
}

async fn try_model(model: &ModelSettings) -> Result<String, Refusal> {
    let prompt =
        Prompt { messages: vec![Message::User(say!("trial-question"))], ..Prompt::default() };
    let (models, began) = ([ModelSettings { only: None, ..model.clone() }], Instant::now());
    // A ladder of its own, on which no model is resting.
    let answer = Ladder::default().answer(&models, Work::Conversation, &prompt, &mut drop).await;
    let answer = answer.map_err(|failure| Refusal::Unavailable(failure.describe()))?;
    let (milliseconds, text) = (began.elapsed().as_millis() as u64, short_line(&answer.text, 80));
    Ok(say!("trial-model", model = &model.name, milliseconds = milliseconds, text = text))
}

async fn try_live(settings: &LiveSettings) -> Result<String, Refusal> {
    let (began, model) = (Instant::now(), &settings.model);
    let answer = live::try_out(settings, &say!("trial-question")).await;
    let text = answer.map_err(|error| Refusal::Unavailable(format!("{model}: {error:#}")))?;
    let (milliseconds, text) = (began.elapsed().as_millis() as u64, short_line(&text, 80));
    Ok(say!("trial-model", model = model, milliseconds = milliseconds, text = text))
}
