//! Agents: one Markdown file each, shipped in `agents/` or put in the user's folder.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use yaml_rust2::Yaml;

use super::Budget;
use crate::config::chat::ModelSettings;
use crate::user_files::{self, Instructions};

/// The agent of a task that names none.
pub const RESEARCHER: &str = "researcher";
/// The agent that watches a page.
pub const MONITOR: &str = "monitor";
/// The agent that operates websites.
pub const BROWSER: &str = "browser";
/// The agent that programs a skill.
pub const SKILL_WRITER: &str = "skill-writer";
const SHIPPED: [(&str, &str); 5] = [
    (BROWSER, include_str!("../../agents/browser.md")),
    ("general", include_str!("../../agents/general.md")),
    (MONITOR, include_str!("../../agents/monitor.md")),
    (RESEARCHER, include_str!("../../agents/researcher.md")),
    (SKILL_WRITER, include_str!("../../agents/skill-writer.md")),
];
const KEYS: [&str; 7] = ["name", "description", "method", "tools", "minutes", "steps", "model"];
const USUAL: Budget = Budget { minutes: 10, steps: 20 };
const MOST_AGENTS: usize = 100;
const MOST_TOOLS: usize = 16;
const LONGEST_NAME: usize = 40;
const LONGEST_LINE: usize = 300;

/// Instructions, with the tools and the budget to carry them out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    /// Its file's name.
    pub name: String,
    /// When it is of use.
    pub description: String,
    /// How it works.
    pub method: Method,
    /// The only tools that it may call.
    pub tools: Vec<String>,
    /// What a task of its may use, unless the request says.
    pub budget: Budget,
    /// The name of the only model that it uses.
    pub model: Option<String>,
    /// What that model is told.
    pub instructions: String,
}

/// The ways that an agent can work.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// In the background, calling its tools as it sees fit.
    General,
    /// In the background, through the stages of research.
    Research,
    /// In the background, comparing a page with how it was.
    Monitor,
    /// In the background, operating a browser.
    Browser,
    /// In the background, writing a skill and testing it.
    Author,
    /// In the conversation, taking the requests that fit it.
    Specialist,
}

/// Those that are compiled in.
pub fn shipped() -> Vec<Agent> {
    let parse = |(name, text)| Agent::new(name, Instructions::parse(text)?);
    SHIPPED.into_iter().map(parse).collect::<Result<_>>().expect("the tests load every file")
}

/// The shipped agents and those in `folder`/agents that pass `check`, and a sentence on each file
/// that is refused. A user's file takes the place of the shipped one with its name. This blocks.
pub fn load(folder: &Path, check: impl Fn(&Agent) -> Result<()>) -> (Vec<Agent>, Vec<String>) {
    let (own, problems) = load_own(folder, check);
    let mut agents = shipped();
    // Even if it is refused, since it may be there to keep that agent off a hosted model.
    agents.retain(|agent| !folder.join(format!("agents/{}.md", agent.name)).exists());
    agents.extend(own);
    (agents, problems)
}

/// The agents in `folder`/agents that take part in the conversation. This blocks.
pub fn specialists(folder: &Path) -> Vec<Agent> {
    let (mut agents, _) = load_own(folder, |_| Ok(()));
    agents.retain(|agent| agent.method == Method::Specialist);
    agents
}

fn load_own(folder: &Path, check: impl Fn(&Agent) -> Result<()>) -> (Vec<Agent>, Vec<String>) {
    let (paths, mut problems) = user_files::list(&folder.join("agents"), MOST_AGENTS);
    let mut agents = Vec::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|end| end == "md")) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let read = Instructions::read(path).and_then(|file| Agent::new(&name, file));
        match read.and_then(|agent| check(&agent).map(|()| agent)) {
            Ok(agent) => agents.push(agent),
            Err(error) => problems.push(format!("{} is refused: {error:#}.", path.display())),
        }
    }
    (agents, problems)
}

