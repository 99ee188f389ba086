//! Making, moving and trashing files. Each call is one batch, which "undo" takes back whole.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{File, find, folders, look_for, refusal};
use crate::files::{Batch, Step, name, sheet, tidy};
use crate::say;
use crate::tools::outcome::{done, fail};
use crate::tools::undo::Reversal;
use crate::tools::{Attempt, Context, Detail, Effect, Outcome, Tool, blocking};

const LARGEST_APPENDED_TO: u64 = 16 << 20;

pub fn tools() -> Vec<Tool> {
    let changes = Effect::Reversible;
    vec![
        Tool::new("file.create", changes, "Makes a new text file.", create),
        Tool::new("file.folder", changes, "Makes a new folder.", make_folder),
        Tool::new(
            "file.write",
            changes,
            "Adds to a text file, or replaces its text. The old one goes to the trash.",
            write,
        ),
        Tool::new("file.table", changes, "Saves a table as a new spreadsheet.", table),
        Tool::new(
            "file.move",
            changes,
            "Moves a file or a folder into another folder.",
            |to, context| carry(to, false, context),
        ),
        Tool::new(
            "file.copy",
            changes,
            "Copies a file or a folder into another folder.",
            |to, context| carry(to, true, context),
        ),
        Tool::new("file.rename", changes, "Renames a file or a folder.", rename),
        Tool::new(
            "file.trash",
            changes,
            "Deletes a file or a folder, by moving it to the trash.",
            trash,
        ),
        Tool::new("file.tidy", changes, "Sorts a folder's files into folders by kind.", tidy_up),
    ]
}

async fn in_a_batch(
    work: impl FnOnce(&mut Batch) -> anyhow::Result<()> + Send + 'static,
) -> Result<Vec<Step>, Outcome> {
    let trash = dirs::data_dir().unwrap_or_default().join("Trash");
    blocking(move || Batch::run(&trash, work)).await.map_err(refusal)
}

async fn change(
    reply: String,
    work: impl FnOnce(&mut Batch) -> anyhow::Result<()> + Send + 'static,
) -> Attempt {
    Ok(done(reply).undone_by(Reversal::Files(in_a_batch(work).await?)))
}

pub async fn put_back(steps: Vec<Step>) -> Attempt {
    in_a_batch(move |batch| batch.take_back(&steps)).await.map(|_| done(String::new()))
}

/// One that may be moved, which an allowed folder itself may not.
async fn movable(file: Option<String>, context: &Context) -> Result<PathBuf, Outcome> {
    // Finding it would follow the link, and what that leads to would go in its place.
    let given = file.as_deref().and_then(|text| folders(context).ok()?.spelt_out(text));
    let path = find(file, context).await?;
    if let Some(link) = given.filter(|given| given.components().as_path().is_symlink()) {
        return Err(refusal(anyhow::anyhow!("{} is only a link, to {}", name(&link), name(&path))));
    }
    let holds_a_root = folders(context)?.roots().iter().any(|root| root.starts_with(&path));
    if holds_a_root { Err(fail(say!("file-is-root", name = name(&path)))) } else { Ok(path) }
}

/// Where something new of this name goes. With no `folder`, that is the first allowed one.
async fn new_path(
    wanted: &str,
    folder: Option<String>,
    context: &Context,
) -> Result<PathBuf, Outcome> {
    let all = folders(context)?;
    let path = match folder {
        None => all.spelt_out(wanted).unwrap_or_else(|| all.roots()[0].join(wanted)),
        named => look_for(named, Detail::Folder, context).await?.join(wanted),
    };
    all.permit(&path).map_err(refusal)
}

