//! Changes to files that happen together or not at all, and can be taken back.

use std::fs;
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{fingerprint, name, transfer};
use crate::store;

/// One change. This is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Step {
    MadeFolder(PathBuf),
    RemovedFolder(PathBuf),
    Made { path: PathBuf, fingerprint: String },
    Moved { from: PathBuf, to: PathBuf, fingerprint: String },
}

/// The changes so far.
pub struct Batch {
    /// A trash folder as freedesktop.org specifies it.
    trash: PathBuf,
    steps: Vec<Step>,
}

impl Batch {
    /// Returns the steps that `work` took. If it fails, they are taken back.
    pub fn run(trash: &Path, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Step>> {
        let mut batch = Self { trash: trash.into(), steps: vec![] };
        let Err(error) = work(&mut batch) else { return Ok(batch.steps) };
        let steps = std::mem::take(&mut batch.steps);
        match batch.take_back(&steps) {
            Ok(()) => Err(error),
            Err(stuck) => {
                Err(error.context(format!("a part of it could not be put back ({stuck})")))
            }
        }
    }

    /// Reverses `steps`, unless a file has changed since. What they made goes to the trash.
    pub fn take_back(&mut self, steps: &[Step]) -> Result<()> {
        let unchanged = |path: &Path, then: &String| {
            ensure!(
                fingerprint::of(path).is_ok_and(|now| now == *then),
                "{} has changed since",
                name(path)
            );
            Ok(())
        };
        for step in steps.iter().rev() {
            match step {
                Step::MadeFolder(path) => {
                    fs::remove_dir(path)
                        .ok()
                        .with_context(|| format!("{} has changed since", name(path)))?;
                    self.steps.push(Step::RemovedFolder(path.clone()));
                }
                Step::RemovedFolder(path) => self.make_folder(path)?,
                Step::Made { path, fingerprint } => {
                    unchanged(path, fingerprint).and_then(|()| self.trash(path))?
                }
                Step::Moved { from, to, fingerprint } => {
                    unchanged(to, fingerprint).and_then(|()| self.relocate(to, from))?
                }
            }
        }
        Ok(())
    }

    /// With any folders above it. One that is there already is left.
    pub fn make_folder(&mut self, path: &Path) -> Result<()> {
        for folder in path
            .ancestors()
            .take_while(|folder| !folder.is_dir())
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            fs::create_dir(folder).with_context(|| format!("cannot make {}", name(folder)))?;
            self.steps.push(Step::MadeFolder(folder.into()));
        }
        Ok(())
    }

    /// Fails if there is such a file.
    pub fn create(&mut self, path: &Path, content: &[u8]) -> Result<()> {
        ensure!(path.symlink_metadata().is_err(), "there is already a {} there", name(path));
        self.make_room_for(path)?;
        store::write_new(path, |file| Ok(file.write_all(content)?))?;
        self.made(path)
    }

    /// Fails if there is something at `to`.
    pub fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        self.make_room_for(to)?;
        transfer::copy(from, to)?;
        self.made(to)
    }

    /// Fails if there is something at `to`.
    pub fn relocate(&mut self, from: &Path, to: &Path) -> Result<()> {
        // What is too large to check later is refused now.
        fingerprint::tree(from)?;
        self.make_room_for(to)?;
        // The trash keeps a note of where each thing came from, which must be there first.
        let note = self.note_for(to);
        if let Some(note) = &note {
            let address =
                reqwest::Url::from_file_path(from).ok().context("it is not a full path")?;
            let text = format!(
                "[Trash Info]\nPath={}\nDeletionDate={}\n",
                address.path(),
                chrono::Local::now().format("%FT%T")
            );
            store::write_new(note, |file| Ok(file.write_all(text.as_bytes())?))?;
        }
        let moved = transfer::relocate(from, to);
        let stale = if moved.is_ok() { self.note_for(from) } else { note };
        stale.map(fs::remove_file);
        moved?;
        self.steps.push(Step::Moved {
            from: from.into(),
            to: to.into(),
            fingerprint: fingerprint::of(to)?,
        });
        Ok(())
    }

    /// Puts it where the file manager's trash shows it.
    pub fn trash(&mut self, path: &Path) -> Result<()> {
        for part in ["files", "info"] {
            fs::DirBuilder::new().recursive(true).mode(0o700).create(self.trash.join(part))?;
        }
        // Its note's name is ten bytes longer, and a number may be added.
        let own = name(path);
        let wanted = self.trash.join("files").join(&own[..own.floor_char_boundary(230)]);
        let is_free = |place: &Path| self.note_for(place).is_some_and(|note| !note.exists());
        self.relocate(path, &Self::free_name(&wanted, is_free))
    }

    /// `wanted`, or else "wanted 2" and so on, with nothing there.
    pub fn free_name(wanted: &Path, is_free: impl Fn(&Path) -> bool) -> PathBuf {
        let (stem, ending) = (wanted.file_stem().unwrap_or_default().display(), wanted.extension());
        let ending = ending.map_or_default(|ending| format!(".{}", ending.display()));
        let numbered = (2..).map(|count| wanted.with_file_name(format!("{stem} {count}{ending}")));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names
            .find(|path| path.symlink_metadata().is_err() && is_free(path))
            .expect("there is no end of names")
    }

    fn note_for(&self, path: &Path) -> Option<PathBuf> {
        let is_trashed = path.parent() == Some(&self.trash.join("files"));
        is_trashed.then(|| self.trash.join("info").join(name(path) + ".trashinfo"))
    }

    fn make_room_for(&mut self, path: &Path) -> Result<()> {
        self.make_folder(path.parent().context("it has no folder")?)
    }

    fn made(&mut self, path: &Path) -> Result<()> {
        self.steps.push(Step::Made { path: path.into(), fingerprint: fingerprint::of(path)? });
        Ok(())
    }
}
