//! `memory`: what Jarvis remembers, through `org.jarvis.Memory1`.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use chrono::Local;
use indicatif::{HumanBytes, ProgressBar};
use serde_json::json;

use super::client::{self, Client};
use super::exit::Exit;
use super::output::Output;
use crate::bus::memory_proxy::MemoryProxy;
use crate::language::wording::short_line;
use crate::memory::rows::Stats;
use crate::memory::{Item, Kind, transfer};
use crate::store::Id;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the facts and preferences, or the latest of one kind; the default
    List {
        #[arg(value_enum)]
        kind: Option<Kind>,
        /// The most to list
        #[arg(long, short = 'n', default_value_t = LISTED)]
        limit: u32,
    },
    /// Search by words, meaning and date, best first
    Search {
        #[arg(required = true, value_name = "TEXT")]
        words: Vec<String>,
        /// Only this kind
        #[arg(long, value_enum)]
        kind: Option<Kind>,
        /// The most to list
        #[arg(long, short = 'n', default_value = "10")]
        limit: u32,
    },
    /// Show one in full, with a fact's source and earlier values
    Show { number: Id },
    /// Forget some by their numbers, or erase everything on a subject or from a time
    Forget(Forgetting),
    /// Add a file of JSON lines, each with time, speaker and text; "-" is standard input
    Import { file: PathBuf },
    /// Write everything as JSON lines, to a new file or to standard output
    Export { file: Option<PathBuf> },
    /// Count what is remembered, and name the files that could not be read
    Stats,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
pub struct Forgetting {
    #[arg(value_name = "NUMBER", group = "what", conflicts_with_all = ["about", "when", "all"])]
    numbers: Vec<Id>,
    /// Everything that has these words
    #[arg(long, value_name = "WORDS", group = "what")]
    about: Option<String>,
    /// Everything from then, such as "yesterday" or 2027-01-04
    #[arg(long, value_name = "TIME", group = "what")]
    when: Option<String>,
    /// Everything
    #[arg(long, group = "what", conflicts_with_all = ["about", "when"])]
    all: bool,
    /// Do not ask before erasing
    #[arg(long, short)]
    yes: bool,
}

const LISTED: u32 = 100;
/// Embedding stalls on a full disk. The service goes on with it once there is room.
const STALLED: Duration = Duration::from_mins(5);

pub async fn run(command: Option<Command>, output: Output) -> Result<Exit> {
    let client = client::connect().await?;
    let (memory, name) =
        (client::memory(&client).await?, |kind: Option<Kind>| kind.map_or_default(Kind::name));
    match command.unwrap_or(Command::List { kind: None, limit: LISTED }) {
        Command::List { kind, limit } => {
            print(&memory.list(&name(kind), limit).await?, 200, output)?
        }
        Command::Search { words, kind, limit } => {
            print(
                &memory.search(&super::talk::text(&words)?, &name(kind), limit).await?,
                200,
                output,
            )?;
        }
        Command::Show { number } => print(&memory.show(number).await?, usize::MAX, output)?,
        Command::Forget(forgetting) => return forget(&client, forgetting, output).await,
        Command::Import { file } => import(&client, &file, output).await?,
        Command::Export { file } => export(&memory, file, output).await?,
        Command::Stats => stats(&memory, output).await?,
    }
    Ok(Exit::Done)
}

fn print(items: &str, longest: usize, output: Output) -> Result<()> {
    for item in serde_json::from_str::<Vec<Item>>(items)? {
        let who = match (item.kind, &item.source) {
            (Kind::Message | Kind::Activity, _) | (_, None) => &item.speaker,
            (_, Some(source)) => source,
        };
        let kind = if item.is_replaced() { "replaced".into() } else { item.kind.name() };
        let (time, text) =
            (item.time.with_timezone(&Local).format("%F %R"), short_line(&item.text, longest));
        output.line(json!(item), format!("{:>6}  {time}  {kind:10}  {who}: {text}", item.id))?;
    }
    Ok(())
}

