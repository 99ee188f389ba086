//! Follows the browser's events: it adopts tabs and frames, and passes, holds or refuses each request.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use reqwest::Url;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::devtools::{Events, Incoming, ROOT, text};
use super::{Browser, guard, places};
use crate::config::Settings;
use crate::language::wording::short_line;
use crate::say;

/// How long a page, and anything that a page asks for, is waited for.
const PAGE_PATIENCE: Duration = Duration::from_secs(10);
const DATA_PATIENCE: Duration = Duration::from_secs(2);
const MOST_KEPT: usize = 10;
const LARGEST_DOWNLOAD: f64 = (1 << 30) as f64;

/// Who is acting, which decides what a page may send.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Actor {
    /// The user has the browser.
    #[default]
    User,
    /// The agent, in a step that should commit the user to nothing.
    Agent,
    /// The same, but the step may post a form that calls itself a search.
    Searcher,
    /// The agent, in a step that a person has confirmed.
    Sender,
}

/// What is known of the browser.
#[derive(Default)]
pub struct Watched {
    pub settings: Arc<Settings>,
    pub actor: Actor,
    /// The frame that the agent last acted in.
    pub frame: String,
    /// The tabs that Jarvis opened.
    pub opened: Vec<String>,
    /// The tabs and the frames with processes of their own, oldest first.
    pub targets: Vec<Target>,
    /// Requests that would send something, and that nobody has confirmed.
    pub held: Vec<Held>,
    /// The question of a dialog that was answered with no.
    pub declined: Option<String>,
    /// Sentences on what has happened unasked.
    pub news: Vec<String>,
    /// Until when each request, navigation or download that is under way is worth waiting for.
    pub loading: HashMap<String, Instant>,
    pub stirred: Option<Instant>,
    /// When a page was scrolled, until what that began has been waited for.
    pub scrolled: Option<Instant>,
    /// The origins that have been permitted during this step.
    pub public: HashSet<String>,
    downloads: HashMap<String, String>,
}

#[derive(Clone)]
pub struct Target {
    pub id: String,
    pub session: String,
    /// The tab that it is, or is in.
    pub tab: String,
    /// The first in the line of tabs that opened it.
    pub ancestor: String,
}

/// A request that is kept from leaving.
#[derive(Clone)]
pub struct Held {
    /// The browser's name for it.
    pub id: String,
    /// Its method and its address.
    pub summary: String,
    /// What it would send.
    pub body: String,
    pub(super) session: String,
}

impl Watched {
    fn report(&mut self, news: String) {
        if self.news.len() < MOST_KEPT && !self.news.contains(&news) {
            self.news.push(news);
        }
    }

    fn end_loading(&mut self, name: &str, now: Instant) {
        self.stirred = self.loading.remove(name).map(|_| now).or(self.stirred);
    }

    /// A control's label is only the page's word, so what the page then sends is judged too.
    fn must_hold(&self, paused: &Value, url: &Url) -> bool {
        let (request, frame) = (&paused["request"], text(&paused["frameId"]));
        let is_in_view =
            self.frame == frame || self.targets.iter().any(|target| target.tab == frame);
        let navigates = paused["resourceType"] == "Document" && is_in_view;
        match (self.actor, text(&request["method"])) {
            (Actor::User | Actor::Sender, _) => false,
            (_, "PUT" | "PATCH" | "DELETE") => true,
            (Actor::Agent, "POST") if navigates => true,
            (_, "POST") if guard::is_a_change(url, text(&request["postData"])) => true,
            _ => navigates && guard::of_address(url) != guard::Verdict::Free,
        }
    }
}

/// Ends with the browser.
pub async fn run(browser: Weak<Browser>, mut events: Events) {
    while let Some((event, browser)) = events.recv().await.zip(browser.upgrade()) {
        match &*event.method {
            "Target.attachedToTarget" => adopt(&browser, &event),
            "Fetch.requestPaused" => drop(tokio::spawn(judge(browser, event))),
            "Page.javascriptDialogOpening" => answer(&browser, &event),
            "Browser.downloadProgress" if is_too_large(&event.params) => {
                let wish = json!({"guid": event.params["guid"]});
                browser.devtools.tell(ROOT, "Browser.cancelDownload", wish);
            }
            _ => browser.watched.send_modify(|watched| note(watched, &event)),
        }
    }
}

fn is_too_large(download: &Value) -> bool {
    let is_over = |field: &str| download[field].as_f64() > Some(LARGEST_DOWNLOAD);
    download["state"] == "inProgress" && (is_over("totalBytes") || is_over("receivedBytes"))
}

/// Has each new tab or frame wait until it is watched.
pub fn auto_attach() -> Value {
    json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true})
}

