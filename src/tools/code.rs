//! Runs a script in the sandbox, or a command on the host if the user allows that.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::process::Output;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Assent, Attempt, Context, Effect, Outcome, Status, Tool, blocking, done, fail};
use crate::config::paths::Paths;
use crate::extensions::clipped;
use crate::extensions::jobs::{self, Sandboxed};
use crate::say;

const LONGEST_SCRIPT: usize = 64 << 10;
const LONGEST_COMMAND: usize = 1000;
const LONGEST_OUTPUT: usize = 16 << 10;

pub fn tools() -> Vec<Tool> {
    let sandboxed = "Runs a Python or shell script in a sandbox with no network or user's files.";
    let on_the_host = "Runs a command line on the user's computer.";
    vec![
        // It can change nothing of the user's.
        Tool::new("code.run", Effect::Reads, sandboxed, run),
        Tool::new("code.host", Effect::Irreversible, on_the_host, host)
            .quoting()
            .asking_first()
            .offered_if(|settings| settings.code.host_commands),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Script {
    language: Language,
    /// It should print its result. Files in its working folder are kept for the user.
    code: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Language {
    Python,
    Shell,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CommandLine {
    /// A program and its arguments. No shell reads it, so there are no pipes or variables.
    command: String,
}

async fn run(script: Script, context: Context) -> Attempt {
    if script.code.len() > LONGEST_SCRIPT {
        return Err(fail(say!("code-too-long", bytes = LONGEST_SCRIPT)));
    }
    let ran = in_the_sandbox(script, &context).await;
    let (output, kept) =
        ran.map_err(|error| fail(say!("code-stopped", error = format!("{error:#}"))))?;
    let mut outcome = ended(&output);
    // A script can repeat whatever its author has read.
    outcome.quotes = context.exposure.outside_text;
    outcome.reply.extend(
        kept.map(|folder| format!(" {}", say!("code-files", folder = folder.to_string_lossy()))),
    );
    Ok(outcome)
}

/// Also returns its folder, if it left anything there.
async fn in_the_sandbox(
    Script { language, code }: Script,
    context: &Context,
) -> anyhow::Result<(Output, Option<PathBuf>)> {
    let script = match language {
        Language::Python => "script.py",
        Language::Shell => "script.sh",
    };
    let (source, all) = (tempfile::tempdir()?, Paths::from_environment()?.data.join("scripts"));
    fs::write(source.path().join(script), code)?;
    DirBuilder::new().recursive(true).mode(0o700).create(&all)?;
    let folder =
        tempfile::TempDir::with_prefix_in(context.now.format("%Y%m%d-%H%M%S-").to_string(), all)?;
    let job = Sandboxed {
        code: source.path(),
        script,
        arguments: &[],
        folder: folder.path(),
        readable: &[],
    };
    let output = job.run(String::new()).await?;
    blocking(move || {
        let fits = jobs::has_room(folder.path());
        anyhow::ensure!(fits, "its files were too many or too large to keep");
        let has_files = folder.path().read_dir()?.next().is_some();
        Ok((output, has_files.then(|| folder.keep())))
    })
    .await
}

async fn host(CommandLine { command }: CommandLine, context: Context) -> Attempt {
    if !context.settings.code.host_commands {
        return Err(fail(say!("code-host-off")));
    } else if command.len() > LONGEST_COMMAND {
        return Err(fail(say!("code-too-long", bytes = LONGEST_COMMAND)));
    }
    let words = shlex::split(&command).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| fail(say!("code-unreadable")))?;
    // Quoted, so that every word and every invisible character shows.
    context.confirm(say!("code-confirm", command = format!("{words:?}")), Assent::Button)?;
    let output = jobs::on_the_host(&words).await;
    Ok(ended(&output.map_err(|error| {
        Status::Unverified.saying(say!("code-stopped", error = format!("{error:#}")))
    })?))
}

fn ended(output: &Output) -> Outcome {
    let outcome = match output.status.success() {
        true => done(say!("code-ran")),
        false => fail(say!("code-failed", status = output.status.to_string())),
    };
    outcome.with_data(clipped(&jobs::printed(output), LONGEST_OUTPUT))
}
