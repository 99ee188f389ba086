//! Reports on tasks, and changes their course.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::language::wording;
use crate::say;
use crate::store::Id;
use crate::tasks::{State, Task, Told, Whose};
use crate::tools::{Assent, Attempt, Context, Detail, Outcome, ask, done, fail, names};

const MOST_STEERING: usize = 10;
const LONGEST_STEERING: usize = 500;
const TOLD_AT_ONCE: usize = 4;
const LONGEST_REPORT: usize = 20_000;

/// Which is meant. With nothing given, it is the only one that could be.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// Some words of its request.
    about: Option<String>,
    /// Its number.
    task: Option<Id>,
    #[schemars(skip)]
    agent: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Steering {
    #[serde(flatten)]
    choice: Choice,
    /// What else it should look into.
    text: Option<String>,
}

impl Choice {
    /// Those that fit and are `wanted`, oldest first.
    fn among(&self, wanted: impl Fn(&Task) -> bool, context: &Context) -> Vec<Task> {
        context.world.tasks.select(|task| {
            wanted(task)
                && self.task.is_none_or(|id| id == task.id)
                && self.agent.as_ref().is_none_or(|agent| *agent == task.agent)
                && self.about.as_ref().is_none_or(|about| names::mentions(&task.request, about))
        })
    }

    fn is_open(&self) -> bool {
        self.task.is_none() && self.about.is_none()
    }

    /// The one that is still being worked on.
    fn running(&self, context: &Context) -> Result<Task, Outcome> {
        let mut found = self.among(|task| task.state.is_open(), context);
        let titles: Vec<String> = found.iter().map(Task::title).collect();
        Err(match (found.len(), self.among(|_| !self.is_open(), context).pop()) {
            (1, _) => return Ok(found.remove(0)),
            (0, Some(ended)) => Outcome { quotes: true, ..fail(describe(&ended)) },
            (0, None) if self.is_open() => fail(say!("task-none-open")),
            (0, None) => fail(say!("task-none")),
            (..=TOLD_AT_ONCE, _) => {
                ask(Detail::Task, say!("ask-which", options = wording::one_of(&titles)))
            }
            (count, _) => ask(Detail::Task, say!("ask-among", count = count, kind = "task")),
        })
    }

    /// The latest that is `wanted`.
    fn latest(&self, wanted: impl Fn(&Task) -> bool, context: &Context) -> Result<Task, Outcome> {
        self.among(wanted, context).pop().ok_or_else(|| fail(say!("task-none")))
    }
}

fn describe(task: &Task) -> String {
    let said = say!(
        "task-status",
        title = task.title(),
        state = task.state.name(),
        step = task.steps + 1,
        left = wording::duration(task.time_left().as_secs().div_ceil(60) * 60),
        activity = wording::sentence(&task.activity)
    );
    wording::capitalised(said.trim_end())
}

pub async fn status(choice: Choice, context: Context) -> Attempt {
    let mut tasks = choice.among(|task| task.state.is_open(), &context);
    if tasks.is_empty() {
        tasks.extend(choice.latest(|task| task.told != Told::NoNews, &context).ok());
    }
    let more = tasks.len().checked_sub(TOLD_AT_ONCE).filter(|&more| more > 0);
    let more = more.map(|count| wording::sentence(&say!("more", count = count)));
    let told: Vec<String> = tasks.iter().take(TOLD_AT_ONCE).map(describe).chain(more).collect();
    Ok(match &tasks[..] {
        [] if choice.is_open() => done(say!("task-none-open")),
        [] => done(say!("task-none")),
        [only] => done(told.concat()).about("task", only.id),
        _ => done(told.join(" ")),
    })
}

pub async fn report(choice: Choice, context: Context) -> Attempt {
    let latest = choice.latest(|task| task.told != Told::NoNews && task.report.is_some(), &context);
    let Ok(task) = latest else { return status(choice, context).await };
    let text = tokio::fs::read_to_string(task.report.clone().unwrap_or_default()).await;
    let text = text.unwrap_or_default();
    Ok(done(describe(&task)).with_data(text[..text.floor_char_boundary(LONGEST_REPORT)].into()))
}

pub async fn steer(Steering { choice, text }: Steering, context: Context) -> Attempt {
    let mut draft = context.world.tasks.draft().await;
    let mut task = choice.running(&context)?;
    let text = text.map(|text| wording::one_line(&text)).filter(|text| !text.is_empty());
    let text = text.ok_or_else(|| ask(Detail::Text, say!("ask-steering")))?;
    if task.steering.len() >= MOST_STEERING || text.len() > LONGEST_STEERING {
        return Err(fail(say!(
            "task-much-steering",
            count = MOST_STEERING,
            bytes = LONGEST_STEERING
        )));
    } else if task.must_hurry() || task.steps + 1 >= task.budget.steps {
        return Err(fail(say!("task-too-late", title = task.title())));
    }
    let outcome = done(say!("task-steered", title = task.title())).about("task", task.id);
    task.steering.push(text);
    // That answers its question, or changes what it was about to do.
    if task.is_waiting() {
        (task.state, task.awaits) = (State::Queued, None);
    }
    draft.put(task);
    draft.commit().await?;
    Ok(outcome)
}

pub async fn finish(choice: Choice, context: Context) -> Attempt {
    change(&context, || {
        let task = choice.running(&context)?;
        Ok((say!("task-finishing", title = task.title()), Task { finish_now: true, ..task }))
    })
    .await
}

pub async fn cancel(choice: Choice, context: Context) -> Attempt {
    change(&context, || {
        let task = choice.running(&context)?;
        let reply = say!("task-cancelled", title = task.title());
        let task = Task { awaits: None, confirmed: false, ..task };
        Ok((reply, Task { state: State::Cancelled, activity: String::new(), ..task }))
    })
    .await
}

pub async fn resume(choice: Choice, context: Context) -> Attempt {
    change(&context, || {
        let task = choice.latest(|task| task.state == State::Cancelled, &context)?;
        if task.browser == Some(Whose::Users) {
            let question = say!("browser-confirm-attach", text = format!("{:?}", task.request));
            context.confirm(question, Assent::Button)?;
        }
        if task.browser.is_some() {
            super::check_browser_is_free(&context)?;
        }
        Ok((say!("task-resumed", title = task.title()), Task { state: State::Queued, ..task }))
    })
    .await
}

/// Saves the task that `edit` gives with its reply. No worker can change that task meanwhile.
async fn change(
    context: &Context,
    edit: impl FnOnce() -> Result<(String, Task), Outcome>,
) -> Attempt {
    let mut draft = context.world.tasks.draft().await;
    let (reply, task) = edit()?;
    let outcome = done(reply).about("task", task.id);
    draft.put(task);
    draft.commit().await?;
    Ok(outcome)
}
