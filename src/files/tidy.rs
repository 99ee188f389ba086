//! Sorts a folder's own files into a folder for each kind.

use std::path::Path;

use anyhow::{Result, ensure};

use super::folders::is_private;
use super::{Batch, Folders};

const MOST_FILES: usize = 5000;
/// A file of any other kind stays, as does a download that is under way.
const KINDS: [(&str, &str); 7] = [
    ("Pictures", "jpg jpeg png gif webp svg heic avif bmp tif tiff"),
    ("Documents", "pdf txt md doc docx odt rtf epub ppt pptx odp"),
    ("Spreadsheets", "csv tsv xls xlsx ods"),
    ("Music", "mp3 flac ogg opus m4a wav aac"),
    ("Videos", "mp4 m4v mkv webm mov avi ogv"),
    ("Archives", "zip tar gz tgz xz bz2 zst 7z rar"),
    ("Installers", "deb rpm appimage flatpakref iso"),
];

/// The folder for a file, by the ending of its name.
pub fn kind(path: &Path) -> Option<&'static str> {
    let ending = path.extension()?.to_str()?.to_lowercase();
    KINDS
        .iter()
        .find(|(_, endings)| endings.split(' ').any(|known| known == ending))
        .map(|(kind, _)| *kind)
}

/// Links, folders, and hidden and secret files stay.
pub fn run(batch: &mut Batch, folders: &Folders, folder: &Path) -> Result<()> {
    let entries = folder
        .read_dir()?
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let mut files: Vec<_> = entries
        .filter(|it| it.file_name().to_str().is_some_and(|name| !is_private(name)))
        .collect();
    ensure!(files.len() <= MOST_FILES, "it holds more than {MOST_FILES} files");
    files.sort_by_key(|file| file.file_name());
    for file in files {
        if let Some(kind) = kind(&file.path()) {
            let wanted = folders.permit(&folder.join(kind))?.join(file.file_name());
            batch.relocate(&file.path(), &Batch::free_name(&wanted, |_| true))?;
        }
    }
    Ok(())
}
