//! Carries out a model's actions, under the rules on what may be typed and where it may go.

use std::collections::HashSet;
use std::time::Duration;

use super::action::Action;
use super::deed::{Deed, Stop, parsed};
use super::{Browse, Desk};
use crate::browser::page::{Control, Gesture, Handle};
use crate::browser::view::View;
use crate::browser::{guard, places};
use crate::language::wording::short_line;
use crate::say;
use crate::tasks::Awaited;

const LONGEST_LINE: usize = 400;
const MOMENT: Duration = Duration::from_secs(2);

pub struct Hands<'a> {
    pub state: &'a mut Browse,
    pub desk: &'a Desk,
    /// What the model saw.
    pub view: &'a View,
}

impl Hands<'_> {
    /// Returns a line for the log.
    pub async fn take(&mut self, action: Action) -> Result<String, Stop> {
        let (browser, tab) = (&*self.desk.browser, self.state.tab.clone());
        match action {
            Action::Go { url } => self.go(&url).await,
            Action::Click { control, pause } => {
                let caution = pause.unwrap_or_default().then_some("asked");
                let name = self.touch(control, Gesture::Click, caution).await?;
                Ok(say!("browser-did-click", name = name))
            }
            Action::Type { control, text, enter } => {
                let caution = self.may_type(control, &text).await?;
                let name = self.touch(control, Gesture::Type(text.clone()), caution).await?;
                let line =
                    say!("browser-did-put", text = short_line(&text, LONGEST_LINE), name = &name);
                if enter != Some(true) {
                    return Ok(line);
                }
                self.state.record(line);
                self.touch(control, Gesture::Enter, None).await?;
                Ok(say!("browser-did-enter", name = name))
            }
            Action::Select { control, option } => {
                let name = self.touch(control, Gesture::Select(option.clone()), None).await?;
                Ok(say!("browser-did-put", text = short_line(&option, LONGEST_LINE), name = name))
            }
            Action::Fill { control, saved } => self.fill(control, saved).await,
            Action::Scroll { part, words } => self.scroll(part, words).await,
            Action::Tab { number } => {
                let chosen =
                    browser.tabs(&self.state.first_tab).into_iter().nth(number.wrapping_sub(1));
                self.state.tab = chosen.ok_or_else(|| say!("browser-no-such", number = number))?;
                browser.show(&self.state.tab);
                Ok(say!("browser-did-tab", number = number))
            }
            Action::Back {} => {
                browser.back(&tab).await?;
                browser.settle().await;
                Ok(say!("browser-did-back"))
            }
            Action::Wait {} => {
                tokio::time::sleep(MOMENT).await;
                Ok(say!("browser-did-wait"))
            }
            Action::Note { text } => {
                Ok(say!("browser-did-note", text = short_line(&text, LONGEST_LINE)))
            }
            Action::Ask { question } => {
                let question = say!("browser-asks", question = short_line(&question, LONGEST_LINE));
                Err(Stop::Waits(Awaited::Help, question, None))
            }
        }
    }

    /// Once the model has read outside text, an address that it makes up could carry that text away.
    async fn go(&mut self, address: &str) -> Result<String, Stop> {
        let url = parsed(address)?;
        places::screen(&url, &self.desk.settings.browser)?;
        if !self.state.has_read && self.desk.named.is_empty() {
            self.state.sites.push(places::site(&url).into());
        }
        let is_supplied =
            self.desk.named.contains(&url) || self.state.found.contains(&url.to_string());
        let is_known = is_supplied || !self.state.has_read || self.is_the_tasks(url.as_str());
        let deed = Deed::Go { tab: self.state.tab.clone(), address: url.to_string() };
        deed.attempt(&self.desk.browser, (!is_known).then_some("elsewhere")).await?;
        Ok(say!("browser-did-go", address = short_line(url.as_str(), LONGEST_LINE)))
    }

    fn is_the_tasks(&self, address: &str) -> bool {
        let named = self.desk.named.iter().map(places::site);
        let mut sites = named.chain(self.state.sites.iter().map(String::as_str));
        parsed(address).is_ok_and(|url| sites.any(|site| places::is_within(&url, site)))
    }

    fn control(&self, number: usize) -> Result<(Handle, &Control), String> {
        self.view.control(number).ok_or_else(|| say!("browser-no-such", number = number))
    }

    /// Returns the control's name.
    async fn touch(
        &self,
        number: usize,
        gesture: Gesture,
        caution: Option<&'static str>,
    ) -> Result<String, Stop> {
        let (handle, seen) = self.control(number)?;
        let now = self.desk.browser.inspect(&handle).await?.control;
        let fits = match gesture {
            Gesture::Click => now.role != "file",
            Gesture::Enter | Gesture::Type(_) => now.role == "field",
            Gesture::Select(_) => now.role == "select",
            Gesture::Upload(_) => now.role == "file",
        };
        if now.name != seen.name {
            return Err(say!("browser-control-gone").into());
        } else if !fits || now.disabled {
            return Err(say!("browser-control-refused").into());
        }
        Deed::Touch { handle, gesture }.attempt(&self.desk.browser, caution).await?;
        Ok(short_line(&now.name, LONGEST_LINE / 4))
    }

    /// A fact about the user must be in their own words. So must anything for another site, or it waits.
    async fn may_type(&self, number: usize, text: &str) -> Result<Option<&'static str>, Stop> {
        let facts = self.desk.browser.inspect(&self.control(number)?.0).await?;
        let is_the_users = words(text).is_subset(&words(&self.desk.user_said));
        let is_date = chrono::NaiveDate::parse_from_str(text, "%F").is_ok();
        match is_the_users {
            // The guard hands such a field over.
            _ if guard::is_secret(&facts.control) => Ok(None),
            false if guard::is_personal(&facts.control) => Err(say!("browser-invented").into()),
            false if !is_date && !self.is_the_tasks(&facts.address) => Ok(Some("elsewhere")),
            _ => Ok(None),
        }
    }

    async fn fill(&mut self, number: usize, saved: String) -> Result<String, Stop> {
        let facts = self.desk.browser.inspect(&self.control(number)?.0).await?;
        let action = facts
            .form
            .as_ref()
            .map(|form| &form.action)
            .filter(|action| action.starts_with("http"));
        let mut places = [&self.view.page.address, &facts.address].into_iter().chain(action);
        if let Some(other) = places.find(|address| !self.is_the_tasks(address)) {
            return Err(say!("browser-other-site", site = places::site(&parsed(other)?)).into());
        }
        let (profile, detail) =
            (&self.desk.profile, self.desk.profile.details.get(&saved).cloned());
        let gesture = match &*facts.control.role {
            "file" => profile.file(&saved).map(Gesture::Upload),
            "select" => detail.map(Gesture::Select),
            _ => detail.map(Gesture::Type),
        };
        let gesture = gesture.ok_or_else(|| say!("browser-not-saved", name = &saved))?;
        self.state.filled.push(saved.clone());
        let name = self.touch(number, gesture, None).await?;
        Ok(say!("browser-did-put", text = format!("{{{saved}}}"), name = name))
    }

    async fn scroll(&mut self, part: Option<usize>, words: Option<String>) -> Result<String, Stop> {
        let from = self.state.part;
        self.state.part = match (words.filter(|words| !words.is_empty()), part) {
            (Some(words), _) => {
                self.view.find(&words, from).ok_or_else(|| say!("browser-no-words"))?
            }
            (_, Some(part)) => part.saturating_sub(1),
            _ => from + 1,
        };
        // So that the user can follow, and the page loads what comes next.
        if let Some(start) = self.view.start_of(self.state.part) {
            self.desk.browser.reveal(&start).await?;
        }
        Ok(say!("browser-did-scroll", part = self.state.part.min(self.view.last_part()) + 1))
    }
}

fn words(text: &str) -> HashSet<String> {
    let words = text.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}
