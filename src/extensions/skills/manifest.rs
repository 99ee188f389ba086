//! A skill's `plugin.toml`: its tools, its examples and the access that it wants.

use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extensions::jobs;
use crate::extensions::provider::{Listing, is_plain};
use crate::language::wording;
use crate::say;
use crate::tools::Arguments;

pub const MANIFEST: &str = "plugin.toml";
const MOST_EXAMPLES: usize = 30;

// The comments on the fields are also what a model is told.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(default = "usual_program")]
    #[schemars(skip)]
    pub program: String,
    /// As little as will do.
    #[serde(default)]
    pub access: Access,
    pub tools: Vec<Listing>,
    /// At least one for each tool. They run in order, in one empty folder.
    pub examples: Vec<Example>,
}

pub fn usual_program() -> String {
    "main.py".into()
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Access {
    /// Whether files in its working folder last between calls.
    pub keeps: bool,
    /// Folders of the user's to read, such as "~/Recipes".
    pub reads: Vec<String>,
    /// Hosts to fetch from, such as "api.example.org".
    pub hosts: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub tool: String,
    #[serde(default)]
    pub arguments: Arguments,
    /// Words that the output must hold.
    pub expect: String,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Self> {
        let manifest: Self = toml::from_str(text)?;
        let Self { program, access, tools, examples } = &manifest;
        ensure!(is_plain(program, "_-.", 64), "its program must be a file in its own folder");
        jobs::interpreter(program)?;
        ensure!(!tools.is_empty(), "it lists no tools");
        ensure!(examples.len() <= MOST_EXAMPLES, "it has over {MOST_EXAMPLES} examples");
        let mut names = Default::default();
        for tool in tools {
            tool.check(&mut names).with_context(|| format!("its tool {:?}", tool.name))?;
            let shows =
                |example: &Example| example.tool == tool.name && !example.expect.trim().is_empty();
            ensure!(
                examples.iter().any(shows),
                "its tool {} has no example that expects something",
                tool.name
            );
        }
        for folder in &access.reads {
            let inner = folder.strip_prefix("~/").map(Path::new);
            ensure!(
                inner.is_some_and(is_in_plain_view),
                "it may read only folders under ~/ that are not hidden"
            );
        }
        let is_a_host = |host: &String| is_plain(host, ".-", 253);
        ensure!(
            access.hosts.iter().all(is_a_host),
            "its hosts must be bare names, such as api.example.org"
        );
        Ok(manifest)
    }
}

/// Whether it leads down, through nothing hidden. Keys, settings and sockets are in hidden folders.
pub fn is_in_plain_view(path: &Path) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
    path.components().next().is_some() && path.components().all(is_plain)
}

impl Access {
    pub fn describe(&self) -> String {
        let reads = self
            .reads
            .iter()
            .map(|folder| say!("skill-access-reads", folder = format!("{folder:?}")));
        let hosts = self.hosts.iter().map(|host| say!("skill-access-host", host = host));
        let wants: Vec<String> = self
            .keeps
            .then(|| say!("skill-access-keeps"))
            .into_iter()
            .chain(reads)
            .chain(hosts)
            .collect();
        say!("skill-access", count = wants.len(), wants = wording::all_of(&wants))
    }
}