impl Agent {
    pub(super) fn new(name: &str, file: Instructions) -> Result<Self> {
        let plain = |sign: char| sign.is_ascii_lowercase() || sign.is_ascii_digit() || sign == '-';
        ensure!(
            name.len() <= LONGEST_NAME && name.chars().all(plain),
            "its name must be up to {LONGEST_NAME} lower-case letters, digits or -"
        );
        // A misspelt key would otherwise leave a default in force.
        for key in file.front.as_hash().into_iter().flat_map(|front| front.keys()) {
            let key = key.as_str().unwrap_or_default();
            ensure!(KEYS.contains(&key), "{key:?} is not one of its keys: {}", KEYS.join(", "));
        }
        let optional = |key: &str| {
            (!is_absent(&file.front[key])).then(|| file.line(key, LONGEST_LINE)).transpose()
        };
        ensure!(optional("name")?.is_none_or(|own| own == name), "its name must be its file's");
        let method = match optional("method")?.as_deref() {
            None | Some("general") => Method::General,
            Some("research") => Method::Research,
            Some("monitor") => Method::Monitor,
            Some("browser") => Method::Browser,
            Some("author") => Method::Author,
            Some("specialist") => Method::Specialist,
            Some(_) => bail!(
                "its method must be general, research, monitor, browser, author or specialist"
            ),
        };
        Ok(Self {
            name: name.into(),
            description: file.line("description", LONGEST_LINE)?,
            method,
            tools: tools(&file.front["tools"])?,
            budget: Budget {
                minutes: number(&file.front, "minutes", Budget::MINUTES)?.unwrap_or(USUAL.minutes),
                steps: number(&file.front, "steps", Budget::STEPS)?.unwrap_or(USUAL.steps),
            },
            model: optional("model")?,
            instructions: file.body,
        })
    }

    /// Whether it can be given a background task.
    pub fn works_apart(&self) -> bool {
        self.method != Method::Specialist
    }

    /// Those of `models` that it may use. It never falls back on another, which might be hosted.
    pub fn models(&self, models: &[ModelSettings]) -> Vec<ModelSettings> {
        let fits =
            |model: &&ModelSettings| self.model.as_ref().is_none_or(|own| *own == model.name);
        models.iter().filter(fits).cloned().collect()
    }

    /// As much of its instructions as fits in `bytes`.
    pub fn instructions_within(&self, bytes: usize) -> &str {
        &self.instructions[..self.instructions.floor_char_boundary(bytes)]
    }
}

fn is_absent(value: &Yaml) -> bool {
    value.is_badvalue() || value.is_null()
}

fn tools(value: &Yaml) -> Result<Vec<String>> {
    let names: Option<Vec<&str>> = match value {
        Yaml::Array(names) => names.iter().map(Yaml::as_str).collect(),
        Yaml::String(names) => {
            Some(names.split([',', ' ']).filter(|name| !name.is_empty()).collect())
        }
        other => is_absent(other).then(Vec::new),
    };
    let names = names.filter(|names| names.len() <= MOST_TOOLS);
    let names =
        names.with_context(|| format!("its tools must be a list of up to {MOST_TOOLS} names"))?;
    Ok(names.into_iter().map(String::from).collect())
}

fn number(front: &Yaml, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
    let value = front[key].as_i64().and_then(|value| u32::try_from(value).ok());
    let value = value.filter(|value| range.contains(value));
    ensure!(
        value.is_some() || is_absent(&front[key]),
        "its {key} must be a whole number from {} to {}",
        range.start(),
        range.end()
    );
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str =
        "---\ndescription: Brews.\ntools: web.read, clock.date\nsteps: 9\n---\nBoil.\n";

    #[test]
    fn each_bad_file_is_refused_with_its_reason_and_costs_only_itself() {
        let cases = [
            ("a", GOOD.replace("steps", "stpes"), "\"stpes\" is not one of its keys"),
            ("b", GOOD.replace('9', "2"), "from 4 to 1000"),
            ("c", GOOD.replace("steps: 9", "minutes: soon"), "from 1 to 480"),
            ("d", GOOD.replace("steps: 9", "method: magic"), "its method must be"),
            ("e", GOOD.replace("web.read, clock.date", "{web: 1}"), "a list of up to"),
            ("f", GOOD.replace("Brews.", "Use: always"), "is not YAML"),
            ("g", GOOD.replace("Brews.", "&a Brews.\nmodel: *a"), "aliases"),
            ("h", GOOD.replace("steps: 9", "name: other"), "its file's"),
            ("i", "---\n- a list\n---\nBoil.".into(), "needs a description"),
            ("j K", GOOD.into(), "lower-case"),
        ];
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("agents")).unwrap();
        let write = |name, text: &str| {
            std::fs::write(folder.path().join(format!("agents/{name}.md")), text).unwrap()
        };
        cases.iter().for_each(|(name, text, _)| write(*name, text));
        write("general", &format!("\u{feff}{}", GOOD.replace('\n', "\r\n")));

        let (agents, problems) = load(folder.path(), |_| Ok(()));
        assert_eq!(problems.len(), cases.len(), "{problems:#?}");
        for (problem, (_, _, reason)) in problems.iter().zip(&cases) {
            assert!(problem.contains(reason), "{problem}");
        }
        let own = Agent {
            name: "general".into(),
            description: "Brews.".into(),
            method: Method::General,
            tools: vec!["web.read".into(), "clock.date".into()],
            budget: Budget { minutes: 10, steps: 9 },
            model: None,
            instructions: "Boil.".into(),
        };
        assert_eq!(agents[4..], [own]);
    }
}
