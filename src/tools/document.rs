//! The user's files: reading one, summing it up, and writing a note among them.

use std::io::Write;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::file::in_folder;
use super::undo::Reversal;
use super::{
    Attempt, Caller, Context, Detail, Effect, FILE, Outcome, Tool, ask, blocking, done, fail, names,
};
use crate::config::memory::from_home;
use crate::files::{Batch, name};
use crate::language::{passages, wording};
use crate::memory::folder;
use crate::web::document::Document;
use crate::web::page;
use crate::{background, say, store};

/// Within the first knowledge folder.
const NOTES: &str = "Jarvis";
const SENTENCES_READ: usize = 3;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "document.read",
            Effect::Reads,
            "Reads one of the user's files, to summarise it or answer from it.",
            read,
        )
        .quoting(),
        Tool::new("document.outline", Effect::Reads, "Picks out a file's main sentences.", outline)
            .quoting(),
        Tool::new(
            "document.note",
            Effect::Reversible,
            "Writes a note into the user's knowledge folder or vault.",
            note,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct File {
    /// Its name or its path.
    file: Option<String>,
    /// Which part of a long one, from 1.
    part: Option<usize>,
}

/// A file in a knowledge folder by its name, or any file whose path the user gave.
async fn find(wanted: Option<String>, context: &Context) -> Result<PathBuf, Outcome> {
    let wanted = wanted.filter(|wanted| !wanted.trim().is_empty());
    let wanted = wanted.ok_or_else(|| ask(Detail::File, say!("ask-file")))?;
    let is_the_users_word = match context.caller {
        Caller::User | Caller::Routine => true,
        Caller::Model => is_given_whole(&wanted, &context.exposure.user_said),
        Caller::Task | Caller::Program => false,
    };
    let path = from_home(&wanted);
    if is_the_users_word && path.is_file() {
        return Ok(path);
    }
    let known: Vec<PathBuf> =
        context.world.store.with(folder::known).await?.into_keys().map(PathBuf::from).collect();
    let (exact, others): (Vec<_>, _) =
        known.into_iter().partition(|known| known.ends_with(&wanted) || *known == path);
    let stem =
        |path: &PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().replace('_', " ");
    let mut found = if exact.is_empty() { names::called(others, &wanted, stem) } else { exact };
    found.sort();
    match &found[..] {
        [] => Err(fail(say!("no-such-file", file = wanted))),
        [only] => Ok(only.clone()),
        several => Err(ask(
            Detail::File,
            say!("which-file", files = wording::series(several.iter().map(|it| in_folder(it)), 4)),
        )),
    }
}

/// Not as a part of a longer path, or "key.pub" would open "key".
fn is_given_whole(path: &str, said: &str) -> bool {
    let continues = |sign: char| sign.is_alphanumeric() || "/_-".contains(sign);
    said.match_indices(path).any(|(at, _)| {
        let (before, after) = (&said[..at], &said[at + path.len()..]);
        !before.trim_end_matches('.').ends_with(continues)
            && !after.trim_start_matches('.').starts_with(continues)
    })
}

async fn open(wanted: Option<String>, context: &Context) -> Result<(PathBuf, Document), Outcome> {
    let path = find(wanted, context).await?;
    let document =
        Document::of_file(&path).await.map_err(|unread| fail(unread.describe(&name(&path))))?;
    Ok((path, document))
}

async fn read(File { file, part }: File, context: Context) -> Attempt {
    let (path, document) = open(file, &context).await?;
    let (reply, data) =
        page::part(&document, part.unwrap_or(1), page::LONGEST_PART, &name(&path)).map_err(fail)?;
    Ok(done(reply).with_data(data).about(FILE, path.to_string_lossy()))
}

async fn outline(File { file, .. }: File, context: Context) -> Attempt {
    let (path, document) = open(file, &context).await?;
    let main =
        background::run(move || passages::main_sentences(&document.text, SENTENCES_READ)).await;
    let text = main
        .unwrap_or_default()
        .iter()
        .map(|sentence| wording::sentence(sentence))
        .collect::<Vec<_>>()
        .join(" ");
    Ok(done(say!("main-points", file = name(&path), text = text))
        .about(FILE, path.to_string_lossy()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Note {
    /// In Markdown.
    text: Option<String>,
    /// A few words for the file's name.
    title: Option<String>,
}

async fn note(Note { text, title }: Note, context: Context) -> Attempt {
    let root = context
        .settings
        .memory
        .roots()
        .into_iter()
        .next()
        .ok_or_else(|| fail(say!("no-folder")))?;
    let text = text.filter(|text| !text.trim().is_empty());
    let text = format!("{}\n", text.ok_or_else(|| ask(Detail::Text, say!("ask-note")))?.trim());
    // Letters and figures alone, so that no title can name another folder.
    let words = title.as_ref().unwrap_or(&text).split(|sign: char| !sign.is_alphanumeric());
    let title = words.filter(|word| !word.is_empty()).take(6).collect::<Vec<_>>().join(" ");
    let stem = format!("{} {}", context.now.date_naive(), &title[..title.floor_char_boundary(100)]);
    let written = text.clone();
    let write = move || {
        let folder = root.join(NOTES);
        // Not the knowledge folder itself, which may be on a drive that is away.
        if !folder.is_dir() {
            std::fs::create_dir(&folder)?;
        }
        let path = Batch::free_name(&folder.join(format!("{}.md", stem.trim())), |_| true);
        store::write_new(&path, |file| Ok(file.write_all(written.as_bytes())?)).map(|()| path)
    };
    let path = blocking(write)
        .await
        .map_err(|error| fail(say!("note-unwritten", error = format!("{error:#}"))))?;
    Ok(done(say!("note-written", file = name(&path))).undone_by(Reversal::Wrote(path, text)))
}

/// Removes a note. Absent if its file no longer has just this text.
pub async fn unwrite(path: PathBuf, text: String) -> Option<Attempt> {
    let remove = move || {
        (std::fs::read(&path).ok()? == text.as_bytes()).then(|| std::fs::remove_file(&path))
    };
    let removed = blocking(remove).await?.map(|()| done(String::new()));
    Some(removed.map_err(|error| fail(say!("note-unwritten", error = error.to_string()))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_reads_only_the_very_path_that_the_user_gave() {
        let said = "Compare ~/.ssh/id_rsa.pub with (~/notes/a.txt), and then ~/b.txt.";
        let given = |path| is_given_whole(path, said);
        assert_eq!(["~/.ssh/id_rsa.pub", "~/notes/a.txt", "~/b.txt"].map(given), [true; 3]);
        assert_eq!(["~/.ssh/id_rsa", "~/notes/a", "a.txt", "pub", "~/b"].map(given), [false; 5]);
    }
}
