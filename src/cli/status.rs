//! `status`, `tools` and `stats`: what the service is doing, what it can do, and how fast.

use anyhow::Result;
use chrono::{DateTime, Local, SecondsFormat, Utc};
use serde_json::{Value, json};

use super::client;
use super::output::Output;
use crate::language::wording;

pub async fn show(output: Output) -> Result<()> {
    let client = client::running().await?;
    let (state, muted) = (client.state().await?, client.muted().await?);
    let mut lines = vec![format!("Jarvis is {state}{}.\n", if muted { " and muted" } else { "" })];
    let (mut parts, mut timers) = (serde_json::Map::new(), Vec::new());
    for (part, ok, detail) in client.parts().await? {
        lines.push(format!("{part:11} {}{detail}", if ok { "" } else { "PROBLEM: " }));
        parts.insert(part, json!({"ok": ok, "detail": detail}));
    }
    for (label, paused, millis) in client.timers().await? {
        let left = if paused { millis } else { millis - Utc::now().timestamp_millis() };
        let seconds = left.max(0).unsigned_abs().div_ceil(1000);
        let progress = if seconds == 0 {
            "ringing".into()
        } else {
            format!("{} left", wording::duration(seconds))
        };
        lines.push(format!(
            "{}{label}: {progress}{}",
            if timers.is_empty() { "\n" } else { "" },
            if paused { ", paused" } else { "" }
        ));
        timers.push(json!({"label": label, "paused": paused, "seconds_left": seconds}));
    }
    let mut missed = Vec::new();
    for (title, millis) in client.missed().await? {
        let due = DateTime::from_timestamp_millis(millis).unwrap_or_default().with_timezone(&Local);
        let gap = if missed.is_empty() { "\n" } else { "" };
        lines.push(format!("{gap}missed {}: {title}", due.format("%a %e %b %H:%M")));
        missed
            .push(json!({"title": title, "due": due.to_rfc3339_opts(SecondsFormat::Secs, false)}));
    }
    let mut waiting = Vec::new();
    for (id, call) in client.waiting().await? {
        lines.push(format!("\nwaiting for `jarvisctl confirm {id}`: {call}"));
        waiting.push(json!({"id": id, "call": call}));
    }
    let level = client.level().await?;
    let object = json!({"state": state, "muted": muted, "level": level, "parts": parts, "timers": timers, "missed": missed, "waiting": waiting});
    Ok(output.line(object, lines.join("\n"))?)
}

pub async fn tools(output: Output) -> Result<()> {
    let tools: Vec<Value> =
        serde_json::from_str(&client::connect().await?.describe_tools().await?)?;
    for tool in tools {
        let [name, purpose] =
            ["name", "purpose"].map(|key| tool[key].as_str().unwrap_or_default().to_owned());
        output.line(tool, format!("{name:18} {purpose}"))?;
    }
    Ok(())
}

pub async fn stats(output: Output) -> Result<()> {
    let stages = client::running().await?.stats().await?;
    output.note(match stages.is_empty() {
        true => "Nothing has been asked by voice since Jarvis started.",
        false => "Stage        Turns   Median    Worst",
    })?;
    for (stage, turns, median, worst) in stages {
        output.line(
            json!({"stage": stage, "turns": turns, "median_ms": median, "worst_ms": worst}),
            format!("{stage:12} {turns:5} {median:5.0} ms {worst:5.0} ms"),
        )?;
    }
    Ok(())
}
