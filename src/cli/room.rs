//! `room`: makes this Jarvis a room of another, or ends that.

use anyhow::{Context, Result};
use serde_json::json;

use super::client;
use super::exit::Exit;
use super::output::Output;
use crate::config::edit;
use crate::config::network::RoomSettings;
use crate::config::paths::Paths;
use crate::rooms::{Link, TOKEN};
use crate::secrets::{self, Key, Name};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Share the memory, models and tools of a hub
    Join {
        /// What this room is called, such as "kitchen"
        name: String,
        /// The link that `jarvisctl dashboard pair` printed on the hub
        link: String,
        /// The fingerprint that it printed
        fingerprint: String,
    },
    /// Work alone again
    Leave,
}

pub async fn run(command: Command, paths: &Paths, output: Output) -> Result<()> {
    let (token_name, mut room) = (Name::new(TOKEN)?, RoomSettings::default());
    if let Command::Join { name, link, fingerprint } = command {
        let not_a_link =
            || Exit::Invalid.because("that is not a link from `jarvisctl dashboard pair`");
        let (hub, code) = link.split_once("/#pair=").ok_or_else(not_a_link)?;
        // Before the code is sent anywhere.
        edit::with_setting(&paths.settings, "room.hub", hub)?;
        room = RoomSettings { hub: hub.into(), fingerprint };
        let token = Link::new(&room, String::new())?.pair(code, &name).await;
        let token = token.with_context(|| format!("cannot join {hub}"))?;
        // In a file, since nobody logs in to a Pi on a shelf.
        secrets::keep_in_file(&token_name, &Key::new(token.as_bytes())?).await?;
    } else {
        secrets::remove(&token_name).await?;
    }
    for (key, value) in [("room.fingerprint", &room.fingerprint), ("room.hub", &room.hub)] {
        edit::save(&paths.settings, &edit::with_setting(&paths.settings, key, value)?)?;
    }
    client::reload_if_running().await?;
    let text = match &*room.hub {
        "" => "This Jarvis now works alone.".into(),
        hub => format!("This Jarvis is now a room of {hub}."),
    };
    Ok(output.line(json!({"hub": room.hub}), text)?)
}
