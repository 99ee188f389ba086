//! Tells whether a file or a folder is still as it was.

use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

/// The most files and folders that are walked at once.
pub const MOST_ENTRIES: usize = 20_000;
/// Two writes can have one time, so a small file's content counts too.
const LARGEST_READ: u64 = 64 << 10;

/// `top` and all that is in it, each folder before its content. Links are not followed.
pub fn tree(top: &Path) -> Result<Vec<(PathBuf, Metadata)>> {
    let (mut waiting, mut all) = (vec![top.to_owned()], Vec::new());
    while let Some(path) = waiting.pop() {
        let about = path.symlink_metadata()?;
        if about.is_dir() {
            let mut inside =
                path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
            inside.sort();
            waiting.extend(inside);
        }
        all.push((path, about));
        ensure!(all.len() <= MOST_ENTRIES, "it holds more than {MOST_ENTRIES} files");
    }
    Ok(all)
}

/// The bytes of `top` and of all that is in it.
pub fn size(top: &Path) -> Result<u64> {
    Ok(tree(top)?.iter().map(|(_, about)| about.len()).sum())
}

/// It stays the same when `top` is moved.
pub fn of(top: &Path) -> Result<String> {
    let mut hash = Sha256::new();
    for (path, about) in tree(top)? {
        hash.update(path.strip_prefix(top)?.as_os_str().as_bytes());
        hash.update([0, about.is_dir().into()]);
        if about.is_symlink() {
            hash.update(path.read_link()?.as_os_str().as_bytes());
        } else if about.is_file() {
            hash.update(format!("{} {} {}", about.len(), about.mtime(), about.mtime_nsec()));
            if about.len() <= LARGEST_READ {
                hash.update(std::fs::read(&path).unwrap_or_default());
            }
        }
    }
    Ok(hex::encode(&hash.finalize()[..16]))
}
