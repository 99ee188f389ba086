//! What a task has done so far, and how it takes its next step.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::agents::{Agent, Method};
use super::author::Author;
use super::browse::Browse;
use super::folder::{Page, REPORT};
use super::general::General;
use super::monitor::Monitor;
use super::report::Report;
use super::research::Research;
use super::{Awaited, Folder, Task};
use crate::browser::Slot;
use crate::config::Settings;
use crate::config::paths::Paths;
use crate::language::wording::short_line;
use crate::llm::{Answer, Message, Prompt, ToolCall, ToolSpec};
use crate::say;
use crate::web::document::Document;

const MOST_NOTES: usize = 30;
const LONGEST_NOTE: usize = 400;

/// A task's only ways out of its folder.
#[expect(async_fn_in_trait, reason = "tasks stay on one thread")]
pub trait Means {
    /// What its prompts must suit, if it has been given any model.
    fn model(&self) -> Option<Model>;
    /// What it may call.
    fn tools(&self) -> Vec<ToolSpec>;
    /// A model's answer, which is cut off once its words pass `longest` bytes.
    async fn ask(&self, prompt: &Prompt, longest: usize) -> Result<Answer, NoAnswer>;
    /// The addresses that a search finds.
    async fn search(&self, query: &str) -> Result<Vec<String>, Setback>;
    /// The whole page at `address`, which must be among those in the `supplied` text.
    async fn read(&self, address: &str, supplied: &str) -> Result<Document, String>;
    /// What came of any other call.
    async fn call(&self, call: &ToolCall) -> String;
    /// What the browser agent and the skill writer need.
    fn workplace(&self) -> Option<Workplace<'_>> {
        None
    }
}

/// The user's settings and folders, and the browser.
pub struct Workplace<'a> {
    /// The settings in force.
    pub settings: Arc<Settings>,
    /// Where the profile and the skills are.
    pub paths: &'a Paths,
    /// The browser.
    pub browser: &'a Slot,
}

/// What a prompt must suit.
#[derive(Clone, Copy)]
pub struct Model {
    /// Whether it should be short and simple.
    pub small: bool,
    /// How many bytes it may have, with its answer.
    pub room: usize,
}

/// Why a model gave no answer.
pub enum NoAnswer {
    /// None can be reached.
    Away(String),
    /// Asking again would do no good.
    Useless(String),
}

/// Why a search gave nothing.
pub struct Setback {
    /// As a sentence.
    pub reason: String,
    /// Whether it is worth trying again soon.
    pub may_pass: bool,
}

/// Why a step cannot be taken for now.
#[derive(Debug)]
pub enum Halt {
    /// No model can be reached, for this reason.
    NoModel(String),
    /// The folder cannot be used.
    Disk(io::Error),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Disk(error)
    }
}

/// How a task ended.
pub struct Ending {
    /// A sentence or two to say.
    pub summary: String,
    /// Whether it could not do what was asked.
    pub failed: bool,
    /// Whether there is anything to tell.
    pub is_news: bool,
}

/// All that must outlast a crash. Its serialised form is part of the stored format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Work {
    /// As it was when the task began, so that the grant cannot change under it.
    pub agent: Agent,
    /// How many steps have been taken.
    pub steps: u32,
    /// What has gone wrong on the way.
    pub notes: Vec<String>,
    /// How much of the user's steering it has taken in.
    steered: usize,
    pub(super) progress: Progress,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    General(General),
    Research(Research),
    Monitor(Monitor),
    Browse(Box<Browse>),
    Author(Author),
}

/// What one step has to work with.
pub(super) struct Step<'a, M> {
    pub task: &'a Task,
    pub agent: &'a Agent,
    pub folder: &'a Folder,
    pub means: &'a M,
    pub notes: &'a mut Vec<String>,
    /// How many steps are left, with this one.
    pub left: u32,
}

impl Work {
    /// Nothing done yet. `earlier` is the folder of the last task with the same agent and request.
    pub fn new(task: &Task, agent: Agent, earlier: Option<Folder>) -> Self {
        let progress = match agent.method {
            Method::Research => Progress::Research(Research::new(&task.request)),
            Method::Monitor => Progress::Monitor(Monitor::new(earlier)),
            Method::Browser => Progress::Browse(Box::default()),
            Method::Author => Progress::Author(Author::default()),
            Method::General | Method::Specialist => Progress::General(General::default()),
        };
        Self { agent, steps: 0, notes: vec![], steered: 0, progress }
    }