fn made(path: &Path) -> String {
    say!("file-made", name = name(path), folder = name(path.parent().unwrap_or(path)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct New {
    name: String,
    /// Where it goes.
    folder: Option<String>,
    #[serde(default)]
    text: String,
}

async fn create(New { name, folder, text }: New, context: Context) -> Attempt {
    let path = new_path(&name, folder, &context).await?;
    change(made(&path), move |batch| batch.create(&path, text.as_bytes())).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewFolder {
    name: String,
    /// Where it goes.
    folder: Option<String>,
}

async fn make_folder(NewFolder { name: wanted, folder }: NewFolder, context: Context) -> Attempt {
    let path = new_path(&wanted, folder, &context).await?;
    if path.exists() {
        return Err(refusal(anyhow::anyhow!("there is already a {} there", name(&path))));
    }
    change(made(&path), move |batch| batch.make_folder(&path)).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Table {
    name: String,
    /// Where it goes.
    folder: Option<String>,
    /// The headings, and then each row. Give numbers as numbers.
    rows: Vec<Vec<serde_json::Value>>,
}

async fn table(Table { name, folder, rows }: Table, context: Context) -> Attempt {
    let path =
        new_path(&format!("{}.xlsx", name.trim_end_matches(".xlsx")), folder, &context).await?;
    change(made(&path), move |batch| batch.create(&path, &sheet::workbook(&rows)?)).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Writing {
    /// Its name or its path.
    file: Option<String>,
    text: String,
    /// By default the text is added at the end.
    #[serde(default)]
    replace: bool,
}

/// On lines of its own, which end as the old ones do.
fn appended(old: &str, text: &str) -> String {
    let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if old.is_empty() || old.ends_with('\n') { "" } else { end };
    [old, gap].into_iter().chain(text.trim_end().lines().flat_map(|line| [line, end])).collect()
}

async fn write(Writing { file, text, replace }: Writing, context: Context) -> Attempt {
    let path = find(file, &context).await?;
    change(say!("file-written", name = name(&path)), move |batch| {
        let about = path.metadata()?;
        anyhow::ensure!(
            about.is_file() && about.len() <= LARGEST_APPENDED_TO,
            "it is not a text file of an ordinary size"
        );
        let old =
            std::fs::read_to_string(&path).map_err(|_| anyhow::anyhow!("it is not a text file"))?;
        let new = if replace { text } else { appended(&old, &text) };
        // The new one is whole on the disk before the old one leaves its place.
        let draft = Batch::free_name(&path, |_| true);
        batch.create(&draft, new.as_bytes())?;
        // FAT has no permissions.
        std::fs::set_permissions(&draft, about.permissions()).ok();
        batch.trash(&path)?;
        batch.relocate(&draft, &path)
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Carrying {
    /// Its name or its path.
    file: Option<String>,
    /// Where it goes.
    folder: Option<String>,
}

async fn carry(Carrying { file, folder }: Carrying, keeps: bool, context: Context) -> Attempt {
    let from = if keeps { find(file, &context).await? } else { movable(file, &context).await? };
    let folder = look_for(folder, Detail::Folder, &context).await?;
    let to = folder.join(name(&from));
    let (file, folder) = (name(&from), name(&folder));
    match keeps {
        true => {
            change(say!("file-copied", name = file, folder = folder), move |batch| {
                batch.copy(&from, &to)
            })
            .await
        }
        false => {
            change(say!("file-moved", name = file, folder = folder), move |batch| {
                batch.relocate(&from, &to)
            })
            .await
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Renaming {
    /// Its name or its path.
    file: Option<String>,
    /// Its new name. With no ending, it keeps the one that it has.
    to: String,
}

async fn rename(Renaming { file, to }: Renaming, context: Context) -> Attempt {
    let from = movable(file, &context).await?;
    if to.contains('/') || to.trim().is_empty() {
        return Err(fail(say!("file-bad-name")));
    }
    // "Plan v1.2" and "Dr. Lee" have none.
    let has_an_ending = to.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.contains(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric)
    });
    let ending = from.extension().filter(|_| from.is_file() && !has_an_ending);
    let to = from
        .with_file_name(ending.map_or(to.clone(), |ending| format!("{to}.{}", ending.display())));
    let to = folders(&context)?.permit(&to).map_err(refusal)?;
    change(say!("file-renamed", name = name(&from), to = name(&to)), move |batch| {
        batch.relocate(&from, &to)
    })
    .await
}

async fn trash(File { file }: File, context: Context) -> Attempt {
    let path = movable(file, &context).await?;
    change(say!("file-trashed", name = name(&path)), move |batch| batch.trash(&path)).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Folder {
    folder: Option<String>,
}

async fn tidy_up(Folder { folder }: Folder, context: Context) -> Attempt {
    let (all, folder) = (folders(&context)?, look_for(folder, Detail::Folder, &context).await?);
    let called = name(&folder);
    let steps = in_a_batch(move |batch| tidy::run(batch, &all, &folder)).await?;
    let count = steps.iter().filter(|step| matches!(step, Step::Moved { .. })).count();
    let outcome = done(say!("files-tidied", count = count, folder = called));
    Ok(if count == 0 { outcome } else { outcome.undone_by(Reversal::Files(steps)) })
}
