//! The browser agent: it looks at the page, asks a model, acts, and stops where a person is needed.

mod action;
mod deed;
mod hands;
mod prompt;

use std::sync::Arc;

use reqwest::Url;
use serde::{Deserialize, Serialize};

use self::action::Action;
use self::deed::{Deed, Stop};
use self::hands::Hands;
use super::grant::SEARCH;
use super::report::{Report, plain};
use super::work::Step;
use super::{Awaited, Ending, Halt, Means, Task, Whose};
use crate::browser::profile::Profile;
use crate::browser::view::View;
use crate::browser::{Actor, Browser, guard, places};
use crate::config::Settings;
use crate::language::wording::short_line;
use crate::llm::ToolCall;
use crate::say;

const MOST_CALLS: usize = 12;
const MOST_FOUND: usize = 100;
const LONGEST_ANSWER: usize = 8000;
const LONGEST_SUMMARY: usize = 300;
const DOWNLOADS: &str = "downloads";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Browse {
    first_tab: String,
    tab: String,
    /// The page that was last shown, and which part of it is wanted.
    address: String,
    part: usize,
    /// What was shown of that page, and of the one before.
    shown: String,
    earlier: String,
    /// What has been done and has gone wrong, a line each.
    log: Vec<String>,
    /// Whether the model has been shown any text from outside.
    has_read: bool,
    /// The sites that the task is about, beside those that the user named.
    sites: Vec<String>,
    /// The addresses that searches gave.
    found: Vec<String>,
    /// The entries of the profile that have been used.
    filled: Vec<String>,
    waiting: Option<(Awaited, String, Option<Box<Deed>>)>,
    /// Its last words, and whether it failed.
    ending: Option<(String, bool)>,
}

/// What a step works with.
struct Desk {
    browser: Arc<Browser>,
    settings: Arc<Settings>,
    profile: Profile,
    user_said: String,
    /// The addresses in that.
    named: Vec<Url>,
}

impl Desk {
    async fn set_up(step: &Step<'_, impl Means>) -> Result<Self, String> {
        let place = step.means.workplace().ok_or_else(|| say!("browser-no-start"))?;
        let profile = Profile::load(place.paths.config()).await?;
        let the_users = step.task.browser == Some(Whose::Users);
        let browser = place.browser.open(the_users, &place.settings, &place.paths.data).await?;
        browser.act_as(Actor::Agent);
        browser.download_to(&step.folder.0.join(DOWNLOADS));
        let user_said = format!("{}\n{}", step.task.request, step.task.steering.join("\n"));
        Ok(Self {
            browser,
            settings: place.settings,
            profile,
            named: places::named_in(&user_said),
            user_said,
        })
    }
}

impl Browse {
    pub fn steer(&mut self) {
        self.ending = None;
    }

    pub fn activity(&self) -> Option<String> {
        let last = self.log.last().map(|line| short_line(line, LONGEST_SUMMARY));
        self.ending.is_none().then(|| last.unwrap_or_else(|| say!("doing-browser")))
    }

    pub fn awaits(&self) -> Option<(Awaited, String)> {
        self.waiting.as_ref().map(|(awaited, question, _)| (*awaited, question.clone()))
    }

    fn record(&mut self, line: String) {
        self.log.push(line);
    }

    pub async fn step(&mut self, step: &mut Step<'_, impl Means>) -> Result<(), Halt> {
        let room = step.means.model().ok_or_else(|| Halt::NoModel(say!("task-needs-model")))?.room;
        let (waited, desk) = (self.waiting.take(), Desk::set_up(step).await);
        let desk = match desk {
            Ok(desk) => desk,
            Err(reason) => {
                self.ending = Some((reason, true));
                return Ok(());
            }
        };
        let (browser, tabs) = (&*desk.browser, desk.browser.tabs(&self.first_tab));
        let outcome = match (waited, tabs.last()) {
            (_, None) => self.open_tab(&desk).await,
            // A step of its own, so that no failure of the model can have it taken twice.
            (Some((_, question, Some(deed))), _) if step.task.confirmed => {
                let line = say!("browser-did-confirmed", step = first_line(&question));
                deed.confirmed(browser).await.map(|()| self.record(line))
            }
            (waited, Some(newest)) => {
                if let Some((awaited, question, _)) = waited {
                    browser.drop_held();
                    let helped = (awaited == Awaited::Help).to_string();
                    self.record(say!(
                        "browser-waited",
                        step = first_line(&question),
                        helped = helped
                    ));
                }
                if !tabs.contains(&self.tab) {
                    self.tab = newest.clone();
                }
                self.turn(&desk, room, step).await?
            }
        };
        self.log.extend(browser.take_news());
        // A link that opens a tab is followed there.
        let opened = browser.tabs(&self.first_tab).pop().filter(|newest| !tabs.contains(newest));
        self.tab = opened.unwrap_or(self.tab.clone());
        match outcome {
            Ok(()) => {}
            Err(Stop::Failed(reason)) => self.record(say!("browser-failed", reason = reason)),
            Err(Stop::Waits(awaited, question, deed)) => {
                browser.show(&self.tab);
                self.waiting = Some((awaited, question, deed));
            }
        }
        Ok(())
    }

