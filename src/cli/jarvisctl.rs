//! The `jarvisctl` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use chrono::{DateTime, FixedOffset};
use clap::{Parser, Subcommand, ValueEnum};
use serde_json::json;

use super::exit::{self, Exit};
use super::output::Output;
use super::{
    array, backup, calibrate, client, devices, doctor, gate, key, mcp, memory, models, read,
    routine, settings, setup, status, talk, task, watch,
};
use crate::config::paths::Paths;

/// Talk to Jarvis, and look after it.
#[derive(Parser)]
#[command(name = "jarvisctl", version, after_help = exit::HELP)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum Command {
    /// Show what Jarvis is doing, how each part is, the timers and what was missed
    Status,
    /// Type one request and print the reply
    Ask(Text),
    /// Type requests one after another
    Chat,
    /// Have Jarvis say something aloud
    Say(Text),
    /// Push-to-talk: take a spoken request with no wake word
    Listen,
    /// Stop speaking, ringing and listening
    Stop,
    /// Close the microphone, until unmuted
    Mute {
        #[arg(value_enum, default_value = "on")]
        how: Mute,
    },
    /// Open the microphone again
    Unmute,
    /// Follow what is heard and said, with the microphone's level
    Watch,
    /// Open the command centre in a browser, or pair and revoke devices
    Dashboard {
        #[command(subcommand)]
        command: Option<super::dashboard::Command>,
    },
    /// Make this Jarvis a room of another, or end that
    Room {
        #[command(subcommand)]
        command: super::room::Command,
    },
    /// Show an icon in the panel's tray, until stopped
    Tray,
    /// Listen while the keys in desktop.hotkey are held, until stopped
    Hotkey,
    /// Try one part for real
    Test { part: crate::frontend::trials::Trial },
    /// Show the median and worst time of each stage, over the last 100 spoken turns
    Stats,
    /// Show what a sentence would do, without doing it; "-" reads a sentence a line
    Explain {
        /// Take this as the present moment, such as 2027-01-04T12:00:00Z
        #[arg(long, value_name = "RFC3339")]
        now: Option<DateTime<FixedOffset>>,
        #[command(flatten)]
        text: Text,
    },
    /// List, make or change alarms, reminders and routines
    Routine {
        #[command(subcommand)]
        command: Option<routine::Command>,
    },
    /// List, start, follow or steer background tasks
    Task {
        #[command(subcommand)]
        command: Option<task::Command>,
    },
    /// Make, list, test, install or remove skills
    Skill {
        #[command(subcommand)]
        command: Option<super::skill::Command>,
    },
    /// List, search, forget, import or export what Jarvis remembers
    Memory {
        #[command(subcommand)]
        command: Option<memory::Command>,
    },
    /// Copy the database to a new file
    Backup { file: PathBuf },
    /// Put a backup in the database's place, and keep the old one beside it
    Restore { file: PathBuf },
    /// Let a call run that is waiting for a person
    Confirm {
        /// Its number, if several are waiting
        number: Option<u64>,
    },
    /// Drop a call that is waiting for a person
    Deny {
        /// Its number, if several are waiting
        number: Option<u64>,
    },
    /// Show what was called, by whom, and what came of it
    Log {
        /// How many of the latest entries
        #[arg(long, short = 'n', default_value = "50")]
        limit: u32,
    },
    /// List what Jarvis can do
    Tools,
    /// Print the text that Jarvis would read from a file or a web page
    Read {
        #[arg(value_name = "FILE_OR_URL")]
        source: String,
    },
    /// Serve Jarvis's tools to another program, over MCP on standard input and output
    Mcp,
    /// Choose devices, a name, a town, a voice and a chat model, step by step
    Setup(setup::Options),
    /// Connect the home, mail, a calendar, Spotify or a messenger, or test them
    Connect(super::connect::Options),
    /// Keep or remove the key of a hosted model
    Key {
        #[command(subcommand)]
        command: key::Command,
    },
    /// List microphones and speakers, or try one
    Devices {
        #[command(subcommand)]
        command: Option<devices::Command>,
    },
    /// Tune the wake word's sensitivity to your voice and your room
    Calibrate(calibrate::Options),
    /// Show or tune a ReSpeaker array
    Array {
        #[command(subcommand)]
        command: Option<array::Command>,
    },
    /// Check or download the speech models
    Models {
        #[command(subcommand)]
        command: Option<models::Command>,
    },
    /// Read, change or check the settings
    Config {
        #[command(subcommand)]
        command: settings::Command,
    },
    /// Make the service read its settings and missing models again
    Reload,
    /// Look for problems, and name the remedy for each
    Doctor,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Install the unit, the applets, completions and manual pages for this user
    Install(super::install::Options),
}

