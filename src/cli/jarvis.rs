//! The `jarvis` command.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use serde_json::json;

use super::exit::{self, Exit};
use super::output::Output;
use super::replay;
use crate::config::{file, paths::Paths};
use crate::service;

/// A private voice assistant.
///
/// With no command, it runs the service in the foreground. Usually systemd does that:
/// `systemctl --user start jarvis`. Use jarvisctl(1) to talk to it.
#[derive(Parser)]
#[command(name = "jarvis", version)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum Command {
    /// Run recordings through hearing at full speed, and print what was heard
    Replay(replay::Options),
    /// Speak a request, hear it and answer it, with no sound card or bus
    Selftest,
    #[command(hide = true)]
    DevtoolsPipes { words: Vec<std::ffi::OsString> },
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    exit::run("jarvis", run(Arguments::parse()))
}

async fn run(Arguments { command, output }: Arguments) -> Result<Exit> {
    let paths = Paths::from_environment()?;
    match command {
        None => service::run(paths).await?,
        Some(Command::Replay(options)) => return replay::run(&options, &paths, output),
        Some(Command::DevtoolsPipes { words }) => crate::browser::launch::become_browser(&words)?,
        Some(Command::Selftest) => {
            let service::selftest::Proof { said, heard, reply, took } =
                service::selftest::run(&paths.models, file::load(&paths.settings)?).await?;
            let text = format!(
                "Said:   {said}\nHeard:  {heard}\nReply:  {reply}\nTook:   {} ms to recognise, act and make the speech",
                took.as_millis()
            );
            output.line(json!({"said": said, "heard": heard, "reply": reply, "milliseconds": took.as_millis()}), text)?;
        }
    }
    Ok(Exit::Done)
}
