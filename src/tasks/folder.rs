//! A task's own folder: its saved work, the pages that it read, and its report.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Task, Work};
use crate::web::document::Document;

pub const REPORT: &str = "report.md";
const WORK: &str = "work.json";

/// A handle on the folder. Every method that touches the disk blocks.
#[derive(Clone)]
pub struct Folder(pub PathBuf);

/// A page whose text is saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub address: String,
    pub title: String,
    /// Within the folder. It is named for its text, so that a change to that shows.
    pub file: String,
}

impl Folder {
    /// That of `task`, within Jarvis's `data`. The time keeps it apart from an earlier database's.
    pub fn of(task: &Task, data: &Path) -> Self {
        let name = format!("{}-{}", task.asked.format("%Y%m%d-%H%M%S"), task.id);
        Self(data.join("reports").join(name))
    }

    /// Where its report is, or will be.
    pub fn report(&self) -> PathBuf {
        self.0.join(REPORT)
    }

    /// The work that was last saved, if any was.
    pub fn load(&self) -> io::Result<Option<Work>> {
        match fs::read(self.0.join(WORK)) {
            Ok(json) => Ok(Some(serde_json::from_slice(&json)?)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Replaces that.
    pub fn save(&self, work: &Work) -> io::Result<()> {
        self.write(WORK, &serde_json::to_string(work)?)
    }

    /// Runs `work` on the folder, off the async thread and at low priority.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let folder = self.clone();
        let outcome = crate::background::run(move || work(&folder)).await;
        outcome.unwrap_or_else(|| Err(io::Error::other("a thread failed")))
    }

    pub(super) fn keep(&self, address: String, document: &Document) -> io::Result<Page> {
        let file = file_for(&document.text);
        self.write(&file, &document.text)?;
        Ok(Page { title: document.title.clone().unwrap_or_else(|| address.clone()), address, file })
    }

    /// The text of a saved page, unless it is gone or has changed.
    pub(super) fn text(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.0.join(file)).ok().filter(|text| file_for(text) == file)
    }

    /// After a power cut, the file is either as it was or whole.
    pub(super) fn write(&self, name: &str, text: &str) -> io::Result<()> {
        let path = self.0.join(name);
        let parent = path.parent().expect("a file is in a folder");
        DirBuilder::new().recursive(true).mode(0o700).create(parent)?;
        let mut draft = tempfile::NamedTempFile::new_in(parent)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        File::open(parent)?.sync_all()
    }
}

fn file_for(text: &str) -> String {
    format!("pages/{}.txt", hex::encode(&Sha256::digest(text)[..8]))
}
