//! `models`: shows and downloads the model files.

use anyhow::Result;
use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::client;
use super::exit::Exit;
use super::output::Output;
use crate::config::{file, paths::Paths};
use crate::models::fetch::Hub;
use crate::models::{self, FileState, ModelFile, catalogue};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check each model file, and list the other voices; the default
    List,
    /// Download what is missing or damaged, resuming a download that broke off
    Fetch,
}

pub async fn run(command: Option<Command>, paths: &Paths, output: Output) -> Result<Exit> {
    let settings = file::load(&paths.settings)?;
    output.note(format!("Models are in {}", paths.models.display()))?;
    let (mut complete, mut fetched) = (true, false);
    for file in models::needed(&settings) {
        let mut state = file.state(&paths.models);
        if state != FileState::Verified && matches!(command, Some(Command::Fetch)) {
            let bar = progress_bar(&file);
            Hub::new()?.fetch(&file, &paths.models, |bytes| bar.set_position(bytes)).await?;
            (state, fetched) = (FileState::Verified, true);
        }
        complete &= state == FileState::Verified;
        let (bytes, word) = (file.kept().bytes, format!("{state:?}").to_lowercase());
        output.line(
            json!({"file": file.path, "bytes": bytes, "state": word}),
            format!("  {word:9} {:>10}  {}", HumanBytes(bytes).to_string(), file.path),
        )?;
    }
    if fetched && let Ok(service) = client::running().await {
        // A service that was waiting for these loads them now. Its status shows how that went.
        service.reload().await.ok();
    }
    if !matches!(command, Some(Command::Fetch)) {
        let voices = voices();
        output.line(
            json!({"voices": voices}),
            format!("Voices for speaking.voice: {}", voices.join(", ")),
        )?;
    }
    Ok(Exit::failed_if(!complete))
}

/// The names of the voices that can be downloaded.
pub fn voices() -> Vec<&'static str> {
    let name = |file: &ModelFile| file.path.strip_prefix("voices/")?.strip_suffix(".onnx");
    catalogue::VOICES.iter().filter_map(name).collect()
}

fn progress_bar(file: &ModelFile) -> ProgressBar {
    let style =
        ProgressStyle::with_template("  {prefix} {wide_bar} {bytes}/{total_bytes}, {eta} left")
            .expect("the template is valid");
    ProgressBar::new(file.download.bytes)
        .with_style(style)
        .with_prefix(file.path)
        .with_finish(ProgressFinish::AndClear)
}
