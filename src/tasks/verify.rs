//! Checks a report again, from nothing but its own text and its saved pages.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Folder;
use super::evidence::{self, Flaw, regex};
use super::report::SavedPages;
use crate::say;

/// The two kinds of line that `report` writes and that can be checked.
static QUOTE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^- \*\*\[(\d+)\]\*\* “(.*)” \(\[[^\]]*\]\((pages/[0-9a-f]+\.txt)\)\)$")
});
static CITING: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:- )?(.*) \[(\d+(?:, \d+)*)\]$"));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| regex(r"\\(.)"));

/// What a check found.
#[derive(Debug, Default, PartialEq)]
pub struct Verdict {
    /// How many quotes were checked.
    pub quotes: usize,
    /// How many sentences that cite them.
    pub sentences: usize,
    /// What is wrong, each with its line's number.
    pub problems: Vec<(usize, String)>,
}

/// Checks the report at `path`, whose pages are in the same folder. This blocks.
pub fn report(path: &Path) -> io::Result<Verdict> {
    let text = String::from_utf8_lossy_owned(crate::web::document::load(path)?);
    let folder = Folder(path.parent().unwrap_or(path).into());
    let (mut pages, mut verdict) = (SavedPages::new(&folder), Verdict::default());
    let lines = || (1..).zip(text.lines().map(str::trim_end));
    let unescaped = |text: &str| ESCAPE.replace_all(text, "$1").into_owned();

    let mut sound = HashMap::new();
    for (place, line) in lines().filter(|(_, line)| line.starts_with("- **[")) {
        verdict.quotes += 1;
        let Some(found) = QUOTE.captures(line) else {
            verdict.problems.push((place, say!("flaw-form")));
            continue;
        };
        let words = unescaped(&found[2]);
        match pages.hold(&found[3], &words) {
            Some(true) => drop(sound.insert(found[1].to_owned(), words)),
            Some(false) => verdict.problems.push((place, say!("flaw-not-on-page"))),
            None => verdict.problems.push((place, say!("flaw-page", file = &found[3]))),
        }
    }
    for (place, found) in lines().filter_map(|(place, line)| Some((place, CITING.captures(line)?)))
    {
        verdict.sentences += 1;
        let quotes: Option<Vec<&str>> =
            found[2].split(", ").map(|number| sound.get(number).map(String::as_str)).collect();
        let checked = quotes.ok_or(Flaw::NoSource);
        if let Err(flaw) =
            checked.and_then(|quotes| evidence::check(&unescaped(&found[1]), &quotes))
        {
            verdict.problems.push((place, flaw.describe()));
        }
    }
    verdict.problems.sort();
    Ok(verdict)
}
