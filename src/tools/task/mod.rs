//! Starts background tasks, and looks after them. `service::tasks` does their work.

mod manage;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Effect::{Reads, Reversible};
use super::{Attempt, Context, Detail, Outcome, Reach, Tool, ask, done, fail, routine};
use crate::config::chat::{Policy, Work};
use crate::language::wording;
use crate::routines::Step;
use crate::say;
use crate::tasks::agents::{Agent, MONITOR, Method};
use crate::tasks::{Budget, Order, Task, Whose};
use crate::web::page;

const MOST_OPEN: usize = 50;
const LONGEST_REQUEST: usize = 2000;

pub fn tools() -> Vec<Tool> {
    let purpose = "Starts lengthy research in the background, for a written report.";
    vec![
        Tool::new("task.start", Reversible, purpose, start)
            .reaching(Reach::Service)
            .planned_by(|new: NewTask, context| routine::plan_one(new.when, context)),
        Tool::new("task.monitor", Reversible, "Watches a page for changes.", monitor)
            .reaching(Reach::Address),
        Tool::new("task.status", Reads, "Tells how background tasks are going.", manage::status)
            .quoting(),
        Tool::new(
            "task.report",
            Reads,
            "Gives a finished background task's report.",
            manage::report,
        )
        .quoting(),
        Tool::new("task.steer", Reversible, "Adds a wish to a background task.", manage::steer)
            .reaching(Reach::Service),
        Tool::new("task.finish", Reversible, "Has a background task write up now.", manage::finish),
        Tool::new("task.cancel", Reversible, "Stops a background task.", manage::cancel),
        Tool::new(
            "task.resume",
            Reversible,
            "Resumes a cancelled background task.",
            manage::resume,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewTask {
    /// What to find out, in full: the task does not see this conversation.
    text: Option<String>,
    /// Only if the user names one.
    agent: Option<String>,
    /// The longest that it may take.
    seconds: Option<u64>,
    steps: Option<u32>,
    /// Only for later, in words, such as "tonight at 2 am".
    when: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Watch {
    /// The page's full address.
    url: Option<String>,
    /// Words that a change must mention.
    about: Option<String>,
    /// How often, in words. The default is "every hour".
    when: Option<String>,
}

/// The agent for `order`, or why it cannot be carried out.
pub fn check(order: &Order, context: &Context) -> Result<Agent, Outcome> {
    let mut agents = context.world.agents.borrow().clone();
    agents.retain(Agent::works_apart);
    let names: Vec<String> = agents.iter().map(|agent| agent.name.clone()).collect();
    let agent = agents.into_iter().find(|agent| agent.name == order.agent()).ok_or_else(|| {
        fail(say!("task-no-agent", name = order.agent(), names = wording::all_of(&names)))
    })?;
    let budget = order.budget(&agent);
    if !((1..=LONGEST_REQUEST).contains(&order.text.trim().len())
        && Budget::MINUTES.contains(&budget.minutes)
        && Budget::STEPS.contains(&budget.steps))
    {
        let (minutes, steps) = (*Budget::MINUTES.end(), Budget::STEPS);
        return Err(fail(say!(
            "task-limits",
            bytes = LONGEST_REQUEST,
            minutes = minutes,
            fewest = *steps.start(),
            steps = *steps.end()
        )));
    }
    let first_word = order.text.split_whitespace().next().unwrap_or_default();
    if agent.method == Method::Monitor && !page::is_address(first_word) {
        return Err(fail(say!("task-needs-address")));
    }
    // A general agent makes do with the tools that are left.
    let withheld = |tool: &&String| !Policy::runs_unasked(tool, &context.settings.tools);
    // Turning off the tool that starts such an agent leaves no way round through this one.
    let is_off = |tool: &&str| Policy::of(tool, &context.settings.tools) == Some(Policy::Deny);
    let (needed, own_tool) = match agent.method {
        Method::Research | Method::Monitor => (&agent.tools[..], None),
        Method::Browser => (&[][..], Some("browser.start")),
        Method::Author => (&[][..], Some("skill.make")),
        Method::General | Method::Specialist => (&[][..], None),
    };
    match needed.iter().find(withheld).map(String::as_str).or(own_tool.filter(is_off)) {
        Some(tool) => Err(fail(say!("task-not-granted", tool = tool))),
        None => Ok(agent),
    }
}

async fn start(
    NewTask { text, agent, seconds, steps, when }: NewTask,
    context: Context,
) -> Attempt {
    let text = text.ok_or_else(|| ask(Detail::Text, say!("ask-task")))?;
    let order = Order { text: text.trim().into(), agent, seconds, steps };
    let agent = check(&order, &context)?;
    if let Some(when) = when {
        return routine::add_one(None, &when, Step::Task(order.to_string()), context).await;
    }
    queue(order, agent, Whose::Own, context).await
}

/// Starts a task for the agent of this name.
pub async fn give(agent: &str, text: String, in_users_browser: bool, context: Context) -> Attempt {
    let order = Order { text: text.trim().into(), agent: Some(agent.into()), ..Order::default() };
    let agent = check(&order, &context)?;
    queue(order, agent, if in_users_browser { Whose::Users } else { Whose::Own }, context).await
}

pub fn check_browser_is_free(context: &Context) -> Result<(), Outcome> {
    let user = context.world.tasks.select(Task::has_the_browser).pop();
    user.map_or(Ok(()), |task| Err(fail(say!("browser-busy", title = task.title()))))
}

async fn queue(order: Order, agent: Agent, whose: Whose, context: Context) -> Attempt {
    let table = &context.world.tasks;
    let mut draft = table.draft().await;
    let open = table.select(|task| task.state.is_open());
    if let Some(twin) =
        open.iter().find(|task| task.agent == agent.name && task.request == order.text)
    {
        return Ok(done(say!("task-twin", title = twin.title())).about("task", twin.id));
    } else if open.len() >= MOST_OPEN {
        return Err(fail(say!("at-limit", count = MOST_OPEN, kind = "task")));
    }
    let browser = (agent.method == Method::Browser).then_some(whose);
    if browser.is_some() {
        check_browser_is_free(&context)?;
    }
    let (id, budget) = (draft.new_id(), order.budget(&agent));
    let has_a_model =
        agent.models(&context.settings.models).iter().any(|model| model.does(Work::Background));
    let model = match agent.method {
        Method::Research if !has_a_model => "digest",
        _ if !has_a_model && agent.method != Method::Monitor => "waits",
        _ => "yes",
    };
    let (agent, request, asked) = (agent.name, order.text, context.now.to_utc());
    let task = Task { id, agent, request, asked, budget, browser, ..Task::default() };
    let length = wording::duration(task.time_left().as_secs());
    let reply = say!("task-started", title = task.title(), length = length, model = model);
    draft.put(task);
    draft.commit().await?;
    Ok(done(reply).about("task", id))
}

/// Makes a routine, and takes the first look now so that the routine has something to compare with.
async fn monitor(Watch { url, about, when }: Watch, context: Context) -> Attempt {
    let url = url.ok_or_else(|| ask(Detail::Address, say!("ask-address")))?;
    let text = wording::one_line(&format!("{url} {}", about.unwrap_or_default()));
    let order = Order { text: text.clone(), agent: Some(MONITOR.into()), ..Order::default() };
    let when = when.unwrap_or_else(|| say!("monitor-when"));
    let mut outcome =
        routine::add_one(None, &when, Step::Task(order.to_string()), context.clone()).await?;
    let first =
        NewTask { text: Some(text), agent: order.agent, seconds: None, steps: None, when: None };
    // If the queue is full, the routine's first firing is the first look.
    start(first, context.clone()).await.ok();
    let routine = outcome.subject["id"].as_i64().and_then(|id| context.world.routines.get(id));
    let when = routine
        .map_or(when, |routine| routine.trigger.describe(context.now, &context.settings.clock));
    outcome.reply = say!("task-watching", source = page::name(&url), when = when);
    Ok(outcome)
}

#[cfg(test)]
mod tests {
    use crate::tools::testing::Home;

    #[tokio::test]
    async fn tasks_are_started_steered_and_stopped_in_words() {
        let digest = "and tell you when the report is ready. With no chat model, it will be the best passages that I find.";
        let script = format!("
            how is the research going -> No background task is running.
            also look at prices -> failed: No background task is running.
            research budget 3D printers for five minutes -> I'll work on budget 3D printers for up to 5 minutes, {digest}
            research budget 3D printers -> I'm already working on budget 3D printers.
            also look at prices in euros -> I'll add that to budget 3D printers.
            do some research -> ask: What should I research?
            tea and coffee -> I'll work on tea and coffee for up to 10 minutes, {digest}
            undo -> I've stopped working on tea and coffee.
            undo -> I'll carry on with tea and coffee.
            finish the research -> ask: Which one: budget 3D printers or tea and coffee?
            the one about printers -> I'll write up budget 3D printers with what I have.
            tell the research on printers to cover resin -> failed: It's too late to add to budget 3D printers, which is being written up.
            cancel task 1 -> I've stopped working on budget 3D printers.
            research status -> Tea and coffee: waiting its turn.
            research moss for 9 hours -> failed: A request takes 1 to 2000 bytes, 1 to 480 minutes and 4 to 1000 steps.
            have the wine agent pick a bottle -> failed: I have no background agent called wine. There is browser, general, monitor, researcher and skill-writer.
            research these three -> failed: I can't do that without a chat model.
            compare tea and coffee -> failed: I can't do that without a chat model.
            tell me when the weather changes -> failed: I can't do that without a chat model.");
        Home::new().await.play(&script).await;
    }

    #[tokio::test]
    async fn a_time_or_a_page_makes_a_routine_that_may_be_six_hours_late() {
        let mut home = Home::new().await;
        let script = "
            tonight at two, compare oak, ash and elm -> Scheduled tomorrow at 2:00 AM: compare oak, ash and elm.
            research heat pumps for 20 minutes every Friday at 9 am -> Scheduled every Friday at 9:00 AM: research heat pumps.
            tell me when this page changes -> ask: What is the page's address?
            example dot org slash news -> I'll check the page at example.org every hour, and tell you when it changes.
            watch https://example.net/a?b=1 every day at 8 am -> I'll check the page at example.net every day at 8:00 AM, and tell you when it changes.";
        home.play(script).await;
        let routines = home.context.world.routines.select(|routine| routine.enabled);
        let steps: Vec<&str> = routines.iter().map(|routine| routine.steps[0].text()).collect();
        assert_eq!(
            steps,
            [
                "compare oak, ash and elm",
                "researcher 20 min: heat pumps",
                "monitor: https://example.org/news",
                "monitor: https://example.net/a?b=1"
            ]
        );
        assert!(routines.iter().all(|routine| routine.too_late().num_hours() == 6));
        assert!(!home.say("stop watching example.org").await.starts_with("failed"));
        assert_eq!(home.context.world.routines.select(|routine| routine.enabled).len(), 3);
    }
}
