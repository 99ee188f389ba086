//! Anthropic's Messages.

use std::collections::BTreeSet;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{Protocol, turns};
use crate::config::chat::ModelSettings;
use crate::llm::draft::{Draft, Fragment};
use crate::llm::{Message, Prompt, ToolCall, ToolSpec, address, wire};

/// A limit is required. Reasoning counts towards it, and most models reason by default.
const MOST_TOKENS: usize = 16_384;

pub struct Anthropic;

impl Protocol for Anthropic {
    fn chat_path(&self, base: &str, _model: &str) -> String {
        format!("{}/v1/messages", base.trim_end_matches("/v1"))
    }

    fn listing_path(&self, base: &str) -> String {
        format!("{}/v1/models?limit=1000", base.trim_end_matches("/v1"))
    }

    fn key_header(&self) -> (&'static str, &'static str) {
        ("x-api-key", "")
    }

    fn prepare(&self, request: RequestBuilder) -> RequestBuilder {
        request.header("anthropic-version", "2023-06-01")
    }

    fn body(&self, model: &ModelSettings, prompt: &Prompt) -> Value {
        // A local server may refuse a limit that its context has no room for.
        let room = if address::is_hosted(model) { MOST_TOKENS } else { model.context / 4 };
        let mut body = json!({
            "model": model.name,
            "stream": true,
            "max_tokens": MOST_TOKENS.min(room),
            "messages": turns(prompt, "assistant", "content", blocks),
        });
        if !prompt.system.is_empty() {
            body["system"] = prompt.system.as_str().into();
        }
        let called: BTreeSet<_> = wire::calls(prompt).map(|call| &call.name).collect();
        if !prompt.tools.is_empty() {
            let tool = |ToolSpec { name, purpose, schema }: &ToolSpec| json!({ "name": name, "description": purpose, "input_schema": schema });
            body["tools"] = prompt.tools.iter().map(tool).collect();
        } else if !called.is_empty() {
            // Earlier calls may be refused in a request that defines no tools.
            let tool = |name| json!({ "name": name, "input_schema": { "type": "object" } });
            body["tools"] = called.into_iter().map(tool).collect();
            body["tool_choice"] = json!({ "type": "none" });
        }
        body
    }

    fn read(&self, event: &Value, draft: &mut Draft) {
        let (index, block, delta) = (&event["index"], &event["content_block"], &event["delta"]);
        let none = &Value::Null;
        if block["type"] == "tool_use" {
            // The input is an empty object here when it is going to be streamed.
            let input = if block["input"] == json!({}) { none } else { &block["input"] };
            draft.call(Fragment::new(index, &block["id"], &block["name"], input));
        }
        if let Some(arguments) = delta.get("partial_json") {
            draft.fragment(Fragment::new(index, none, none, arguments));
        }
        draft.reasoning(&delta["thinking"]);
        draft.text(&block["text"]);
        draft.text(&delta["text"]);
        draft.is_thinking |= block["type"] == "thinking";
        draft.is_thinking &= event["type"] != "content_block_stop";
        let stop = delta["stop_reason"].as_str();
        draft.hit_limit |= matches!(stop, Some("max_tokens" | "model_context_window_exceeded"));
        draft.complete |= event["type"] == "message_stop";
    }
}

fn blocks(message: &Message) -> Vec<Value> {
    let text =
        |text: &str| (!text.trim().is_empty()).then(|| json!({ "type": "text", "text": text }));
    let call = |ToolCall { id, name, arguments, .. }: &ToolCall| json!({ "type": "tool_use", "id": id, "name": name, "input": arguments });
    match message {
        Message::Picture(jpeg) => vec![
            json!({ "type": "image", "source": { "type": "base64", "media_type": "image/jpeg", "data": jpeg } }),
        ],
        Message::User(words) => Vec::from_iter(text(words)),
        Message::Model(answer) => {
            text(&answer.text).into_iter().chain(answer.calls.iter().map(call)).collect()
        }
        Message::Result { id, content, .. } => {
            vec![json!({ "type": "tool_result", "tool_use_id": id, "content": content })]
        }
    }
}
