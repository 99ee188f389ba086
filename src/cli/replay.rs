//! `jarvis replay`: the live hearing code, fed from files.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use super::exit::{self, Exit};
use super::output::Output;
use super::recording;
use crate::audio::arrays::Array;
use crate::config::hearing::PRESETS;
use crate::config::{file, paths::Paths};
use crate::hearing::{Event, Listener};

#[derive(clap::Args)]
pub struct Options {
    /// Listen throughout, with no wake word
    #[arg(long)]
    awake: bool,
    /// The array that made the recordings, if it is not the one in the settings
    #[arg(long, value_name = "NAME", value_parser = PRESETS)]
    array: Option<String>,
    /// What the speaker played, from the start of each recording
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Write what the recogniser heard into this folder, as NAME.heard.wav
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// WAV or FLAC files, at any rate and with any number of channels
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

type Timed = (Duration, Event);

/// A bad file is reported, and the rest are still heard.
pub fn run(options: &Options, paths: &Paths, output: Output) -> Result<Exit> {
    let settings = file::load(&paths.settings)?;
    let array =
        options.array.as_deref().map_or_else(|| Array::configured(&settings.array), Array::preset);
    let mut played = Vec::new();
    if let Some(path) = &options.reference {
        recording::read(path, None, |_, block| played.extend(block))
            .map_err(|error| Exit::Invalid.because(error))?;
    }
    let (mut listener, mut exit) =
        (recording::listener(&paths.models, &settings.hearing)?, Exit::Done);
    listener.stay_awake(options.awake);
    for path in &options.files {
        let (mut played, mut events, mut begun) = (played.iter().copied(), Vec::new(), false);
        let read = recording::read(path, array.as_ref(), |layout, block| {
            if !std::mem::replace(&mut begun, true) {
                listener.connect(layout.microphones());
                options.save.iter().for_each(|_| drop(listener.keep_audio()));
            }
            events.extend(listener.hear(&recording::paired(block, layout, &mut played)));
        });
        events.extend(listener.hear_end());
        print(path, events, output)?;
        listener.trouble().inspect(|reason| eprintln!("Whisper stood in: {reason}"));
        match (read, &options.save) {
            (Err(error), _) => exit = exit::report("jarvis", &Exit::Invalid.because(error)),
            (Ok(()), Some(folder)) => save(&mut listener, path, folder)?,
            (Ok(()), None) => {}
        }
    }
    Ok(exit)
}

fn save(listener: &mut Listener, recording: &Path, folder: &Path) -> Result<()> {
    let path =
        folder.join(recording.file_stem().unwrap_or_default()).with_added_extension("heard.wav");
    let written = std::fs::create_dir_all(folder).map_err(Into::into);
    written
        .and_then(|()| crate::audio::file::write(&path, &listener.keep_audio()))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn print(path: &Path, mut events: Vec<Timed>, output: Output) -> io::Result<()> {
    drop_what_was_amended(&mut events);
    let mut direction = None;
    for (time, event) in events {
        let (name, text) = match event {
            Event::Wake => ("wake", None),
            Event::Speech => ("speech", None),
            Event::Heard(request) => ("heard", Some((request.text, request.language))),
            Event::Direction(degrees) => {
                direction = Some(degrees);
                continue;
            }
            _ => continue,
        };
        let seconds = time.as_millis() as f64 / 1000.0;
        let mut object = json!({"file": path.to_string_lossy(), "t": seconds, "event": name});
        let mut line = format!("{} {seconds:7.2}  {name:6}", path.display());
        if let Some(degrees) = direction {
            object["direction"] = degrees.into();
            line += &format!(" {degrees:3}°");
        }
        if let Some((text, language)) = text {
            object["language"] = language.code().into();
            line += &format!(" {text}");
            object["text"] = text.into();
        }
        output.line(object, line.trim_end())?;
    }
    Ok(())
}

/// A request that was reopened is one request, with its final words.
fn drop_what_was_amended(events: &mut Vec<Timed>) {
    let mut amended = false;
    events.reverse();
    events.retain(|(_, event)| match event {
        Event::Heard(request) => !std::mem::replace(&mut amended, request.amends),
        _ => true,
    });
    events.reverse();
}
