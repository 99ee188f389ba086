//! Lists what the user has put in a folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// The first `most` entries by name, less hidden ones and editors' backups, and any problem.
pub fn list(folder: &Path, most: usize) -> (Vec<PathBuf>, Vec<String>) {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(error) if error.kind() == ErrorKind::NotFound => return Default::default(),
        Err(error) => return (vec![], vec![format!("cannot read {}: {error}", folder.display())]),
    };
    let is_meant = |entry: &fs::DirEntry| {
        let name = entry.file_name().into_encoded_bytes();
        !name.starts_with(b".") && !name.ends_with(b"~")
    };
    let mut paths: Vec<_> = entries.flatten().filter(is_meant).map(|entry| entry.path()).collect();
    paths.sort();
    let excess = (paths.len() > most)
        .then(|| format!("only the first {most} entries of {} are used", folder.display()));
    paths.truncate(most);
    (paths, excess.into_iter().collect())
}
