//! The errors that the bus's callers see.

use crate::frontend::{Assistant, Refusal};
use crate::tools::{Call, Outcome, Status};

#[derive(Debug, zbus::DBusError)]
#[zbus(prefix = "org.jarvis.Error")]
pub enum Error {
    Invalid(String),
    Unavailable(String),
    Failed(String),
}

impl Error {
    pub fn into_message(self) -> String {
        let (Self::Invalid(message) | Self::Unavailable(message) | Self::Failed(message)) = self;
        message
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(reason) => Self::Invalid(reason),
            Refusal::Unavailable(reason) => Self::Unavailable(reason),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Failed(Outcome::from(error).reply)
    }
}

/// Calls a tool for a program, which cannot answer a question.
pub async fn call(
    assistant: &Assistant,
    tool: &str,
    arguments: serde_json::Value,
) -> Result<Outcome, Error> {
    let outcome = assistant.call(&Call::new(tool, arguments)).await;
    match outcome.status {
        Status::Failed => Err(Error::Failed(outcome.reply)),
        Status::Ask(_) => Err(Error::Invalid(format!("a detail is missing: {}", outcome.reply))),
        _ => Ok(outcome),
    }
}
