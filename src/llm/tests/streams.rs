//! What is made of each kind of stream, wherever it is cut.

use std::time::Duration;

use super::*;

const APIS: [Api; 4] = [Api::OpenAi, Api::Ollama, Api::Gemini, Api::Anthropic];

/// The words and each call's arguments, which must be the same for every cutting.
async fn outcome(api: Api, reply: Reply) -> Result<(String, Vec<Value>), Fault> {
    let mut outcomes = Vec::new();
    for seed in 0..10 {
        let script = Script::play(seed, std::slice::from_ref(&reply)).await;
        outcomes.push(ask(&model(&script, api), &prompt(), patient()).await.map(|answer| {
            let ids: std::collections::HashSet<_> =
                answer.calls.iter().map(|call| &call.id).collect();
            assert_eq!(ids.len(), answer.calls.len());
            assert!(
                answer.calls.iter().all(|call| call.name == "sky.look_up" && !call.id.is_empty())
            );
            (answer.text, answer.calls.into_iter().map(|call| call.arguments).collect())
        }));
    }
    outcomes.dedup();
    assert_eq!(outcomes.len(), 1, "{outcomes:?}");
    outcomes.remove(0)
}

fn cities() -> Vec<Value> {
    vec![json!({ "at": "Oslo" }), json!({ "at": "Rome" })]
}

#[tokio::test]
async fn every_protocol_gives_words_and_calls_without_reasoning() {
    for api in APIS {
        assert_eq!(outcome(api, sample(api)).await, Ok(("Café ☕".into(), cities())), "{api:?}");
    }
}