    /// At the start, and if the user has closed the tab or Jarvis has restarted.
    async fn open_tab(&mut self, desk: &Desk) -> Result<(), Stop> {
        let (browser, is_first) = (&desk.browser, self.first_tab.is_empty());
        browser.drop_held();
        let points_to_one =
            is_first && desk.named.is_empty() && guard::has("this", &desk.user_said);
        self.first_tab = match browser.open_page().await.filter(|_| points_to_one) {
            Some((tab, address)) => {
                self.sites.push(places::site(&deed::parsed(&address)?).into());
                tab
            }
            None => browser.new_tab().await?,
        };
        self.tab = self.first_tab.clone();
        self.log.extend((!is_first).then(|| say!("browser-reopened")));
        match desk.named.first().filter(|_| is_first) {
            Some(url) => {
                let deed = Deed::Go { tab: self.tab.clone(), address: url.to_string() };
                unless_held(browser, deed.attempt(browser, None)).await?;
                self.record(say!("browser-did-go", address = url.as_str()));
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// One answer of the model's, and its actions up to the first that fails or changes the page.
    async fn turn(
        &mut self,
        desk: &Desk,
        room: usize,
        step: &mut Step<'_, impl Means>,
    ) -> Result<Result<(), Stop>, Halt> {
        let browser = &*desk.browser;
        let page = match unless_held(browser, async { Ok(browser.look(&self.tab).await?) }).await {
            Ok(page) => page,
            Err(Stop::Failed(reason)) => {
                self.record(say!("browser-failed", reason = reason));
                Default::default()
            }
            Err(waits) => return Ok(Err(waits)),
        };
        let view = View::new(page, room / 4, desk.profile.mask(&self.filled));
        let is_last = step.left <= 2 || step.task.must_hurry();
        let prompt = self.prompt(&view, desk, room, is_last, step).await;
        let answer = step.ask(&prompt, LONGEST_ANSWER).await?.unwrap_or_default();
        if answer.calls.is_empty() || is_last {
            let is_blank = answer.text.trim().is_empty();
            self.ending =
                Some((if is_blank { say!("report-no-write-up") } else { answer.text }, is_blank));
            return Ok(Ok(()));
        }
        // The numbers in each call are those of the page that the model saw.
        let mut seen = None;
        for call in answer.calls.iter().take(MOST_CALLS) {
            if answer.calls.len() > 1 {
                let now = (self.tab.clone(), browser.about(&self.tab).await.map(|about| about.1));
                if *seen.get_or_insert_with(|| now.clone()) != now {
                    break;
                }
            }
            match unless_held(browser, self.take(call, &view, desk, step.means)).await {
                Ok(line) => self.record(line),
                Err(stop) => return Ok(Err(stop)),
            }
        }
        Ok(Ok(()))
    }

    async fn take(
        &mut self,
        call: &ToolCall,
        view: &View,
        desk: &Desk,
        means: &impl Means,
    ) -> Result<String, Stop> {
        if call.name != SEARCH {
            let action =
                Action::read(call).map_err(|error| say!("malformed", error = error.to_string()))?;
            return Hands { state: self, desk, view }.take(action).await;
        }
        let query = call.arguments["query"].as_str().unwrap_or_default();
        let found = means.search(query).await.map_err(|setback| setback.reason)?;
        let line = say!("browser-did-search", query = query, addresses = found.join(" "));
        self.has_read = true;
        self.found.extend(found);
        self.found.drain(..self.found.len().saturating_sub(MOST_FOUND));
        Ok(line)
    }

    pub fn conclude(&self, task: &Task, report: &mut Report) -> Ending {
        let unfinished = (say!("browser-unfinished", steps = task.budget.steps), true);
        let (text, failed) = self.ending.clone().unwrap_or(unfinished);
        if !failed {
            report.paragraph(&say!("report-browser"));
        }
        text.lines()
            .filter(|line| !line.trim().is_empty())
            .for_each(|line| report.paragraph(&plain(line)));
        let downloads =
            std::fs::read_dir(report.folder().0.join(DOWNLOADS)).into_iter().flatten().flatten();
        let downloads: Vec<String> =
            downloads.map(|file| file.path().display().to_string()).collect();
        report.closing(&say!("report-downloads"), &downloads);
        report.closing(&say!("report-steps"), &self.log);
        let summary = short_line(&text, LONGEST_SUMMARY);
        let summary = if failed { summary } else { say!("browser-summary", text = summary) };
        Ending { summary, failed, is_news: true }
    }
}

/// While a page's request is held, the page may answer nothing.
async fn unless_held<T>(
    browser: &Browser,
    work: impl Future<Output = Result<T, Stop>>,
) -> Result<T, Stop> {
    tokio::select! {
        biased;
        held = browser.until_held() => Err(held.into()),
        outcome = work => outcome,
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
