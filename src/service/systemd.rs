//! Tells systemd that the service is ready, how it is, and that it is still making progress.

use std::time::Duration;

use anyhow::Result;
use sd_notify::NotifyState;
use tokio::time::{MissedTickBehavior, interval};

use crate::frontend::{Assistant, Request, Snapshot};
use crate::worker::Workers;

/// Reports readiness, then keeps the status line fresh and the watchdog fed.
pub async fn report(assistant: &Assistant, mut workers: Workers) -> Result<()> {
    let (mut snapshot, mut shown) = (assistant.snapshot.clone(), String::new());
    let limit = sd_notify::watchdog_enabled();
    let mut checks = interval(limit.unwrap_or(Duration::from_secs(1)) / 3);
    checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    tracing::info!("ready");
    loop {
        let status = status(&snapshot.borrow_and_update());
        if status != shown {
            notify(&[NotifyState::Ready, NotifyState::Status(&status)]);
            shown = status;
        }
        tokio::select! {
            changed = snapshot.changed() => changed?,
            _ = checks.tick(), if limit.is_some() => {
                // A hub that hangs never answers, and the watchdog goes hungry.
                assistant.request(Request::Ping).await?;
                match &workers.stuck()[..] {
                    [] => notify(&[NotifyState::Watchdog]),
                    stuck => tracing::warn!("no progress in: {}", stuck.join(", ")),
                }
            }
        }
    }
}

pub fn stopping() {
    notify(&[NotifyState::Stopping]);
}

fn status(snapshot: &Snapshot) -> String {
    let faulty = snapshot.parts.iter().filter(|(_, condition)| !condition.is_working());
    let problems: Vec<String> = faulty
        .map(|(part, condition)| format!("{}: {}", part.name(), condition.detail()))
        .collect();
    match (problems.is_empty(), snapshot.muted) {
        (false, _) => problems.join(" | ").replace('\n', " "),
        (true, true) => "Muted".into(),
        (true, false) => {
            format!("Listening for \"{}\"", snapshot.settings.hearing.wake_word.replace('\n', " "))
        }
    }
}

fn notify(states: &[NotifyState]) {
    if let Err(error) = sd_notify::notify(states) {
        tracing::warn!("cannot reach systemd: {error}");
    }
}