#[tokio::test]
async fn parallel_calls_keep_their_own_arguments_whatever_the_server_leaves_out() {
    let [oslo, rome] = [r#"{"at":"Oslo"}"#, r#"{"at":"Rome"}"#];
    let (name, none) = (Some("sky_look_up"), None::<&str>);
    let part = |index: Option<u8>, id: Option<&str>, name: Option<&str>, arguments: Value| {
        let function = json!({ "name": name, "arguments": arguments });
        json!({ "tool_calls": [{ "index": index, "id": id, "function": function }] })
    };
    // One index or none; different ids, the same id or none.
    for index in [Some(0), None] {
        for (a, b) in [(Some("1"), Some("2")), (Some("1"), Some("1")), (none, none)] {
            for again in [name, none] {
                let reply = Reply::deltas(&[
                    part(index, a, name, oslo[..4].into()),
                    part(index, a, again, oslo[4..].into()),
                    part(index, b, name, serde_json::from_str(rome).unwrap()),
                ]);
                let found = outcome(Api::OpenAi, reply).await;
                assert_eq!(found, Ok((String::new(), cities())), "{index:?} {a:?} {b:?} {again:?}");
            }
        }
    }
    let odd = [part(Some(0), none, name, "".into()), part(Some(1), none, name, "{at".into())];
    let found = outcome(Api::OpenAi, Reply::deltas(&odd)).await;
    assert_eq!(found.unwrap().1, [json!({}), json!("{at")]);
}

#[tokio::test]
async fn calls_and_reasoning_in_the_text_are_never_spoken() {
    let [oslo, rome] = ["Oslo", "Rome"]
        .map(|at| format!(r#"{{"name":"sky.look_up","arguments":{{"at":"{at}"}}}}"#));
    for (text, words) in [
        (
            format!("<think>Hm.</think>\n\nSo. <tool_call>[{oslo}, {rome}]</tool_call>Sunny."),
            "So. ",
        ),
        (format!("<tool_call>{oslo}</tool_call>\n<tool_call>\n{rome}"), ""),
        (format!(" [{oslo}, {rome}]"), ""),
        (format!("```json\n[{oslo}, {rome}]\n```"), ""),
    ] {
        let found = outcome(Api::OpenAi, Reply::words(&text)).await;
        assert_eq!(found, Ok((words.into(), cities())), "{text}");
    }
    for text in [r#"{"name": "Ada"}"#, "[Sighs] 1 <", "`ls` lists."] {
        assert_eq!(outcome(Api::OpenAi, Reply::words(text)).await, Ok((text.into(), vec![])));
    }
    let broken = r#"{"name": "sky.look_up", at}"#;
    let found = outcome(Api::OpenAi, Reply::words(&format!("<tool_call>{broken}"))).await;
    assert_eq!(found, Ok((String::new(), vec![broken.into()])));
}

#[tokio::test]
async fn loosely_framed_answers_are_read() {
    let whole =
        json!({ "choices": [{ "message": { "content": "Yes." }, "finish_reason": "stop" }] });
    let parts = json!([{ "thinking": [{ "text": "Hm." }] }, { "type": "text", "text": "Yes." }]);
    for reply in [
        Reply {
            headers: "Content-Type: application/json\r\n".into(),
            ..Reply::new(200, format!("{whole:#}"))
        },
        Reply::new(200, format!("\u{feff}: waiting\n\ndata: {whole}")),
        Reply::deltas(&[json!({ "content": parts })]),
    ] {
        assert_eq!(outcome(Api::OpenAi, reply).await, Ok(("Yes.".into(), vec![])));
    }
}

#[tokio::test]
async fn failures_inside_a_stream_are_failures() {
    let event = |event| Reply::events(&[event]);
    let retry = json!({ "error": { "code": 429, "details": [{ "retryDelay": "34s" }] } });
    for (api, reply, fault) in [
        (Api::OpenAi, event(json!({ "x_groq": { "error": "over capacity" } })), Fault::Outage),
        (Api::OpenAi, event(json!({ "error": { "code": 401 } })), Fault::KeyRefused),
        (Api::OpenAi, Reply::new(200, "data: <html>\n\n"), Fault::Unreadable),
        (Api::OpenAi, Reply::words("<think>On and on"), Fault::Empty),
        (Api::Ollama, Reply::new(200, json!({ "error": "runner stopped" })), Fault::Outage),
        (Api::Gemini, event(retry), Fault::Quota(Some(Duration::from_secs(34)))),
        (Api::Gemini, event(json!({ "promptFeedback": { "blockReason": "OTHER" } })), Fault::Empty),
        (
            Api::Anthropic,
            event(json!({ "error": { "type": "rate_limit_error" } })),
            Fault::Quota(None),
        ),
    ] {
        assert_eq!(outcome(api, reply).await, Err(fault), "{api:?}");
    }
    for api in APIS {
        let body = sample(api).body;
        let cut = Reply::new(200, &body[..body.find("Rome").unwrap()]);
        assert_eq!(outcome(api, cut).await, Err(Fault::Outage), "{api:?}");
    }
}

#[tokio::test]
async fn an_answer_is_bounded_in_size_and_by_each_deadline() {
    let words =
        |text: &str| Reply { hangs: true, ..Reply::unfinished(&[json!({ "content": text })]) };
    let brief = Duration::from_millis(20);
    let never = Duration::from_secs(86_400);
    let none = Deadlines { first_token: never, next_token: never, total: never };
    for (reply, deadlines, fault) in [
        (words(&"la ".repeat(30_000)), none, Fault::AnswerTooLong),
        (words(""), Deadlines { first_token: brief, ..none }, Fault::Slow),
        (words("So"), Deadlines { next_token: brief, ..none }, Fault::Slow),
        (words("So"), Deadlines { total: brief, ..none }, Fault::Slow),
    ] {
        let script = Script::play(9, &[reply]).await;
        assert_eq!(ask(&model(&script, Api::OpenAi), &prompt(), deadlines).await, Err(fault));
    }
}

#[tokio::test]
async fn an_answer_that_the_server_cut_off_is_not_taken_for_whole() {
    for (api, end, limit) in [
        (Api::OpenAi, r#""stop""#, r#""length""#),
        (Api::Ollama, r#""done":true"#, r#""done":true,"done_reason":"length""#),
        (Api::Gemini, "STOP", "MAX_TOKENS"),
        (Api::Anthropic, r#""stop_reason":"tool_use""#, r#""stop_reason":"max_tokens""#),
    ] {
        let cut = Reply::new(200, sample(api).body.replace(end, limit));
        assert_eq!(outcome(api, cut).await, Err(Fault::AnswerTooLong), "{api:?}");
    }
}

#[tokio::test]
async fn reasoning_that_is_not_sent_is_held_only_to_the_last_deadline() {
    let opens = json!({ "content_block": { "type": "thinking", "thinking": "" } });
    let words = json!({ "delta": { "thinking": "Hm." } });
    let closes = json!({ "type": "content_block_stop" });
    let never = Duration::from_secs(86_400);
    let deadlines = Deadlines { first_token: never, next_token: Duration::ZERO, total: never };
    for (events, is_slow) in [([&opens, &words], false), ([&opens, &closes], true)] {
        let reply = Reply { hangs: true, ..Reply::events(&events.map(Value::clone)) };
        let script = Script::play(9, &[reply]).await;
        let (model, prompt) = (model(&script, Api::Anthropic), prompt());
        let patience = if is_slow { Duration::from_secs(60) } else { Duration::from_millis(500) };
        let ended = tokio::time::timeout(patience, ask(&model, &prompt, deadlines)).await;
        assert_eq!(ended.ok(), is_slow.then_some(Err(Fault::Slow)));
    }
}
