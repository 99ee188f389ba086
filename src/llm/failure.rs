//! Puts a fault into words.

use super::{Fault, address};
use crate::config::chat::ModelSettings;
use crate::language::wording;
use crate::say;

/// Why no model answered.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    reason: String,
    /// Whether a model was there, and it was the prompt or the answer that would not do.
    pub of_the_request: bool,
}

impl Failure {
    /// The reason, as a sentence that can be spoken.
    pub fn describe(&self) -> String {
        wording::sentence(&self.reason)
    }

    pub(super) fn no_model() -> Self {
        Self { reason: say!("llm-none"), of_the_request: false }
    }

    pub(super) fn of(model: &ModelSettings, fault: Fault) -> Self {
        let server = match address::is_hosted(model) {
            true => say!("llm-hosted-server", host = address::host(model)),
            false => say!("llm-local-server"),
        };
        let reason = match fault {
            Fault::KeyMissing => say!("llm-key-missing", server = server),
            Fault::KeyRefused => say!("llm-key-refused", server = server),
            Fault::Quota(_) => say!("llm-quota", server = server),
            Fault::Unreachable => say!("llm-unreachable", server = server),
            Fault::Slow => say!("web-slow", source = server),
            Fault::Outage => say!("llm-outage", server = server),
            Fault::UnknownModel => say!("llm-unknown", server = server, model = &model.name),
            Fault::NoTools => say!("llm-no-tools", model = &model.name),
            Fault::PromptTooLong => say!("llm-prompt-too-long"),
            Fault::Redirected => say!("llm-redirected", server = server),
            Fault::Rejected(status) => say!("web-refused", source = server, status = status),
            Fault::Unreadable => say!("web-unreadable", source = server),
            Fault::AnswerTooLong => say!("llm-answer-too-long"),
            Fault::Empty => say!("llm-empty"),
        };
        let of_the_request = matches!(
            fault,
            Fault::NoTools
                | Fault::PromptTooLong
                | Fault::Rejected(400 | 422)
                | Fault::Unreadable
                | Fault::AnswerTooLong
                | Fault::Empty
        );
        Self { reason, of_the_request }
    }
}
