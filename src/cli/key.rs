//! `key`: keeps and removes the keys of hosted models.

use std::io::{self, IsTerminal, Read};

use anyhow::Result;
use serde_json::json;

use super::exit::Exit;
use super::output::Output;
use crate::secrets::{self, MOST_BYTES, Name};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Keep a key, which is asked for or read from standard input
    Set {
        /// The server's host, such as api.openai.com, or the key_name in the settings
        #[arg(value_parser = Name::new)]
        name: Name,
        /// Use a private file even if there is a keyring, for a machine that nobody logs in to
        #[arg(long)]
        file: bool,
    },
    /// Remove a key from the keyring and from its file
    Remove {
        /// The name that it was kept under
        #[arg(value_parser = Name::new)]
        name: Name,
    },
}

pub async fn run(command: Command, output: Output) -> Result<()> {
    match command {
        Command::Set { name, file } => {
            let key = name.key(&given_key(&name)?).map_err(|mistake| {
                Exit::Invalid.because(format!("{mistake}; nothing was changed"))
            })?;
            let place = if file {
                secrets::keep_in_file(&name, &key).await?
            } else {
                secrets::keep(&name, &key).await?
            };
            output.line(
                json!({"name": name.to_string(), "kept": place.to_string()}),
                format!("The key for {name} is kept in {place}."),
            )?;
        }
        Command::Remove { name } => {
            let places = secrets::remove(&name).await?;
            if places.is_empty() {
                return Err(Exit::Invalid.because(format!("no key is kept for {name}")));
            }
            for place in places {
                output.line(
                    json!({"name": name.to_string(), "removed": place.to_string()}),
                    format!("The key for {name} is removed from {place}."),
                )?;
            }
        }
    }
    Ok(())
}

fn given_key(name: &Name) -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        return Ok(hidden(&format!("Key for {name}"))?.into());
    }
    let mut bytes = Vec::new();
    io::stdin().take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a line from the terminal without showing it.
pub fn hidden(question: &str) -> Result<String> {
    let prompt = dialoguer::Password::new().with_prompt(question).allow_empty_password(true);
    Ok(prompt.report(false).interact()?)
}
