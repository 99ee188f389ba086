//! Model files: which are needed, whether they are whole, and how to get them.

pub mod catalogue;
pub mod fetch;
pub mod others;

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use self::catalogue::{EMBEDDER, EMBEDDER_WORDS, Fingerprint, Repository, VOICES, WHISPER_MERGES};
use crate::config::Settings;
use crate::config::language::Language;
use crate::neural::{map, quantise};

/// A file from the catalogue.
#[derive(Clone, Copy)]
pub struct ModelFile {
    /// Where it is kept, within the models folder.
    pub path: &'static str,
    /// Where it comes from.
    pub repository: Repository,
    /// Its path in the repository.
    pub source: &'static str,
    /// What the repository serves.
    pub download: Fingerprint,
    /// What is kept instead, if the download is quantised.
    pub quantised: Option<Fingerprint>,
}

/// What is on disk for a [`ModelFile`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileState {
    /// Exactly what the catalogue says.
    Verified,
    /// Nothing.
    Missing,
    /// Something else.
    Damaged,
}

impl ModelFile {
    /// The content that belongs on disk.
    pub fn kept(&self) -> Fingerprint {
        self.quantised.unwrap_or(self.download)
    }

    /// Reads the whole file to check it.
    pub fn state(&self, models: &Path) -> FileState {
        match self.kept().matches(&models.join(self.path)) {
            Ok(true) => FileState::Verified,
            Err(error) if error.kind() == io::ErrorKind::NotFound => FileState::Missing,
            _ => FileState::Damaged,
        }
    }

    /// Checks the file, since damaged weights would load and then give nonsense, and reads it.
    pub fn load<T>(&self, models: &Path, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let path = models.join(self.path);
        let problem = match self.state(models) {
            FileState::Verified => {
                return read(&path).with_context(|| format!("cannot load {}", path.display()));
            }
            FileState::Missing => "missing",
            FileState::Damaged => "damaged",
        };
        bail!("{} is {problem}; run `jarvisctl models fetch`", path.display())
    }
}

impl Fingerprint {
    fn matches(self, path: &Path) -> io::Result<bool> {
        let content = map(path)?;
        Ok(content.len() as u64 == self.bytes
            && hex::encode(Sha256::digest(&content)) == self.sha256)
    }
}

/// The paths within the models folder of a voice's network and its description.
pub fn voice_paths(voice: &str) -> [String; 2] {
    ["onnx", "onnx.json"].map(|extension| format!("voices/{voice}.{extension}"))
}

/// The names of the Piper voices that have both their files, in order.
pub fn voices_on_disk(models: &Path) -> Vec<String> {
    let files = models.join("voices").read_dir().into_iter().flatten().flatten();
    let names =
        files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".onnx")?.to_owned()));
    let is_whole = |name: &String| voice_paths(name).iter().all(|path| models.join(path).exists());
    let mut names: Vec<String> = names.filter(is_whole).collect();
    names.sort();
    names
}

/// The first of those whose name is of a voice for `language`.
pub fn voice_for(models: &Path, language: Language) -> Option<String> {
    voices_on_disk(models).into_iter().find(|name| Language::of(name) == Some(language))
}

/// The files to download for these settings. A voice of the user's own has none.
pub fn needed(settings: &Settings) -> Vec<ModelFile> {
    [catalogue::whisper(settings.hearing.model), WHISPER_MERGES, EMBEDDER, EMBEDDER_WORDS]
        .into_iter()
        .chain(others::in_catalogue(&settings.speaking.voice))
        .collect()
}

/// Reads a voice's file, checking it first if it is one from the catalogue.
pub fn load_voice_file<T>(
    models: &Path,
    path: &str,
    read: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    match VOICES.iter().find(|file| file.path == path) {
        Some(file) => file.load(models, read),
        None => {
            let path = models.join(path);
            ensure!(
                path.exists(),
                "{} is missing; run `jarvisctl models fetch`, or put a Piper voice there",
                path.display()
            );
            read(&path).with_context(|| format!("cannot load {}", path.display()))
        }
    }
}
