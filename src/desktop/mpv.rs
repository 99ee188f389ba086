//! One mpv of Jarvis's own, told what to play over its JSON IPC.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use super::{Session, eventually};

/// Plays a file or an address in place of what it was playing. Returns its title, once it plays.
pub async fn play(session: &Session, source: &str) -> Result<String> {
    let folder = session.variable("XDG_RUNTIME_DIR").context("there is no XDG_RUNTIME_DIR")?;
    let socket = PathBuf::from(folder).join("jarvis-mpv");
    if UnixStream::connect(&socket).await.is_err() {
        let server = format!("--input-ipc-server={}", socket.display());
        session
            .launch(&["mpv".into(), "--idle=once".into(), "--no-terminal".into(), server])
            .await?;
    }
    let stream =
        eventually(Duration::from_secs(5), || async { UnixStream::connect(&socket).await.ok() })
            .await;
    let (events, mut commands) = stream.context("mpv did not start")?.into_split();
    let mut send = async |command: Value| {
        commands.write_all(format!("{}\n", json!({"command": command})).as_bytes()).await
    };
    send(json!(["loadfile", source])).await?;
    send(json!(["set_property", "pause", false])).await?;
    let mut events = BufReader::new(events).lines();
    while let Some(line) = events.next_line().await? {
        let event: Value = serde_json::from_str(&line)?;
        if event["event"] == "playback-restart" {
            send(json!(["get_property", "media-title"])).await?;
        } else if let Some(title) = event["data"].as_str() {
            return Ok(title.into());
        } else if event["event"] == "end-file" && event["reason"] == "error" {
            break;
        }
    }
    anyhow::bail!("mpv could not play it")
}
