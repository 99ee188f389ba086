//! What differs between chat protocols. Nothing here touches the network.

mod anthropic;
mod gemini;
mod ollama;
mod openai;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::draft::Draft;
use super::frames::Framing;
use super::{Message, Prompt};
use crate::config::chat::{Api, ModelSettings};

/// One protocol. The defaults are OpenAI's ways, which the others partly share. Each `base` is the
/// path of the model's address.
pub trait Protocol: Sync {
    /// Where a prompt is posted.
    fn chat_path(&self, base: &str, model: &str) -> String;

    /// The request for a streamed answer.
    fn body(&self, model: &ModelSettings, prompt: &Prompt) -> Value;

    /// Adds one event of the stream to `draft`.
    fn read(&self, event: &Value, draft: &mut Draft);

    /// Where the models are listed.
    fn listing_path(&self, base: &str) -> String;

    /// The names in that list.
    fn listed(&self, listing: &Value) -> Option<Vec<String>> {
        names(listing.get("data").unwrap_or(listing), "id")
    }

    /// The header that carries a key, and what goes before the key in it.
    fn key_header(&self) -> (&'static str, &'static str) {
        ("authorization", "Bearer ")
    }

    /// Adds what every request needs.
    fn prepare(&self, request: RequestBuilder) -> RequestBuilder {
        request
    }

    /// How the stream is divided.
    fn framing(&self) -> Framing {
        Framing::ServerSentEvents
    }
}

/// The protocol that `api` names.
pub fn of(api: Api) -> &'static dyn Protocol {
    match api {
        Api::OpenAi => &openai::OpenAi,
        Api::Ollama => &ollama::Ollama,
        Api::Gemini => &gemini::Gemini,
        Api::Anthropic => &anthropic::Anthropic,
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn names(models: &Value, field: &str) -> Option<Vec<String>> {
    let name = |model: &Value| model[field].as_str().map(String::from);
    Some(models.as_array()?.iter().filter_map(name).collect())
}

/// Turns that alternate between the user and `model_role`, with their `parts` under `field`. The
/// results of parallel calls have to share one turn.
fn turns(
    prompt: &Prompt,
    model_role: &str,
    field: &str,
    parts: impl Fn(&Message) -> Vec<Value>,
) -> Vec<Value> {
    let role = |message: &Message| match message {
        Message::Model(_) => model_role,
        _ => "user",
    };
    let turn = |run: &[Message]| json!({ "role": role(&run[0]), field: run.iter().flat_map(&parts).collect::<Vec<_>>() });
    prompt.messages.chunk_by(|last, next| role(last) == role(next)).map(turn).collect()
}
