//! A conversation with a model, in the one form that each protocol is translated from.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::say;

/// Everything that a model is given for one answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    /// The standing instructions.
    pub system: String,
    /// Oldest first. The last is from the user or from a tool.
    pub messages: Vec<Message>,
    /// What it may call. With none, it is offered none.
    pub tools: Vec<ToolSpec>,
}

/// One entry in a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// What the user said.
    User(String),
    /// A JPEG from the user, in Base64.
    Picture(String),
    /// What the model answered.
    Model(Answer),
    /// The result of one of the calls in the answer before it.
    Result {
        /// That call's `id`.
        id: String,
        /// That call's `name`.
        name: String,
        /// What came of it.
        content: String,
    },
}

/// A model's whole answer, with no reasoning in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// Its words.
    pub text: String,
    /// The tools that it wants run.
    pub calls: Vec<ToolCall>,
}

/// A model's wish to run a tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Unique within the conversation, even if the server gave none.
    pub id: String,
    /// The tool's name as [`ToolSpec`] gave it, whatever the protocol needed it changed to.
    pub name: String,
    /// An object, unless the model wrote something else, which is then here as a string.
    pub arguments: Value,
    /// Whatever the server wants back with the call, such as a thought signature.
    pub extra: Value,
}

/// What a model is told of a tool.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolSpec {
    /// `area.verb`.
    pub name: String,
    /// One sentence.
    pub purpose: String,
    /// The JSON Schema of its arguments, with no references in it.
    pub schema: Value,
}

/// Text from outside, between marks that it cannot forge.
pub fn marked(text: &str) -> String {
    say!("prompt-outside", mark = format!("{:08x}", fastrand::u32(..)), text = text)
}
