//! The last stage, which needs no model: checks each sentence, and lays out what stands.

use std::collections::BTreeSet;

use super::{DIGEST, Finding, Question, Research, replies};
use crate::language::wording::short_line;
use crate::say;
use crate::tasks::evidence::{self, Flaw};
use crate::tasks::report::{Report, plain};
use crate::tasks::{Ending, passages};
use crate::web::page;

const LONGEST_SUMMARY: usize = 300;
const LONGEST_HEADING: usize = 200;

/// A sentence, and the findings that it stands on. With none, it is shown as unchecked.
struct Statement<'a> {
    text: String,
    basis: Vec<&'a Finding>,
}

impl Research {
    pub fn conclude(&self, report: &mut Report) -> Ending {
        let mut research = self.clone();
        research.choose_by_rank(report);
        let (mut confidence, mut open, mut summary) = (Vec::new(), Vec::new(), None);
        report.paragraph(&say!("report-checked"));
        for question in &research.questions {
            let heading = short_line(&question.text, LONGEST_HEADING);
            let findings = research.sound_findings(question, report);
            if findings.iter().all(Option::is_none) {
                open.push(match question.searched {
                    true => say!("open-nothing", question = heading),
                    false => say!("open-no-time", question = heading),
                });
                continue;
            }
            let (written, removed) = statements(question, &findings, report);
            let is_written = written.iter().any(|statement| !statement.basis.is_empty());
            let claims = findings
                .iter()
                .flatten()
                .map(|finding| Statement { text: finding.claim.clone(), basis: vec![*finding] });
            let shown = if is_written { written } else { claims.collect() };

            report.heading(&heading);
            let lines: Vec<String> =
                shown.iter().map(|statement| research.line(statement, report)).collect();
            report.paragraph(&match is_written {
                true => lines.join("\n"),
                false => format!("{}\n\n- {}", say!("report-findings"), lines.join("\n- ")),
            });
            confidence.push(research.confidence(&heading, &shown, question.unjudged, removed));
            let first = shown.into_iter().find(|statement| !statement.basis.is_empty());
            summary =
                summary.or(first.map(|statement| short_line(&statement.text, LONGEST_SUMMARY)));
        }
        if summary.is_none() {
            report.paragraph(&say!("report-nothing"));
        }
        report.closing(&say!("report-confidence"), &confidence);
        report.closing(
            &say!("report-open"),
            &if open.is_empty() { vec![say!("open-none")] } else { open },
        );
        Ending {
            failed: summary.is_none(),
            summary: summary.unwrap_or_else(|| say!("report-nothing")),
            is_news: true,
        }
    }

    /// Pages that were read are not wasted for want of time to choose from them.
    fn choose_by_rank(&mut self, report: &Report) {
        for place in 0..self.questions.len() {
            if self.questions[place].searched && self.questions[place].findings.is_none() {
                let best = self.best(place, &report.task.request, DIGEST, report.folder());
                self.questions[place].findings =
                    Some(best.into_iter().map(Finding::from).collect());
                self.questions[place].unjudged = true;
            }
        }
    }

    /// The question's findings in their places, less those that are not on their saved pages.
    fn sound_findings<'a>(
        &self,
        question: &'a Question,
        report: &mut Report,
    ) -> Vec<Option<&'a Finding>> {
        let check = |finding: &'a Finding| {
            let page = &self.pages[finding.page];
            let is_sound = report.holds(page, &finding.quote);
            if !is_sound {
                report.note(&say!("note-lost-quote", address = &page.address));
            }
            is_sound.then_some(finding)
        };
        question.findings().iter().map(check).collect()
    }

    fn line(&self, Statement { text, basis }: &Statement, report: &mut Report) -> String {
        let quotes = basis.iter().map(|finding| (&self.pages[finding.page], &*finding.quote));
        match basis.is_empty() {
            true => format!("{} *({})*", plain(text), say!("report-unverified")),
            false => format!("{} {}", plain(text), report.cite(quotes)),
        }
    }

    /// It comes of counting, and not of a model's opinion of itself.
    fn confidence(
        &self,
        question: &str,
        shown: &[Statement],
        unjudged: bool,
        removed: usize,
    ) -> String {
        let findings = shown.iter().flat_map(|statement| &statement.basis);
        let pages: BTreeSet<usize> = findings.map(|finding| finding.page).collect();
        let sites: BTreeSet<String> =
            pages.iter().map(|&place| page::name(&self.pages[place].address)).collect();
        let doubts = removed + shown.iter().filter(|statement| statement.basis.is_empty()).count();
        let level = match (pages.len(), sites.len(), doubts) {
            _ if unjudged => "ranked",
            (3.., 2.., 0) => "high",
            (2.., _, _) => "medium",
            _ => "low",
        };
        say!(
            "confidence",
            question = question,
            level = level,
            pages = pages.len(),
            sites = sites.len(),
            doubts = doubts
        )
    }
}

/// The sentences of the model's answer that may be shown, and how many may not.
fn statements<'a>(
    question: &Question,
    findings: &[Option<&'a Finding>],
    report: &mut Report,
) -> (Vec<Statement<'a>>, usize) {
    let (mut kept, mut removed) = (Vec::<Statement>::new(), 0);
    for (text, numbers) in replies::sentences(question.answer.as_deref().unwrap_or_default()) {
        if kept.iter().any(|earlier| earlier.text == text) {
            continue;
        }
        match basis(&text, &numbers, findings) {
            Ok(basis) => kept.push(Statement { text, basis }),
            Err(Flaw::Wording) if !numbers.is_empty() => {
                kept.push(Statement { text, basis: vec![] })
            }
            Err(flaw) => {
                removed += 1;
                report.note(&say!(
                    "note-removed",
                    question = &question.text,
                    reason = flaw.describe()
                ));
            }
        }
    }
    (kept, removed)
}

/// The findings that `text` cites by these `numbers` if it stands on them, or else the one or two
/// that it does stand on, since a small model cites wrongly or not at all.
fn basis<'a>(
    text: &str,
    numbers: &[usize],
    findings: &[Option<&'a Finding>],
) -> Result<Vec<&'a Finding>, Flaw> {
    let check = |basis: Vec<&'a Finding>| {
        let quotes: Vec<&str> = basis.iter().map(|finding| &*finding.quote).collect();
        evidence::check(text, &quotes).map(|()| basis)
    };
    let cited = numbers.iter().filter_map(|number| *findings.get(number.checked_sub(1)?)?);
    let mut nearest: Vec<&Finding> = findings.iter().flatten().copied().collect();
    let nearness = |finding: &Finding| passages::shared(text, &finding.quote);
    nearest.sort_by(|one, other| nearness(other).total_cmp(&nearness(one)));
    let guess = |count: usize| check(nearest.iter().take(count).copied().collect());
    check(cited.collect()).or_else(|flaw| {
        guess(1)
            .or_else(|_| guess(2))
            .map_err(|other| if numbers.is_empty() { other } else { flaw })
    })
}
