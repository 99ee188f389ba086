//! The running service: it starts each part, and carries events and effects between them.

mod alarm;
mod cards;
mod chat;
mod confirmations;
mod connections;
mod ducking;
mod effects;
mod hardware;
mod heap;
mod hearing;
mod hub;
mod journal;
mod loading;
pub mod memory;
mod notifications;
mod parts;
mod requests;
mod room;
mod scheduler;
pub mod selftest;
mod stats;
mod survey;
mod systemd;
mod tasks;
mod turns;

use std::os::unix::process::CommandExt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use self::ducking::Ducker;
use self::hub::{Hub, Input};
use crate::config::paths::Paths;
use crate::frontend::{Assistant, Notice, Part, Request, Snapshot};
use crate::store::Store;
use crate::tools::World;
use crate::worker::Workers;
use crate::{bus, http};

/// How long a sound device or an extension may hold up the start.
const DEVICE_PATIENCE: Duration = Duration::from_secs(3);

/// Runs until told to stop, or until the bus goes.
pub async fn run(paths: Paths) -> Result<()> {
    heap::share();
    journal::start();
    let program = std::env::current_exe()?;
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let connection = bus::connect().await?;
    bus::ensure_alone(&connection).await?;
    let store = Store::open(&paths.data)?;
    let mut workers = Workers::default();
    let (world, run_now) = World::load(store.clone(), Some(connection.clone()))
        .await
        .context("cannot read what was saved")?;
    let mut ducker = Ducker::new(connection.clone(), store.clone()).await;
    let mut hub = Hub::start(paths.clone(), store.clone(), world, &mut workers).await?;
    let (assistant, notifications) = (hub.assistant.clone(), hub.notifications.clone());
    let inputs = hub.inputs.clone();
    tokio::spawn(cards::watch(inputs.clone()));

    let serve = async {
        until_ready(assistant.snapshot.clone()).await?;
        let door = Arc::new(http::Door::open(store).await?);
        let signals = bus::serve(&connection, assistant.clone(), door.clone()).await?;
        let report = |part, condition| drop(inputs.send(Input::of(part, condition)));
        tokio::select! {
            failure = survey::run(&assistant, &connection) => failure,
            failure = assistant.board.follow(&assistant) => failure,
            failure = http::run(&assistant, door, |condition| report(Part::Http, condition)) => failure,
            failure = connections::run(&assistant) => failure,
            failure = crate::wyoming::server::run(&assistant, |condition| report(Part::Wyoming, condition)) => failure,
            failure = room::run(&assistant, |condition| report(Part::Hub, condition)) => failure,
            failure = signals => failure,
            failure = confirmations::run(assistant.clone(), notifications.clone()) => failure,
            failure = heap::trim_when_idle(assistant.snapshot.clone()) => failure,
            failure = hardware::run(assistant.clone(), inputs.clone()) => failure,
            failure = memory::run(assistant.clone(), inputs.clone()) => failure,
            failure = tasks::run(assistant.clone(), &paths, notifications.clone(), inputs.clone()) => failure,
            failure = scheduler::run(assistant.clone(), notifications, run_now) => failure,
            never = systemd::report(&assistant, workers) => never,
        }
    };
    let mut restarts = false;
    let outcome = tokio::select! {
        () = until_restored(&assistant) => {
            restarts = true;
            Ok(())
        }
        failure = hub.run() => failure,
        failure = serve => failure,
        failure = ducker.follow(assistant.snapshot.clone()) => failure,
        failure = reload_on_change(&paths, &assistant) => failure,
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    };
    if !restarts {
        systemd::stopping();
    }
    ducker.restore().await;
    hub.stop().await;
    if restarts {
        // In the same process, so that it needs nothing to start it.
        return Err(std::process::Command::new(program).exec()).context("cannot start again");
    }
    outcome
}

async fn until_restored(assistant: &Assistant) {
    let mut notices = assistant.notices.subscribe();
    while !matches!(notices.recv().await, Ok(Notice::Restored)) {}
    // For the answer to reach the caller.
    tokio::time::sleep(Duration::from_millis(100)).await;
}

/// Waits until each part has been tried, so that the first request finds a true status.
async fn until_ready(mut snapshot: watch::Receiver<Snapshot>) -> Result<()> {
    let tried = |parts: &'static [Part]| {
        move |now: &Snapshot| parts.iter().all(|part| now.parts.contains_key(part))
    };
    snapshot.wait_for(tried(&[Part::Recogniser, Part::Router, Part::Voice])).await?;
    tokio::time::timeout(
        DEVICE_PATIENCE,
        snapshot.wait_for(tried(&[Part::Microphone, Part::Speaker, Part::Extensions])),
    )
    .await
    .ok();
    Ok(())
}

/// Reloads on SIGHUP, and when the settings file is saved.
async fn reload_on_change(paths: &Paths, assistant: &Assistant) -> Result<()> {
    let mut hangup = signal(SignalKind::hangup()).context("cannot catch SIGHUP")?;
    let mut watcher = crate::config::watch::Watcher::new(&paths.settings);
    loop {
        // The first reload is the first load. Its outcome shows in the status either way.
        assistant.request(Request::Reload).await.ok();
        match &mut watcher {
            Ok(watching) => tokio::select! {
                _ = hangup.recv() => {}
                changed = watching.changed() => if let Err(error) = changed { watcher = Err(error) },
            },
            Err(error) => {
                tracing::warn!(
                    "cannot watch the settings ({error}); use `jarvisctl reload` after a change"
                );
                hangup.recv().await;
            }
        }
    }
}
