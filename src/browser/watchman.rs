//! Follows the browser's events: it adopts tabs and frames, and passes, holds or refuses each request.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use reqwest::Url;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::devtools::{Events, Incoming, ROOT, text};
use super::{Browser, places};
use crate::config::Settings;
use crate::language::wording::short_line;
use crate::say;

/// How long a page, and anything that a page asks for, is waited for.
const PAGE_PATIENCE: Duration = Duration::from_secs(10);
const DATA_PATIENCE: Duration = Duration::from_secs(2);
const MOST_KEPT: usize = 10;

/// Who is acting, which decides what a page may send.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Actor {
    /// The user has the browser.
    #[default]
    User,
    /// The agent, in a step that should commit the user to nothing.
    Agent,
    /// The agent, in a step that is meant to send something.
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
    /// Until when each request that is under way is worth waiting for.
    pub loading: HashMap<String, Instant>,
    pub stirred: Option<Instant>,
    /// The hosts that have been found public during this step.
    pub public: Vec<String>,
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

    /// Searches and analytics also post from scripts, so those cannot be told from an order.
    fn must_hold(&self, paused: &Value) -> bool {
        let (method, frame) = (text(&paused["request"]["method"]), text(&paused["frameId"]));
        let is_in_view =
            self.frame == frame || self.targets.iter().any(|target| target.tab == frame);
        let posts_a_form = method == "POST" && paused["resourceType"] == "Document" && is_in_view;
        self.actor == Actor::Agent && (posts_a_form || ["PUT", "PATCH", "DELETE"].contains(&method))
    }
}

/// Ends with the browser.
pub async fn run(browser: Weak<Browser>, mut events: Events) {
    while let Some((event, browser)) = events.recv().await.zip(browser.upgrade()) {
        match &*event.method {
            "Target.attachedToTarget" => adopt(&browser, &event),
            "Fetch.requestPaused" => drop(tokio::spawn(judge(browser, event))),
            "Page.javascriptDialogOpening" => answer(&browser, &event),
            _ => browser.watched.send_modify(|watched| note(watched, &event)),
        }
    }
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
        Ok(url) if url.scheme().starts_with("chrome") && session == ROOT => Ok(()),
        Ok(url) => permit(&browser, &url).await,
        Err(_) => Err(say!("browser-not-web")),
    };
    browser.watched.send_modify(|watched| match verdict {
        Ok(()) if !watched.must_hold(&params) => browser.settle_request(&session, id, true),
        Ok(()) if watched.held.len() < MOST_KEPT => watched.held.push(Held {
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

async fn permit(browser: &Browser, url: &Url) -> Result<(), String> {
    let (origin, settings) = (url.origin(), browser.watched.borrow().settings.clone());
    let name = origin.ascii_serialization();
    if !(origin.is_tuple() && browser.watched.borrow().public.contains(&name)) {
        places::permit(url, &settings).await?;
        browser.watched.send_modify(|watched| watched.public.push(name));
    }
    Ok(())
}

/// "Are you sure?" gets a yes only in a step that a person has confirmed.
fn answer(browser: &Browser, Incoming { params, session_id, .. }: &Incoming) {
    browser.watched.send_modify(|watched| {
        let message = short_line(text(&params["message"]), 200);
        let accept = match (watched.actor, text(&params["type"])) {
            (Actor::User, _) => return,
            (Actor::Agent, "confirm") => {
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
    let (request, now) = (text(&params["requestId"]), Instant::now());
    match &**method {
        "Target.detachedFromTarget" => {
            watched.targets.retain(|old| old.session != params["sessionId"])
        }
        "Inspector.targetCrashed" => watched.targets.retain(|old| old.session != *session_id),
        "Network.requestWillBeSent" => {
            let patience = match text(&params["type"]) {
                "Document" => PAGE_PATIENCE,
                "XHR" | "Fetch" | "Script" => DATA_PATIENCE,
                _ => return,
            };
            watched.loading.retain(|_, until| *until > now);
            watched.loading.insert(request.into(), now + patience);
        }
        "Network.loadingFinished" | "Network.loadingFailed" => {
            watched.stirred = watched.loading.remove(request).map(|_| now).or(watched.stirred);
        }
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
