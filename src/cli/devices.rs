//! `devices`: lists microphones and speakers, and tries them without the service.

use anyhow::{Context, Result};
use serde_json::json;

use super::exit::Exit;
use super::output::{self, Output};
use crate::audio::pcm::Pcm;
use crate::audio::resample::resample;
use crate::audio::{self, Direction, MIXING_RATE, devices, sounds};
use crate::config::{file, paths::Paths};
use crate::frontend::trials::TOO_QUIET;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the devices by name; the default
    List,
    /// Show a microphone's level while you talk
    Meter {
        /// Part of its name; by default, the one in the settings
        name: Option<String>,
        /// How long to listen
        #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=3600))]
        seconds: u32,
    },
    /// Play a sound through a speaker
    Test {
        /// Part of its name; by default, the one in the settings
        name: Option<String>,
    },
}

pub fn run(command: Option<Command>, paths: &Paths, output: Output) -> Result<Exit> {
    let chosen = file::load(&paths.settings)?.audio;
    match command.unwrap_or(Command::List) {
        Command::List => {
            list("Microphones", "input", Direction::Capture, &chosen.input, output)?;
            list("Speakers", "output", Direction::Playback, &chosen.output, output)?;
            output.note("Choose with any part of a name: jarvisctl config set audio.input NAME (or audio.output)")?;
        }
        Command::Meter { name, seconds } => {
            return meter(&name.unwrap_or(chosen.input), seconds, output);
        }
        Command::Test { name } => test(&name.unwrap_or(chosen.output), output)?,
    }
    Ok(Exit::Done)
}

fn list(
    title: &str,
    kind: &str,
    direction: Direction,
    setting: &str,
    output: Output,
) -> Result<()> {
    let ((server, found), chosen) =
        (devices::list(direction), devices::alsa_name(setting, direction).ok());
    let default = (!found.is_empty()).then(|| devices::Device {
        name: "default".into(),
        alsa: "default".into(),
        handle: String::new(),
        channels: None,
    });
    let through = server.map_or_default(|server| format!(", through {}", server.name));
    output
        .note(format!("{title}{through}{}", if found.is_empty() { ": none found" } else { ":" }))?;
    for device in default.into_iter().chain(found) {
        let in_use = chosen.as_ref() == Some(&device.alsa);
        let object =
            json!({"kind": kind, "name": device.name, "alsa": device.alsa, "chosen": in_use});
        output.line(object, format!("  {} {}", if in_use { '*' } else { ' ' }, device.name))?;
    }
    Ok(())
}

fn meter(name: &str, seconds: u32, output: Output) -> Result<Exit> {
    let mut pcm = open(name, Direction::Capture)?;
    output.note(format!("Say something. Listening to \"{name}\" at {}.", pcm.describe()))?;
    let (bar, mut peak, mut block) = (output::meter().with_prefix("level"), 0.0_f32, Vec::new());
    for _ in 0..seconds * 20 {
        while block.len() < pcm.rate as usize / 20 {
            block.extend(pcm.read()?.map(|frame| frame[0]));
        }
        let level = audio::level(block.drain(..pcm.rate as usize / 20).as_slice());
        bar.set_position((level * 100.0) as u64);
        peak = peak.max(level);
    }
    drop(bar);
    let verdict = if peak < TOO_QUIET {
        "That is too quiet: unmute the microphone, raise its level, or choose another."
    } else {
        "That is loud enough."
    };
    output.line(
        json!({"device": name, "peak": peak}),
        format!("The level reached {:.0}%. {verdict}", peak * 100.0),
    )?;
    Ok(Exit::failed_if(peak < TOO_QUIET))
}

fn test(name: &str, output: Output) -> Result<()> {
    let mut pcm = open(name, Direction::Playback)?;
    let quiet = vec![0.0; MIXING_RATE as usize / 2];
    let sound = [&quiet[..], &sounds::ring(), &sounds::ring(), &quiet].concat();
    pcm.write(&resample(&sound, MIXING_RATE, pcm.rate)?)?;
    let text = format!("Played three rising notes, twice, on \"{name}\" at {}.", pcm.describe());
    Ok(output.line(json!({"device": name, "format": pcm.describe()}), text)?)
}

pub fn open(name: &str, direction: Direction) -> Result<Pcm> {
    Pcm::open(name, direction).with_context(|| format!("\"{name}\""))
}
