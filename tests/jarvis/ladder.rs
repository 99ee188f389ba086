//! The ladder of chat models, against scripted servers.

#[path = "../../src/llm/tests/script.rs"]
mod script;

use jarvis::config::chat::{Api, ModelSettings, Work};
use jarvis::llm::{Ladder, Message, Progress, Prompt, ToolSpec, list_models};
use serde_json::json;

use self::script::{Reply, Script};

async fn serve(name: &str, replies: &[Reply]) -> (Script, ModelSettings) {
    let script = Script::play(4, replies).await;
    let model = ModelSettings::new(format!("{}/v1", script.address), name.into());
    (script, model)
}

fn question() -> Prompt {
    Prompt { messages: vec![Message::User("Well?".into())], ..Prompt::default() }
}

fn with_tool() -> Prompt {
    let tool = ToolSpec { name: "coin.toss".into(), purpose: "Tosses.".into(), schema: json!({}) };
    Prompt { tools: vec![tool], ..question() }
}

/// The models that were tried, the words that were passed on and any failure, in that order.
async fn story(ladder: &Ladder, models: &[ModelSettings], prompt: &Prompt) -> String {
    let mut story = String::new();
    let mut note = |progress| match progress {
        Progress::Trying { model, hosted } => {
            story += &format!("{model}{}: ", if hosted { "!" } else { "" })
        }
        Progress::Text(words) => story += &words,
    };
    let outcome = ladder.answer(models, Work::Conversation, prompt, &mut note).await;
    story + &outcome.err().map_or_default(|failure| failure.describe())
}

#[tokio::test]
async fn a_failed_model_rests_unless_its_key_was_the_trouble() {
    let wait =
        |seconds| Reply { headers: format!("Retry-After: {seconds}\r\n"), ..Reply::new(429, "") };
    for (failure, next_time) in [
        (wait(3600), "b: Two."),
        (wait(0), "a: One."),
        (Reply::new(404, ""), "b: Two."),
        (Reply::new(401, ""), "a: One."),
        (Reply::new(400, ""), "a: One."),
    ] {
        let (_, a) = serve("a", &[failure, Reply::words("One.")]).await;
        let (_, b) = serve("b", &[Reply::words("Two.")]).await;
        let (ladder, models) = (Ladder::default(), [a, b]);
        assert_eq!(story(&ladder, &models, &question()).await, "a: b: Two.");
        assert_eq!(story(&ladder, &models, &question()).await, next_time);
    }
}

#[tokio::test]
async fn with_all_resting_the_soonest_back_is_tried() {
    let (_, a) = serve("a", &[Reply::new(404, "raw words")]).await;
    let (_, b) = serve("b", &[Reply::new(429, ""), Reply::words("Two.")]).await;
    let (ladder, models) = (Ladder::default(), [a, b]);
    let expected = "a: b: The local model server has no model called a.";
    assert_eq!(story(&ladder, &models, &question()).await, expected);
    assert_eq!(story(&ladder, &models, &question()).await, "b: Two.");
}

#[tokio::test]
async fn trouble_with_a_key_is_what_is_reported() {
    let (_, a) = serve("a", &[Reply::new(503, "")]).await;
    let (_, b) = serve("b", &[Reply::new(401, "")]).await;
    let expected = "a: b: The local model server needs a key, and I have none for it.";
    assert_eq!(story(&Ladder::default(), &[a, b], &question()).await, expected);
}

#[tokio::test]
async fn a_model_is_kept_to_its_work() {
    let (script, a) = serve("a", &[Reply::words("One.")]).await;
    let (ladder, models) =
        (Ladder::default(), [ModelSettings { only: Some(Work::Background), ..a }]);
    assert_eq!(story(&ladder, &models, &question()).await, "I have no chat model for that.");
    assert!(script.requests().is_empty());
    let answer = ladder.answer(&models, Work::Background, &question(), &mut drop).await;
    assert_eq!(answer.unwrap().text, "One.");
}

