//! Has a model write a skill, tries its examples in the sandbox, and leaves it for a person to review.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{Report, plain};
use super::work::Step;
use super::{Ending, Halt, Means};
use crate::extensions::skills::{Bundle, Manifest, Shelf, trial};
use crate::llm::{Answer, Message, Prompt, ToolSpec, marked};
use crate::say;
use crate::tools::{self, Description, Effect};

const WRITE: &str = "skill.write";
const LONGEST_ANSWER: usize = 32_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Author {
    /// The model's last try, and what was wrong with it.
    setback: Option<(Answer, String)>,
    /// The skill whose examples passed, and how they went.
    passed: Option<(Bundle, Vec<String>)>,
}

#[derive(Deserialize, JsonSchema)]
struct Written {
    /// Lower-case letters and hyphens.
    name: String,
    /// One sentence on when the skill is of use.
    description: String,
    /// How an assistant should use its tools.
    instructions: String,
    /// The whole of main.py.
    code: String,
    #[serde(flatten)]
    manifest: Manifest,
}

impl Author {
    pub fn steer(&mut self) {
        self.passed = None;
    }

    pub fn activity(&self) -> Option<String> {
        self.passed.is_none().then(|| say!("doing-skill"))
    }

    /// The name of the skill that is ready to install.
    pub fn offer(&self) -> Option<String> {
        Some(self.passed.as_ref()?.0.skill().ok()?.name)
    }

    pub async fn step(&mut self, step: &mut Step<'_, impl Means>) -> Result<(), Halt> {
        step.means.model().ok_or_else(|| Halt::NoModel(say!("task-needs-model")))?;
        let mut messages = vec![Message::User(step.task.request.clone())];
        if let Some((answer, problem)) = self.setback.clone() {
            let complaint = match answer.calls.first().cloned() {
                Some(call) => {
                    Message::Result { id: call.id, name: call.name, content: marked(&problem) }
                }
                None => Message::User(problem),
            };
            messages.extend([Message::Model(answer), complaint]);
        }
        let prompt = Prompt { system: step.system(), messages, tools: vec![spec()] };
        let Some(mut answer) = step.ask(&prompt, LONGEST_ANSWER).await? else { return Ok(()) };
        answer.calls.truncate(1);
        match try_out(&answer).await {
            Ok((bundle, results)) => {
                if let Some(place) = step.means.workplace() {
                    Shelf::new(place.paths).keep_draft(&bundle).map_err(std::io::Error::other)?;
                }
                self.passed = Some((bundle, results));
            }
            Err(problem) => self.setback = Some((answer, format!("{problem:#}"))),
        }
        Ok(())
    }

    pub fn conclude(&self, report: &mut Report) -> Ending {
        let Some(((bundle, results), name)) = self.passed.as_ref().zip(self.offer()) else {
            let problem = self.setback.as_ref().map_or("", |(_, problem)| problem);
            report.paragraph(&plain(problem));
            return Ending { summary: say!("skill-unwritten"), failed: true, is_news: true };
        };
        report.paragraph(&bundle.review().unwrap_or_default());
        report.closing(&say!("report-examples"), results);
        Ending { summary: say!("skill-written", name = name), failed: false, is_news: true }
    }
}

fn spec() -> ToolSpec {
    let (purpose, schema) = (say!("prompt-skill-write"), tools::schema::<Written>());
    tools::brief(Description { name: WRITE.into(), purpose, effect: Effect::Reads, schema })
}

async fn try_out(answer: &Answer) -> anyhow::Result<(Bundle, Vec<String>)> {
    let call = answer
        .calls
        .first()
        .ok_or_else(|| anyhow::anyhow!(say!("prompt-skill-call", tool = WRITE)))?;
    let Written { name, description, instructions, code, manifest } =
        serde_path_to_error::deserialize(&call.arguments)?;
    let bundle = Bundle::compose(&name, &description, &instructions, code, manifest)?;
    let results = trial::run(&bundle).await?;
    let lines: Vec<String> = results.iter().map(ToString::to_string).collect();
    anyhow::ensure!(results.iter().all(|result| result.passed), lines.join("\n"));
    Ok((bundle, lines))
}
