//! `routine`: lists and edits alarms, reminders and routines, through their objects on the bus.

use anyhow::Result;
use chrono::{DateTime, Local, SecondsFormat};
use serde_json::{Value, json};
use zbus::fdo::ObjectManagerProxy;

use super::client::{self, Client};
use super::exit::Exit;
use super::output::Output;
use crate::bus::{self, id_in, proxy::RoutineProxy};
use crate::frontend::Explanation;
use crate::language::fold;
use crate::store::Id;

const WHEN: &str = "Such as \"every weekday at 7:30 am\", \"in 20 minutes\", \"at start-up\", \
    \"when the disk is above 90\", \"on signal backup\" or a crontab line";
const STEP: &str = "A request such as \"what's the weather\", \"say\" and a text, \
    or \"task\" and what to research";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List every alarm, reminder and routine; the default
    List,
    /// Make a routine
    Add {
        #[arg(help = WHEN)]
        when: String,
        #[arg(required = true, value_name = "STEP", help = STEP)]
        steps: Vec<String>,
        /// What to call it
        #[arg(long)]
        name: Option<String>,
    },
    /// Change its time, its name or all of its steps
    #[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
    Change {
        #[command(flatten)]
        which: Which,
        #[arg(long, group = "change", help = WHEN)]
        when: Option<String>,
        /// What to call it
        #[arg(long, group = "change")]
        name: Option<String>,
        #[arg(long = "step", value_name = "STEP", group = "change", help = STEP)]
        steps: Vec<String>,
    },
    /// Turn one off
    Pause(Which),
    /// Turn one on
    Resume(Which),
    /// Delete one
    Remove(Which),
    /// Take its steps now, and print what it would say
    Run(Which),
    /// Fire the routines that wait for this signal
    Signal { name: String },
}

#[derive(clap::Args)]
pub struct Which {
    /// Its number or its name, from `jarvisctl routine list`
    routine: String,
}

struct Row {
    id: Id,
    kind: String,
    name: String,
    when: String,
    steps: Vec<(String, String)>,
    enabled: bool,
    next: i64,
}

pub async fn run(command: Option<Command>, output: Output) -> Result<()> {
    let client = client::connect().await?;
    let routine = match command.unwrap_or(Command::List) {
        Command::List => return all(&client).await?.iter().try_for_each(|row| row.print(output)),
        Command::Signal { name } => return Ok(client.signal(&name).await?),
        Command::Add { when, steps, name } => {
            let path = client
                .add_routine(&name.unwrap_or_default(), &when, read_steps(&client, steps).await?)
                .await?;
            RoutineProxy::new(client.inner().connection(), path).await?
        }
        Command::Change { which, when, name, steps } => {
            let (routine, steps) = (which.find(&client).await?, read_steps(&client, steps).await?);
            routine.change(&name.unwrap_or_default(), &when.unwrap_or_default(), steps).await?;
            routine
        }
        Command::Pause(which) => which.switch(&client, false).await?,
        Command::Resume(which) => which.switch(&client, true).await?,
        Command::Remove(which) => return Ok(which.find(&client).await?.remove().await?),
        Command::Run(which) => {
            let reply = which.find(&client).await?.run().await?;
            return Ok(output.line(json!({"reply": reply}), &reply)?);
        }
    };
    let row = Row {
        id: id_in(routine.inner().path()),
        kind: routine.kind().await?,
        name: routine.name().await?,
        when: routine.when().await?,
        steps: routine.steps().await?,
        enabled: routine.enabled().await?,
        next: routine.next().await?,
    };
    row.print(output)
}

/// Warns of a request that is not understood now, rather than when it fires.
async fn read_steps(client: &Client, steps: Vec<String>) -> Result<Vec<(String, String)>> {
    let mut read = Vec::new();
    for step in steps {
        read.push(match step.trim().split_once(' ') {
            Some((verb, text)) if ["say", "task"].contains(&&*fold(verb)) => (fold(verb), text.trim().into()),
            _ => {
                if serde_json::from_str::<Explanation>(&client.explain(&step, "").await?)?.command.is_none() {
                    eprintln!("jarvisctl: \"{step}\" is not a command; to have it said, start it with \"say\"");
                }
                ("request".into(), step)
            }
        });
    }
    Ok(read)
}

async fn all(client: &Client) -> Result<Vec<Row>> {
    let manager =
        ObjectManagerProxy::new(client.inner().connection(), bus::NAME, bus::PATH).await?;
    let mut rows = Vec::new();
    for (path, mut interfaces) in manager.get_managed_objects().await.map_err(zbus::Error::from)? {
        let Some(mut properties) = interfaces.remove("org.jarvis.Routine1") else { continue };
        let mut take =
            |name| properties.remove(name).ok_or_else(|| anyhow::anyhow!("{path} has no {name}"));
        rows.push(Row {
            id: id_in(&path),
            kind: take("Kind")?.try_into()?,
            name: take("Name")?.try_into()?,
            when: take("When")?.try_into()?,
            steps: take("Steps")?.try_into()?,
            enabled: take("Enabled")?.try_into()?,
            next: take("Next")?.try_into()?,
        });
    }
    rows.retain(|row| !row.kind.is_empty());
    rows.sort_by_key(|row| row.id);
    Ok(rows)
}

impl Which {
    async fn find(&self, client: &Client) -> Result<RoutineProxy<'static>> {
        let connection = client.inner().connection();
        let object = |id| RoutineProxy::new(connection, bus::routine_path(id));
        if let Ok(id @ 0..) = self.routine.parse()
            && object(id).await?.kind().await.is_ok()
        {
            return Ok(object(id).await?);
        }
        let mut named = all(client).await?;
        named.retain(|row| fold(&row.name) == fold(&self.routine));
        let problem = match &named[..] {
            [only] => return Ok(object(only.id).await?),
            [] => "there is no such routine",
            _ => "several routines have that name, so give its number",
        };
        Err(Exit::Invalid
            .because(format!("\"{}\": {problem}; see `jarvisctl routine list`", self.routine)))
    }

    async fn switch(&self, client: &Client, enabled: bool) -> Result<RoutineProxy<'static>> {
        let routine = self.find(client).await?;
        routine.set_enabled(enabled).await?;
        Ok(routine)
    }
}

impl Row {
    fn print(&self, output: Output) -> Result<()> {
        let Self { id, kind, name, when, steps, enabled, next } = self;
        let next = DateTime::from_timestamp_millis(*next)
            .filter(|_| *next != 0)
            .map(|next| next.with_timezone(&Local));
        let state = match next {
            Some(next) => next.format("%a %e %b %H:%M").to_string(),
            None if *enabled => "on".into(),
            None => "off".into(),
        };
        let step = |(kind, text): &(String, String)| {
            if kind == "request" { text.clone() } else { format!("{kind} \"{text}\"") }
        };
        let listed = steps.iter().map(step).collect::<Vec<_>>().join("; ");
        let is_named = steps.first().is_some_and(|(_, text)| !name.contains(text));
        let line = format!("{id:>4}  {kind:8}  {state:16}  {name}, {when}");
        let object = json!({
            "id": id, "kind": kind, "name": name, "when": when, "enabled": enabled,
            "steps": steps.iter().map(|(kind, text)| json!({kind: text})).collect::<Value>(),
            "next": next.map(|next| next.to_rfc3339_opts(SecondsFormat::Secs, false)),
        });
        Ok(output.line(object, if is_named { format!("{line}: {listed}") } else { line })?)
    }
}