#[tokio::test]
async fn words_that_were_passed_on_are_not_repeated_by_another_model() {
    let (_, a) = serve("a", &[Reply::unfinished(&[json!({ "content": "Well, " })])]).await;
    let (_, b) = serve("b", &[Reply::words("Two.")]).await;
    let expected = "a: Well, The local model server broke down before it finished answering.";
    assert_eq!(story(&Ladder::default(), &[a, b], &question()).await, expected);
}

#[tokio::test]
async fn words_come_before_the_end_and_dropping_the_answer_hangs_up() {
    let reply = Reply { hangs: true, ..Reply::unfinished(&[json!({ "content": "Well" })]) };
    let (script, model) = serve("a", &[reply]).await;
    let (sender, mut progress) = tokio::sync::mpsc::unbounded_channel();
    let task = tokio::spawn(async move {
        let mut send = |progress| sender.send(progress).unwrap();
        Ladder::default().answer(&[model], Work::Conversation, &question(), &mut send).await
    });
    progress.recv().await;
    assert_eq!(progress.recv().await, Some(Progress::Text("Well".into())));
    task.abort();
    script.left.notified().await;
}

#[tokio::test]
async fn the_way_to_offer_tools_is_found_out_once() {
    let props = |props| Reply::new(200, props);
    let refusal = Reply::new(400, json!({ "error": "a does not support tools" }));
    for (mut replies, native) in [
        (vec![props(json!({ "chat_template_caps": { "supports_tools": false } }))], false),
        (vec![props(json!({ "chat_template": "{{ messages }}" }))], false),
        (vec![props(json!({ "chat_template": "{{ tools }}" }))], true),
        (vec![Reply::new(501, "")], true),
        (vec![Reply::new(404, ""), refusal], false),
    ] {
        replies.push(Reply::words("One."));
        let (script, model) = serve("a", &replies).await;
        let (ladder, models) = (Ladder::default(), [model]);
        assert_eq!(story(&ladder, &models, &with_tool()).await, "a: One.");
        assert!(script.requests()[0].head.starts_with("GET /props "));
        story(&ladder, &models, &with_tool()).await;
        let requests = script.requests();
        let body = &requests[0].body;
        assert_eq!((requests.len(), body["tools"].is_array()), (1, native));
        assert_eq!(body["messages"].to_string().contains("coin.toss"), !native);
    }
}

#[tokio::test]
async fn an_empty_list_of_calls_is_followed_by_a_question_without_tools() {
    let props = Reply::new(200, json!({ "chat_template": "{{ messages }}" }));
    let replies = [props, Reply::words("<tool_call>[]</tool_call>"), Reply::words("One.")];
    let (script, model) = serve("a", &replies).await;
    assert_eq!(story(&Ladder::default(), &[model], &with_tool()).await, "a: One.");
    assert!(!script.requests()[2].body.to_string().contains("coin"));
}

#[tokio::test]
async fn each_protocol_lists_its_models() {
    let google = |name, method| json!({ "name": name, "supportedGenerationMethods": [method] });
    let google = [google("models/m", "generateContent"), google("models/e", "embedContent")];
    for (api, path, listing) in [
        (Api::OpenAi, "/v1/models", json!({ "data": [{ "id": "m" }] })),
        (Api::Anthropic, "/v1/models?limit=1000", json!({ "data": [{ "id": "m" }] })),
        (Api::Ollama, "/api/tags", json!({ "models": [{ "name": "m" }] })),
        (Api::Gemini, "/v1/models?pageSize=1000", json!({ "models": google })),
    ] {
        let (script, model) = serve("", &[Reply::new(200, listing), Reply::new(404, "")]).await;
        let model = ModelSettings { api: Some(api), ..model };
        assert_eq!(list_models(&model).await.unwrap(), ["m"]);
        assert!(script.requests()[0].head.starts_with(&format!("GET {path} ")));
        let failure = list_models(&model).await.unwrap_err().describe();
        assert_eq!(failure, "The local model server answered with error 404.");
    }
}
