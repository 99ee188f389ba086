//! Tells the user of each task's end: at once by a notification, and aloud outside quiet hours.

use std::path::PathBuf;

use anyhow::Result;
use notify_rust::Timeout;

use crate::desktop::Session;
use crate::frontend::{Assistant, Request};
use crate::say;
use crate::service::alarm::Alarm;
use crate::service::notifications::{self, Notifications, Pressed, Subject};
use crate::service::scheduler::quiet_until;
use crate::store::changed;
use crate::tasks::agents::MONITOR;
use crate::tasks::{State, Task, Told};

/// Runs until the wall clock cannot be waited on.
pub async fn run(assistant: &Assistant, notifications: Notifications) -> Result<()> {
    let (table, alarm) = (&assistant.world.tasks, Alarm::new()?);
    let (mut changes, mut snapshot) = (table.watch(), assistant.snapshot.clone());
    let is_untold = |task: &Task| {
        matches!(task.state, State::Done | State::Failed)
            && matches!(task.told, Told::Nothing | Told::Shown)
    };
    loop {
        let (quiet_until, untold) = (quiet_until(assistant), table.select(is_untold));
        let told = if quiet_until.is_some() { Told::Shown } else { Told::Said };
        for task in untold.iter().filter(|task| task.told != told) {
            // Saved first, since the report stays in the list, and telling twice is worse.
            let mut draft = table.draft().await;
            draft.put(Task { told, ..table.get(task.id).unwrap_or(task.clone()) });
            draft.insist().await;
            if task.told == Told::Nothing {
                tracing::info!(task_id = task.id, "task {} is {}", task.id, task.state.name());
                show(task, &notifications);
                let (headline, detail) = words(task);
                assistant.world.connections.outbox.send(format!("{headline} {detail}")).ok();
            }
            if told == Told::Said {
                let (assistant, (headline, detail)) = (assistant.clone(), words(task));
                let text = format!("{headline} {detail}");
                tokio::spawn(async move {
                    assistant.request(|answer| Request::Announce(text, answer)).await
                });
            }
        }
        let waits_until = quiet_until.filter(|_| !untold.is_empty());
        tokio::select! {
            () = changed(&mut changes) => {}
            // The quiet hours may be different.
            changed = snapshot.changed(), if waits_until.is_some() => changed?,
            woken = alarm.wait(waits_until) => woken.map(drop)?,
        }
    }
}

fn words(task: &Task) -> (String, String) {
    let summary = task.activity.clone();
    match task.state {
        // Its request is an address, and its summary names the page.
        _ if task.agent == MONITOR => (summary, String::new()),
        State::Failed => (say!("task-failed", title = task.title()), summary),
        _ => (say!("task-ready", title = task.title()), summary),
    }
}

fn show(task: &Task, notifications: &Notifications) {
    let (headline, detail) = words(task);
    let Some(report) = task.report.clone() else {
        tokio::spawn(async move { notifications::tell(&headline, &detail, Timeout::Never).await });
        return;
    };
    notifications.ask(Subject::Report(task.id), &headline, &detail, |button| {
        if let Pressed::Confirm = button {
            tokio::spawn(open(report));
        }
    });
}

async fn open(report: PathBuf) {
    let words = ["xdg-open".into(), report.to_string_lossy().into()];
    if let Err(error) = Session::connect().await.launch(&words).await {
        tracing::warn!("cannot open a report, since {error}; use `jarvisctl task show`");
    }
}
