//! `skill`: makes, lists, tests, installs and removes skills. It needs no running service.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::client;
use super::exit::Exit;
use super::output::Output;
use crate::config::paths::Paths;
use crate::extensions::skills::{self, Bundle, Shelf, git, trial};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the skills that are installed, and those that could be
    List,
    /// Start a skill in a new folder of this name
    New { name: String },
    /// Run a skill's examples in the sandbox
    Test {
        #[arg(value_name = "NAME_OR_FOLDER")]
        source: String,
    },
    /// Show a skill's files and the access that it wants, test it, and ask whether to install it
    Install {
        #[arg(value_name = "NAME_FOLDER_OR_GIT_URL")]
        source: String,
        /// The whole hash of the commit, for a git URL
        #[arg(long)]
        commit: Option<String>,
        /// The skill's folder within the repository
        #[arg(long, requires = "commit")]
        folder: Option<PathBuf>,
    },
    /// Take a skill out of use; its files and its data are kept
    Remove { name: String },
}

pub async fn run(command: Option<Command>, paths: &Paths, output: Output) -> Result<Exit> {
    let (shelf, invalid) = (Shelf::new(paths), |error: anyhow::Error| Exit::Invalid.because(error));
    match command.unwrap_or(Command::List) {
        Command::List => list(&shelf, paths, output)?,
        Command::New { name } => {
            let bundle = Shelf::template(&name).map_err(invalid)?;
            std::fs::create_dir(&name)
                .map_err(|error| Exit::Invalid.because(format!("cannot make {name}: {error}")))?;
            bundle.write(name.as_ref())?;
            output.line(
                json!({"folder": name}),
                format!("Edit the files in {name}/, then run `jarvisctl skill install ./{name}`."),
            )?;
        }
        Command::Test { source } => {
            let installed = shelf.folder(&source).map(|folder| Bundle::read(&folder));
            let bundle = installed.unwrap_or_else(|| find(&source, &shelf)).map_err(invalid)?;
            return Ok(Exit::failed_if(!test(&bundle, output).await?));
        }
        Command::Install { source, commit: Some(commit), folder } => {
            let bundle = git::fetch(&source, &commit, &folder.unwrap_or_default()).await;
            install(&bundle.map_err(invalid)?, &shelf, output).await?;
        }
        Command::Install { source, .. } => {
            install(&find(&source, &shelf).map_err(invalid)?, &shelf, output).await?
        }
        Command::Remove { name } => {
            let place = shelf.remove(&name).map_err(invalid)?;
            client::reload_if_running().await?;
            output.line(
                json!({"name": name, "folder": place}),
                format!("Removed. Its files are now in {}.", place.display()),
            )?;
        }
    }
    Ok(Exit::Done)
}

fn find(source: &str, shelf: &Shelf) -> Result<Bundle> {
    match Path::new(source) {
        folder if folder.is_dir() => Bundle::read(folder),
        _ if source.contains(':') => {
            anyhow::bail!("a git URL needs --commit, with the commit's whole hash")
        }
        _ => Ok(shelf.available(source)?.0),
    }
}

fn list(shelf: &Shelf, paths: &Paths, output: Output) -> Result<()> {
    let (installed, problems) = skills::load(paths.config());
    let drafts = shelf
        .drafts()
        .into_iter()
        .filter_map(|folder| Some(("draft", Bundle::read(&folder).ok()?)));
    let shipped = Shelf::shipped().filter(|(name, _)| shelf.folder(name).is_none());
    let others = drafts.chain(shipped.map(|(_, bundle)| ("available", bundle)));
    let others = others.filter_map(|(state, bundle)| Some((state, bundle.skill().ok()?)));
    for (state, skill) in installed.into_iter().map(|skill| ("installed", skill)).chain(others) {
        let (name, description) = (skill.name, skill.description);
        let object = json!({"name": name, "state": state, "description": description});
        output.line(object, format!("{name:20}  {state:9}  {description}"))?;
    }
    Ok(problems.iter().try_for_each(|problem| output.line(json!({"problem": problem}), problem))?)
}

async fn test(bundle: &Bundle, output: Output) -> Result<bool> {
    let results = trial::run(bundle).await?;
    for tried in &results {
        output.line(
            json!({"call": tried.call, "passed": tried.passed, "output": tried.output}),
            tried,
        )?;
    }
    let passed = results.iter().filter(|tried| tried.passed).count();
    output.note(format!("Examples passed: {passed} of {}.", results.len()))?;
    Ok(passed == results.len())
}

async fn install(bundle: &Bundle, shelf: &Shelf, output: Output) -> Result<()> {
    let (name, review) = (bundle.skill()?.name, bundle.review()?);
    output.line(json!({"review": review}), format!("{review}\n"))?;
    anyhow::ensure!(test(bundle, output).await?, "an example failed, so it was not installed");
    let verb = if shelf.folder(&name).is_some() { "Replace" } else { "Install" };
    eprint!("{}\n{verb} {name}? [y/N] ", bundle.summary()?);
    let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
    anyhow::ensure!(["y", "yes"].contains(&&*answer.trim().to_lowercase()), "it was not installed");
    shelf.install(bundle)?;
    client::reload_if_running().await?;
    Ok(output.line(json!({"installed": name}), format!("Installed {name}."))?)
}
