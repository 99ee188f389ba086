//! Gemini's streamGenerateContent.

use serde_json::{Value, json};

use super::{Protocol, items, turns};
use crate::config::chat::ModelSettings;
use crate::llm::draft::{Draft, Fragment};
use crate::llm::{Message, Prompt, ToolCall, ToolSpec};

/// What Google accepts as the signature of a call that another model made.
const UNSIGNED: &str = "skip_thought_signature_validator";

pub struct Gemini;

impl Protocol for Gemini {
    fn chat_path(&self, base: &str, model: &str) -> String {
        let model = model.trim_start_matches("models/");
        format!("{}/models/{model}:streamGenerateContent?alt=sse", versioned(base))
    }

    fn listing_path(&self, base: &str) -> String {
        format!("{}/models?pageSize=1000", versioned(base))
    }

    fn listed(&self, listing: &Value) -> Option<Vec<String>> {
        let chats = |model: &&Value| {
            items(&model["supportedGenerationMethods"]).any(|method| method == "generateContent")
        };
        let name =
            |model: &Value| Some(model["name"].as_str()?.trim_start_matches("models/").into());
        Some(listing["models"].as_array()?.iter().filter(chats).filter_map(name).collect())
    }

    fn key_header(&self) -> (&'static str, &'static str) {
        ("x-goog-api-key", "")
    }

    fn body(&self, _model: &ModelSettings, prompt: &Prompt) -> Value {
        // `parameters` takes only a subset of OpenAPI, without even additionalProperties.
        let tool = |ToolSpec { name, purpose, schema }: &ToolSpec| json!({ "name": name, "description": purpose, "parametersJsonSchema": schema });
        let mut body = json!({ "contents": turns(prompt, "model", "parts", parts) });
        if !prompt.system.is_empty() {
            body["systemInstruction"] = json!({ "parts": [{ "text": prompt.system }] });
        }
        if !prompt.tools.is_empty() {
            let declarations: Value = prompt.tools.iter().map(tool).collect();
            body["tools"] = json!([{ "functionDeclarations": declarations }]);
        }
        body
    }

    fn read(&self, event: &Value, draft: &mut Draft) {
        let candidate = &event["candidates"][0];
        for part in items(&candidate["content"]["parts"]) {
            if let Some(call) = part.get("functionCall") {
                draft.call(Fragment {
                    extra: signed(part["thoughtSignature"].as_str()),
                    ..Fragment::new(&Value::Null, &call["id"], &call["name"], &call["args"])
                });
            } else if part["thought"] == true {
                draft.reasoning(&part["text"]);
            } else {
                draft.text(&part["text"]);
            }
        }
        let blocked = event["promptFeedback"]["blockReason"].is_string();
        let finish = candidate["finishReason"].as_str();
        draft.hit_limit |= matches!(finish, Some("MAX_TOKENS" | "CONTINUATION"));
        draft.complete |= blocked || finish.is_some();
    }
}

fn versioned(base: &str) -> &str {
    if base.is_empty() { "/v1beta" } else { base }
}

fn parts(message: &Message) -> Vec<Value> {
    let call = |(place, call): (usize, &ToolCall)| {
        let function = json!({ "id": call.id, "name": call.name, "args": call.arguments });
        match signature(place, call) {
            Some(signature) => json!({ "functionCall": function, "thoughtSignature": signature }),
            None => json!({ "functionCall": function }),
        }
    };
    match message {
        Message::Picture(jpeg) => {
            vec![json!({ "inlineData": { "mimeType": "image/jpeg", "data": jpeg } })]
        }
        Message::User(text) => vec![json!({ "text": text })],
        Message::Model(answer) => {
            let text = (!answer.text.is_empty()).then(|| json!({ "text": answer.text }));
            text.into_iter().chain(answer.calls.iter().enumerate().map(call)).collect()
        }
        Message::Result { id, name, content } => {
            let response = json!({ "id": id, "name": name, "response": { "output": content } });
            vec![json!({ "functionResponse": response })]
        }
    }
}

/// The extra fields of a call with this `signature`, as Google's copy of OpenAI's protocol has them.
pub fn signed(signature: Option<&str>) -> Value {
    let fields = |text| json!({ "extra_content": { "google": { "thought_signature": text } } });
    signature.map_or_default(fields)
}

/// What to send with the `call` at this `place` in its answer. The first must have a signature.
pub fn signature(place: usize, call: &ToolCall) -> Option<&str> {
    let own = call.extra["extra_content"]["google"]["thought_signature"].as_str();
    own.or((place == 0).then_some(UNSIGNED))
}
