//! `models`: shows and downloads the model files.

use std::path::Path;

use anyhow::Result;
use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::client;
use super::exit::Exit;
use super::output::Output;
use crate::audio::resample::resample;
use crate::audio::{Direction, MIXING_RATE};
use crate::config::Settings;
use crate::config::engines::Recogniser;
use crate::config::hearing::HearingSettings;
use crate::config::{file, paths::Paths};
use crate::engines::vosk;
use crate::models::fetch::Hub;
use crate::models::{self, FileState, ModelFile, catalogue};
use crate::speaking::piper::Voice;
use crate::{say, speaking};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check each model file, and list the other voices; the default
    List,
    /// Download what is missing or damaged, resuming a download that broke off
    Fetch {
        /// More Piper voices, such as one for each other language that you speak
        voices: Vec<String>,
    },
    /// List all of Piper's voices
    Voices {
        /// Only those of this language, such as "fr" or "en_GB"
        language: Option<String>,
    },
    /// Hear a Piper voice, downloading it if need be
    Preview {
        voice: String,
        /// What it is to say
        text: Option<String>,
    },
}

pub async fn run(command: Option<Command>, paths: &Paths, output: Output) -> Result<Exit> {
    let settings = file::load(&paths.settings)?;
    match command.unwrap_or(Command::List) {
        Command::List => return check(&settings, None, paths, output).await,
        Command::Fetch { voices } => return check(&settings, Some(voices), paths, output).await,
        Command::Voices { language } => {
            let on_disk = models::voices_on_disk(&paths.models);
            let start = language.unwrap_or_default().replace('-', "_").to_lowercase();
            for name in Hub::new()?
                .voices()
                .await?
                .keys()
                .filter(|name| name.to_lowercase().starts_with(&start))
            {
                let is_here = on_disk.contains(name);
                output.line(
                    json!({"voice": name, "on_disk": is_here}),
                    format!("  {} {name}", if is_here { '*' } else { ' ' }),
                )?;
            }
        }
        Command::Preview { voice, text } => {
            fetch_voice(&voice, &paths.models).await?;
            preview(&Voice::load(&paths.models, &voice)?, text, &settings)?;
            output.line(
                json!({"voice": voice}),
                format!("To keep it: jarvisctl config set speaking.voice {voice}"),
            )?;
        }
    }
    Ok(Exit::Done)
}

/// With a list of `more` voices, it also downloads those and whatever the settings need.
async fn check(
    settings: &Settings,
    more: Option<Vec<String>>,
    paths: &Paths,
    output: Output,
) -> Result<Exit> {
    output.note(format!("Models are in {}", paths.models.display()))?;
    let (mut complete, mut fetched) = (true, false);
    for file in models::needed(settings) {
        let mut state = file.state(&paths.models);
        if state != FileState::Verified && more.is_some() {
            fetch(&file, &paths.models).await?;
            (state, fetched) = (FileState::Verified, true);
        }
        complete &= state == FileState::Verified;
        let (bytes, word) = (file.kept().bytes, format!("{state:?}").to_lowercase());
        output.line(
            json!({"file": file.path, "bytes": bytes, "state": word}),
            format!("  {word:9} {:>10}  {}", HumanBytes(bytes).to_string(), file.path),
        )?;
    }
    if let Some(voices) = &more {
        for voice in voices.iter().chain([&settings.speaking.voice]) {
            fetched |= fetch_voice(voice, &paths.models).await?;
        }
        fetched |= fetch_vosk(&settings.hearing, &paths.models).await?;
    }
    if fetched {
        // A service that was waiting for these loads them now. Its status shows how that went.
        client::reload_if_running().await.ok();
    }
    if more.is_none() {
        let voices = voices();
        output.line(
            json!({"voices": voices}),
            format!(
                "Voices for speaking.voice: {}, or any from `jarvisctl models voices`",
                voices.join(", ")
            ),
        )?;
    }
    Ok(Exit::failed_if(!complete))
}

/// The names of the voices that can be downloaded.
pub fn voices() -> Vec<&'static str> {
    let name = |file: &ModelFile| file.path.strip_circumfix("voices/", ".onnx");
    catalogue::VOICES.iter().filter_map(name).collect()
}

async fn fetch(file: &ModelFile, models: &Path) -> Result<()> {
    let bar = progress_bar(file.path, file.download.bytes);
    Hub::new()?.fetch(file, models, |bytes| bar.set_position(bytes)).await
}

/// Returns whether it was not there already.
async fn fetch_voice(name: &str, models: &Path) -> Result<bool> {
    if models::voices_on_disk(models).iter().any(|voice| voice == name) {
        return Ok(false);
    }
    let mut files = models::others::in_catalogue(name);
    if files.is_empty() {
        files.push(Hub::new()?.begin_voice(name, models).await?);
    }
    for file in &files {
        fetch(file, models).await?;
    }
    Ok(true)
}

/// Returns whether a model was needed.
async fn fetch_vosk(hearing: &HearingSettings, models: &Path) -> Result<bool> {
    let name =
        if hearing.engine_model.is_empty() { vosk::USUAL_MODEL } else { &hearing.engine_model };
    if hearing.engine != Recogniser::Vosk || vosk::folder(models, name).is_dir() {
        return Ok(false);
    }
    let bar = progress_bar(name, 0);
    let progress = |bytes, size| {
        bar.set_length(size);
        bar.set_position(bytes);
    };
    Hub::new()?.fetch_vosk(name, models, progress).await.map(|()| true)
}

fn preview(voice: &Voice, text: Option<String>, settings: &Settings) -> Result<()> {
    let language = voice.language().unwrap_or_default();
    let text = text.unwrap_or_else(|| crate::language::with(language, || say!("trial-sentence")));
    let quiet = vec![0.0; MIXING_RATE as usize / 4];
    let mut sound = quiet.clone();
    for sentence in speaking::spoken_in(&text, language) {
        let pieces: Result<Vec<_>> =
            voice.say(&sentence, settings.speaking.speed as f32)?.collect();
        sound.extend(pieces?.iter().chain([&quiet]).flatten());
    }
    let mut speaker = super::devices::open(&settings.audio.output, Direction::Playback)?;
    speaker.write(&resample(&[sound, quiet].concat(), MIXING_RATE, speaker.rate)?)?;
    Ok(())
}

fn progress_bar(name: &str, bytes: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("  {prefix} {wide_bar} {bytes}/{total_bytes}, {eta} left")
            .expect("the template is valid");
    ProgressBar::new(bytes)
        .with_style(style)
        .with_prefix(name.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
