//! `dashboard`: opens the command centre, and looks after the devices that may use it.

use std::process::{Command as Program, Stdio};

use anyhow::{Result, anyhow};
use chrono::Local;
use serde_json::json;

use super::client;
use super::output::Output;
use crate::bus::proxy::HttpProxy;
use crate::config::paths::Paths;
use crate::config::{edit, file};
use crate::http::Listed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Open it in a browser; the default
    Open,
    /// Print a link that opens it once, on this machine
    Link,
    /// Show a QR code that pairs one phone or other device
    Pair,
    /// Print a new token for a program that uses the HTTP API
    Token {
        /// What to list it as
        name: String,
    },
    /// List the paired devices
    Devices,
    /// Withdraw a device's token, and close its connections
    Revoke { number: i64 },
}

pub async fn run(command: Option<Command>, paths: &Paths, output: Output) -> Result<()> {
    let client = client::connect().await?;
    let http = HttpProxy::new(client.inner().connection()).await?;
    let command = command.unwrap_or(Command::Open);
    let is_wanted = !matches!(command, Command::Devices | Command::Revoke { .. });
    if is_wanted && !file::load(&paths.settings)?.http.enabled {
        edit::save(&paths.settings, &edit::with_setting(&paths.settings, "http.enabled", "true")?)?;
        client.reload().await?;
        eprintln!(
            "The HTTP API is now on. `jarvisctl config set http.enabled false` turns it off."
        );
    }
    match command {
        Command::Open | Command::Link => {
            let (link, _) = http.invite(false).await?;
            output.line(json!({"link": link}), &link)?;
            if matches!(command, Command::Open) {
                let mut open = Program::new("xdg-open");
                let opened = open.arg(&link).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
                opened.map_err(|error| {
                    anyhow!("cannot run xdg-open ({error}); open the link yourself")
                })?;
            }
        }
        Command::Pair => {
            let (link, fingerprint) = http.invite(true).await?;
            let code = fast_qr::QRBuilder::new(link.clone()).ecl(fast_qr::ECL::L).build();
            // White on black whatever the terminal's colours are, or the code would be inverted.
            let code = code.map_err(|error| anyhow!("{error:?}"))?.to_str();
            code.lines().try_for_each(|line| output.note(format!("\x1b[97;40m{line}\x1b[0m")))?;
            let text = format!(
                "{link}\nIt pairs one device, within five minutes.\n\
                 The certificate's SHA-256 fingerprint is {fingerprint}"
            );
            output.line(json!({"link": link, "fingerprint": fingerprint}), text)?;
        }
        Command::Token { name } => {
            let token = http.issue(&name).await?;
            output.line(json!({"token": token}), &token)?;
        }
        Command::Devices => {
            for device in serde_json::from_str::<Vec<Listed>>(&http.list_devices().await?)? {
                let [paired, expires] = [device.paired, device.expires]
                    .map(|time| time.with_timezone(&Local).format("%F"));
                let text =
                    format!("{:3}  paired {paired}  lapses {expires}  {}", device.id, device.name);
                output.line(json!(device), text)?;
            }
        }
        Command::Revoke { number } => {
            http.revoke(number).await?;
            output.line(json!({"revoked": number}), format!("Device {number} is revoked."))?;
        }
    }
    Ok(())
}
