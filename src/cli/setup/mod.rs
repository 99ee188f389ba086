//! `setup`: a short guided set-up. Each answer is saved as soon as it is given.

pub(super) mod ask;
mod basics;
mod model;
mod servers;
mod size;

use anyhow::Result;

use self::ask::{Ended, say};
use crate::audio::Direction;
use crate::config::{file, paths::Paths};

#[derive(clap::Args)]
pub struct Options {
    /// Look for a chat server here, instead of on this machine's usual ports; may be repeated
    #[arg(long = "server", value_name = "URL", value_parser = servers::address)]
    servers: Vec<String>,
}

pub async fn run(options: Options, paths: &Paths) -> Result<()> {
    let now = file::load(&paths.settings)?;
    say("Enter keeps what is in brackets. Each answer is saved at once, so stop when you like.")?;
    let steps = async {
        basics::device(paths, Direction::Capture, &now.audio.input)?;
        basics::device(paths, Direction::Playback, &now.audio.output)?;
        basics::name(paths, &now.hearing.wake_word)?;
        basics::weather(paths, &now.weather)?;
        basics::voice(paths, &now.speaking.voice).await?;
        model::choose(paths, &now.models, &options.servers).await?;
        size::choose(paths).await
    };
    let ending = match steps.await {
        Ok(()) => "That is all.",
        Err(error) if error.is::<Ended>() => "Stopped, with your answers so far saved.",
        Err(error) => return Err(error),
    };
    Ok(say(format!("\n{ending} Jarvis follows the settings in {}.", paths.settings.display()))?)
}
