//! The last stage, which needs no model: checks each sentence, and lays out what stands.

use std::collections::BTreeSet;

use super::{DIGEST, Finding, Question, Research, replies};
use crate::language::ENGLISH;
use crate::language::passages;
use crate::language::wording::short_line;
use crate::say;
use crate::tasks::Ending;
use crate::tasks::evidence::{self, Flaw};
use crate::tasks::report::{Report, plain};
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
            let (prose, removed) = statements(question, &findings, report);
            let list = left_over(question, &findings, &prose);
            research.section(&heading, &prose, &list, report);
            let first = prose.iter().find(|statement| !statement.basis.is_empty());
            let passage = || Some(say!("summary-passage", text = &list.first()?.text));
            summary = summary.or(first.map(|statement| statement.text.clone()).or_else(passage));
            let shown: Vec<Statement> = prose.into_iter().chain(list).collect();
            confidence.push(research.confidence(&heading, &shown, question.unjudged, removed));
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
            summary: short_line(
                &summary.unwrap_or_else(|| say!("report-nothing")),
                LONGEST_SUMMARY,
            ),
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

    fn section(&self, heading: &str, prose: &[Statement], list: &[Statement], report: &mut Report) {
        report.heading(heading);
        let lead_in = format!("{}\n\n- ", say!("report-findings"));
        for (statements, before, between) in [(prose, "", "\n"), (list, &*lead_in, "\n- ")] {
            let lines: Vec<String> = statements.iter().map(|one| self.line(one, report)).collect();
            if !lines.is_empty() {
                report.paragraph(&format!("{before}{}", lines.join(between)));
            }
        }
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
    let mut after_a_gap = false;
    for (text, numbers) in replies::sentences(question.answer.as_deref().unwrap_or_default()) {
        // "These symptoms" would seem to be about some other sentence than the one that has gone.
        let opening = text.split(' ').next().unwrap_or_default().to_lowercase();
        let dangles = after_a_gap && ENGLISH.is("references", &opening);
        if dangles || kept.iter().any(|earlier| earlier.text == text) {
            continue;
        }
        after_a_gap = false;
        let held_close = |basis: Vec<&'a Finding>| {
            let quotes: Vec<&str> = basis.iter().map(|finding| &*finding.quote).collect();
            let passes = !question.by_a_small_model
                || evidence::keeps_close(&text, &quotes, &report.task.request);
            if passes { Ok(basis) } else { Err(Flaw::Wording) }
        };
        match basis(&text, &numbers, findings).and_then(held_close) {
            Ok(basis) => kept.push(Statement { text, basis }),
            Err(Flaw::Wording) if !numbers.is_empty() && !question.by_a_small_model => {
                kept.push(Statement { text, basis: vec![] })
            }
            Err(flaw) => {
                (removed, after_a_gap) = (removed + 1, true);
                report.note(&say!(
                    "note-removed",
                    question = &question.text,
                    reason = flaw.describe()
                ));
            }
        }
    }
    if kept.iter().all(|statement| statement.basis.is_empty()) {
        return (vec![], removed + kept.len());
    }
    (kept, removed)
}

/// The findings to list after the `prose`. What a larger model left out, it has judged needless.
fn left_over<'a>(
    question: &Question,
    findings: &[Option<&'a Finding>],
    prose: &[Statement],
) -> Vec<Statement<'a>> {
    let is_cited = |finding: &Finding| {
        prose
            .iter()
            .flat_map(|statement| &statement.basis)
            .any(|cited| cited.quote == finding.quote)
    };
    (findings.iter().flatten())
        .filter(|finding| prose.is_empty() || (question.by_a_small_model && !is_cited(finding)))
        .map(|finding| Statement { text: finding.claim.clone(), basis: vec![*finding] })
        .collect()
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
