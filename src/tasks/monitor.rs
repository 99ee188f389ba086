//! Reads a page, and compares it with what the last such task saved. A routine does the repeating.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::folder::Page;
use super::report::{Report, plain};
use super::work::{Progress, Step};
use super::{Ending, Folder, Halt, Means, evidence};
use crate::language::passages;
use crate::language::wording::{one_line, sentence, short_line};
use crate::llm::marked;
use crate::say;
use crate::web::document::Document;
use crate::web::page;

const MOST_SHOWN: usize = 20;
const MOST_EXPLAINED: usize = 5;
const LONGEST_SENTENCE: usize = 300;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Monitor {
    earlier: Option<PathBuf>,
    looked: bool,
    /// The page as it was before, and as it is. If it cannot be read, the old one is kept as the new.
    before: Option<Page>,
    now: Option<Page>,
    /// Why it could not be read, and whether that was so the last time too.
    trouble: Option<(String, bool)>,
    added: Vec<String>,
    removed: Vec<String>,
    /// A model's sentence on what was added, once one has been asked for.
    gist: Option<String>,
}

impl Monitor {
    pub fn new(earlier: Option<Folder>) -> Self {
        Self { earlier: earlier.map(|folder| folder.0), ..Self::default() }
    }

    pub fn activity(&self) -> Option<String> {
        let unexplained = !self.added.is_empty() && self.gist.is_none();
        (!self.looked || unexplained).then(|| say!("doing-compare"))
    }

    /// The request is an address, and then any words that a change must mention.
    pub async fn step(&mut self, step: &mut Step<'_, impl Means>) -> Result<(), Halt> {
        if self.looked {
            self.gist = Some(self.explain(step).await);
            return Ok(());
        }
        let request = one_line(&step.task.request);
        let (address, about) = request.split_once(' ').unwrap_or((&request, ""));
        let read = step.means.read(address, address).await;
        let (monitor, address, about) = (self.clone(), address.to_owned(), about.to_owned());
        *self =
            step.folder.with(move |folder| monitor.compare(address, read, &about, folder)).await?;
        Ok(())
    }

    fn compare(
        mut self,
        address: String,
        read: Result<Document, String>,
        about: &str,
        folder: &Folder,
    ) -> io::Result<Self> {
        let (old, was_troubled) = self.last_time().unwrap_or_default();
        self.looked = true;
        self.before = old.as_ref().map(|old| folder.keep(address.clone(), old)).transpose()?;
        match read {
            Err(reason) => {
                (self.now, self.trouble) = (self.before.clone(), Some((reason, was_troubled)))
            }
            Ok(new) => {
                self.now = Some(folder.keep(address, &new)?);
                if let Some(old) = old {
                    self.added = only_in(&new.text, &old.text, about);
                    self.removed = only_in(&old.text, &new.text, about);
                }
            }
        }
        Ok(self)
    }

    /// The page as the last task left it, and whether that one could not read it.
    fn last_time(&self) -> Option<(Option<Document>, bool)> {
        let folder = Folder(self.earlier.clone()?);
        let Progress::Monitor(last) = folder.load().ok()??.progress else { return None };
        let document =
            |page: Page| Some(Document { text: folder.text(&page.file)?, title: Some(page.title) });
        Some((last.now.and_then(document), last.trouble.is_some()))
    }

    /// News does not wait for a model, since the page's own words will do.
    async fn explain(&self, step: &mut Step<'_, impl Means>) -> String {
        if step.means.model().is_none() || step.task.must_hurry() {
            return String::new();
        }
        let lines = self.added[..self.added.len().min(MOST_EXPLAINED)].join("\n");
        let request = say!("prompt-task-change", lines = marked(&lines));
        let answer = one_line(&step.consult(request, LONGEST_SENTENCE).await.unwrap_or_default());
        let first = passages::sentences(&answer).into_iter().next();
        first.filter(|first| evidence::check(first, &[&lines]).is_ok()).unwrap_or_default().into()
    }

    pub fn conclude(&self, report: &mut Report) -> Ending {
        let source = page::name(report.task.request.split_whitespace().next().unwrap_or_default());
        let changed = !(self.added.is_empty() && self.removed.is_empty());
        let (summary, is_news) = match (&self.trouble, &self.before) {
            (Some((reason, again)), _) => (reason.clone(), !again),
            _ if !self.looked => (say!("monitor-unread", source = source), true),
            (None, None) => (say!("monitor-first", source = source), false),
            _ if !changed => (say!("monitor-same", source = source), false),
            _ => {
                let gist = self.gist.iter().chain(&self.added).find(|text| !text.is_empty());
                let gist = sentence(gist.map_or("", String::as_str));
                (say!("monitor-changed", source = source, gist = gist), true)
            }
        };
        let summary = sentence(summary.trim());
        report.paragraph(&plain(&summary));
        for (heading, page, lines) in [
            (say!("report-added"), &self.now, &self.added),
            (say!("report-removed"), &self.before, &self.removed),
        ] {
            let Some(page) = page.as_ref().filter(|_| !lines.is_empty()) else { continue };
            report.heading(&heading);
            let item = |line: &String| {
                let words = line.trim_end_matches('…');
                let citation = report.holds(page, words).then(|| report.cite([(page, words)]));
                format!("- {} {}", plain(words), citation.unwrap_or_default())
            };
            let items: Vec<String> = lines.iter().map(item).collect();
            report.paragraph(&items.join("\n"));
        }
        Ending { summary, failed: self.trouble.is_some() || !self.looked, is_news }
    }
}

/// The first sentences of `text` that `other` lacks, and that mention `about` if that is given.
fn only_in(text: &str, other: &str, about: &str) -> Vec<String> {
    let all = |text: &str| -> Vec<String> {
        let of_line = |line: String| {
            passages::sentences(&line).into_iter().map(String::from).collect::<Vec<_>>()
        };
        text.lines().map(one_line).flat_map(of_line).collect()
    };
    let mut known: HashSet<String> = all(other).into_iter().collect();
    let counts = |line: &String| about.is_empty() || passages::shared(about, line) > 0.0;
    let new = all(text).into_iter().filter(|line| known.insert(line.clone())).filter(counts);
    new.take(MOST_SHOWN).map(|line| short_line(&line, LONGEST_SENTENCE)).collect()
}
