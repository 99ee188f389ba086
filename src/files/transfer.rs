//! Copies and moves that never replace anything, and leave no half of a file behind.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

use super::{fingerprint, name};

/// More would not be done within a tool's deadline.
const MOST_COPIED: u64 = 1 << 30;

/// Within one filesystem.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        // NFS and some FUSE filesystems lack the flag.
        Err(Errno::INVAL) if to.symlink_metadata().is_err() => fs::rename(from, to),
        renamed => Ok(renamed?),
    }
}

fn check(from: &Path, to: &Path) -> Result<()> {
    ensure!(to.symlink_metadata().is_err(), "there is already a {} there", name(to));
    ensure!(!to.starts_with(from), "a folder cannot go into itself");
    Ok(())
}

/// A hidden folder beside `path`, which is removed with its content when it is dropped.
fn scratch(path: &Path) -> Result<tempfile::TempDir> {
    Ok(tempfile::Builder::new()
        .prefix(".jarvis-")
        .tempdir_in(path.parent().context("it has no folder")?)?)
}

/// The copy appears whole or not at all, with its times and permissions.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    check(from, to)?;
    let tree = fingerprint::tree(from)?;
    ensure!(
        tree.iter().map(|(_, about)| about.len()).sum::<u64>() <= MOST_COPIED,
        "it is larger than a gigabyte"
    );
    let scratch = scratch(to)?;
    let draft = scratch.path().join("copy");
    let place = |path: &Path| {
        draft.iter().chain(path.strip_prefix(from).unwrap_or(path)).collect::<std::path::PathBuf>()
    };
    for (path, about) in &tree {
        match about.file_type() {
            kind if kind.is_dir() => fs::create_dir(place(path))?,
            kind if kind.is_symlink() => {
                std::os::unix::fs::symlink(path.read_link()?, place(path))?
            }
            kind if kind.is_file() => drop(fs::copy(path, place(path))?),
            _ => bail!("{} is not an ordinary file", name(path)),
        }
    }
    for (path, about) in tree.iter().rev().filter(|(_, about)| !about.is_symlink()) {
        let copied = File::open(place(path))?;
        copied.set_modified(about.modified()?)?;
        // FAT has no permissions.
        copied.set_permissions(about.permissions()).ok();
        copied.sync_all()?;
    }
    rename(&draft, to)?;
    Ok(File::open(to.parent().unwrap_or(to))?.sync_all()?)
}

/// Across filesystems, the original goes only once its copy is on the disk.
pub fn relocate(from: &Path, to: &Path) -> Result<()> {
    check(from, to)?;
    match rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
        renamed => return Ok(renamed?),
    }
    // Made first, since a folder that cannot be written cannot be moved out of.
    let (grave, before) = (scratch(from)?, fingerprint::of(from)?);
    copy(from, to)?;
    ensure!(
        fingerprint::of(from)? == before,
        "{} changed meanwhile, so it is now in both places",
        name(from)
    );
    Ok(rename(from, &grave.path().join("moved"))?)
}
