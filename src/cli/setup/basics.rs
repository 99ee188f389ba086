//! The questions that each change one setting: devices, name, weather and voice.

use anyhow::{Result, anyhow, ensure};

use super::ask::{self, say};
use crate::audio::pcm::{DeviceError, Pcm};
use crate::audio::{Direction, devices};
use crate::cli::models as downloads;
use crate::cli::output::Output;
use crate::config::settings::{Units, WeatherSettings};
use crate::config::{edit, file, paths::Paths};
use crate::models;

pub fn device(paths: &Paths, direction: Direction, now: &str) -> Result<()> {
    let (kind, key) = match direction {
        Direction::Capture => ("Microphone", "audio.input"),
        Direction::Playback => ("Speaker", "audio.output"),
    };
    let found = devices::list(direction).1.into_iter().map(|device| device.name);
    let names: Vec<String> = ["default".into()].into_iter().chain(found).collect();
    ask::list(&format!("{kind}s:"), &names)?;
    change(paths, key, kind, now, |answer| {
        if let Some(index) = ask::pick(answer, &names)? {
            return Ok(names[index].clone());
        }
        match Pcm::open(answer, direction) {
            // A running Jarvis may be what has it.
            Ok(_) | Err(DeviceError::Busy) => Ok(answer.into()),
            Err(problem) => Err(problem.into()),
        }
    })
}

pub fn name(paths: &Paths, now: &str) -> Result<()> {
    say("\nThe name is the wake word. Two or more syllables work best.")?;
    change(paths, "hearing.wake_word", "Name", now, |answer| Ok(answer.into()))
}

pub fn weather(paths: &Paths, now: &WeatherSettings) -> Result<()> {
    say(
        "\nYour town is for the weather, such as \"Leeds\" or \"Portland, Maine\". \"-\" is none.",
    )?;
    let town = if now.city.is_empty() { "-" } else { &now.city };
    change(paths, "weather.city", "Town", town, |answer| {
        Ok(if answer == "-" { "" } else { answer }.into())
    })?;
    let systems = ["metric", "imperial"];
    ask::list("Units:", &systems)?;
    let usual = systems[usize::from(now.units == Units::Imperial)];
    change(paths, "weather.units", "Units", usual, |answer| {
        Ok(ask::pick(answer, &systems)?.map_or(answer, |index| systems[index]).into())
    })
}

pub async fn voice(paths: &Paths, now: &str) -> Result<()> {
    let (voices, is_here) = (downloads::voices(), |path: &str| paths.models.join(path).exists());
    ask::list("Voices:", &voices)?;
    change(paths, "speaking.voice", "Voice", now, |answer| {
        let voice = ask::pick(answer, &voices)?.map_or(answer, |index| voices[index]);
        ensure!(
            voices.contains(&voice) || models::voice_paths(voice).iter().all(|path| is_here(path)),
            "expected a voice from the list, or a Piper voice of your own in {}",
            paths.models.join("voices").display()
        );
        Ok(voice.into())
    })?;
    fetch_what_is_missing(paths).await
}

pub async fn fetch_what_is_missing(paths: &Paths) -> Result<()> {
    let needed = models::needed(&file::load(&paths.settings)?);
    let missing = needed.iter().filter(|file| !paths.models.join(file.path).exists());
    match missing.map(|file| file.download.bytes).sum() {
        0 => Ok(()),
        bytes => offer_download(paths, bytes).await,
    }
}

async fn offer_download(paths: &Paths, bytes: u64) -> Result<()> {
    let title = format!("Download the {} that Jarvis lacks?", indicatif::HumanBytes(bytes));
    if ask::choice(&title, &["Yes", "No"], 0)? == 0 {
        let fetch = downloads::run(
            Some(downloads::Command::Fetch { voices: vec![] }),
            paths,
            Output { json: false },
        );
        let Err(problem) = fetch.await else { return Ok(()) };
        say(format!("The download failed: {problem:#}."))?;
    }
    Ok(say("Jarvis needs those files; `jarvisctl models fetch` gets them.")?)
}

/// Asks for the setting `key`, and saves what `value` makes of the answer.
pub fn change(
    paths: &Paths,
    key: &str,
    question: &str,
    now: &str,
    value: impl Fn(&str) -> Result<String>,
) -> Result<()> {
    // The line that a refused value would have stood on means nothing to the user.
    let without_place = |mistake: anyhow::Error| {
        let reason =
            mistake.to_string().split_once(&format!("{key}: ")).map(|parts| parts.1.into());
        reason.map_or(mistake, |reason: String| anyhow!(reason))
    };
    let edited = ask::until(question, now, |answer| {
        edit::with_setting(&paths.settings, key, &value(answer)?).map_err(without_place)
    })?;
    edited.map_or(Ok(()), |text| edit::save(&paths.settings, &text))
}
