//! What each kind of server is sent.

use super::script::Request;
use super::*;

/// `prompt()` after the calls of `model` have been answered.
async fn history(model: &ModelSettings) -> Prompt {
    let mut prompt = prompt();
    let mut answer = ask(model, &prompt, patient()).await.unwrap();
    for (call, id) in answer.calls.iter_mut().zip(["a", "b"]) {
        call.id = id.into();
    }
    prompt.messages.push(Message::Model(answer));
    prompt.messages.extend(["a", "b"].map(|id| Message::Result {
        id: id.into(),
        name: "sky.look_up".into(),
        content: "Rain.".into(),
    }));
    prompt
}

/// The second request of an exchange with tools, which must start with `line` and have `header`.
async fn follow_up(api: Api, line: &str, header: &str) -> Value {
    let script = Script::play(5, &[sample(api)]).await;
    let model = model(&script, api);
    ask(&model, &history(&model).await, patient()).await.unwrap();
    let Request { head, body } = script.requests().remove(1);
    assert!(head.starts_with(&format!("POST {line} HTTP")) && head.contains(header), "{head}");
    assert_eq!((head + &body.to_string()).matches(KEY).count(), 1);
    assert!(!body.to_string().contains("$schema") && !body.to_string().contains("sky.look_up"));
    body
}

