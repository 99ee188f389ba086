//! `task`: starts, follows and steers background tasks, through their objects on the bus.

mod row;

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use zbus::Connection;

use self::row::Row;
use super::exit::Exit;
use super::output::Output;
use crate::bus::task_proxy::{TaskProxy, TasksProxy};
use crate::bus::{id_in, task_path};
use crate::config::paths::Paths;
use crate::store::Id;
use crate::tasks::{Folder, verify};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the tasks, with their numbers; the default
    List,
    /// Start one
    Start {
        /// What to research or do
        #[arg(required = true, value_name = "TEXT")]
        words: Vec<String>,
        /// One from `jarvisctl task agents`; the default is the researcher
        #[arg(long)]
        agent: Option<String>,
        /// The most time that it may take
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
        minutes: Option<u32>,
        /// The most steps that it may take
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
        steps: Option<u32>,
        /// Show its progress until it ends
        #[arg(long, short)]
        follow: bool,
    },
    /// Show one's progress until it ends. Ctrl-C leaves it running
    Follow(Which),
    /// Print one's report, or how far it has come
    Show(Which),
    /// Give one something more to look into
    Steer {
        /// Its number
        number: u32,
        #[arg(required = true, value_name = "TEXT")]
        words: Vec<String>,
    },
    /// Have one write up what it has
    Finish(Which),
    /// Stop one
    Cancel(Which),
    /// Carry on with one that was cancelled
    Resume(Which),
    /// Check a report's quotes and numbers again, from its saved pages
    Verify {
        /// A task's number, or a report or its folder, which needs no service; the default is the latest
        #[arg(value_name = "NUMBER_OR_PATH")]
        report: Option<PathBuf>,
    },
    /// List the agents
    Agents,
}

#[derive(clap::Args)]
pub struct Which {
    /// Its number; the default is the latest
    number: Option<u32>,
}

pub async fn run(command: Option<Command>, _: &Paths, output: Output) -> Result<Exit> {
    let reply = match command.unwrap_or(Command::List) {
        Command::List => {
            return done(
                Row::all(&bus().await?).await?.iter().try_for_each(|row| row.print(output)),
            );
        }
        Command::Agents => return agents(output).await,
        Command::Start { words, agent, minutes, steps, follow } => {
            let (bus, text) = (bus().await?, super::talk::text(&words)?);
            let (agent, minutes, steps) =
                (agent.unwrap_or_default(), minutes.unwrap_or(0), steps.unwrap_or(0));
            let id =
                id_in(&TasksProxy::new(&bus).await?.start(&agent, &text, minutes, steps).await?);
            return match follow {
                true => row::follow(&bus, id, output).await,
                false => done(Row::one(&bus, Some(id)).await?.print(output)),
            };
        }
        Command::Follow(which) => {
            let (bus, row) = which.find().await?;
            return row::follow(&bus, row.id, output).await;
        }
        Command::Show(which) => return show(which.find().await?.1, output),
        Command::Verify { report } => return verify(report, output).await,
        Command::Steer { number, words } => {
            Which { number: Some(number) }
                .object()
                .await?
                .steer(&super::talk::text(&words)?)
                .await?
        }
        Command::Finish(which) => which.object().await?.finish().await?,
        Command::Cancel(which) => which.object().await?.cancel().await?,
        Command::Resume(which) => which.object().await?.resume().await?,
    };
    done(output.line(json!({"reply": reply}), &reply))
}

fn done(printed: std::io::Result<()>) -> Result<Exit> {
    Ok(printed.map(|()| Exit::Done)?)
}

async fn bus() -> Result<Connection> {
    Ok(super::client::connect().await?.inner().connection().clone())
}

impl Which {
    async fn find(&self) -> Result<(Connection, Row)> {
        let bus = bus().await?;
        let row = Row::one(&bus, self.number.map(Id::from)).await?;
        Ok((bus, row))
    }

    async fn object(&self) -> Result<TaskProxy<'static>> {
        let (bus, row) = self.find().await?;
        Ok(TaskProxy::new(&bus, task_path(row.id)).await?)
    }
}

async fn agents(output: Output) -> Result<Exit> {
    for (name, purpose) in TasksProxy::new(&bus().await?).await?.list_agents().await? {
        output
            .line(json!({"name": name, "description": purpose}), format!("{name:12} {purpose}"))?;
    }
    Ok(Exit::Done)
}

fn show(row: Row, output: Output) -> Result<Exit> {
    let Some(path) = &row.report else {
        let lines = [row.line(), row.activity.clone()].into_iter().chain(row.notes.clone());
        return done(output.line(json!(row), lines.collect::<Vec<_>>().join("\n").trim_end()));
    };
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let mut object = json!(row);
    object["text"] = json!(text);
    done(output.line(object, text.trim_end()))
}

async fn verify(given: Option<PathBuf>, output: Output) -> Result<Exit> {
    let number = given.as_ref().and_then(|given| given.to_str()?.parse().ok());
    let path = match given.filter(|_| number.is_none()) {
        Some(folder) if folder.is_dir() => Folder(folder).report(),
        Some(file) => file,
        None => {
            let (_, Row { id, report, .. }) = Which { number }.find().await?;
            report.ok_or_else(|| Exit::Invalid.because(format!("task {id} has no report")))?.into()
        }
    };
    let verify::Verdict { quotes, sentences, problems } =
        verify::report(&path).map_err(|error| {
            Exit::Invalid.because(format!("cannot read {}: {error}", path.display()))
        })?;
    for (line, problem) in &problems {
        output.line(
            json!({"line": line, "problem": problem}),
            format!("{}:{line}: {problem}", path.display()),
        )?;
    }
    let count = problems.len();
    output.line(
        json!({"quotes": quotes, "sentences": sentences, "problems": count}),
        format!(
            "Quotes checked: {quotes}. Cited sentences checked: {sentences}. Problems: {count}."
        ),
    )?;
    Ok(Exit::failed_if(count > 0))
}
