//! A task as the bus shows it, once or as it changes.

use std::collections::HashMap;

use anyhow::{Context, Result};
use futures_util::StreamExt;
use serde::Serialize;
use serde_json::json;
use zbus::fdo::{ObjectManagerProxy, PropertiesProxy};
use zbus::{Connection, OwnedVariant};

use crate::bus::{self, id_in};
use crate::cli::exit::Exit;
use crate::cli::output::Output;
use crate::language::wording::short_line;
use crate::store::Id;

const INTERFACE: &str = "org.jarvis.Task1";
const LONGEST_REQUEST: usize = 80;

#[derive(Serialize)]
pub struct Row {
    pub id: Id,
    agent: String,
    request: String,
    state: String,
    pub activity: String,
    steps: u32,
    most_steps: u32,
    seconds: u32,
    most_seconds: u32,
    pub notes: Vec<String>,
    pub report: Option<String>,
}

impl Row {
    fn new(id: Id, mut properties: HashMap<String, OwnedVariant>) -> Result<Self> {
        let mut take = |name: &str| {
            properties.remove(name).with_context(|| format!("task {id} has no {name}"))
        };
        let (steps, seconds): (u32, u32) = take("Used")?.try_into()?;
        let (most_steps, most_seconds): (u32, u32) = take("Budget")?.try_into()?;
        Ok(Self {
            id,
            agent: take("Agent")?.try_into()?,
            request: take("Request")?.try_into()?,
            state: take("State")?.try_into()?,
            activity: take("Activity")?.try_into()?,
            notes: take("Notes")?.try_into()?,
            report: Some(String::try_from(take("Report")?)?).filter(|path| !path.is_empty()),
            steps,
            most_steps,
            seconds,
            most_seconds,
        })
    }

    /// Oldest first.
    pub async fn all(bus: &Connection) -> Result<Vec<Self>> {
        let manager = ObjectManagerProxy::new(bus, bus::NAME, bus::PATH).await?;
        let mut rows = Vec::new();
        for (path, mut interfaces) in
            manager.get_managed_objects().await.map_err(zbus::Error::from)?
        {
            if let Some(properties) = interfaces.remove(INTERFACE) {
                rows.push(Self::new(id_in(&path), properties)?);
            }
        }
        rows.retain(|row| !row.agent.is_empty());
        rows.sort_by_key(|row| row.id);
        Ok(rows)
    }

    /// The one with this number, or else the latest.
    pub async fn one(bus: &Connection, id: Option<Id>) -> Result<Self> {
        let found = Self::all(bus).await?.into_iter().rfind(|row| id.is_none_or(|id| id == row.id));
        found.ok_or_else(|| {
            Exit::Invalid.because("there is no such task; see `jarvisctl task list`")
        })
    }

    pub fn line(&self) -> String {
        let Self { id, state, agent, request, .. } = self;
        format!(
            "{id:>4}  {state:9}  {}  {agent}: {}",
            self.progress(),
            short_line(request, LONGEST_REQUEST)
        )
    }

    pub fn print(&self, output: Output) -> std::io::Result<()> {
        output.line(json!(self), self.line())
    }

    fn progress(&self) -> String {
        let Self { steps, most_steps, seconds, .. } = self;
        format!("{steps:>3}/{most_steps:<3} {:>3}:{:02}", seconds / 60, seconds % 60)
    }
}

/// Prints a line for each step and each note, until the task ends.
pub async fn follow(bus: &Connection, id: Id, output: Output) -> Result<Exit> {
    let properties = PropertiesProxy::new(bus, bus::NAME, bus::task_path(id)).await?;
    // Signals that nobody reads would hold up the replies on their connection.
    let listener =
        PropertiesProxy::new(&bus::connect().await?, bus::NAME, bus::task_path(id)).await?;
    let mut changes = listener.receive_properties_changed().await?;
    let mut owners = listener.inner().receive_owner_changed().await?;
    let (mut shown, mut noted) = (None, 0);
    loop {
        let all = properties.get_all(INTERFACE.try_into()?).await.map_err(zbus::Error::from)?;
        let row = Row::new(id, all)?;
        for note in row.notes.iter().skip(noted) {
            output.line(json!({"id": id, "note": note}), format!("{:16}note     {note}", ""))?;
        }
        noted = row.notes.len();
        let now = Some((row.state.clone(), row.activity.clone()));
        if std::mem::replace(&mut shown, now) != shown {
            output.line(
                json!(row),
                format!("{}  {:8} {}", row.progress(), row.state, row.activity),
            )?;
        }
        if matches!(&*row.state, "done" | "failed" | "cancelled") {
            row.report.iter().try_for_each(|path| output.note(path))?;
            return Ok(Exit::failed_if(row.state != "done"));
        }
        tokio::select! {
            Some(_) = changes.next() => {}
            _ = owners.next() => {
                return Err(Exit::NotRunning.because("Jarvis has stopped; the task goes on when it starts"));
            }
        }
    }
}