fn adopt(browser: &Browser, Incoming { params, session_id: parent, .. }: &Incoming) {
    let (info, session) = (&params["targetInfo"], text(&params["sessionId"]));
    let id = text(&info["targetId"]);
    let tell = |method, params| browser.devtools.tell(session, method, params);
    let is_adopted = browser.watched.send_if_modified(|watched| {
        let known =
            |wanted: &dyn Fn(&Target) -> bool| watched.targets.iter().find(|old| wanted(old));
        let opener = known(&|target| target.id == info["openerId"]);
        let is_ours =
            !browser.is_the_users || opener.is_some() || watched.opened.iter().any(|own| own == id);
        let (tab, ancestor) =
            match (text(&info["type"]), known(&|target| target.session == *parent)) {
                _ if known(&|target| target.id == id).is_some() => return false,
                ("page", None) if is_ours => (id, opener.map_or(id, |opener| &opener.ancestor)),
                ("iframe", Some(parent)) => (&*parent.tab, &*parent.ancestor),
                _ => return false,
            };
        let target = Target {
            id: id.into(),
            session: session.into(),
            tab: tab.into(),
            ancestor: ancestor.into(),
        };
        watched.targets.push(target);
        watched.stirred = Some(Instant::now());
        true
    });
    if is_adopted {
        // In Jarvis's own browser, requests are all caught at the root.
        if browser.is_the_users {
            tell("Fetch.enable", json!({}));
            tell("Network.setBypassServiceWorker", json!({"bypass": true}));
        }
        tell("Page.enable", json!({}));
        tell("Network.enable", json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}));
        tell("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        tell("Target.setAutoAttach", auto_attach());
    }
    tell("Runtime.runIfWaitingForDebugger", json!({}));
    if !is_adopted {
        browser.devtools.tell(parent, "Target.detachFromTarget", json!({"sessionId": session}));
    }
}

async fn judge(browser: Arc<Browser>, Incoming { params, session_id: session, .. }: Incoming) {
    let (id, request) = (text(&params["requestId"]), &params["request"]);
    let verdict = match Url::parse(text(&request["url"])) {
        // The PDF viewer is made of these.
        Ok(url) if url.scheme().starts_with("chrome") && session == ROOT => Ok(url),
        Ok(url) => permit(&browser, &url).await.map(|()| url),
        Err(_) => Err(say!("browser-not-web")),
    };
    browser.watched.send_modify(|watched| match verdict {
        Ok(url) if !watched.must_hold(&params, &url) => browser.settle_request(&session, id, true),
        Ok(_) if watched.held.len() < MOST_KEPT => watched.held.push(Held {
            id: id.into(),
            summary: format!("{} {}", text(&request["method"]), text(&request["url"])),
            body: text(&request["postData"]).into(),
            session,
        }),
        refused => {
            browser.settle_request(&session, id, false);
            if let Some(reason) = refused.err().filter(|_| params["resourceType"] == "Document") {
                watched.report(reason);
            }
        }
    });
}

/// Looks each origin up only once in a step.
pub async fn permit(browser: &Browser, url: &Url) -> Result<(), String> {
    let (origin, settings) = (url.origin(), browser.watched.borrow().settings.clone());
    let name = origin.ascii_serialization();
    if !(origin.is_tuple() && browser.watched.borrow().public.contains(&name)) {
        places::permit(url, &settings).await?;
        browser.watched.send_modify(|watched| _ = watched.public.insert(name));
    }
    Ok(())
}

/// "Are you sure?" gets a yes only in a step that a person has confirmed.
fn answer(browser: &Browser, Incoming { params, session_id, .. }: &Incoming) {
    browser.watched.send_modify(|watched| {
        let message = short_line(text(&params["message"]), 200);
        let accept = match (watched.actor, text(&params["type"])) {
            (Actor::User, _) => return,
            (Actor::Agent | Actor::Searcher, "confirm") => {
                watched.declined = Some(message.clone());
                false
            }
            (_, kind) => kind != "prompt",
        };
        watched.report(say!("browser-dialog", message = message));
        browser.devtools.tell(session_id, "Page.handleJavaScriptDialog", json!({"accept": accept}));
    });
}

fn note(watched: &mut Watched, Incoming { method, params, session_id, .. }: &Incoming) {
    let (request, frame) = (text(&params["requestId"]), text(&params["frameId"]));
    let now = Instant::now();
    match &**method {
        "Target.detachedFromTarget" => {
            watched.targets.retain(|old| old.session != params["sessionId"])
        }
        "Inspector.targetCrashed" => watched.targets.retain(|old| old.session != *session_id),
        "Network.requestWillBeSent" => {
            let patience = match text(&params["type"]) {
                "Document" => {
                    watched.loading.remove(frame);
                    PAGE_PATIENCE
                }
                "XHR" | "Fetch" | "Script" => DATA_PATIENCE,
                _ => return,
            };
            watched.loading.retain(|_, until| *until > now);
            watched.loading.insert(request.into(), now + patience);
        }
        "Network.loadingFinished" | "Network.loadingFailed" => watched.end_loading(request, now),
        // On a busy machine its request may come long after this.
        "Page.frameRequestedNavigation" if is_a_page_for_this_tab(params) => {
            watched.loading.insert(frame.into(), now + DATA_PATIENCE);
        }
        "Page.navigatedWithinDocument" | "Page.frameStoppedLoading" | "Page.frameDetached" => {
            watched.end_loading(frame, now)
        }
        "Page.frameNavigated" => watched.end_loading(text(&params["frame"]["id"]), now),
        "Page.frameRequestedNavigation" | "Page.windowOpen" => watched.stirred = Some(now),
        "Browser.downloadWillBegin" => {
            let id = text(&params["guid"]);
            watched.downloads.insert(id.into(), text(&params["suggestedFilename"]).into());
            watched.loading.insert(id.into(), now + PAGE_PATIENCE);
        }
        "Browser.downloadProgress" if params["state"] != "inProgress" => {
            watched.loading.remove(text(&params["guid"]));
            let name = watched.downloads.remove(text(&params["guid"])).unwrap_or_default();
            watched.report(say!("browser-download", name = name, state = text(&params["state"])));
        }
        _ => {}
    }
}

fn is_a_page_for_this_tab(navigation: &Value) -> bool {
    navigation["disposition"] == "currentTab" && text(&navigation["url"]).starts_with("http")
}
