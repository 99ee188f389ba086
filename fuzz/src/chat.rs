//! What a chat model sends, from a server on loopback.

use std::sync::LazyLock;

use jarvis::config::chat::{Api, ModelSettings, ToolStyle, Work};
use jarvis::llm::{Answer, Ladder, Message, Progress, Prompt, ToolSpec};
use jarvis::tasks::{evidence, replies};
use serde_json::json;

use crate::{server, wait};

/// The words of an answer are those that were spoken on the way.
fn ask(api: Api, status: u16, body: &str) -> Option<Answer> {
    static LADDER: LazyLock<Ladder> = LazyLock::new(Ladder::default);
    let address = server::answering(status, body.as_bytes());
    let models = [ModelSettings {
        api: Some(api),
        tools: Some(ToolStyle::Native),
        ..ModelSettings::new(format!("{address}/v1"), "model".into())
    }];
    let tool = ToolSpec { name: "sky.look_up".into(), purpose: "Looks.".into(), schema: json!({}) };
    let messages = vec![Message::User("Hello".into())];
    let (prompt, mut spoken) =
        (Prompt { messages, tools: vec![tool], ..Default::default() }, vec![]);
    let mut listen = |progress| {
        if let Progress::Text(words) = progress {
            spoken.push(words);
        }
    };
    let answer = wait(LADDER.answer(&models, Work::Conversation, &prompt, &mut listen)).ok()?;
    assert_eq!(answer.text, spoken.concat());
    Some(answer)
}

/// Each line is an event, in any protocol. Then all of it is the body of an error.
pub fn streams(text: &str) {
    let events: String = text.lines().map(|line| format!("data: {line}\n\n")).collect();
    for api in [Api::OpenAi, Api::Gemini, Api::Anthropic] {
        ask(api, 200, &events);
    }
    ask(Api::Ollama, 200, text);
    ask(Api::OpenAi, [200, 400, 404, 429][text.len() % 4], text);
}

/// Reasoning and calls come out of the words in the same way wherever those are cut.
pub fn tags(text: &str) {
    let answer = |chunks: Vec<&str>| {
        let event = |chunk| format!("{}\n", json!({"message": {"content": chunk}}));
        let body = chunks.into_iter().map(event).collect::<String>() + r#"{"done": true}"#;
        let Answer { text, calls } = ask(Api::Ollama, 200, &body)?;
        Some((text, Vec::from_iter(calls.into_iter().map(|call| (call.name, call.arguments)))))
    };
    assert_eq!(answer(vec![text]), answer(text.split_inclusive(|_| true).collect()));
}

/// A researcher's replies, and its claims. Words always bear themselves out.
pub fn research(text: &str) {
    replies::questions(text);
    replies::sentences(text);
    assert!(replies::choices(text, 5).iter().flatten().all(|choice| choice.place < 5));
    let (claim, quote) = text.split_once('\n').unwrap_or((text, text));
    evidence::keeps_close(claim, &[quote], "");
    evidence::check(claim, &[quote]).ok();
    if claim.contains(|sign: char| sign.is_ascii_alphabetic()) {
        assert_eq!(evidence::check(claim, &[claim]), Ok(()));
    }
}