#[derive(clap::Args)]
struct Text {
    /// The words, or "-" to read them from standard input
    #[arg(required = true, value_name = "TEXT")]
    words: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mute {
    On,
    Off,
    Toggle,
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    exit::run("jarvisctl", run(Arguments::parse()))
}

async fn run(Arguments { command, output }: Arguments) -> Result<Exit> {
    let paths = Paths::from_environment()?;
    match command {
        Command::Status => status::show(output).await?,
        Command::Ask(text) => return talk::ask(&talk::text(&text.words)?, output).await,
        Command::Chat => talk::chat(output).await?,
        Command::Say(text) => client::connect().await?.say(&talk::text(&text.words)?).await?,
        Command::Listen => client::connect().await?.listen().await?,
        Command::Stop => client::running().await?.stop().await?,
        Command::Mute { how } => mute(how, output).await?,
        Command::Unmute => mute(Mute::Off, output).await?,
        Command::Stats => status::stats(output).await?,
        Command::Calibrate(options) => return calibrate::run(options, &paths, output).await,
        Command::Dashboard { command } => super::dashboard::run(command, &paths, output).await?,
        Command::Room { command } => super::room::run(command, &paths, output).await?,
        Command::Tray => super::tray::run().await?,
        Command::Hotkey => super::hotkey::run(&paths, output).await?,
        Command::Test { part } => {
            let finding = client::connect().await?.test(&format!("{part:?}")).await?;
            output.line(json!({"finding": finding}), &finding)?;
        }
        Command::Watch => watch::run(output).await?,
        Command::Explain { now, text } => talk::explain(&text.words, now, output).await?,
        Command::Routine { command } => routine::run(command, output).await?,
        Command::Task { command } => return task::run(command, &paths, output).await,
        Command::Skill { command } => return super::skill::run(command, &paths, output).await,
        Command::Memory { command } => return memory::run(command, output).await,
        Command::Backup { file } => backup::save(&file, &paths, output).await?,
        Command::Restore { file } => backup::restore(&file, &paths, output).await?,
        Command::Array { command } => return array::run(command, &paths, output).await,
        Command::Read { source } => read::run(&source, &paths, output).await?,
        Command::Mcp => mcp::serve().await?,
        Command::Setup(options) => setup::run(options, &paths).await?,
        Command::Connect(options) => return super::connect::run(options, &paths, output).await,
        Command::Key { command } => key::run(command, output).await?,
        Command::Confirm { number } => return gate::confirm(number, output).await,
        Command::Deny { number } => gate::deny(number, output).await?,
        Command::Log { limit } => gate::log(limit, output).await?,
        Command::Tools => status::tools(output).await?,
        Command::Devices { command } => return devices::run(command, &paths, output),
        Command::Models { command } => return models::run(command, &paths, output).await,
        Command::Config { command } => settings::run(command, &paths, output)?,
        Command::Reload => client::running().await?.reload().await?,
        Command::Doctor => return doctor::run(&paths, output).await,
        Command::Completions { shell } => {
            std::io::Write::write_all(&mut std::io::stdout(), &super::install::completions(shell))?
        }
        Command::Install(options) => super::install::run(options, output)?,
    }
    Ok(Exit::Done)
}

async fn mute(how: Mute, output: Output) -> Result<()> {
    let client = client::connect().await?;
    let muted = match how {
        Mute::On => true,
        Mute::Off => false,
        Mute::Toggle => !client.muted().await?,
    };
    client.set_muted(muted).await?;
    Ok(output.line(json!({"muted": muted}), if muted { "Muted." } else { "Unmuted." })?)
}
