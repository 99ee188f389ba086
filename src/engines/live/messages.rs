//! The JSON that Gemini Live is sent, and its calls.

use base64::prelude::*;
use serde_json::{Value, json};

use super::Input;
use crate::audio::{HEARING_RATE, raw};
use crate::config::engines::LiveSettings;
use crate::llm::{Message, ToolCall, ToolSpec};
use crate::say;

pub fn setup(
    settings: &LiveSettings,
    system: &str,
    tools: &[ToolSpec],
    handle: Option<&str>,
    has_history: bool,
) -> Value {
    let mut setup = json!({
        "model": format!("models/{}", settings.model.trim_start_matches("models/")),
        "generationConfig": {"responseModalities": ["AUDIO"]},
        "realtimeInputConfig": {"automaticActivityDetection": {"disabled": true}},
        "inputAudioTranscription": {},
        "outputAudioTranscription": {},
        "contextWindowCompression": {"slidingWindow": {}},
        "sessionResumption": handle.map_or(json!({}), |handle| json!({"handle": handle})),
    });
    if !settings.voice.is_empty() {
        let voice = json!({"prebuiltVoiceConfig": {"voiceName": settings.voice}});
        setup["generationConfig"]["speechConfig"] = json!({"voiceConfig": voice});
    }
    if !system.is_empty() {
        setup["systemInstruction"] = json!({"parts": [{"text": system}]});
    }
    if !tools.is_empty() {
        let declare = |ToolSpec { name, purpose, schema }: &ToolSpec| {
            json!({
                "name": sent_name(name, tools),
                "description": purpose,
                "parametersJsonSchema": schema,
                // Newer models would otherwise answer, or end the turn, before the result has come.
                "behavior": "BLOCKING",
            })
        };
        setup["tools"] =
            json!([{"functionDeclarations": tools.iter().map(declare).collect::<Value>()}]);
    }
    if has_history {
        setup["historyConfig"] = json!({"initialHistoryInClientContent": true});
    }
    json!({"setup": setup})
}

/// Who said what, without the calls.
fn spoken(messages: &[Message]) -> impl Iterator<Item = (&'static str, &str)> {
    let said = messages.iter().filter_map(|message| match message {
        Message::User(text) => Some(("user", text.as_str())),
        Message::Model(answer) => Some(("model", answer.text.as_str())),
        Message::Result { .. } | Message::Picture(_) => None,
    });
    said.filter(|(_, text)| !text.trim().is_empty())
}

/// What a new session is told of the conversation so far, if there has been any.
pub fn history(earlier: &[Message]) -> Option<Value> {
    let turn = |(role, text)| json!({"role": role, "parts": [{"text": text}]});
    let turns: Vec<Value> = spoken(earlier).map(turn).collect();
    (!turns.is_empty()).then(|| json!({"clientContent": {"turns": turns, "turnComplete": true}}))
}

/// One turn of the user's, after the commands that were handled `meanwhile`.
pub fn request(meanwhile: &[Message], input: &Input) -> Vec<Value> {
    let blob =
        |kind: &str, bytes: &[u8]| json!({"mimeType": kind, "data": BASE64_STANDARD.encode(bytes)});
    let turns: Vec<String> =
        spoken(meanwhile).map(|(role, text)| format!("{role}: {text}")).collect();
    let turns =
        (!turns.is_empty()).then(|| say!("prompt-meanwhile", turns = turns.join("\n")) + "\n");
    let mut parts =
        vec![json!({"activityStart": {}}), json!({"text": turns.unwrap_or_default() + input.text})];
    parts.extend(input.picture.map(|picture| json!({"video": blob("image/jpeg", picture)})));
    let kind = format!("audio/pcm;rate={HEARING_RATE}");
    let chunks = input.sound.chunks(HEARING_RATE as usize / 2);
    parts.extend(chunks.map(|chunk| json!({"audio": blob(&kind, &raw::encode(chunk))})));
    parts.push(json!({"activityEnd": {}}));
    parts.into_iter().map(|part| json!({"realtimeInput": part})).collect()
}

/// The results at the end of `messages`.
pub fn results(messages: &[Message], tools: &[ToolSpec]) -> Value {
    let last = messages.iter().rev().map_while(|message| match message {
        Message::Result { id, name, content } => {
            Some(json!({"id": id, "name": sent_name(name, tools), "response": {"output": content}}))
        }
        _ => None,
    });
    let mut responses: Vec<Value> = last.collect();
    responses.reverse();
    json!({"toolResponse": {"functionResponses": responses}})
}

pub fn call(call: &Value, tools: &[ToolSpec]) -> ToolCall {
    let [id, sent] = ["id", "name"].map(|field| call[field].as_str().unwrap_or_default());
    let tool = tools.iter().find(|tool| sent_name(&tool.name, tools) == sent);
    let name = tool.map_or(sent, |tool| &tool.name).into();
    ToolCall { id: id.into(), name, arguments: call["args"].clone(), extra: Value::Null }
}

/// In the signs and the length that Google allows, and unlike that of any other tool.
fn sent_name(name: &str, tools: &[ToolSpec]) -> String {
    let plain = |name: &str| -> String {
        let signs = name.chars().map(|sign| if sign.is_ascii_alphanumeric() { sign } else { '_' });
        let lead = name.starts_with(|sign: char| sign.is_ascii_digit()).then_some('_');
        lead.into_iter().chain(signs).take(58).collect()
    };
    let (own, before) = (plain(name), tools.iter().take_while(|tool| tool.name != name));
    match before.filter(|tool| plain(&tool.name) == own).count() {
        0 => own,
        namesakes => format!("{own}-{namesakes}"),
    }
}
