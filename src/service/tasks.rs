//! Runs the background tasks: keeps the queue, loads the agents, and announces each end.

mod announcing;
mod asking;
mod means;
mod worker;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use futures_util::stream::{FuturesUnordered, StreamExt};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::Instant;

use super::hub::Input;
use super::notifications::Notifications;
use crate::config::paths::Paths;
use crate::frontend::{Assistant, Notice, Part};
use crate::store::{Id, Table, changed};
use crate::tasks::{State, Task, agents, grant};
use crate::tools::Effect;
use crate::worker::Condition;

/// A paused task is tried again after the first, and then after twice as long each time.
const SHORTEST_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_mins(5);

/// The wait of a paused task.
struct Rest {
    until: Instant,
    length: Duration,
    /// How far the task had come. "Finish now" ends the wait, since it needs no model.
    steps: u32,
    finishing: bool,
}

/// Runs until the wall clock cannot be waited on.
pub async fn run(
    assistant: Assistant,
    paths: &Paths,
    notifications: Notifications,
    inputs: UnboundedSender<Input>,
) -> Result<()> {
    let load_agents = || {
        let condition = load_agents(&assistant, paths.config());
        inputs.send(Input::Condition(Part::Agents, condition)).ok();
    };
    // Before anything is awaited, so that the first request finds the user's agents.
    load_agents();
    tokio::select! {
        failure = work(&assistant, &paths.data, load_agents) => failure,
        failure = asking::run(&assistant) => failure,
        failure = announcing::run(&assistant, notifications) => failure,
    }
}

fn load_agents(assistant: &Assistant, folder: &Path) -> Condition {
    let only_reads = |tool: &str| assistant.gate.effect(tool).map(|effect| effect == Effect::Reads);
    let (agents, problems) = agents::load(folder, |agent| grant::check(agent, only_reads));
    let names: Vec<String> = agents.iter().map(|agent| agent.name.clone()).collect();
    assistant.world.agents.send_replace(agents);
    match problems.is_empty() {
        true => Condition::Working(names.join(", ")),
        false => Condition::Impaired(problems.join(" ")),
    }
}

/// Gives the oldest tasks to the workers. It never waits for the table, which one of those may hold.
async fn work(assistant: &Assistant, data: &Path, load_agents: impl Fn()) -> Result<()> {
    let table = &assistant.world.tasks;
    let (mut changes, mut notices) = (table.watch(), assistant.notices.subscribe());
    count_interruptions(table).await;
    let (mut workers, mut busy) = (FuturesUnordered::new(), HashSet::new());
    let mut resting = HashMap::<Id, Rest>::new();
    loop {
        let (now, mut open) = (Instant::now(), table.select(|task| task.state.is_open()));
        resting.retain(|id, _| open.iter().any(|task| task.id == *id));
        open.retain(|task| !busy.contains(&task.id) && !task.is_waiting());
        let rests_until = |task: &Task| {
            let rest = resting.get(&task.id).filter(|_| task.state == State::Paused);
            let rest = rest.filter(|rest| rest.finishing == task.finish_now);
            rest.map(|rest| rest.until).filter(|&until| until > now)
        };
        let free = assistant.settings().tasks.workers.saturating_sub(busy.len());
        for task in open.iter().filter(|task| rests_until(task).is_none()).take(free) {
            busy.insert(task.id);
            workers.push(worker::run(assistant, data, task.id));
        }
        let wake = open.iter().filter_map(rests_until).min();
        tokio::select! {
            Some(id) = workers.next() => {
                busy.remove(&id);
                if let Some(task) = table.get(id).filter(|task| task.state == State::Paused) {
                    resting.insert(id, Rest::after(resting.get(&id), &task));
                }
            }
            () = changed(&mut changes) => {}
            () = tokio::time::sleep_until(wake.unwrap_or(now)), if wake.is_some() => {}
            notice = notices.recv() => match notice {
                Ok(Notice::Reloaded) | Err(RecvError::Lagged(_)) => {
                    load_agents();
                    resting.clear();
                }
                other => drop(other?),
            },
        }
    }
}

impl Rest {
    fn after(last: Option<&Self>, task: &Task) -> Self {
        let last = last.filter(|last| last.steps == task.steps);
        let length = last.map_or(SHORTEST_REST, |last| LONGEST_REST.min(last.length * 2));
        Self {
            until: Instant::now() + length,
            length,
            steps: task.steps,
            finishing: task.finish_now,
        }
    }
}

/// A task that is found running was interrupted.
async fn count_interruptions(table: &Table<Task>) {
    let mut draft = table.draft().await;
    for task in table.select(|task| task.state == State::Running) {
        draft.put(Task { state: State::Queued, interruptions: task.interruptions + 1, ..task });
    }
    draft.insist().await;
}