    /// Takes in what the user has added to `task`, and tells what the next step is, if there is one.
    pub fn next(&mut self, task: &Task, model: Option<Model>) -> Option<String> {
        for wish in task.steering.iter().skip(self.steered) {
            match &mut self.progress {
                Progress::General(general) => general.steer(),
                Progress::Research(research) => research.steer(wish),
                Progress::Browse(browse) => browse.steer(),
                Progress::Author(author) => author.steer(),
                Progress::Monitor(_) => {}
            }
        }
        self.steered = task.steering.len();
        let left = task.budget.steps.checked_sub(self.steps).filter(|&left| left > 0)?;
        match &self.progress {
            Progress::General(general) => general.activity(task, left),
            Progress::Research(research) => research.activity(task, left, model),
            Progress::Monitor(monitor) => monitor.activity(),
            Progress::Browse(browse) => browse.activity(),
            Progress::Author(author) => author.activity(),
        }
    }

    /// What its last step needs from a person, and the question for them.
    pub fn awaits(&self) -> Option<(Awaited, String)> {
        if let Progress::Browse(browse) = &self.progress { browse.awaits() } else { None }
    }

    /// The name of the skill that it has written.
    pub fn offer(&self) -> Option<String> {
        if let Progress::Author(author) = &self.progress { author.offer() } else { None }
    }

    /// The work after that step. Nothing is lost if this fails or is dropped.
    pub async fn step(
        &self,
        task: &Task,
        folder: &Folder,
        means: &impl Means,
    ) -> Result<Self, Halt> {
        let mut next = self.clone();
        let left = task.budget.steps.saturating_sub(self.steps);
        let step =
            &mut Step { task, agent: &self.agent, folder, means, notes: &mut next.notes, left };
        match &mut next.progress {
            Progress::General(general) => general.step(step).await?,
            Progress::Research(research) => research.step(step).await?,
            Progress::Monitor(monitor) => monitor.step(step).await?,
            Progress::Browse(browse) => Box::pin(browse.step(step)).await?,
            Progress::Author(author) => Box::pin(author.step(step)).await?,
        }
        next.steps += 1;
        Ok(next)
    }

    /// Adds a note, which the report will show.
    pub fn note(&mut self, note: &str) {
        add_note(&mut self.notes, note);
    }

    /// Checks what there is against the saved pages, and writes the report. This blocks.
    pub fn conclude(&self, task: &Task, folder: &Folder) -> io::Result<Ending> {
        let mut report = Report::new(task, folder, self.notes.clone());
        let ending = match &self.progress {
            Progress::General(general) => general.conclude(&mut report),
            Progress::Research(research) => research.conclude(&mut report),
            Progress::Monitor(monitor) => monitor.conclude(&mut report),
            Progress::Browse(browse) => browse.conclude(task, &mut report),
            Progress::Author(author) => author.conclude(&mut report),
        };
        folder.write(REPORT, &report.finish()).map(|()| ending)
    }
}

pub(super) fn add_note(notes: &mut Vec<String>, note: &str) {
    let note = short_line(note, LONGEST_NOTE);
    if notes.len() < MOST_NOTES && !notes.contains(&note) {
        notes.push(note);
    }
}

impl<M: Means> Step<'_, M> {
    pub fn note(&mut self, note: &str) {
        add_note(self.notes, note);
    }

    /// The agent's instructions, and what the user has added.
    pub fn system(&self) -> String {
        let room = self.means.model().map_or(0, |model| model.room);
        let wishes = self.task.steering.iter().map(|wish| say!("prompt-task-wish", wish = wish));
        let own = say!("prompt-task", instructions = self.agent.instructions_within(room / 4));
        [own].into_iter().chain(wishes).collect::<Vec<_>>().join("\n")
    }

    /// The model's answer, or none and a note if it has no usable one.
    pub async fn ask(&mut self, prompt: &Prompt, longest: usize) -> Result<Option<Answer>, Halt> {
        match self.means.ask(prompt, longest).await {
            Ok(answer) => Ok(Some(answer)),
            Err(NoAnswer::Away(reason)) => Err(Halt::NoModel(reason)),
            Err(NoAnswer::Useless(reason)) => {
                self.note(&reason);
                Ok(None)
            }
        }
    }

    /// The same for one request, with no tools. The words are empty if there is no answer.
    pub async fn consult(&mut self, request: String, longest: usize) -> Result<String, Halt> {
        let prompt =
            Prompt { system: self.system(), messages: vec![Message::User(request)], tools: vec![] };
        Ok(self.ask(&prompt, longest).await?.unwrap_or_default().text)
    }

    /// Saves a page that has been read.
    pub async fn keep(&self, address: &str, document: Document) -> io::Result<(Page, Document)> {
        let address = address.to_owned();
        self.folder.with(move |folder| Ok((folder.keep(address, &document)?, document))).await
    }
}
