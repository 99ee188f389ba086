//! Turns what another program lists and answers into tools and outcomes, within bounds.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::config::chat::Policy;
use crate::language::wording::one_line;
use crate::say;
use crate::tools::{Arguments, Assent, Outcome, Status, Tool};

const LIST_PATIENCE: Duration = Duration::from_secs(15);
/// Shorter than the gate's deadline, so that the reply can name the program.
const CALL_PATIENCE: Duration = Duration::from_secs(18);
const MOST_TOOLS: usize = 128;
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;
const LONGEST_SCHEMA: usize = 16 << 10;
const LONGEST_ANSWER: usize = 16 << 10;
const LONGEST_PROBLEM: usize = 400;

/// A program with tools. Dropping either future gives up on the program's work.
pub trait Provider: Send + Sync {
    /// What sort of program it is, for reports of problems.
    fn kind(&self) -> &'static str;
    /// The first half of its tools' names.
    fn area(&self) -> &str;
    /// What Jarvis can be sure of, whatever the program does.
    fn confinement(&self) -> Confinement {
        Confinement::Open
    }
    /// Its tools.
    fn list(&self) -> BoxFuture<'_, Result<Vec<Listing>>>;
    /// Runs one of them.
    fn call<'a>(&'a self, tool: &'a str, arguments: Arguments) -> BoxFuture<'a, Answer>;
}

/// How far a program's effects can reach.
#[derive(Clone, Copy, PartialEq)]
pub enum Confinement {
    /// It can change nothing, and send nothing.
    Reads,
    /// It can change only its own files.
    Keeps,
    /// Further, so the gate asks before each call.
    Open,
}

/// A tool as its program describes it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    pub name: String,
    pub description: String,
    #[serde(default = "no_arguments")]
    #[schemars(with = "Arguments")]
    pub schema: Value,
}

fn no_arguments() -> Value {
    json!({"type": "object", "properties": {}})
}

/// How a program ended a call, with its text or the cause.
pub enum Answer {
    /// It says that it succeeded.
    Given(String),
    /// It says that it failed.
    Refused(String),
    /// Jarvis did not call it, and says why in its own words.
    Declined(String),
    /// It never got the call.
    Unreached(String),
    /// It may have acted before it broke off.
    Lost(String),
}

/// The tools of `provider`, and what is wrong with those that are left out.
pub async fn load(provider: &dyn Provider) -> Result<(Vec<Listing>, Vec<String>)> {
    let listings = timeout(LIST_PATIENCE, provider.list()).await.map_err(|_| {
        anyhow!("it did not list its tools within {} seconds", LIST_PATIENCE.as_secs())
    })??;
    let (mut tools, mut problems, mut names) = (Vec::new(), Vec::new(), BTreeSet::new());
    if listings.len() > MOST_TOOLS {
        problems.push(format!("only the first {MOST_TOOLS} of its tools are used"));
    }
    for listing in listings.into_iter().take(MOST_TOOLS) {
        match listing.check(&mut names) {
            Ok(()) => tools.push(listing),
            Err(why) => problems.push(format!("its tool {:?} is left out: {why}", listing.name)),
        }
    }
    Ok((tools, problems))
}

impl Listing {
    pub fn check(&self, names: &mut BTreeSet<String>) -> Result<()> {
        ensure!(
            is_plain(&self.name, "_-./", LONGEST_NAME),
            "its name must be 1 to {LONGEST_NAME} letters, digits or any of _-./"
        );
        ensure!(self.schema["type"] == "object", "its schema's type must be \"object\"");
        ensure!(
            self.schema.to_string().len() <= LONGEST_SCHEMA,
            "its schema is over {LONGEST_SCHEMA} bytes"
        );
        ensure!(names.insert(self.name.clone()), "it is listed twice");
        Ok(())
    }

    /// The tool whose calls go to `provider`.
    pub fn into_tool(self, provider: Arc<dyn Provider>) -> Tool {
        let name = format!("{}.{}", provider.area(), self.name);
        let purpose = clipped(&one_line(&self.description), LONGEST_DESCRIPTION);
        let confinement = provider.confinement();
        let tool = Tool::foreign(name.clone(), purpose, self.schema, move |arguments, context| {
            let (provider, tool, name) = (provider.clone(), self.name.clone(), name.clone());
            let asks = Policy::of(&name, &context.settings.tools) == Some(Policy::Ask)
                || (confinement == Confinement::Keeps && context.exposure.outside_text);
            async move {
                if asks && confinement != Confinement::Open {
                    let given = Value::from(arguments.clone()).to_string();
                    context.confirm(
                        say!("skill-call", tool = name, arguments = given),
                        Assent::Word,
                    )?;
                }
                Ok(call(&*provider, &tool, arguments).await)
            }
        });
        if confinement == Confinement::Open { tool } else { tool.asking_first() }
    }
}

/// The reply is always Jarvis's own words, so a program cannot choose what is said aloud.
async fn call(provider: &dyn Provider, tool: &str, arguments: Arguments) -> Outcome {
    let name = provider.area().replace(['_', '-'], " ");
    let Ok(answer) = timeout(CALL_PATIENCE, provider.call(tool, arguments)).await else {
        return Status::Unverified.saying(say!("extension-late", name = name));
    };
    let (status, reply, text) = match answer {
        Answer::Given(text) => (Status::Unverified, say!("extension-answered", name = name), text),
        Answer::Refused(text) => (Status::Failed, say!("extension-refused", name = name), text),
        Answer::Declined(reply) => (Status::Failed, reply, String::new()),
        Answer::Unreached(why) => (Status::Failed, say!("extension-unreached", name = name), why),
        Answer::Lost(why) => (Status::Unverified, say!("extension-lost", name = name), why),
    };
    match text.trim() {
        "" => status.saying(reply),
        text => status.saying(reply).with_data(clipped(text, LONGEST_ANSWER)),
    }
}

/// One line for the status, on a `problem` that may quote the program.
pub fn report(provider: &dyn Provider, problem: &str) -> String {
    let line = format!("{} {:?}: {problem}", provider.kind(), provider.area());
    clipped(&one_line(&line), LONGEST_PROBLEM)
}

/// Whether `name` is 1 to `longest` ASCII letters, digits and `marks`.
pub fn is_plain(name: &str, marks: &str, longest: usize) -> bool {
    (1..=longest).contains(&name.len())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
}

/// With no NUL either, which D-Bus cannot carry.
pub fn clipped(text: &str, most_bytes: usize) -> String {
    let kept = &text[..text.floor_char_boundary(most_bytes)];
    let mark = if kept.len() < text.len() { " [cut short]" } else { "" };
    kept.replace('\0', "") + mark
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_between_characters_and_says_so() {
        assert_eq!(clipped("naïve", 3), "na [cut short]");
        assert_eq!(clipped("na\0ïve", 7), "naïve");
    }

    #[test]
    fn a_line_holds_no_control_characters() {
        assert_eq!(one_line(" one\r\n\ttwo\u{1b}[2J "), "one two [2J");
    }
}
