//! Brings a task's question to a person, and follows up the answer.

use anyhow::Result;
use serde_json::json;
use tokio::sync::broadcast::error::RecvError;

use crate::frontend::{Assistant, Notice, Request};
use crate::say;
use crate::service::chat;
use crate::store::changed;
use crate::tasks::{Awaited, State, Task};
use crate::tools::{Call, Caller, Context, Passed, Status};

const PROCEED: &str = "browser.proceed";
const INSTALL: &str = "skill.install";

/// Runs for as long as the service does.
pub async fn run(assistant: &Assistant) -> Result<()> {
    let (table, browser) = (&assistant.world.tasks, &assistant.world.browser);
    let (mut changes, mut notices, mut asked) =
        (table.watch(), assistant.notices.subscribe(), None);
    loop {
        match table.select(Task::has_the_browser).pop() {
            None => browser.release(),
            Some(task) if task.state == State::Paused => {
                browser.hand_over();
                let pause = Some((task.id, task.steps));
                if task.is_waiting() && std::mem::replace(&mut asked, pause) != pause {
                    ask(assistant, &task).await;
                }
            }
            Some(_) => {}
        }
        for task in table.select(|task| task.offers.is_some()) {
            let mut draft = table.draft().await;
            draft.put(Task { offers: None, ..table.get(task.id).unwrap_or(task.clone()) });
            draft.insist().await;
            call(assistant, Call::new(INSTALL, json!({"name": task.offers}))).await;
        }
        loop {
            tokio::select! {
                () = changed(&mut changes) => break,
                () = assistant.world.skills_changed.notified() => {
                    assistant.request(Request::Reload).await.ok();
                }
                notice = notices.recv() => match notice {
                    Ok(Notice::Called(passed)) => cancel_if_denied(assistant, &passed).await,
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(closed) => return Err(closed.into()),
                },
            }
        }
    }
}

async fn call(assistant: &Assistant, call: Call) {
    let context = Context { caller: Caller::Task, unprompted: true, ..assistant.context() };
    assistant.gate.run(&call, &context).await;
}

async fn ask(assistant: &Assistant, task: &Task) {
    let (own, question) = (assistant.clone(), task.activity.lines().next().unwrap_or_default());
    if task.awaits == Some(Awaited::Help) {
        let request = Status::Failed.saying(say!("browser-needs-you", request = question));
        tokio::spawn(async move { chat::tell(&own, request).await });
        return;
    }
    call(assistant, Call::new(PROCEED, json!({}))).await;
    if assistant.settings().routines.quiet_until(chrono::Local::now().time()).is_none() {
        let text = say!("browser-needs-yes", question = question);
        tokio::spawn(async move { own.request(|answer| Request::Announce(text, answer)).await });
    }
}

/// The page stays as it is, for the user to finish or leave.
async fn cancel_if_denied(assistant: &Assistant, Passed { tool, outcome, .. }: &Passed) {
    let is_denied = tool == PROCEED && outcome.reply == say!("denied");
    for task in assistant.world.tasks.select(|task| is_denied && task.is_waiting()) {
        call(assistant, Call::new("task.cancel", json!({"task": task.id}))).await;
    }
}
