//! Keys in files: systemd's credentials, and the user's own `keys` folder.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Key, MOST_BYTES, Name};
use crate::config::{edit, paths::Paths};

/// The key that systemd passed to this service. Who may read it is systemd's business.
pub fn credential(name: &Name) -> Result<Option<Key>> {
    let folder = std::env::var_os("CREDENTIALS_DIRECTORY").filter(|folder| !folder.is_empty());
    folder.map_or(Ok(None), |folder| load(Path::new(&folder), name, 0))
}

/// The key in the user's folder, unless others could have read or changed it.
pub fn read(name: &Name) -> Result<Option<Key>> {
    load(&folder()?, name, 0o077)
}

/// Replaces the key's file in one step.
pub fn write(name: &Name, key: &Key) -> Result<PathBuf> {
    let folder = folder()?;
    fs::create_dir_all(&folder)
        .and_then(|()| fs::set_permissions(&folder, Permissions::from_mode(0o700)))
        .with_context(|| format!("cannot make {} a private folder", folder.display()))?;
    let path = folder.join(&name.0);
    edit::save(&path, &key.0)?;
    Ok(path)
}

/// Returns the file, if there was one.
pub fn remove(name: &Name) -> Result<Option<PathBuf>> {
    let path = folder()?.join(&name.0);
    let removed = unless_absent(fs::remove_file(&path))
        .with_context(|| format!("cannot remove {}", path.display()))?;
    Ok(removed.map(|()| path))
}

fn folder() -> Result<PathBuf> {
    Ok(Paths::from_environment()?.config().join("keys"))
}

fn load(folder: &Path, name: &Name, forbidden_mode: u32) -> Result<Option<Key>> {
    let path = &folder.join(&name.0);
    let load = || {
        let Some(about) = unless_absent(fs::metadata(path))? else { return Ok(None) };
        ensure!(about.is_file(), "it is not a file");
        ensure!(
            about.permissions().mode() & forbidden_mode == 0,
            "other users have access to it; run `chmod 600` on it"
        );
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        name.key(&bytes).map(Some)
    };
    load().with_context(|| path.display().to_string())
}

fn unless_absent<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => {
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}
