//! `confirm`, `deny` and `log`: a person's side of the gate.

use anyhow::Result;
use chrono::DateTime;
use serde_json::json;

use super::client::{self, Client};
use super::exit::Exit;
use super::output::Output;
use crate::tools::LogEntry;

/// The call with this number or, with none, the only one that is waiting.
async fn choose(client: &Client, id: Option<u64>) -> Result<(u64, String)> {
    let mut waiting = client.waiting().await?;
    waiting.retain(|(own, _)| id.is_none_or(|id| id == *own));
    let problem = match &waiting[..] {
        [only] => return Ok(only.clone()),
        [] if id.is_some() => "no call with that number is waiting; it may have lapsed".into(),
        [] => "nothing is waiting".into(),
        several => {
            let lines = several.iter().map(|(id, call)| format!("\n  {id}  {call}"));
            format!("several calls are waiting, so give a number:{}", lines.collect::<String>())
        }
    };
    Err(Exit::Failed.because(problem))
}

pub async fn confirm(id: Option<u64>, output: Output) -> Result<Exit> {
    let client = client::running().await?;
    let (id, call) = choose(&client, id).await?;
    let (reply, outcome) = client.confirm(id).await?;
    let text = format!("Confirmed: {call}\n{reply}");
    output.line(json!({"id": id, "call": call, "reply": reply, "outcome": outcome}), text)?;
    Ok(Exit::failed_if(outcome == "failed"))
}

pub async fn deny(id: Option<u64>, output: Output) -> Result<()> {
    let client = client::running().await?;
    let (id, call) = choose(&client, id).await?;
    client.deny(id).await?;
    Ok(output.line(json!({"id": id, "call": call}), format!("Denied: {call}"))?)
}

pub async fn log(count: u32, output: Output) -> Result<()> {
    let entries: Vec<LogEntry> = serde_json::from_str(&client::connect().await?.log(count).await?)?;
    for entry in entries {
        let LogEntry { time, caller, tool, arguments, outcome } = &entry;
        let time = DateTime::parse_from_rfc3339(time)?.format("%F %T");
        output
            .line(json!(entry), format!("{time}  {caller:7}  {outcome:10}  {tool} {arguments}"))?;
    }
    Ok(())
}
