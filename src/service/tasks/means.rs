//! What a task is given: its agent's tools through the gate, and a model when the user needs none.

use std::time::Duration;

use serde_json::json;
use tokio::sync::watch;

use crate::config::chat::{ModelSettings, Policy, Work};
use crate::conversation::State;
use crate::frontend::Assistant;
use crate::llm::{self, Answer, Progress, Prompt, ToolCall, ToolSpec};
use crate::say;
use crate::tasks::agents::Agent;
use crate::tasks::grant::{Access, READ, SEARCH};
use crate::tasks::{Means, Model, NoAnswer, Setback, Workplace};
use crate::tools::{self, Call, Caller, Context, Exposure, Outcome, Status};
use crate::web::document::Document;

/// Low for English, so that other scripts are not undercounted by much.
const BYTES_PER_TOKEN: usize = 3;
/// A turn is several requests with tools between, so a gap must last this long to be its end.
const SETTLED: Duration = Duration::from_secs(1);

pub struct Granted<'a> {
    assistant: &'a Assistant,
    agent: Agent,
    models: Vec<ModelSettings>,
}

impl<'a> Granted<'a> {
    pub fn new(assistant: &'a Assistant, mut agent: Agent) -> Self {
        let settings = assistant.settings();
        agent.tools.retain(|tool| Policy::runs_unasked(tool, &settings.tools));
        let mut models = agent.models(&settings.models);
        models.retain(|model| model.does(Work::Background));
        Self { assistant, agent, models }
    }

    async fn run(&self, call: Call, supplied: &str) -> Outcome {
        if !self.agent.tools.contains(&call.tool) {
            return Status::Failed.saying(say!("no-tool", name = &call.tool));
        }
        let mut exposure = Exposure::default();
        exposure.supply(supplied);
        // An agent with the web knows nothing private, so its grant lets its own words go out.
        exposure.outside_text = call.tool == READ || Access::of(&call.tool) != Access::Web;
        self.until(false).await;
        let context = Context {
            caller: Caller::Task,
            unprompted: true,
            exposure,
            ..self.assistant.context()
        };
        self.assistant.gate.run(&call, &context).await
    }

    /// Waits until a conversation is under way, or until none is.
    async fn until(&self, conversing: bool) {
        let mut snapshot = self.assistant.snapshot.clone();
        let mut requests = self.assistant.world.ladder.conversing();
        loop {
            let speaking = snapshot.borrow_and_update().state != State::Idle;
            if (*requests.borrow_and_update() > 0 || speaking) == conversing {
                return;
            }
            tokio::select! {
                Ok(()) = snapshot.changed() => {}
                Ok(()) = requests.changed() => {}
            }
        }
    }

    async fn until_settled(&self) {
        loop {
            self.until(false).await;
            if tokio::time::timeout(SETTLED, self.until(true)).await.is_err() {
                return;
            }
        }
    }

    /// Absent if it was dropped, to leave a local model to the conversation.
    async fn attempt(&self, prompt: &Prompt, longest: usize) -> Option<Result<Answer, NoAnswer>> {
        let (local, words) = (watch::Sender::new(false), watch::Sender::new(String::new()));
        let mut follow = |progress| match progress {
            Progress::Trying { hosted, .. } => _ = local.send_replace(!hosted),
            Progress::Text(text) => words.send_modify(|words| words.push_str(&text)),
        };
        let in_the_way = async {
            loop {
                local.subscribe().wait_for(|&local| local).await.ok();
                self.until(true).await;
                if *local.borrow() {
                    break;
                }
            }
        };
        let runs_on =
            async { words.subscribe().wait_for(|words| words.len() > longest).await.is_ok() };
        let ladder = &self.assistant.world.ladder;
        tokio::select! {
            biased;
            () = in_the_way => None,
            answer = ladder.answer(&self.models, Work::Background, prompt, &mut follow) => {
                Some(answer.map_err(|failure| match failure.of_the_request {
                    true => NoAnswer::Useless(failure.describe()),
                    false => NoAnswer::Away(failure.describe()),
                }))
            }
            _ = runs_on => Some(Ok(Answer { text: whole_sentences(&words.borrow()).into(), calls: vec![] })),
        }
    }
}

/// `text` without the sentence that it was cut off in, unless that is all of it.
fn whole_sentences(text: &str) -> &str {
    let ends = ["\n", ". ", "? ", "! ", "。"].map(|end| text.rfind(end).map(|at| at + end.len()));
    &text[..ends.into_iter().flatten().max().unwrap_or(text.len())]
}

impl Means for Granted<'_> {
    /// Any of them may get the prompt, so it must fit the least.
    fn model(&self) -> Option<Model> {
        let room = self.models.iter().map(|model| model.context * BYTES_PER_TOKEN).min()?;
        Some(Model { small: llm::is_small(&self.models[0]), room })
    }

    fn tools(&self) -> Vec<ToolSpec> {
        tools::named(self.assistant.gate.describe(), &self.agent.tools)
    }

    async fn ask(&self, prompt: &Prompt, longest: usize) -> Result<Answer, NoAnswer> {
        loop {
            match self.attempt(prompt, longest).await {
                Some(outcome) => return outcome,
                None => self.until_settled().await,
            }
        }
    }

    async fn search(&self, query: &str) -> Result<Vec<String>, Setback> {
        let mut outcome = self.run(Call::new(SEARCH, json!({"query": query})), "").await;
        let addresses = outcome.subject.remove("addresses");
        addresses.and_then(|addresses| serde_json::from_value(addresses).ok()).ok_or(Setback {
            may_pass: outcome.subject.get("may_pass") == Some(&json!(true)),
            reason: outcome.reply,
        })
    }

    async fn read(&self, address: &str, supplied: &str) -> Result<Document, String> {
        let outcome = self.run(Call::new(READ, json!({"url": address})), supplied).await;
        let title = outcome.subject.get("title").and_then(|title| title.as_str()).map(String::from);
        outcome.data.map(|text| Document { title, text }).ok_or(outcome.reply)
    }

    fn workplace(&self) -> Option<Workplace<'_>> {
        let Assistant { paths, world, .. } = self.assistant;
        Some(Workplace { settings: self.assistant.settings(), paths, browser: &world.browser })
    }

    async fn call(&self, call: &ToolCall) -> String {
        let outcome = self.run(call.into(), "").await;
        format!("{}: {}", outcome.status.name(), outcome.in_full())
    }
}
