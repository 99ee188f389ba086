//! Research. This code walks the stages, and a model only plans, chooses, reviews and writes.

mod gather;
mod rank;
#[doc(hidden)]
pub mod replies;
mod write;

use serde::{Deserialize, Serialize};

use self::rank::Passage;
use self::replies::Choice;
use super::folder::Page;
use super::work::Step;
use super::{Halt, Means, Model, Task, evidence};
use crate::language::passages;
use crate::language::wording::{capitalised, short_line};
use crate::llm::marked;
use crate::say;

/// Steering may add to these.
const MOST_QUESTIONS: usize = 12;
/// One to search, one to choose and one to write.
const STEPS_FOR_A_QUESTION: u32 = 3;
/// How many of the best passages are kept when no model chooses.
const DIGEST: usize = 6;
const LONGEST_SHOWN_CLAIM: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Research {
    planned: bool,
    questions: Vec<Question>,
    /// How many questions there were at the last review, and how many reviews there have been.
    reviewed: (usize, usize),
    pages: Vec<Page>,
    /// Every address that has been fetched, whatever came of it.
    tried: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Question {
    text: String,
    searched: bool,
    /// Absent until the passages have been chosen from.
    findings: Option<Vec<Finding>>,
    /// Whether only their rank speaks for those.
    unjudged: bool,
    /// As the model wrote it, citing the findings by their places.
    answer: Option<String>,
    /// Whether a small model did. Those turn facts round, so their words are held to more.
    by_a_small_model: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Finding {
    claim: String,
    /// Its place among the pages.
    page: usize,
    quote: String,
}

/// Each but the first and the review is about the question at that place.
enum Stage {
    Plan,
    Gather(usize),
    Choose(usize),
    Review,
    Write(usize),
}

/// How much a model is asked for at once.
struct Portions {
    questions: usize,
    reviews: usize,
    passages: usize,
    /// In bytes.
    answer: usize,
}

impl Portions {
    fn of(model: Option<Model>) -> Self {
        match model {
            None => Self { questions: 0, reviews: 0, passages: DIGEST, answer: 0 },
            Some(Model { small: true, .. }) => {
                Self { questions: 3, reviews: 1, passages: 6, answer: 400 }
            }
            Some(Model { room, .. }) => {
                Self { questions: 5, reviews: 3, passages: (room / 1000).min(16), answer: 4000 }
            }
        }
    }
}

impl Question {
    fn new(text: &str) -> Self {
        Self { text: capitalised(text), ..Self::default() }
    }

    fn findings(&self) -> &[Finding] {
        self.findings.as_deref().unwrap_or_default()
    }

    fn is_unwritten(&self) -> bool {
        !self.findings().is_empty() && self.answer.is_none()
    }
}

impl From<Passage> for Finding {
    fn from(Passage { page, text }: Passage) -> Self {
        Self { claim: text.clone(), page, quote: text }
    }
}

impl Research {
    /// The request is the first question, so that a plan that strays cannot lose it.
    pub fn new(request: &str) -> Self {
        Self { questions: vec![Question::new(request)], ..Self::default() }
    }

    /// The user's wish comes before whatever else is still to be looked into.
    pub fn steer(&mut self, wish: &str) {
        let begun = self.questions.iter().take_while(|question| question.searched).count();
        self.questions.insert(begun.max(1), Question::new(wish));
    }

    pub fn activity(&self, task: &Task, left: u32, model: Option<Model>) -> Option<String> {
        let about = |place: usize| short_line(&self.questions[place].text, LONGEST_SHOWN_CLAIM);
        Some(match self.stage(task, left, model)? {
            Stage::Plan => say!("doing-plan"),
            Stage::Gather(place) => say!("doing-search", question = about(place)),
            Stage::Choose(place) => {
                say!("doing-read", question = about(place), pages = self.pages.len())
            }
            Stage::Review => say!("doing-review"),
            Stage::Write(place) => say!("doing-write", question = about(place)),
        })
    }

    fn stage(&self, task: &Task, left: u32, model: Option<Model>) -> Option<Stage> {
        let first = |wanted: fn(&Question) -> bool| self.questions.iter().position(wanted);
        let write = first(Question::is_unwritten).filter(|_| model.is_some()).map(Stage::Write);
        let spare = left.saturating_sub(model.map_or(0, |_| self.unwritten()));
        let is_new =
            self.reviewed.0 < self.questions.len() && self.questions.len() < MOST_QUESTIONS;
        let may_review = is_new && self.reviewed.1 < Portions::of(model).reviews;
        match first(|question| question.findings.is_none()) {
            _ if task.must_hurry() => write,
            _ if !self.planned && model.is_some() && spare > 2 * STEPS_FOR_A_QUESTION => {
                Some(Stage::Plan)
            }
            Some(place) if self.questions[place].searched && spare > 0 => {
                Some(Stage::Choose(place))
            }
            Some(place) if spare >= STEPS_FOR_A_QUESTION => Some(Stage::Gather(place)),
            None if may_review && spare > STEPS_FOR_A_QUESTION => Some(Stage::Review),
            _ => write,
        }
    }

    fn unwritten(&self) -> u32 {
        self.questions.iter().filter(|question| question.is_unwritten()).count() as u32
    }

    pub async fn step(&mut self, step: &mut Step<'_, impl Means>) -> Result<(), Halt> {
        let (model, request) = (step.means.model(), step.task.request.clone());
        let portions = Portions::of(model);
        match self.stage(step.task, step.left, model) {
            Some(Stage::Plan) => {
                let prompt =
                    say!("prompt-task-plan", request = request, count = portions.questions);
                let reply = step.consult(prompt, portions.answer).await?;
                self.planned = true;
                if !self.add_questions(&reply, portions.questions) {
                    step.note(&say!("note-no-plan"));
                }
            }
            Some(Stage::Gather(place)) => self.gather(place, step).await?,
            Some(Stage::Choose(place)) => self.choose(place, &portions, step).await?,
            Some(Stage::Review) => {
                let (count, known) =
                    (portions.questions.div_ceil(3), marked(&self.overview(model)));
                let prompt =
                    say!("prompt-task-review", request = request, known = known, count = count);
                let reply = step.consult(prompt, portions.answer / 2).await?;
                self.reviewed = (self.questions.len(), self.reviewed.1 + 1);
                self.add_questions(&reply, count);
            }
            Some(Stage::Write(place)) => {
                let question = &mut self.questions[place];
                let facts = numbered(question.findings().iter().map(|finding| &*finding.quote));
                let prompt = say!("prompt-task-write", facts = facts, question = &question.text);
                question.by_a_small_model = model.is_some_and(|model| model.small);
                question.answer = Some(step.consult(prompt, portions.answer).await?);
            }
            None => {}
        }
        Ok(())
    }

    /// Returns whether there were any new ones in the model's `reply`.
    fn add_questions(&mut self, reply: &str, most: usize) -> bool {
        let before = self.questions.len();
        for text in replies::questions(reply) {
            let is_new = self.questions.iter().all(|old| passages::shared(&text, &old.text) < 1.0);
            if is_new && self.questions.len() < MOST_QUESTIONS.min(before + most) {
                self.questions.push(Question::new(&text));
            }
        }
        self.questions.len() > before
    }

    /// Each question, with what has been found. A small model is told only whether anything has.
    fn overview(&self, model: Option<Model>) -> String {
        let most = model.filter(|model| !model.small).map_or(0, |model| model.room / 5000);
        let lines = |question: &Question| {
            let count = question.findings().len();
            let head = say!("prompt-task-known", question = &question.text, count = count);
            let claims = question.findings().iter().take(most);
            let claims = claims
                .map(|finding| format!("- {}", short_line(&finding.claim, LONGEST_SHOWN_CLAIM)));
            [head].into_iter().chain(claims).collect::<Vec<_>>()
        };
        self.questions.iter().flat_map(lines).collect::<Vec<_>>().join("\n")
    }

    /// The quote is always the passage itself, so a model cannot misquote it.
    async fn choose(
        &mut self,
        place: usize,
        portions: &Portions,
        step: &mut Step<'_, impl Means>,
    ) -> Result<(), Halt> {
        let (research, topic, most) = (self.clone(), step.task.request.clone(), portions.passages);
        let best =
            step.folder.with(move |folder| Ok(research.best(place, &topic, most, folder))).await?;
        let (question, model) = (&mut self.questions[place], step.means.model());
        let mut choices = None;
        if let Some(model) = model.filter(|_| !best.is_empty()) {
            let (texts, asked) = (best.iter().map(|passage| &*passage.text), &question.text);
            let (prompt, longest) = match model.small {
                true => {
                    (say!("prompt-task-pick", passages = numbered(texts), question = asked), 80)
                }
                false => (
                    say!("prompt-task-choose", passages = numbered(texts), question = asked),
                    portions.answer,
                ),
            };
            choices = replies::choices(&step.consult(prompt, longest).await?, best.len());
            if choices.is_none() {
                step.note(&say!("note-no-choice", question = asked));
            }
        }
        question.unjudged = choices.is_none();
        let mut finding = |Choice { place, claim }| {
            let finding = Finding::from(best[place].clone());
            match evidence::check(&claim, &[&finding.quote]) {
                Ok(()) => return Finding { claim, ..finding },
                Err(evidence::Flaw::Wording) => {}
                Err(_) if model.is_some_and(|model| model.small) => {}
                Err(flaw) => step.note(&say!("note-bad-claim", reason = flaw.describe())),
            }
            finding
        };
        question.findings = Some(match choices {
            Some(choices) => choices.into_iter().map(&mut finding).collect(),
            None => best.iter().take(DIGEST).cloned().map(Finding::from).collect(),
        });
        Ok(())
    }
}

/// As a model is shown passages.
fn numbered<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    marked(
        &(1..)
            .zip(texts)
            .map(|(number, text)| format!("[{number}] {text}"))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}
