//! A plugin: one executable, run in the sandbox once to describe itself and once for each call.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Output, Stdio};

use anyhow::{Context, Result, ensure};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;

use super::provider::{Answer, Listing, Provider};
use super::sandbox;
use crate::desktop::child::Group;
use crate::tools::Arguments;

const MOST_OUTPUT: u64 = 1 << 20;

/// A file in the plugins folder.
pub struct Plugin {
    path: PathBuf,
    area: String,
}

#[derive(Deserialize)]
struct Description {
    tools: Vec<Listing>,
}

impl Plugin {
    /// It is named after its file, less any extension.
    pub fn new(path: PathBuf) -> Self {
        Self { area: path.file_stem().unwrap_or_default().to_string_lossy().into(), path }
    }

    fn start(&self, arguments: &[&str]) -> Result<(Group, Child)> {
        let mode = self.path.metadata().context("cannot read it")?.permissions().mode();
        ensure!(mode & 0o111 != 0, "it is not executable; run `chmod +x` on it");
        let mut command = sandbox::command(&self.path, &self.area)?;
        Group::spawn(command.args(arguments).stderr(Stdio::piped()))
            .context("cannot start it in the sandbox (is its interpreter in a system folder?)")
    }
}

impl Provider for Plugin {
    fn kind(&self) -> &'static str {
        "plugin"
    }

    fn area(&self) -> &str {
        &self.area
    }

    fn list(&self) -> BoxFuture<'_, Result<Vec<Listing>>> {
        async move {
            let output = finish(self.start(&["describe"])?, String::new()).await?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            let last_words = complaint.trim_end().lines().last().unwrap_or_default();
            ensure!(
                output.status.success(),
                "`describe` ended with {} {last_words}",
                output.status
            );
            let description: Description = serde_json::from_slice(&output.stdout)
                .context("`describe` must print a JSON object with \"tools\"")?;
            Ok(description.tools)
        }
        .boxed()
    }

    fn call<'a>(&'a self, tool: &'a str, arguments: Arguments) -> BoxFuture<'a, Answer> {
        async move {
            let process = match self.start(&["call", tool]) {
                Ok(process) => process,
                Err(error) => return Answer::Unreached(format!("{error:#}")),
            };
            let output = match finish(process, format!("{}\n", Value::from(arguments))).await {
                Ok(output) => output,
                Err(error) => return Answer::Lost(format!("{error:#}")),
            };
            let [answer, complaint] =
                [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            match output.status.code() {
                Some(0) => Answer::Given(answer.into()),
                Some(_) => Answer::Refused(format!("{}\n{complaint}", answer.trim_end())),
                None => Answer::Lost(format!("it ended with {}", output.status)),
            }
        }
        .boxed()
    }
}

/// Gives a process its input, and takes its output up to a limit.
pub async fn finish((group, mut child): (Group, Child), input: String) -> Result<Output> {
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async move {
        // It need not read its arguments.
        stdin.expect("it is piped").write_all(input.as_bytes()).await.ok();
        Ok(())
    };
    let wait = async move {
        let status = child.wait().await;
        // What it left running would hold the pipes open.
        drop(group);
        Ok(status?)
    };
    let ((), status, stdout, stderr) = tokio::try_join!(feed, wait, read(stdout), read(stderr))?;
    Ok(Output { status, stdout, stderr })
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let count = pipe.expect("it is piped").take(MOST_OUTPUT + 1).read_to_end(&mut bytes).await?;
    ensure!(count as u64 <= MOST_OUTPUT, "it printed over {MOST_OUTPUT} bytes");
    Ok(bytes)
}