async fn forget(
    client: &Client,
    Forgetting { numbers, about, when, all, yes }: Forgetting,
    output: Output,
) -> Result<Exit> {
    let memory = client::memory(client).await?;
    if !numbers.is_empty() {
        let reply = memory.forget(&numbers).await?;
        return Ok(output.line(json!({"reply": reply}), &reply).map(|()| Exit::Done)?);
    }
    let ask =
        || dialoguer::Confirm::new().with_prompt("Erase it for good?").default(false).interact();
    let is_meant = yes || (io::stdin().is_terminal() && ask()?);
    if !is_meant {
        return Err(Exit::Question
            .because("nothing was erased; it cannot be undone, so add --yes if you mean it"));
    }
    let waiting = memory.erase(&about.unwrap_or_default(), &when.unwrap_or_default(), all).await?;
    let (reply, outcome) = client.confirm(waiting).await?;
    output.line(json!({"reply": reply, "outcome": outcome}), &reply)?;
    Ok(Exit::failed_if(outcome != "done"))
}

async fn import(client: &Client, file: &Path, output: Output) -> Result<()> {
    let (memory, mut spool) = (client::memory(client).await?, None);
    if file == "-" {
        let copy = spool.insert(tempfile::NamedTempFile::new()?);
        io::copy(&mut io::stdin().take(transfer::LARGEST_FILE + 1), copy)?;
    }
    let path = client::full_path(spool.as_ref().map_or(file, |spool| spool.path()))?;
    let (added, present) = memory.import(&path).await?;
    drop(spool);
    let can_embed = client.parts().await?.iter().any(|(part, works, _)| part == "router" && *works);
    let (bar, mut left) = (ProgressBar::new(added.into()), u32::MAX);
    let mut last_progress = std::time::Instant::now();
    while can_embed && left > 0 && last_progress.elapsed() < STALLED {
        let now = serde_json::from_str::<Stats>(&memory.stats().await?)?.unembedded;
        if std::mem::replace(&mut left, now) != now {
            last_progress = std::time::Instant::now();
        }
        bar.set_position(added.saturating_sub(left).into());
        tokio::time::sleep(Duration::from_millis(left.min(1000).into())).await;
    }
    bar.finish_and_clear();
    let skipped =
        if present > 0 { format!(" {present} were there already.") } else { String::new() };
    Ok(output
        .line(json!({"added": added, "present": present}), format!("Imported {added}.{skipped}"))?)
}

async fn export(memory: &MemoryProxy<'_>, file: Option<PathBuf>, output: Output) -> Result<()> {
    let Some(file) = file.filter(|file| file != "-") else {
        let scratch = tempfile::tempdir()?;
        let path = scratch.path().join("export");
        memory.export(&client::full_path(&path)?).await?;
        let mut lines = std::fs::File::open(path)?;
        // Now, so that no copy is left behind if the reader is slow and this is interrupted.
        drop(scratch);
        return Ok(io::copy(&mut lines, &mut io::stdout()).map(drop)?);
    };
    let count = memory.export(&client::full_path(&file)?).await?;
    Ok(output.line(json!({"count": count}), format!("Exported {count} to {}.", file.display()))?)
}

async fn stats(memory: &MemoryProxy<'_>, output: Output) -> Result<()> {
    let (stats, off): (Stats, _) =
        (serde_json::from_str(&memory.stats().await?)?, memory.off_the_record().await?);
    let counts = stats.items.iter().map(|(kind, count)| (&**kind, *count));
    let counts = counts.chain([("documents", stats.documents), ("unembedded", stats.unembedded)]);
    let mut lines: Vec<String> = counts.map(|(name, count)| format!("{name:12}{count}")).collect();
    lines.push(format!("{:12}{}", "database", HumanBytes(stats.bytes.unsigned_abs())));
    lines.extend(stats.unread.iter().cloned().chain(off.then(|| "Off the record.".into())));
    let mut object = json!(stats);
    object["off_the_record"] = off.into();
    Ok(output.line(object, lines.join("\n"))?)
}
