//! Each protocol against a scripted server. `tests/jarvis/ladder.rs` tests the ladder.

mod requests;
mod script;
mod streams;

use serde_json::{Value, json};

use self::script::{Reply, Script};
use super::exchange::{self, Deadlines};
use super::*;
use crate::config::chat::{Api, ToolStyle};

const KEY: &str = "sesame";

fn model(script: &Script, api: Api) -> ModelSettings {
    ModelSettings { api: Some(api), ..ModelSettings::new(script.address.clone(), "m".into()) }
}

fn prompt() -> Prompt {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": {
            "at": { "type": "string", "description": "A city." },
            "all": { "type": ["array", "null"], "items": { "enum": ["wind", "rain"] } },
        },
        "required": ["at"],
    });
    Prompt {
        system: "Be brief.".into(),
        messages: vec![Message::User("Well?".into())],
        tools: vec![ToolSpec { name: "sky.look_up".into(), purpose: "Looks up.".into(), schema }],
    }
}

/// Also checks that the words passed on are the words of the answer.
async fn ask(
    model: &ModelSettings,
    prompt: &Prompt,
    deadlines: Deadlines,
) -> Result<Answer, Fault> {
    // Building a client reads every certificate. No connection outlives its request here.
    static CLIENTS: std::sync::LazyLock<Clients> = std::sync::LazyLock::new(Clients::default);
    let server = Server::reach(model, &CLIENTS, Some(KEY.into()))?;
    let (style, mut spoken) = (model.tools.unwrap_or(ToolStyle::Native), String::new());
    let mut speak = |words: String| spoken.push_str(&words);
    let answer = exchange::ask(&server, prompt, style, deadlines, &mut speak).await?;
    assert_eq!(answer.text, spoken);
    Ok(answer)
}

fn patient() -> Deadlines {
    Deadlines::usual(true)
}

/// "Café ☕" and two calls, with reasoning, in the manner of `api`.
fn sample(api: Api) -> Reply {
    let (name, oslo, rome) = ("sky_look_up", json!({ "at": "Oslo" }), json!({ "at": "Rome" }));
    let part = |index: u8, text: &str| json!({ "tool_calls": [{ "index": index, "function": { "arguments": text } }] });
    let start = |index: u8, id: &str| json!({ "tool_calls": [{ "index": index, "id": id, "function": { "name": name } }] });
    let parts = |parts: Value| json!({ "candidates": [{ "content": { "parts": parts } }] });
    let delta = |index: u8, delta: Value| json!({ "type": "content_block_delta", "index": index, "delta": delta });
    let block = |index: u8, id: &str| json!({ "index": index, "content_block": { "type": "tool_use", "id": id, "name": name, "input": {} } });
    match api {
        Api::OpenAi => Reply::deltas(&[
            json!({ "role": "assistant", "content": null, "reasoning_content": "Hm." }),
            json!({ "reasoning": "Hm.", "content": "Café ☕" }),
            start(0, "a"),
            start(1, "b"),
            part(0, r#"{"at":"#),
            part(1, &rome.to_string()),
            part(0, r#""Oslo"}"#),
        ]),
        Api::Ollama => {
            let call = |at| json!({ "message": { "tool_calls": [{ "function": { "name": name, "arguments": at } }] } });
            let words = json!({ "message": { "thinking": "Hm.", "content": "Café ☕" } });
            Reply::new(
                200,
                format!("{words}\n{}\n{}\n{}", call(oslo), call(rome), json!({ "done": true })),
            )
        }
        Api::Gemini => Reply::events(&[
            parts(json!([{ "text": "Hm.", "thought": true }, { "text": "Café ☕" }])),
            parts(json!([
                { "functionCall": { "name": name, "args": oslo }, "thoughtSignature": "c2ln" },
                { "functionCall": { "name": name, "args": rome } },
            ])),
            json!({ "candidates": [{ "finishReason": "STOP" }] }),
        ]),
        Api::Anthropic => Reply::events(&[
            json!({ "type": "ping" }),
            delta(0, json!({ "thinking": "Hm." })),
            delta(1, json!({ "text": "Café ☕" })),
            block(2, "a"),
            delta(2, json!({ "partial_json": "{\"at\":" })),
            delta(2, json!({ "partial_json": "\"Oslo\"}" })),
            block(3, "b"),
            delta(3, json!({ "partial_json": rome.to_string() })),
            json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } }),
            json!({ "type": "message_stop" }),
        ]),
    }
}
