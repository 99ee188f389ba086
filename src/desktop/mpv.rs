//! One mpv of Jarvis's own, followed over its JSON IPC.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use super::{Session, eventually};

const UNPLAYABLE: &str = "mpv could not play it";

/// Plays a file or an address in place of what it was playing. Returns its title, once it plays.
pub async fn play(session: &Session, source: &str) -> Result<String> {
    let folder = session.variable("XDG_RUNTIME_DIR").context("there is no XDG_RUNTIME_DIR")?;
    let socket = PathBuf::from(folder).join("jarvis-mpv");
    let line = |command: Value| format!("{}\n", json!({"command": command}));
    if let Ok(mut old) = UnixStream::connect(&socket).await {
        old.write_all(line(json!(["quit"])).as_bytes()).await?;
        // It listens for a moment after it hangs up, and must not be taken for the new one.
        eventually(Duration::from_secs(5), || async { UnixStream::connect(&socket).await.err() })
            .await
            .context("mpv did not stop")?;
    }
    // On its command line, since an mpv that begins idle may tell MPRIS that it is stopped.
    let server = format!("--input-ipc-server={}", socket.display());
    session.launch(&["mpv", "--no-terminal", &server, "--", source].map(String::from)).await?;
    let stream =
        eventually(Duration::from_secs(8), || async { UnixStream::connect(&socket).await.ok() })
            .await;
    let (events, mut commands) = stream.context(UNPLAYABLE)?.into_split();
    commands.write_all(line(json!(["observe_property", 1, "time-pos"])).as_bytes()).await?;
    let mut events = BufReader::new(events).split(b'\n');
    while let Ok(Some(event)) = events.next_segment().await {
        // mpv passes on a title's bytes, whatever their encoding.
        match &serde_json::from_str::<Value>(&String::from_utf8_lossy(&event))?["data"] {
            Value::Number(_) => {
                commands.write_all(line(json!(["get_property", "media-title"])).as_bytes()).await?
            }
            Value::String(title) => return Ok(title.clone()),
            _ => {}
        }
    }
    anyhow::bail!(UNPLAYABLE)
}
