//! Joins the ReSpeaker's controls and the serial panel to the assistant.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use chrono::{DateTime, Utc};
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::spawn_blocking;
use tokio::time::sleep_until;

use super::alarm::Alarm;
use super::chat;
use super::hub::Input;
use crate::config::hardware::PanelSettings;
use crate::conversation::State;
use crate::frontend::{Assistant, Part, Request, Snapshot};
use crate::hardware::Light;
use crate::hardware::panel::{Port, PortError, Press, Session};
use crate::hardware::plugs::Plugs;
use crate::hardware::respeaker::{self, Keeper, Wish};
use crate::worker::Condition;

/// No fault of a device ends it.
pub async fn run(assistant: Assistant, inputs: UnboundedSender<Input>) -> Result<()> {
    let report = |part, condition| drop(inputs.send(Input::of(part, condition)));
    tokio::select! {
        failure = keep_respeaker(&assistant, |it| report(Part::Respeaker, it)) => failure,
        failure = keep_panel(&assistant, |it| report(Part::Panel, it)) => failure,
    }
}

fn light(snapshot: &Snapshot) -> Light {
    match snapshot.state {
        _ if snapshot.muted => Light::Muted,
        State::Idle => Light::Asleep,
        State::Listening => Light::Listening,
        State::Thinking => Light::Thinking,
        State::Speaking => Light::Speaking,
        State::Ringing => Light::Ringing,
    }
}

async fn keep_respeaker(assistant: &Assistant, report: impl Fn(Option<Condition>)) -> Result<()> {
    let (mut snapshot, mut plugs) = (assistant.snapshot.clone(), Plugs::default());
    let (mut keeper, alarm) = (Keeper::default(), Alarm::new()?);
    let wish = |now: &Snapshot| Wish::new(light(now), now.direction, &now.settings.respeaker);
    loop {
        respeaker::watch(&plugs);
        let wished = wish(&snapshot.borrow());
        let sent = wished.clone();
        let condition;
        (condition, keeper) = spawn_blocking(move || (keeper.grant(sent), keeper)).await?;
        let present = condition.is_some();
        let failing = matches!(condition, Some(Condition::Broken(_)));
        report(condition);
        tokio::select! {
            () = plugs.changed(failing) => {}
            changed = snapshot.wait_for(|now| wish(now) != wished), if present => drop(changed?),
            // Only a jump of the clock ends this wait, and waking from suspend is one.
            woken = alarm.wait(Some(DateTime::<Utc>::MAX_UTC)), if present => {
                woken.map(|_| keeper.forget())?
            }
        }
    }
}

async fn keep_panel(assistant: &Assistant, report: impl Fn(Option<Condition>)) -> Result<()> {
    let mut snapshot = assistant.snapshot.clone();
    loop {
        let settings = assistant.settings().panel.clone();
        report(None);
        tokio::select! {
            changed = snapshot.wait_for(|now| now.settings.panel != settings) => drop(changed?),
            failure = keep_port(assistant, &settings, &report), if !settings.port.is_empty() => {
                return failure;
            }
        }
    }
}

async fn keep_port(
    assistant: &Assistant,
    settings: &PanelSettings,
    report: impl Fn(Option<Condition>),
) -> Result<()> {
    let (mut snapshot, mut plugs) = (assistant.snapshot.clone(), Plugs::default());
    loop {
        plugs.watch(Path::new(&settings.port).parent().unwrap_or(Path::new("/")));
        let Err(error) = serve_panel(assistant, settings, &report).await;
        report(Some(Condition::Broken(format!("{}: {error}", settings.port))));
        let loaded = assistant.settings();
        tokio::select! {
            () = plugs.changed(!matches!(error, PortError::Missing)) => {}
            reloaded = snapshot.wait_for(|now| !Arc::ptr_eq(&now.settings, &loaded)) => {
                drop(reloaded?)
            }
        }
    }
}

/// Opens the port, and serves the panel until the port fails.
async fn serve_panel(
    assistant: &Assistant,
    settings: &PanelSettings,
    report: impl Fn(Option<Condition>),
) -> Result<!, PortError> {
    let (mut port, mut session) = (Port::open(settings).await?, Session::default());
    let (mut snapshot, mut waiting) = (assistant.snapshot.clone(), assistant.gate.waiting());
    let (mut buffer, mut noisy) = ([0; 256], None);
    loop {
        let light = light(&snapshot.borrow_and_update());
        let calls: Vec<u64> = waiting.borrow_and_update().iter().map(|call| call.id).collect();
        port.write(&session.show(light, &calls, Instant::now())).await?;
        if noisy.replace(session.is_noisy()) != noisy {
            report(Some(panel_condition(settings, session.is_noisy())));
        }
        let deadline = session.deadline();
        tokio::select! {
            bytes = port.read(&mut buffer) => {
                for press in session.receive(bytes?, Instant::now()) {
                    obey(assistant, press).await;
                }
            }
            Ok(()) = snapshot.changed() => {}
            Ok(()) = waiting.changed() => {}
            () = sleep_until(deadline.unwrap_or_else(Instant::now).into()), if deadline.is_some() => {}
        }
    }
}

fn panel_condition(PanelSettings { port, baud }: &PanelSettings, noisy: bool) -> Condition {
    match noisy {
        false => Condition::Working(format!("{port} at {baud} baud")),
        true => Condition::Impaired(format!(
            "{port}: there is noise on the line; check the wiring, and that the panel runs at {baud} baud"
        )),
    }
}

async fn obey(assistant: &Assistant, press: Press) {
    let outcome = match press {
        Press::Talk => assistant.request(Request::Listen).await,
        Press::Stop => assistant.request(Request::Stop).await,
        Press::Mute => assistant.request(|answer| Request::Mute(true, answer)).await,
        Press::Unmute => assistant.request(|answer| Request::Mute(false, answer)).await,
        Press::Confirm(id) => {
            // The call may be slow, and the buttons must work meanwhile.
            let assistant = assistant.clone();
            return drop(tokio::spawn(async move {
                let (_, outcome) = assistant.gate.confirm(id, assistant.context()).await;
                chat::tell(&assistant, outcome).await
            }));
        }
        Press::Deny(ids) => {
            for id in ids {
                assistant.gate.deny(id, &assistant.context());
            }
            return;
        }
    };
    if let Err(refusal) = outcome {
        tracing::warn!(part = "panel", "a button on the panel: {refusal}");
    }
}
