//! A skill's files, held in memory, so that what is reviewed is what is tested and installed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::manifest::{MANIFEST, Manifest, usual_program};
use super::{SKILL, Skill, shelf};
use crate::extensions::provider::is_plain;
use crate::say;
use crate::user_files::{self, Instructions};

const MOST_FILES: usize = 32;
const MOST_BYTES: u64 = 128 << 10;
const MOST_DEPTH: usize = 4;

/// Text by its path.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bundle(BTreeMap<String, String>);

impl FromIterator<(String, String)> for Bundle {
    fn from_iter<Files: IntoIterator<Item = (String, String)>>(files: Files) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Bundle {
    /// Everything in `folder` but hidden files. This blocks.
    pub fn read(folder: &Path) -> Result<Self> {
        ensure!(folder.join(SKILL).exists(), "there is no {SKILL} in that folder");
        let mut bundle = Self::default();
        bundle.gather(folder, "")?;
        bundle.checked()
    }

    fn gather(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        let (paths, problems) = user_files::list(folder, MOST_FILES);
        ensure!(problems.is_empty(), problems.join(" "));
        for path in paths.iter().filter(|path| !path.ends_with("__pycache__")) {
            let name =
                format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
            let file = path.symlink_metadata()?;
            if file.is_dir() && name.split('/').count() < MOST_DEPTH {
                self.gather(path, &format!("{name}/"))?;
                continue;
            }
            // A link could lead to anything of the user's.
            ensure!(file.is_file(), "{name:?} is not a plain file");
            ensure!(file.len() <= MOST_BYTES, "{name:?} is over {MOST_BYTES} bytes");
            ensure!(self.0.len() < MOST_FILES, "it has over {MOST_FILES} files");
            let text = fs::read_to_string(path).with_context(|| format!("{name:?} is not text"))?;
            self.0.insert(name, text.replace("\r\n", "\n"));
        }
        Ok(())
    }

    /// One with a Python program.
    pub fn compose(
        name: &str,
        description: &str,
        instructions: &str,
        code: String,
        manifest: Manifest,
    ) -> Result<Self> {
        // A JSON string is also one in YAML.
        let front =
            format!("name: {}\ndescription: {}", Value::from(name), Value::from(description));
        let manifest = toml::to_string(&Manifest { program: usual_program(), ..manifest })
            .context("it may hold no null")?;
        let skill = format!("---\n{front}\n---\n{instructions}\n");
        Self([(SKILL.into(), skill), (MANIFEST.into(), manifest), (usual_program(), code)].into())
            .checked()
    }

    pub fn checked(self) -> Result<Self> {
        // These would make the review show something other than what runs.
        let misleads = |sign: char| {
            (sign.is_control() && !"\n\t".contains(sign))
                || matches!(sign, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        for (name, text) in &self.0 {
            ensure!(
                is_plain(name, "_-./", 200),
                "the name {name:?} may have only letters, digits and _-."
            );
            ensure!(!text.contains(misleads), "{name} has control characters");
        }
        shelf::check_name(&self.skill()?.name)?;
        if let Some(Manifest { program, .. }) = self.manifest()? {
            ensure!(self.0.contains_key(&program), "its program, {program}, is missing");
        }
        Ok(self)
    }

    pub fn skill(&self) -> Result<Skill> {
        let text = self.0.get(SKILL).map_or("", String::as_str);
        Instructions::parse(text).and_then(super::skill).context(SKILL)
    }

    /// None if it has only instructions.
    pub fn manifest(&self) -> Result<Option<Manifest>> {
        self.0.get(MANIFEST).map(|text| Manifest::parse(text).context(MANIFEST)).transpose()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        for (name, text) in &self.0 {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().expect("a file is in a folder"))?;
            fs::write(path, text)?;
        }
        Ok(())
    }

    /// The access that it wants, and a fingerprint of its files.
    pub fn summary(&self) -> Result<String> {
        let access = self
            .manifest()?
            .map_or_else(|| say!("skill-no-code"), |manifest| manifest.access.describe());
        let fingerprint = hex::encode(&Sha256::digest(serde_json::to_vec(&self.0)?)[..12]);
        Ok(say!("skill-summary", access = access, fingerprint = fingerprint))
    }

    /// That, and every file in full, as Markdown. Indenting keeps a file from passing for anything else.
    pub fn review(&self) -> Result<String> {
        let files = self.0.iter().map(|(name, text)| {
            format!("## {name}\n\n    {}", text.trim_end().replace('\n', "\n    "))
        });

        Ok([self.summary()?].into_iter().chain(files).collect::<Vec<_>>().join("\n\n"))
    }
}
