//! Drives Chromium or Chrome over the DevTools protocol. `tasks::browse` is the agent that uses it.
//!
//! An error here is a sentence, for the model and the user alike.

mod devtools;
pub(crate) mod guard;
pub mod history;
pub mod launch;
pub(crate) mod page;
pub(crate) mod places;
pub(crate) mod profile;
mod relay;
pub(crate) mod view;
mod watchman;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::json;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use self::devtools::{Devtools, ROOT, text};
use self::relay::Relay;
pub(crate) use self::watchman::{Actor, Held};
use self::watchman::{Target, Watched};
use crate::config::Settings;
use crate::say;

/// A page is taken to have settled once it has asked for nothing for this long.
const QUIET: Duration = Duration::from_millis(40);
const BLANK: &str = "about:blank";
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// The browser that is in use, if any is.
#[derive(Default)]
pub struct Slot(Mutex<Option<Arc<Browser>>>);

/// A connection to a browser. Jarvis's own quits when this is dropped.
pub(crate) struct Browser {
    devtools: Devtools,
    watched: watch::Sender<Watched>,
    is_the_users: bool,
    /// Whether it stays after a task, for the user to see.
    stays: bool,
    _relay: Option<Relay>,
}

impl Slot {
    fn held(&self) -> MutexGuard<'_, Option<Arc<Browser>>> {
        self.0.lock().expect("nothing panics with it")
    }

    /// Jarvis's own browser, with its profile in `data`, or else the user's.
    pub(crate) async fn open(
        &self,
        the_users: bool,
        settings: &Arc<Settings>,
        data: &Path,
    ) -> Result<Arc<Browser>, String> {
        let serves = |old: &Arc<Browser>| old.devtools.is_open() && old.is_the_users == the_users;
        let old = self.held().clone().filter(serves);
        let browser = match old {
            Some(browser) => browser,
            None => Browser::connect(the_users, settings, data).await?,
        };
        browser.watched.send_modify(|watched| {
            watched.settings = settings.clone();
            watched.public.clear();
        });
        *self.held() = Some(browser.clone());
        Ok(browser)
    }

    /// Gives the browser to the user, as it is.
    pub fn hand_over(&self) {
        self.held().iter().for_each(|browser| browser.act_as(Actor::User));
    }

    /// The same, when no task needs it any more. What was never confirmed is dropped.
    pub fn release(&self) {
        self.hand_over();
        if let Some(browser) = &*self.held() {
            browser.drop_held();
            browser.set_downloads(json!({"behavior": "default"}));
        }
        self.held().take_if(|browser| !browser.stays);
    }
}

impl Browser {
    async fn connect(
        the_users: bool,
        settings: &Arc<Settings>,
        data: &Path,
    ) -> Result<Arc<Self>, String> {
        if the_users && settings.browser.attach.is_empty() {
            return Err(say!("browser-attach-off"));
        }
        let (watched, mut relay) = (watch::Sender::<Watched>::default(), None);
        watched.send_modify(|watched| watched.settings = settings.clone());
        let connecting = async {
            if the_users {
                return launch::attach(&settings.browser.attach).await;
            }
            let relay = relay.insert(Relay::open(watched.subscribe()).await?);
            launch::start(&settings.browser, &data.join("browser"), relay.address).await
        };
        let (devtools, events) = connecting
            .await
            .map_err(|error| say!("browser-unreached", error = format!("{error:#}")))?;
        let stays = settings.browser.visible && !the_users;
        let browser =
            Arc::new(Self { devtools, watched, is_the_users: the_users, stays, _relay: relay });
        tokio::spawn(watchman::run(Arc::downgrade(&browser), events));
        if !the_users {
            let started = browser.devtools.ask(ROOT, "Fetch.enable", json!({})).await;
            started.map_err(|_| say!("browser-no-start"))?;
        }
        browser.devtools.ask(ROOT, "Target.setAutoAttach", watchman::auto_attach()).await?;
        Ok(browser)
    }

    /// Where downloads go, until the browser is released.
    pub fn download_to(&self, folder: &Path) {
        let path = folder.to_string_lossy();
        self.set_downloads(
            json!({"behavior": "allow", "downloadPath": path, "eventsEnabled": true}),
        );
    }

    /// The user's own browser keeps its own setting.
    fn set_downloads(&self, wish: serde_json::Value) {
        if !self.is_the_users {
            self.devtools.tell(ROOT, "Browser.setDownloadBehavior", wish);
        }
    }

    /// An empty tab's name.
    pub async fn new_tab(&self) -> Result<String, String> {
        let tab = match self.first_tab().await? {
            Some(tab) => tab,
            None => {
                let made =
                    self.devtools.ask(ROOT, "Target.createTarget", json!({"url": BLANK})).await?;
                text(&made["targetId"]).into()
            }
        };
        self.watched.send_modify(|watched| watched.opened.push(tab.clone()));
        // It was let go at first, since it could have been one of the user's.
        if self.is_the_users {
            self.devtools.tell(
                ROOT,
                "Target.attachToTarget",
                json!({"targetId": tab, "flatten": true}),
            );
        }
        let mut watched = self.watched.subscribe();
        let adopted =
            watched.wait_for(|watched| watched.targets.iter().any(|target| target.id == tab));
        timeout(LONGEST_WAIT, adopted).await.map(drop).map_err(|_| say!("browser-slow"))?;
        // Chromium can crash a tab that is sent somewhere before its process has started.
        self.devtools.ask(&self.session(&tab)?, "Page.getFrameTree", json!({})).await?;
        Ok(tab)
    }

