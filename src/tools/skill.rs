//! Has a skill written, and installs or removes one on a person's word.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Effect::{Irreversible, Reads, Reversible};
use super::{Assent, Attempt, Context, Nothing, Outcome, Tool, done, fail, task};
use crate::config::paths::Paths;
use crate::extensions::skills::{self, Shelf};
use crate::language::wording;
use crate::say;
use crate::tasks::agents::SKILL_WRITER;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "skill.make",
            Reversible,
            "Has a new skill programmed, when the user asks for one.",
            make,
        ),
        Tool::new("skill.list", Reads, "Lists the skills that are installed or available.", list),
        Tool::new("skill.install", Irreversible, "Installs an available skill.", install)
            .asking_first(),
        Tool::new("skill.remove", Irreversible, "Uninstalls a skill.", remove).asking_first(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Wish {
    /// What the skill is to do, in full.
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Named {
    name: String,
}

impl Named {
    /// One that was spoken has spaces for hyphens.
    fn name(&self) -> String {
        self.name.trim().to_lowercase().replace(' ', "-")
    }
}

fn refused(error: anyhow::Error) -> Outcome {
    fail(say!("skill-refused", error = format!("{error:#}")))
}

fn paths() -> Result<Paths, Outcome> {
    Paths::from_environment().map_err(refused)
}

async fn make(Wish { text }: Wish, context: Context) -> Attempt {
    task::give(SKILL_WRITER, say!("skill-request", text = text), false, context).await
}

async fn list(_: Nothing, _: Context) -> Attempt {
    let (paths, names) = (paths()?, |names: &[String]| wording::all_of(names));
    let installed: Vec<String> =
        skills::load(paths.config()).0.into_iter().map(|skill| skill.name).collect();
    let others: Vec<String> = Shelf::shipped()
        .map(|(name, _)| name.into())
        .filter(|name| !installed.contains(name))
        .collect();
    Ok(done(say!(
        "skill-list",
        count = installed.len(),
        installed = names(&installed),
        more = others.len(),
        others = names(&others)
    )))
}

/// The question holds a fingerprint of the files, so a yes is for those files alone.
async fn install(named: Named, context: Context) -> Attempt {
    let (shelf, name) = (Shelf::new(&paths()?), named.name());
    let (bundle, folder) = shelf.available(&name).map_err(refused)?;
    let name = bundle.skill().map_err(refused)?.name;
    let question = say!(
        "skill-confirm",
        name = &name,
        replaces = shelf.folder(&name).is_some().to_string(),
        summary = bundle.summary().map_err(refused)?,
        folder = folder.as_ref().map_or("shipped".into(), |folder| folder.to_string_lossy())
    );
    // Code that nobody has read needs more than a word.
    context.confirm(question, if folder.is_some() { Assent::Button } else { Assent::Word })?;
    shelf.install(&bundle).map_err(refused)?;
    context.world.skills_changed.notify_one();
    Ok(done(say!("skill-installed", name = name)))
}

async fn remove(named: Named, context: Context) -> Attempt {
    let (shelf, name) = (Shelf::new(&paths()?), named.name());
    shelf.folder(&name).ok_or_else(|| fail(say!("skill-unknown", name = &name)))?;
    context.confirm(say!("skill-confirm-removal", name = &name), Assent::Word)?;
    shelf.remove(&name).map_err(refused)?;
    context.world.skills_changed.notify_one();
    Ok(done(say!("skill-removed", name = name)))
}
