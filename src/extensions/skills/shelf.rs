//! Where skills are: installed, drafted by Jarvis, or shipped with it. Every method blocks.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Bundle, SKILL};
use crate::config::paths::Paths;
use crate::extensions::provider::is_plain;
use crate::extensions::{Areas, LONGEST_AREA};

macro_rules! shipped {
    ($($name:literal: [$($file:literal),+]),+ $(,)?) => {
        [$(($name, &[$(($file, include_str!(concat!("../../../skills/", $name, "/", $file)))),+])),+]
    };
}

const SHIPPED: [(&str, &[(&str, &str)]); 4] = shipped! {
    "document-review": ["SKILL.md"],
    "flashcards": ["SKILL.md", "plugin.toml", "main.py"],
    "quiz": ["SKILL.md"],
    "water": ["SKILL.md", "plugin.toml", "main.py"],
};
const TEMPLATE: [(&str, &[(&str, &str)]); 1] =
    shipped! {"template": ["SKILL.md", "plugin.toml", "main.py"]};

pub struct Shelf {
    installed: PathBuf,
    drafts: PathBuf,
}

/// It is a folder's name, and the first half of its tools' names.
pub fn check_name(name: &str) -> Result<()> {
    let is_fit = is_plain(name, "-", LONGEST_AREA) && name == name.to_lowercase();
    ensure!(is_fit, "its name must be 1 to {LONGEST_AREA} lower-case letters, digits or -");
    Areas::of(&crate::tools::built_in()).claim(name)
}

impl Shelf {
    pub fn new(paths: &Paths) -> Self {
        Self { installed: paths.config().join("skills"), drafts: paths.data.join("drafts") }
    }

    pub fn shipped() -> impl Iterator<Item = (&'static str, Bundle)> {
        let bundle = |files: &[(&str, &str)]| {
            files.iter().map(|&(file, text)| (file.into(), text.into())).collect()
        };
        SHIPPED.into_iter().map(move |(name, files)| (name, bundle(files)))
    }

    /// A small one that works, to start from.
    pub fn template(name: &str) -> Result<Bundle> {
        check_name(name)?;
        let files =
            TEMPLATE[0].1.iter().map(|&(file, text)| (file.into(), text.replace("template", name)));
        files.collect::<Bundle>().checked()
    }

    /// The folder of an installed skill.
    pub fn folder(&self, name: &str) -> Option<PathBuf> {
        within(&self.installed, name)
    }

    /// A draft or a shipped skill, with its folder if it has one.
    pub fn available(&self, name: &str) -> Result<(Bundle, Option<PathBuf>)> {
        match within(&self.drafts, name) {
            Some(folder) => Ok((Bundle::read(&folder)?, Some(folder))),
            None => {
                let found = Self::shipped().find(|(own, _)| *own == name);
                Ok((found.context("there is no such skill; see `jarvisctl skill list`")?.1, None))
            }
        }
    }

    pub fn drafts(&self) -> Vec<PathBuf> {
        crate::user_files::list(&self.drafts, usize::MAX).0
    }

    pub fn keep_draft(&self, bundle: &Bundle) -> Result<()> {
        put(bundle, &self.drafts)
    }

    pub fn install(&self, bundle: &Bundle) -> Result<()> {
        put(bundle, &self.installed)?;
        let draft = within(&self.drafts, &bundle.skill()?.name);
        draft.map_or(Ok(()), |draft| set_aside(&draft).map(drop))
    }

    /// Returns where it is now.
    pub fn remove(&self, name: &str) -> Result<PathBuf> {
        set_aside(&self.folder(name).context("no skill of that name is installed")?)
    }
}

fn within(shelf: &Path, name: &str) -> Option<PathBuf> {
    Some(shelf.join(name)).filter(|folder| is_plain(name, "_-", 255) && folder.join(SKILL).exists())
}

/// It appears whole or not at all.
fn put(bundle: &Bundle, shelf: &Path) -> Result<()> {
    fs::create_dir_all(shelf)?;
    let (staged, place) = (tempfile::tempdir_in(shelf)?, shelf.join(bundle.skill()?.name));
    bundle.write(staged.path())?;
    if place.exists() {
        set_aside(&place)?;
    }
    Ok(fs::rename(staged.path(), place)?)
}

/// Nothing is deleted, since the user may have written it.
fn set_aside(folder: &Path) -> Result<PathBuf> {
    let (attic, name) = (folder.with_file_name(".removed"), folder.file_name().unwrap_or_default());
    fs::create_dir_all(&attic)?;
    let place = attic.join(format!(
        "{}-{}",
        name.display(),
        chrono::Local::now().format("%Y%m%d-%H%M%S%.3f")
    ));
    fs::rename(folder, &place)?;
    Ok(place)
}
