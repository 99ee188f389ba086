//! Keeps the passages in step with the files in the user's knowledge folders.

use std::collections::{BTreeMap, HashMap};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use rusqlite::{Connection, Result};

use super::{Item, Kind, rows};
use crate::web::document::{self, BETWEEN_CELLS, Format};

/// The most files and folders that are looked at.
pub const MOST_ENTRIES: usize = 100_000;
/// In bytes. MiniLM reads little more.
const LONGEST_PASSAGE: usize = 700;

/// What is in the folders now.
#[derive(Default)]
pub struct Listing {
    /// The files that can be read, by path.
    pub files: BTreeMap<String, Stamp>,
    /// The folders that could not be entered. What was read in them stays, as a drive may be away.
    pub away: Vec<PathBuf>,
    /// Whether there was more than [`MOST_ENTRIES`].
    pub is_cut_short: bool,
}

/// What shows that a file has changed.
#[derive(Clone)]
pub struct Stamp {
    mark: String,
    modified: DateTime<Utc>,
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        // A copy that keeps the time of its original still changes the time of its status.
        let mark = format!("{} {}.{}", file.len(), file.ctime(), file.ctime_nsec());
        Self { mark, modified: DateTime::from_timestamp(file.mtime(), 0).unwrap_or_default() }
    }
}

/// Whether a file or a folder with this name is left alone: hidden ones, and Office's lock files.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '~']) || name == "node_modules"
}

/// Walks `roots`, and has each folder watched before it is read. Links are not followed. This blocks.
pub fn list(roots: &[PathBuf], mut watch: impl FnMut(&Path)) -> Listing {
    let (mut listing, mut waiting, mut seen) = (Listing::default(), roots.to_vec(), 0);
    while let Some(folder) = waiting.pop() {
        watch(&folder);
        let Ok(entries) = folder.read_dir() else {
            listing.away.push(folder);
            continue;
        };
        for entry in entries.flatten() {
            seen += 1;
            if seen > MOST_ENTRIES {
                return Listing { is_cut_short: true, ..listing };
            }
            let (path, name) = (entry.path(), entry.file_name());
            let Some(file) =
                name.to_str().filter(|name| !is_ignored(name)).and_then(|_| entry.metadata().ok())
            else {
                continue;
            };
            // A file with no ending, or JSON, is more often a key or a program's data than a note.
            let is_document = path.extension().is_some_and(|ending| ending != "json")
                && Format::of_file(&path).is_ok();
            if file.is_dir() {
                waiting.push(path);
            } else if file.is_file() && is_document {
                listing.files.insert(path.to_string_lossy().into(), Stamp::of(&file));
            }
        }
    }
    listing
}

/// The path and the stamp of each file that has been read.
pub fn known(db: &Connection) -> Result<HashMap<String, String>> {
    db.prepare("SELECT path, stamp FROM documents")?.query_map([], |row| row.try_into())?.collect()
}

impl Listing {
    /// Removes what has gone, and returns the files that are new or have changed.
    pub fn compare(&self, db: &Connection) -> Result<Vec<(String, Stamp)>> {
        let known = known(db)?;
        let is_away =
            |path: &str| self.away.iter().any(|folder| Path::new(path).starts_with(folder));
        for gone in known.keys().filter(|path| !self.files.contains_key(*path) && !is_away(path)) {
            passages_of(db, gone)?.iter().try_for_each(|passage| rows::remove(db, passage))?;
            db.execute("DELETE FROM documents WHERE path = ?1", [gone])?;
        }
        let changed =
            self.files.iter().filter(|(path, stamp)| known.get(*path) != Some(&stamp.mark));
        Ok(changed.map(|(path, stamp)| (path.clone(), stamp.clone())).collect())
    }
}

fn passages_of(db: &Connection, path: &str) -> Result<Vec<Item>> {
    let mut passages = rows::select(db, "kind = 'passage' AND source = ?1", [path])?;
    passages.sort_by_key(|passage| passage.id);
    Ok(passages)
}

/// Stores a file's text, or why it has none. Passages before the first change keep their embeddings.
pub fn save(
    db: &Connection,
    path: &str,
    stamp: &Stamp,
    read: Result<String, String>,
) -> Result<()> {
    let (old, new) = (passages_of(db, path)?, read.as_deref().map_or_default(passages));
    let kept = old.iter().zip(&new).take_while(|(old, new)| old.text == **new).count();
    old[kept..].iter().try_for_each(|passage| rows::remove(db, passage))?;
    for text in new.into_iter().skip(kept) {
        let (time, source) = (stamp.modified, Some(path.into()));
        rows::insert(
            db,
            &Item { kind: Kind::Passage, time, source, outside: true, text, ..Item::default() },
        )?;
    }
    db.execute("REPLACE INTO documents VALUES (?1, ?2, ?3)", (path, &stamp.mark, read.err()))
        .map(drop)
}

/// A heading opens a passage, and one that opens within a table repeats the table's first row.
fn passages(text: &str) -> Vec<String> {
    let (mut all, mut open) = (Vec::new(), String::new());
    let (mut first_row, mut has_body) = (None, false);
    for line in text.lines().flat_map(|line| document::parts(line, LONGEST_PASSAGE)) {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        first_row = first_row.filter(|_| line.contains(BETWEEN_CELLS));
        if has_body && (is_heading || open.len() + line.len() > LONGEST_PASSAGE) {
            all.push(std::mem::replace(
                &mut open,
                first_row.map_or_default(|row| format!("{row}\n")),
            ));
            has_body = false;
        }
        first_row = first_row.or(Some(line)
            .filter(|line| line.contains(BETWEEN_CELLS) && line.len() < LONGEST_PASSAGE / 2));
        has_body |= !is_heading && !line.is_empty();
        open.extend([line, "\n"]);
    }
    all.push(open);
    all.iter()
        .map(|passage| passage.trim().to_owned())
        .filter(|passage| !passage.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_heading_stays_with_its_text_and_a_table_with_its_first_row() {
        let table = format!("Item | Price\n{}", "Tea | 3\n".repeat(100));
        let found = passages(&format!("# Trip\n\n## Day one\nWe left.\n# Costs\n{table}"));
        assert_eq!(found[0], "# Trip\n\n## Day one\nWe left.");
        assert!(
            found[1].starts_with("# Costs\nItem | Price\nTea")
                && found[2].starts_with("Item | Price\nTea")
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn passages_lose_nothing(text in "((# )?[aé語 ]{0,500}\n{0,2}){0,8}") {
            let letters = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(letters(&passages(&text).concat()), letters(&text));
        }
    }
}