#[tokio::test]
async fn openai_is_sent_arguments_as_text() {
    let body = follow_up(Api::OpenAi, "/v1/chat/completions", "authorization: Bearer sesame").await;
    let function = json!({ "name": "sky_look_up", "arguments": r#"{"at":"Oslo"}"# });
    let call = json!({ "id": "a", "type": "function", "function": function });
    assert_eq!(body["messages"][2]["tool_calls"][0], call);
    assert_eq!(
        body["messages"][4],
        json!({ "role": "tool", "tool_call_id": "b", "content": "Rain." })
    );
    assert_eq!(body["tools"][0]["function"]["parameters"]["type"], "object");
}

#[tokio::test]
async fn ollama_is_told_the_size_of_the_context() {
    let body = follow_up(Api::Ollama, "/api/chat", "authorization: Bearer sesame").await;
    assert_eq!([&body["options"]["num_ctx"], &body["keep_alive"]], [&json!(8192), &json!("1h")]);
    assert_eq!(body["messages"][2]["tool_calls"][1]["function"]["arguments"]["at"], "Rome");
    assert_eq!(body["messages"][3]["tool_name"], "sky_look_up");
}

#[tokio::test]
async fn gemini_gets_its_signature_back() {
    let line = "/v1beta/models/m:streamGenerateContent?alt=sse";
    let body = follow_up(Api::Gemini, line, "x-goog-api-key: sesame").await;
    let [calls, results] = [1, 2].map(|turn| &body["contents"][turn]["parts"]);
    assert_eq!(
        [&calls[1]["thoughtSignature"], &calls[2]["thoughtSignature"]],
        [&json!("c2ln"), &Value::Null]
    );
    assert_eq!(results[1]["functionResponse"]["response"]["output"], "Rain.");
    assert_eq!(body["systemInstruction"]["parts"][0]["text"], "Be brief.");
}

#[tokio::test]
async fn anthropic_gets_parallel_results_in_one_turn() {
    let body = follow_up(Api::Anthropic, "/v1/messages", "x-api-key: sesame").await;
    let result = |id| json!({ "type": "tool_result", "tool_use_id": id, "content": "Rain." });
    assert_eq!(
        body["messages"][2],
        json!({ "role": "user", "content": [result("a"), result("b")] })
    );
    assert_eq!([&body["system"], &body["max_tokens"]], [&json!("Be brief."), &json!(2048)]);
}

#[tokio::test]
async fn history_from_another_model_is_made_acceptable() {
    let script = Script::play(5, &[sample(Api::Gemini)]).await;
    let history = Prompt { tools: vec![], ..history(&model(&script, Api::Gemini)).await };
    let body = |url: &str, api| {
        let model = ModelSettings::new(url.into(), "other".into());
        let prompt = wire::Wire::new(&model, &history).outgoing(ToolStyle::Native);
        protocol::of(api).body(&model, &prompt)
    };
    let call = |url| body(url, Api::OpenAi)["messages"][2]["tool_calls"][0].clone();
    assert_eq!(call("https://api.groq.com/openai/v1").get("extra_content"), None);
    assert_eq!(call("https://api.mistral.ai/v1")["id"].as_str().unwrap().len(), 9);
    let google = call("https://generativelanguage.googleapis.com/v1beta/openai");
    assert_eq!(
        google["extra_content"]["google"]["thought_signature"],
        "skip_thought_signature_validator"
    );
    assert_eq!(body("https://api.anthropic.com", Api::Anthropic)["tool_choice"]["type"], "none");
}

#[test]
fn anthropic_is_left_room_to_reason_whatever_the_context() {
    let model = ModelSettings::new("https://api.anthropic.com".into(), "m".into());
    let most = protocol::of(Api::Anthropic).body(&model, &prompt())["max_tokens"].take();
    assert!(most.as_u64().unwrap() > model.context as u64, "{most}");
}

#[test]
fn names_that_would_clash_are_kept_apart() {
    let own = ["a.b_c", "a_b.c", "3d.é"];
    let tools = own.map(|name| ToolSpec { name: name.into(), ..prompt().tools.remove(0) });
    let prompt = Prompt { tools: tools.into(), ..prompt() };
    let wire = wire::Wire::new(&ModelSettings::new(String::new(), String::new()), &prompt);
    let sent: Vec<_> =
        wire.outgoing(ToolStyle::Native).tools.into_iter().map(|tool| tool.name).collect();
    assert_eq!(sent, ["a_b_c", "a_b_c_1", "_3d__"]);
    let back = wire.incoming(sent.into_iter().map(|name| ToolCall { name, ..ToolCall::default() }));
    assert!(back.iter().map(|call| &call.name).eq(own));
}

#[tokio::test]
async fn tools_in_the_prompt_come_last_and_leave_its_start_unchanged() {
    let script = Script::play(5, &[sample(Api::OpenAi)]).await;
    let model = ModelSettings { tools: Some(ToolStyle::Prompt), ..model(&script, Api::OpenAi) };
    ask(&model, &history(&model).await, patient()).await.unwrap();
    let requests = script.requests();
    let [first, second] = [0, 1].map(|turn| requests[turn].body["messages"].as_array().unwrap());
    assert!(second.starts_with(first) && requests[1].body.get("tools").is_none());
    let [system, _, calls, results] =
        [0, 1, 2, 3].map(|at| second[at]["content"].as_str().unwrap());
    let line = r#"
Looks up: {"name": "sky.look_up", "arguments": {"at": string (A city), "all"?: ["wind"|"rain"]}}"#;
    assert!(system.starts_with("Be brief.") && system.ends_with(line), "{system}");
    assert!(calls.contains(r#"<tool_call>[{"name": "sky.look_up", "arguments": {"at":"Oslo"}}, "#));
    assert_eq!(results, ["<tool_response>sky.look_up: Rain.</tool_response>"; 2].join("\n"));
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Script::play(5, &[sample(Api::Anthropic)]).await;
    let headers = format!("Location: {}/v1/messages\r\n", elsewhere.address);
    let script = Script::play(5, &[Reply { headers, ..Reply::new(307, "") }]).await;
    let outcome = ask(&model(&script, Api::Anthropic), &prompt(), patient()).await;
    assert_eq!((outcome, elsewhere.requests().len()), (Err(Fault::Redirected), 0));
}

#[tokio::test]
async fn a_stream_that_stays_open_after_its_end_is_left() {
    let script = Script::play(5, &[Reply { hangs: true, ..Reply::words("Yes.") }]).await;
    let answer = ask(&model(&script, Api::OpenAi), &prompt(), patient()).await;
    assert_eq!(answer.unwrap().text, "Yes.");
    script.left.notified().await;
}
