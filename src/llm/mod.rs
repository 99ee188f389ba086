//! Chat models: a streaming client for each protocol, and the ladder that chooses among them.

mod message;

pub use self::message::{Answer, Message, Prompt, ToolCall, ToolSpec};
use crate::config::chat::{ModelSettings, Work};

/// Something that happens while an answer is on its way.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The request is about to go to this model.
    Trying {
        /// Its name in the settings.
        model: String,
        /// Whether it is outside this machine and its network.
        hosted: bool,
    },
    /// More of the answer's words. Never reasoning, and never a call.
    Text(String),
}

/// Why no model answered.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure(String);

impl Failure {
    /// The reason, as a sentence that can be spoken.
    pub fn describe(&self) -> String {
        self.0.clone()
    }
}

/// Tries the user's models in order, and remembers which are resting.
#[derive(Default)]
pub struct Ladder {}

impl Ladder {
    /// The first answer from those of `models` that may do this `work`.
    pub async fn answer(
        &self,
        _models: &[ModelSettings],
        _work: Work,
        _prompt: &Prompt,
        _progress: &mut (dyn FnMut(Progress) + Send),
    ) -> Result<Answer, Failure> {
        Err(Failure("unwritten".into()))
    }
}

/// The names of the models that the server of `model` offers. Its `name` is not looked at.
pub async fn list_models(_model: &ModelSettings) -> Result<Vec<String>, Failure> {
    Err(Failure("unwritten".into()))
}

/// The name under which the key of `model` is kept.
pub fn key_name(model: &ModelSettings) -> String {
    let host = || reqwest::Url::parse(&model.url).ok()?.host_str().map(String::from);
    model.key_name.clone().or_else(host).unwrap_or_default()
}
