//! `watch`: the live transcript and the microphone's level.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use serde_json::{Value, json};

use super::client;
use super::output::{self, Output};

const STAGES: [&str; 4] = ["pause", "recognise", "act", "synthesise"];

/// Runs until interrupted, or until the service stops.
pub async fn run(output: Output) -> Result<()> {
    let client = client::running().await?;
    // One stream for all signals keeps them in order.
    let mut signals = client.inner().receive_all_signals().await?;
    let (mut states, mut mutes) =
        (client.receive_state_changed().await, client.receive_muted_changed().await);
    let (meter, mut ticks) = (output::meter(), tokio::time::interval(Duration::from_millis(100)));
    if output.json {
        meter.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }
    let (mut state, mut muted, mut shown) = (String::new(), false, None);
    loop {
        tokio::select! {
            Some(signal) = signals.next() => match describe(&signal)? {
                Some((object, None)) => {
                    meter.set_message(object["text"].as_str().unwrap_or_default().to_owned());
                    output.data(&object)?;
                }
                Some((object, Some(text))) => {
                    meter.set_message("");
                    meter.suspend(|| output.line(object, text))?;
                }
                None => {}
            },
            Some(change) = states.next() => state = change.get().await?,
            Some(change) = mutes.next() => muted = change.get().await?,
            _ = ticks.tick() => {
                let percent = (client::level(&client).await? * 100.0).round() as u64;
                if percent != meter.position() {
                    output.data(&json!({"event": "level", "level": percent as f64 / 100.0}))?;
                }
                meter.set_position(percent);
            }
        }
        if !state.is_empty()
            && shown.replace((state.clone(), muted)) != Some((state.clone(), muted))
        {
            meter.set_prefix(if muted && state == "idle" { "muted".into() } else { state.clone() });
            output.data(&json!({"event": "state", "state": state, "muted": muted}))?;
        }
    }
}

/// A signal as JSON, and as a line of the transcript unless it is only a draft.
fn describe(signal: &zbus::Message) -> Result<Option<(Value, Option<String>)>> {
    let body = signal.body();
    Ok(Some(match signal.header().member().map(|member| member.as_str()) {
        Some("Draft") => (json!({"event": "draft", "text": body.deserialize::<&str>()?}), None),
        Some("Heard") => {
            let (turn, text, channel): (u64, &str, &str) = body.deserialize()?;
            let printable = text.replace(char::is_control, " ");
            (
                json!({"event": "heard", "turn": turn, "text": text, "channel": channel}),
                Some(format!("You:    {printable}")),
            )
        }
        Some("Reply") => {
            let (turn, text, outcome): (u64, &str, &str) = body.deserialize()?;
            (
                json!({"event": "reply", "turn": turn, "text": text, "outcome": outcome}),
                Some(format!("Jarvis: {text}")),
            )
        }
        Some("TurnTimings") => {
            let (turn, times): (u64, BTreeMap<&str, f64>) = body.deserialize()?;
            let stages: Vec<String> = STAGES
                .iter()
                .filter_map(|stage| Some(format!("{stage} {:.0} ms", times.get(stage)?)))
                .collect();
            (
                json!({"event": "timings", "turn": turn, "milliseconds": times}),
                Some(format!("        ({})", stages.join(", "))),
            )
        }
        _ => return Ok(None),
    }))
}
