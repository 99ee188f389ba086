//! Ollama's own API, which unlike its copy of OpenAI's lets a request set the size of the context.

use serde_json::{Value, json};

use super::{Protocol, items, names, openai};
use crate::config::chat::ModelSettings;
use crate::llm::draft::Draft;
use crate::llm::frames::Framing;
use crate::llm::{Prompt, ToolCall};

/// By default a model is unloaded after five minutes, and the next question waits for it.
const KEEP_ALIVE: &str = "1h";

pub struct Ollama;

impl Protocol for Ollama {
    fn chat_path(&self, base: &str, _model: &str) -> String {
        format!("{}/api/chat", root(base))
    }

    fn listing_path(&self, base: &str) -> String {
        format!("{}/api/tags", root(base))
    }

    fn listed(&self, listing: &Value) -> Option<Vec<String>> {
        names(&listing["models"], "name")
    }

    fn framing(&self) -> Framing {
        Framing::Lines
    }

    fn body(&self, model: &ModelSettings, prompt: &Prompt) -> Value {
        let call = |_, call: &ToolCall| json!({ "function": { "name": call.name, "arguments": call.arguments } });
        let mut body = openai::chat(
            model,
            prompt,
            call,
            |_, name| ("tool_name", name.into()),
            |message, jpeg| message["images"] = json!([jpeg]),
        );
        body["options"] = json!({ "num_ctx": model.context });
        body["keep_alive"] = KEEP_ALIVE.into();
        // An error is better than the silent loss of the oldest messages.
        body["truncate"] = false.into();
        body
    }

    fn read(&self, event: &Value, draft: &mut Draft) {
        let message = &event["message"];
        draft.reasoning(&message["thinking"]);
        draft.text(&message["content"]);
        items(&message["tool_calls"]).for_each(|call| draft.call(openai::fragment(call)));
        draft.hit_limit |= event["done_reason"] == "length";
        draft.complete |= event["done"] == true;
    }
}

fn root(base: &str) -> &str {
    base.trim_end_matches("/v1").trim_end_matches("/api")
}