    /// The one that Jarvis's own browser starts with, unless it has been used.
    async fn first_tab(&self) -> Result<Option<String>, String> {
        if self.is_the_users || !self.watched.borrow().opened.is_empty() {
            return Ok(None);
        }
        let all = self.devtools.ask(ROOT, "Target.getTargets", json!({})).await?;
        let mut all = all["targetInfos"].as_array().into_iter().flatten();
        let blank = all.find(|target| target["type"] == "page" && target["url"] == BLANK);
        Ok(blank.map(|target| text(&target["targetId"]).into()))
    }

    /// The newest tab of Jarvis's own browser that shows a page, and that page's address.
    pub async fn open_page(&self) -> Option<(String, String)> {
        let tabs: Vec<String> =
            self.watched.borrow().targets.iter().map(|target| target.tab.clone()).collect();
        for tab in tabs.into_iter().rev() {
            let (_, address) = self.about(&tab).await.unwrap_or_default();
            if address.starts_with("http") {
                return Some((tab, address));
            }
        }
        None
    }

    /// The tab `first` and those that it led to, oldest first, while they are open.
    pub fn tabs(&self, first: &str) -> Vec<String> {
        let is_kin = |target: &&Target| {
            target.id == target.tab && (target.ancestor == first || target.id == first)
        };
        self.watched
            .borrow()
            .targets
            .iter()
            .filter(is_kin)
            .map(|target| target.id.clone())
            .collect()
    }

    /// A tab's title and address.
    pub async fn about(&self, tab: &str) -> Result<(String, String), String> {
        let found =
            self.devtools.ask(ROOT, "Target.getTargetInfo", json!({"targetId": tab})).await?;
        Ok((text(&found["targetInfo"]["title"]).into(), text(&found["targetInfo"]["url"]).into()))
    }

    pub fn show(&self, tab: &str) {
        self.devtools.tell(ROOT, "Target.activateTarget", json!({"targetId": tab}));
    }

    pub async fn go(&self, tab: &str, address: &reqwest::Url) -> Result<(), String> {
        watchman::permit(self, address).await?;
        let wish = json!({"url": address.as_str()});
        let went = self.devtools.ask(&self.session(tab)?, "Page.navigate", wish).await?;
        match went["errorText"].as_str().filter(|_| went["isDownload"] != true) {
            Some(error) => Err(say!("browser-error", error = error)),
            None => Ok(()),
        }
    }

    pub async fn back(&self, tab: &str) -> Result<(), String> {
        let wish = json!({"expression": "history.back()"});
        self.devtools.ask(&self.session(tab)?, "Runtime.evaluate", wish).await.map(drop)
    }

    fn session(&self, tab: &str) -> Result<String, String> {
        let watched = self.watched.borrow();
        let target = watched.targets.iter().find(|target| target.id == tab);
        target.map(|target| target.session.clone()).ok_or_else(|| say!("browser-closed"))
    }

    /// Waits until what the last action began has loaded.
    pub async fn settle(&self) {
        self.settle_from(Instant::now()).await;
    }

    async fn settle_from(&self, began: Instant) {
        let mut watched = self.watched.subscribe();
        let settled = async {
            loop {
                let until = {
                    let now = watched.borrow_and_update();
                    let quiet = now.stirred.map_or(began, |stirred| stirred.max(began)) + QUIET;
                    now.loading.values().copied().fold(quiet, Instant::max)
                };
                tokio::select! { () = sleep_until(until) => break, _ = watched.changed() => {} }
            }
        };
        timeout_at(began + LONGEST_WAIT, settled).await.ok();
    }

    pub fn act_as(&self, actor: Actor) {
        self.watched.send_modify(|watched| watched.actor = actor);
    }

    /// The sentences on what has happened unasked, each given once.
    pub fn take_news(&self) -> Vec<String> {
        let mut news = vec![];
        self.watched.send_modify(|watched| news = std::mem::take(&mut watched.news));
        news
    }

    /// The question that a page asked in the last action, and that got a no.
    pub fn take_declined(&self) -> Option<String> {
        let mut declined = None;
        self.watched.send_modify(|watched| declined = watched.declined.take());
        declined
    }

    /// Waits until a page tries to send something that nobody has confirmed.
    pub async fn until_held(&self) -> Held {
        let mut watched = self.watched.subscribe();
        let now = watched.wait_for(|watched| !watched.held.is_empty()).await;
        now.expect("this has the sender").held[0].clone()
    }

    /// Lets that one request go, if it is still there.
    pub fn pass_held(&self, id: &str) -> bool {
        self.watched.send_if_modified(|watched| {
            let held = watched.held.extract_if(.., |held| held.id == id).next();
            held.inspect(|held| self.settle_request(&held.session, id, true)).is_some()
        })
    }

    pub fn drop_held(&self) {
        self.watched.send_modify(|watched| {
            watched
                .held
                .drain(..)
                .for_each(|held| self.settle_request(&held.session, &held.id, false));
        });
    }

    /// One that is aborted leaves the page as it was.
    fn settle_request(&self, session: &str, id: &str, passes: bool) {
        let (method, params) = match passes {
            true => ("Fetch.continueRequest", json!({"requestId": id})),
            false => ("Fetch.failRequest", json!({"requestId": id, "errorReason": "Aborted"})),
        };
        self.devtools.tell(session, method, params);
    }
}
