//! The user's files, within the folders that they allow: finding and reading them.

pub mod change;

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::outcome::{ask, done, fail};
use super::{Attempt, Context, Detail, Effect, FILE, Outcome, Tool, blocking, names};
use crate::files::{Folders, name};
use crate::language::wording;
use crate::say;
use crate::web::document::Document;
use crate::web::page;

const MOST_LISTED: usize = 100;

pub fn tools() -> Vec<Tool> {
    let reading = [
        Tool::new(
            "file.find",
            Effect::Reads,
            "Finds files by words of their names, or lists a folder.",
            search,
        ),
        Tool::new("file.read", Effect::Reads, "Reads a file's text.", read),
    ];
    // A file's name may have come from anywhere.
    let all = reading.into_iter().chain(change::tools()).map(Tool::quoting);
    all.map(|tool| tool.offered_if(|settings| !settings.files.folders.is_empty())).collect()
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct File {
    /// Its name or its path.
    pub file: Option<String>,
}

fn folders(context: &Context) -> Result<Folders, Outcome> {
    let folders = Folders::new(context.settings.files.roots());
    if folders.roots().is_empty() { Err(fail(say!("no-file-folders"))) } else { Ok(folders) }
}

fn refusal(error: anyhow::Error) -> Outcome {
    let cause = error.root_cause().downcast_ref::<std::io::Error>();
    let reason = match cause.map(std::io::Error::kind) {
        Some(std::io::ErrorKind::StorageFull) => say!("disk-full"),
        _ => format!("{error:#}"),
    };
    fail(say!("file-refused", reason = reason))
}

/// With the name of the folder that it is in.
pub(super) fn in_folder(path: &Path) -> String {
    format!("{}/{}", name(path.parent().unwrap_or(path)), name(path))
}

fn is_mentioned(path: &Path, wanted: &str) -> bool {
    names::mentions(&name(path).replace(['_', '.'], " "), &wanted.replace(['_', '.'], " "))
}

/// The one file or folder that is `wanted`.
pub async fn find(wanted: Option<String>, context: &Context) -> Result<PathBuf, Outcome> {
    look_for(wanted, Detail::File, context).await
}

async fn look_for(
    wanted: Option<String>,
    detail: Detail,
    context: &Context,
) -> Result<PathBuf, Outcome> {
    let folders = folders(context)?;
    let wanted = wanted.filter(|wanted| !wanted.trim().is_empty());
    let wanted = wanted.ok_or_else(|| {
        ask(detail, if detail == Detail::File { say!("ask-file") } else { say!("ask-folder") })
    })?;
    blocking(move || {
        let missing = || fail(say!("file-missing", name = &wanted));
        if let Some(path) = folders.spelt_out(&wanted) {
            return folders
                .permit(&path)
                .map_err(refusal)
                .and_then(|path| path.exists().then_some(path).ok_or_else(missing));
        }
        let mut all = folders.everything();
        all.retain(|path| detail == Detail::File || path.is_dir());
        let tiers: [&dyn Fn(&PathBuf) -> bool; 3] = [
            &|path| path.ends_with(&wanted),
            &|path| {
                [path.file_name(), path.file_stem()]
                    .iter()
                    .flatten()
                    .any(|it| it.eq_ignore_ascii_case(&wanted))
            },
            &|path| is_mentioned(path, &wanted),
        ];
        let tier = tiers
            .iter()
            .map(|fits| Vec::from_iter(all.iter().filter(|path| fits(path))))
            .find(|found| !found.is_empty());
        let mut found = tier.ok_or_else(missing)?;
        found.sort();
        match &found[..] {
            [only] => folders.permit(only).map_err(refusal),
            several => Err(ask(
                detail,
                say!(
                    "which-file",
                    files = wording::series(several.iter().map(|it| in_folder(it)), 4)
                ),
            )),
        }
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// Words of its name.
    name: Option<String>,
    /// The folder to list, or to search in.
    folder: Option<String>,
}

async fn search(Search { name: wanted, folder }: Search, context: Context) -> Attempt {
    let folders = folders(&context)?;
    let within = match folder {
        None => None,
        named => Some(look_for(named, Detail::Folder, &context).await?),
    };
    let found = blocking(move || {
        let fits = |path: &PathBuf| match (&wanted, &within) {
            (Some(wanted), _) => {
                within.iter().all(|folder| path.starts_with(folder)) && is_mentioned(path, wanted)
            }
            (None, Some(folder)) => path.parent() == Some(folder),
            (None, None) => folders.roots().contains(path),
        };
        let mut found = Vec::from_iter(folders.everything().into_iter().filter(fits));
        found.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|about| about.modified()).ok())
        });
        found
    })
    .await;
    let reply = say!(
        "files-found",
        count = found.len(),
        names = wording::series(found.iter().map(|it| in_folder(it)), 5)
    );
    let paths =
        found.iter().take(MOST_LISTED).map(|path| path.to_string_lossy()).collect::<Vec<_>>();
    Ok(if paths.is_empty() { done(reply) } else { done(reply).with_data(paths.join("\n")) })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reading {
    /// Its name or its path.
    file: Option<String>,
    /// Which part of a long one, from 1.
    part: Option<usize>,
}

async fn read(Reading { file, part }: Reading, context: Context) -> Attempt {
    let path = find(file, &context).await?;
    let document =
        Document::of_file(&path).await.map_err(|unread| fail(unread.describe(&name(&path))))?;
    let (reply, data) =
        page::part(&document, part.unwrap_or(1), page::LONGEST_PART, &name(&path)).map_err(fail)?;
    let reply = if context.caller == super::Caller::User {
        wording::short_line(&document.text, 1000)
    } else {
        reply
    };
    Ok(done(reply).with_data(data).about(FILE, path.to_string_lossy()))
}
