//! Which paths may be touched: those in an allowed folder once links are resolved, and not secret.

use std::collections::VecDeque;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

const MOST_SEARCHED: usize = 200_000;
const SECRET_ENDINGS: [&str; 12] =
    ["pem", "key", "p12", "pfx", "jks", "ppk", "kdb", "kdbx", "gpg", "ovpn", "env", "keyring"];
const SECRET_NAMES: [&str; 9] = [
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "credentials",
    "secrets",
    "password",
    "wallet.dat",
    "recovery-codes",
];

/// The allowed folders.
#[derive(Clone)]
pub struct Folders(Vec<PathBuf>);

/// The last part of a path.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Whether a file of this name is hidden, or is likely to hold a key.
pub(super) fn is_private(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with('.')
        || SECRET_NAMES.iter().any(|start| name.starts_with(start))
        || name.rsplit_once('.').is_some_and(|(_, ending)| SECRET_ENDINGS.contains(&ending))
}

impl Folders {
    /// Those that are not there are left out.
    pub fn new(roots: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(roots.into_iter().filter_map(|root| root.canonicalize().ok()).collect())
    }

    /// The folders themselves.
    pub fn roots(&self) -> &[PathBuf] {
        &self.0
    }

    /// Where `path` really is, or would be if it were made.
    pub fn permit(&self, path: &Path) -> Result<PathBuf> {
        let existing = path
            .ancestors()
            .find(|part| part.symlink_metadata().is_ok())
            .context("it is not a full path")?;
        let new = path.strip_prefix(existing)?;
        ensure!(
            new.components().all(|part| matches!(part, Component::Normal(_))),
            "there is no such folder"
        );
        let mut real = existing.canonicalize().context("it is a link that leads nowhere")?;
        real.extend(new);
        let inside = self
            .0
            .iter()
            .filter_map(|root| real.strip_prefix(root).ok())
            .min_by_key(|rest| rest.iter().count());
        let inside = inside.with_context(|| {
            format!("{} is outside the folders that you have allowed", name(path))
        })?;
        ensure!(
            !inside.iter().any(|part| is_private(&part.to_string_lossy())),
            "{} is hidden or secret",
            name(path)
        );
        ensure!(real.to_str().is_some(), "its name is not in UTF-8");
        Ok(real)
    }

    /// The path that `text` gives outright: a full one, or one from an allowed folder's name.
    pub fn spelt_out(&self, text: &str) -> Option<PathBuf> {
        if text.starts_with('/') || text.starts_with("~/") {
            return Some(crate::config::memory::from_home(text));
        }
        let (first, rest) = text.split_once('/').unwrap_or((text, ""));
        let named = self
            .0
            .iter()
            .find(|root| name(root).eq_ignore_ascii_case(first))
            .map(|root| root.join(rest));
        named.or_else(|| {
            self.0.iter().map(|root| root.join(text)).find(|path| !rest.is_empty() && path.exists())
        })
    }

    /// Everything in them that may be touched, the shallowest first. Links are not followed.
    pub fn everything(&self) -> Vec<PathBuf> {
        let (mut waiting, mut all) = (VecDeque::from(self.0.clone()), self.0.clone());
        while let Some(folder) = waiting.pop_front().filter(|_| all.len() < MOST_SEARCHED) {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let is_open = entry.file_name().to_str().is_some_and(|name| !is_private(name));
                let kind = entry
                    .file_type()
                    .ok()
                    .filter(|kind| is_open && (kind.is_file() || kind.is_dir()));
                if let Some(kind) = kind.filter(|_| !self.0.contains(&entry.path())) {
                    waiting.extend(kind.is_dir().then(|| entry.path()));
                    all.push(entry.path());
                }
            }
        }
        all
    }
}
