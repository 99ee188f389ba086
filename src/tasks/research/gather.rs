//! Searches for a question, and reads what is found. A search gives only addresses, never evidence.

use std::io;
use std::time::Duration;

use futures_util::future::join_all;

use super::Research;
use super::rank::{self, Passage};
use crate::language::passages;
use crate::language::wording::one_line;
use crate::say;
use crate::tasks::work::Step;
use crate::tasks::{Folder, Means, Setback};

const MOST_PAGES: usize = 60;
const MOST_AT_ONCE: usize = 8;
const LONGEST_QUERY: usize = 300;
/// Before each new try of a search that was turned away.
const WAITS: [Duration; 3] =
    [Duration::from_secs(2), Duration::from_secs(10), Duration::from_secs(30)];

impl Research {
    pub(super) async fn gather(
        &mut self,
        place: usize,
        step: &mut Step<'_, impl Means>,
    ) -> io::Result<()> {
        let question = self.questions[place].text.clone();
        // Only the user's own words give addresses, so that a page cannot have a model make one up.
        let own = [&step.task.request].into_iter().chain(&step.task.steering);
        let mut addresses: Vec<String> = own.flat_map(|text| addresses_in(text)).collect();
        match search(&query(&question, &step.task.request), step.means).await {
            Ok(found) => addresses.extend(found),
            Err(reason) => step.note(&say!("note-no-search", question = question, reason = reason)),
        }
        let already = self.tried.len();
        for address in addresses {
            if !self.tried.contains(&address)
                && self.tried.len() < MOST_PAGES.min(already + MOST_AT_ONCE)
            {
                self.tried.push(address);
            }
        }
        if self.tried.len() >= MOST_PAGES {
            step.note(&say!("note-enough-pages", count = MOST_PAGES));
        }
        let (new, means) = (&self.tried[already..], step.means);
        let documents = join_all(new.iter().map(|address| means.read(address, address))).await;
        for (address, document) in new.iter().zip(documents) {
            match document {
                Err(reason) => step.note(&say!("note-unread", address = address, reason = reason)),
                Ok(document) => {
                    let (page, _) = step.keep(address, document).await?;
                    if self.pages.iter().all(|other| other.file != page.file) {
                        self.pages.push(page);
                    }
                }
            }
        }
        self.questions[place].searched = true;
        Ok(())
    }

    /// The passages of all the saved pages that best answer a question, less any in use. This blocks.
    pub(super) fn best(
        &self,
        place: usize,
        topic: &str,
        most: usize,
        folder: &Folder,
    ) -> Vec<Passage> {
        let pages = self
            .pages
            .iter()
            .map(|page| (&*page.title, folder.text(&page.file).unwrap_or_default()));
        let findings = self.questions.iter().flat_map(|question| question.findings());
        let taken: Vec<String> = findings.map(|finding| finding.quote.clone()).collect();
        let about = (words_of(&self.questions[place].text), words_of(topic));
        rank::best(&pages.collect::<Vec<_>>(), (&about.0, &about.1), &taken, most)
    }
}

async fn search(query: &str, means: &impl Means) -> Result<Vec<String>, String> {
    if query.is_empty() {
        return Ok(vec![]);
    }
    for wait in WAITS {
        match means.search(query).await {
            Err(Setback { may_pass: true, .. }) => tokio::time::sleep(wait).await,
            outcome => return outcome.map_err(|setback| setback.reason),
        }
    }
    means.search(query).await.map_err(|setback| setback.reason)
}

/// "Prices in euros" needs the request beside it.
fn query(question: &str, request: &str) -> String {
    let (question, request) = (words_of(question), words_of(request));
    let stands_alone = passages::shared(&request, &question) >= 0.3;
    let query = if stands_alone { question } else { one_line(&format!("{question} {request}")) };
    query.chars().take(LONGEST_QUERY).collect()
}

fn is_address(word: &str) -> bool {
    word.contains("://")
}

fn addresses_in(text: &str) -> impl Iterator<Item = String> {
    let bare = |word: &str| {
        word.trim_start_matches(['(', '<']).trim_end_matches([',', '.', ';', ')', '>']).into()
    };
    text.split_whitespace().filter(|word| is_address(word)).map(bare)
}

fn words_of(text: &str) -> String {
    text.split_whitespace().filter(|word| !is_address(word)).collect::<Vec<_>>().join(" ")
}
