//! `config`: reads, changes and checks the settings file.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::exit::Exit;
use super::output::Output;
use crate::commands::Phrases;
use crate::config::{Settings, edit, file, paths::Paths};
use crate::models;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print one setting, or all of them
    Get {
        #[arg(value_parser = keys())]
        key: Option<String>,
    },
    /// Change a setting, keeping the file's comments; a running Jarvis follows at once
    Set {
        #[arg(value_parser = keys())]
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Look for mistakes in the settings
    Check {
        /// A file to check instead of the one in use
        file: Option<PathBuf>,
    },
}

/// Telling clap the keys puts them in the help, the completions and its "did you mean".
fn keys() -> PossibleValuesParser {
    PossibleValuesParser::new(edit::entries(&Settings::default()).into_iter().map(|(key, _)| key))
}

pub fn run(command: Command, paths: &Paths, output: Output) -> Result<()> {
    let path = &paths.settings;
    match command {
        Command::Get { key: None } => {
            for (key, value) in edit::entries(&file::load(path)?) {
                output.line(json!({"key": key, "value": value}), format!("{key} = {value}"))?;
            }
        }
        Command::Get { key: Some(key) } => {
            let value = edit::get(&file::load(path)?, &key)?;
            output.line(
                json!({"key": key, "value": value}),
                value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            )?;
        }
        Command::Set { key, value } => {
            let text = edit::with_setting(path, &key, &value).map_err(|mistake| {
                Exit::Invalid.because(format!("{mistake:#}; nothing was changed"))
            })?;
            edit::save(path, &text)?;
            let settings = file::parse(&text, path)?;
            let value = edit::get(&settings, &key)?;
            output.line(json!({"key": key, "value": value}), format!("{key} = {value}"))?;
            let absent = |file: &models::ModelFile| !paths.models.join(file.path).exists();
            if ["speaking.voice", "hearing.model"].contains(&&*key)
                && models::needed(&settings).iter().any(absent)
            {
                output.note("Run `jarvisctl models fetch` to download it.")?;
            }
        }
        Command::Check { file: other } => {
            let path = other.as_ref().unwrap_or(path);
            let text = match file::read(path)? {
                Some(text) => {
                    Phrases::check(file::parse(&text, path)?, path).map(|_| "has no mistakes")?
                }
                None if other.is_some() => {
                    return Err(Exit::Invalid.because(format!("there is no {}", path.display())));
                }
                None => "does not exist, so the defaults are in force",
            };
            output.line(
                json!({"file": path.to_string_lossy(), "ok": true}),
                format!("{} {text}.", path.display()),
            )?;
        }
    }
    Ok(())
}
