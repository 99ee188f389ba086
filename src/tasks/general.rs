//! An agent that calls its tools as it sees fit, and then writes up.

use serde::{Deserialize, Serialize};

use super::folder::Page;
use super::grant::READ;
use super::report::{Report, plain};
use super::work::Step;
use super::{Ending, Halt, Means, Task, evidence};
use crate::language::passages;
use crate::language::wording::{one_line, short_line};
use crate::llm::{Answer, Message, Prompt, ToolCall, marked};
use crate::say;
use crate::web::page::{self, LONGEST_PART};

const MOST_CALLS: usize = 4;
const MOST_PAGES: usize = 200;
const LONGEST_WRITE_UP: usize = 16_000;
const LONGEST_SUMMARY: usize = 300;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct General {
    /// The latest answers that called tools, each with its results.
    turns: Vec<Vec<Message>>,
    pages: Vec<Page>,
    /// Whether the model has failed with tools, so that only the write-up is left to try.
    at_a_loss: bool,
    write_up: Option<String>,
    /// Whether that was written since the user last added something.
    is_done: bool,
}

impl General {
    /// What the user adds is in every prompt, but a write-up from before it will not do.
    pub fn steer(&mut self) {
        self.is_done = false;
    }

    pub fn activity(&self, task: &Task, left: u32) -> Option<String> {
        (!self.is_done).then(|| match self.is_last(task, left) {
            true => say!("doing-write-up"),
            false => say!("doing-work", pages = self.pages.len()),
        })
    }

    fn is_last(&self, task: &Task, left: u32) -> bool {
        left <= 1 || task.must_hurry() || self.at_a_loss
    }

    pub async fn step(&mut self, step: &mut Step<'_, impl Means>) -> Result<(), Halt> {
        let model = step.means.model().ok_or_else(|| Halt::NoModel(say!("task-needs-model")))?;
        let last = self.is_last(step.task, step.left);
        let request = Message::User(step.task.request.clone());
        let messages = [request].into_iter().chain(self.turns.concat());
        let closing = last.then(|| Message::User(say!("prompt-task-write-up")));
        let prompt = Prompt {
            system: step.system(),
            messages: messages.chain(closing).collect(),
            tools: if last { vec![] } else { step.means.tools() },
        };
        let mut answer = step.ask(&prompt, LONGEST_WRITE_UP).await?.unwrap_or_default();
        if answer.calls.is_empty() || last {
            self.at_a_loss = answer.text.trim().is_empty();
            self.is_done = last || !self.at_a_loss;
            self.write_up = (!self.at_a_loss).then_some(answer.text).or(self.write_up.take());
            return Ok(());
        }
        answer.calls.truncate(MOST_CALLS);
        let room = (model.room / 4 / answer.calls.len()).min(LONGEST_PART);
        let mut turn = vec![Message::Model(answer.clone())];
        for call in answer.calls {
            let result = match &*call.name {
                READ => self.read(&call, room, step).await?,
                _ => step.means.call(&call).await,
            };
            let kept: String = result.chars().take(room + LONGEST_SUMMARY).collect();
            turn.push(Message::Result { id: call.id, name: call.name, content: marked(&kept) });
        }
        self.turns.push(turn);
        // Whole turns go, so that no call is parted from its result.
        while self.turns.len() > 1 && size(&self.turns) > model.room * 5 / 8 {
            self.turns.remove(0);
        }
        Ok(())
    }

    async fn read(
        &mut self,
        ToolCall { arguments, .. }: &ToolCall,
        room: usize,
        step: &mut Step<'_, impl Means>,
    ) -> Result<String, Halt> {
        let address = arguments["url"].as_str().unwrap_or_default();
        if self.pages.len() >= MOST_PAGES {
            return Ok(say!("note-enough-pages", count = MOST_PAGES));
        }
        let document = match step.means.read(address, &self.supplied(step.task)).await {
            Ok(document) => document,
            Err(reason) => {
                step.note(&say!("note-unread", address = address, reason = &reason));
                return Ok(reason);
            }
        };
        let (page, document) = step.keep(address, document).await?;
        if !self.pages.contains(&page) {
            self.pages.push(page);
        }
        let part = arguments["part"].as_u64().map_or(1, |part| part as usize);
        let text = page::part(&document, part, room, &page::name(address));
        Ok(text.map_or_else(|reason| reason, |(_, text)| text))
    }

    /// The texts that an address may come from.
    fn supplied(&self, task: &Task) -> String {
        let results = self.turns.iter().flatten().filter_map(|message| match message {
            Message::Result { name, content, .. } if name.starts_with("web.") => Some(content),
            _ => None,
        });
        let read = self.pages.iter().map(|page| &page.address);
        let texts = [&task.request].into_iter().chain(&task.steering).chain(read).chain(results);
        texts.map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    pub fn conclude(&self, report: &mut Report) -> Ending {
        let text = self.write_up.as_deref().unwrap_or_default().trim();
        self.pages.iter().for_each(|page| _ = report.source(page));
        if text.is_empty() {
            report.paragraph(&say!("report-no-write-up"));
            return Ending { summary: say!("report-no-write-up"), failed: true, is_news: true };
        }
        report.paragraph(&say!("report-unchecked"));
        let lines: Vec<String> = text.lines().map(|line| self.checked(line, report)).collect();
        report.paragraph(&lines.join("\n"));
        let opening =
            text.lines().map(one_line).find(|line| !line.is_empty() && !line.starts_with('#'));
        let opening = opening.unwrap_or_default();
        let first = passages::sentences(&opening).into_iter().next();
        let first = first.filter(|first| evidence::quoted(first).is_empty()).unwrap_or_default();
        Ending { summary: short_line(first, LONGEST_SUMMARY), failed: false, is_news: true }
    }

    /// A line of the write-up, with a word on what it quotes. It can hold no link, picture or citation.
    fn checked(&self, line: &str, report: &mut Report) -> String {
        let mut shown = line.replace(|sign: char| sign.is_control() && sign != '\t', "");
        for sign in ["\\", "[", "]", "<"] {
            shown = shown.replace(sign, &format!("\\{sign}"));
        }
        // An agent that reads no pages quotes from elsewhere.
        for words in evidence::quoted(line).into_iter().filter(|_| !self.pages.is_empty()) {
            let remark = match self.pages.iter().find(|page| report.holds(page, words)) {
                Some(page) => say!("report-quote-found", citation = report.cite([(page, words)])),
                None => say!("report-quote-missing", words = plain(words)),
            };
            shown += &format!(" *({remark})*");
        }
        shown
    }
}

fn size(turns: &[Vec<Message>]) -> usize {
    let bytes = |message: &Message| match message {
        Message::User(text) | Message::Picture(text) | Message::Result { content: text, .. } => {
            text.len()
        }
        Message::Model(Answer { text, calls }) => {
            text.len() + calls.iter().map(|call| call.arguments.to_string().len()).sum::<usize>()
        }
    };
    turns.iter().flatten().map(bytes).sum()
}
