//! `jarvis replay`: the live hearing code, fed from files.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use super::exit::{self, Exit};
use super::output::Output;
use crate::config::{file, paths::Paths};
use crate::hearing::whisper::Whisper;
use crate::hearing::{Event, Listener};
use crate::{audio, commands};

/// A bad file is reported, and the rest are still heard.
pub fn run(paths: &Paths, files: &[PathBuf], awake: bool, output: Output) -> Result<Exit> {
    let settings = file::load(&paths.settings)?;
    let mut listener = Listener::new(
        Box::new(Whisper::load(&paths.models)?),
        &settings.hearing,
        commands::expectations(),
    );
    let mut exit = Exit::Done;
    for path in files {
        listener.rewind();
        listener.stay_awake(awake);
        let mut events = Vec::new();
        let read = audio::file::read(path, |block| events.extend(listener.hear(block)));
        events.extend(listener.hear_end());
        events.into_iter().try_for_each(|(time, event)| print(path, time, event, output))?;
        match read.with_context(|| path.display().to_string()) {
            Ok(None) => {}
            Ok(Some(missing)) => eprintln!(
                "jarvis: {}: it ends {missing:.1?} sooner than its header says",
                path.display()
            ),
            Err(error) => exit = exit::report("jarvis", &Exit::Invalid.because(error)),
        }
    }
    Ok(exit)
}

fn print(path: &Path, time: Duration, event: Event, output: Output) -> io::Result<()> {
    let (name, text) = match event {
        Event::Wake => ("wake", None),
        Event::Speech => ("speech", None),
        Event::Heard(request) => ("heard", Some(request.text)),
        Event::Waiting | Event::Draft(_) | Event::Paused(_) | Event::GaveUp | Event::Stop => {
            return Ok(());
        }
    };
    let seconds = time.as_millis() as f64 / 1000.0;
    let mut object = json!({"file": path.to_string_lossy(), "t": seconds, "event": name});
    let line = format!(
        "{} {seconds:7.2}  {name:6} {}",
        path.display(),
        text.as_deref().unwrap_or_default()
    );
    if let Some(text) = text {
        object["text"] = text.into();
    }
    output.line(object, line.trim_end())
}
