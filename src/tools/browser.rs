//! Gives the browser agent a task, and lets it go on when it has stopped for a person.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Effect::Reversible;
use super::{Assent, Attempt, Context, Nothing, Reach, Tool, done, fail, task};
use crate::browser::Actor;
use crate::config::paths::Paths;
use crate::say;
use crate::tasks::agents::BROWSER;
use crate::tasks::{Awaited, State, Task};

pub fn tools() -> Vec<Tool> {
    let purpose = "Has an agent operate websites in a browser: compare flights or prices, fill in forms, order.";
    vec![
        Tool::new("browser.start", Reversible, purpose, start).reaching(Reach::Service),
        Tool::new("browser.proceed", Reversible, "Lets the waiting browser agent go on.", proceed)
            .offered_if(|_| false),
        Tool::new(
            "browser.show",
            Reversible,
            "Shows Jarvis's own browser, to sign in there.",
            show,
        )
        .offered_if(|_| false),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Errand {
    /// What to do, in full, with any address: the agent does not see this conversation.
    text: String,
    /// Only if the user asks for their own browser to be used.
    #[serde(default)]
    in_users_browser: bool,
}

async fn start(Errand { text, in_users_browser }: Errand, context: Context) -> Attempt {
    if in_users_browser && context.settings.browser.attach.is_empty() {
        return Err(fail(say!("browser-attach-off")));
    } else if in_users_browser {
        context
            .confirm(say!("browser-confirm-attach", text = format!("{text:?}")), Assent::Button)?;
    }
    task::give(BROWSER, text, in_users_browser, context).await
}

/// A confirmation covers the question as it stands, and the worker spends it on one step.
async fn proceed(_: Nothing, context: Context) -> Attempt {
    let mut draft = context.world.tasks.draft().await;
    let task = context.world.tasks.select(Task::is_waiting).pop();
    let task = task.ok_or_else(|| fail(say!("browser-not-waiting")))?;
    let assent = match task.awaits {
        Some(Awaited::Word) => Some(Assent::Word),
        Some(Awaited::Button) => Some(Assent::Button),
        Some(Awaited::Help) | None => None,
    };
    assent.map(|assent| context.confirm(task.activity.clone(), assent)).transpose()?;
    let outcome = done(say!("task-resumed", title = task.title())).about("task", task.id);
    draft.put(Task { state: State::Queued, awaits: None, confirmed: assent.is_some(), ..task });
    draft.commit().await?;
    Ok(outcome)
}

async fn show(_: Nothing, context: Context) -> Attempt {
    task::check_browser_is_free(&context)?;
    if !context.settings.browser.visible {
        return Err(fail(say!("browser-invisible")));
    }
    let paths = Paths::from_environment().map_err(|error| fail(error.to_string()))?;
    let browser =
        context.world.browser.open(false, &context.settings, &paths.data).await.map_err(fail)?;
    browser.act_as(Actor::User);
    browser.show(&browser.new_tab().await.map_err(fail)?);
    Ok(done(say!("browser-shown")))
}
