//! OpenAI's chat completions, as the many servers that copy them speak them.

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{Protocol, gemini, items};
use crate::config::chat::ModelSettings;
use crate::llm::draft::{Draft, Fragment};
use crate::llm::{Message, Prompt, ToolCall, ToolSpec, address, wire};

pub struct OpenAi;

impl Protocol for OpenAi {
    fn chat_path(&self, base: &str, _model: &str) -> String {
        format!("{}/chat/completions", versioned(base))
    }

    fn listing_path(&self, base: &str) -> String {
        format!("{}/models", versioned(base))
    }

    fn body(&self, model: &ModelSettings, prompt: &Prompt) -> Value {
        let host = address::host(model);
        let sent_id = |id: &str| match host.ends_with("mistral.ai") {
            true => hex::encode(Sha256::digest(id))[..wire::ID_LENGTH].to_owned(),
            false => id.to_owned(),
        };
        let call = |place: usize, call: &ToolCall| {
            let mut sent = match host == address::GOOGLE {
                true => gemini::signed(gemini::signature(place, call)),
                false => call.extra.clone(),
            };
            sent["id"] = sent_id(&call.id).into();
            sent["type"] = "function".into();
            sent["function"] =
                json!({ "name": call.name, "arguments": call.arguments.to_string() });
            sent
        };
        chat(
            model,
            prompt,
            call,
            |id, _| ("tool_call_id", sent_id(id)),
            |message, jpeg| {
                let picture = json!({ "type": "image_url", "image_url": { "url": format!("data:image/jpeg;base64,{jpeg}") } });
                message["content"] =
                    json!([picture, { "type": "text", "text": message["content"] }]);
            },
        )
    }

    fn read(&self, event: &Value, draft: &mut Draft) {
        let choice = &event["choices"][0];
        // A server that does not stream sends one whole message.
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        draft.reasoning(&delta["reasoning"]);
        draft.reasoning(&delta["reasoning_content"]);
        draft.text(&delta["content"]);
        draft.text(&delta["refusal"]);
        // Mistral's reasoning models send their content in parts.
        for part in items(&delta["content"]) {
            draft.reasoning(&part["thinking"]);
            draft.text(&part["text"]);
        }
        items(&delta["tool_calls"]).for_each(|call| draft.fragment(fragment(call)));
        draft.hit_limit |= choice["finish_reason"] == "length";
        draft.complete |= choice["finish_reason"].as_str().is_some_and(|reason| !reason.is_empty());
    }
}

fn versioned(base: &str) -> &str {
    if base.is_empty() { "/v1" } else { base }
}

/// The body that Ollama shares. `call` is given each call with its place in its answer, and
/// `answers` gives the field that ties a result to its call, from that call's id and name.
pub fn chat(
    model: &ModelSettings,
    prompt: &Prompt,
    call: impl Fn(usize, &ToolCall) -> Value,
    answers: impl Fn(&str, &str) -> (&'static str, String),
    attach: fn(&mut Value, &str),
) -> Value {
    let message = |message: &Message| match message {
        Message::Picture(_) => Value::Null,
        Message::User(text) => json!({ "role": "user", "content": text }),
        Message::Model(answer) => {
            let mut sent = json!({ "role": "assistant", "content": answer.text });
            if !answer.calls.is_empty() {
                let calls = answer.calls.iter().enumerate();
                sent["tool_calls"] = calls.map(|(place, each)| call(place, each)).collect();
            }
            sent
        }
        Message::Result { id, name, content } => {
            let (field, value) = answers(id, name);
            json!({ "role": "tool", field: value, "content": content })
        }
    };
    let tool = |ToolSpec { name, purpose, schema }: &ToolSpec| {
        let function = json!({ "name": name, "description": purpose, "parameters": schema });
        json!({ "type": "function", "function": function })
    };
    let system = json!({ "role": "system", "content": prompt.system });
    let system = (!prompt.system.is_empty()).then_some(system);
    let mut messages = Vec::from_iter(system);
    // A picture goes with the words after it, since some templates refuse two turns of the user's.
    for run in prompt.messages.split_inclusive(|message| !matches!(message, Message::Picture(_))) {
        let mut sent = message(&run[run.len() - 1]);
        if let [Message::Picture(jpeg), _] = run {
            attach(&mut sent, jpeg);
        }
        messages.push(sent);
    }
    let mut body = json!({ "model": model.name, "stream": true, "messages": messages });
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(tool).collect();
    }
    body
}

/// One entry of `tool_calls`. Fields that the protocol lacks are kept, to be sent back.
pub fn fragment(call: &Value) -> Fragment {
    let mut extra: Map<_, _> = call.as_object().cloned().unwrap_or_default();
    extra.retain(|field, value| {
        !value.is_null() && !["index", "id", "type", "function"].contains(&field.as_str())
    });
    let function = &call["function"];
    Fragment {
        extra: if extra.is_empty() { Value::Null } else { extra.into() },
        ..Fragment::new(&call["index"], &call["id"], &function["name"], &function["arguments"])
    }
}
