//! Reads the frames of a tab and works their controls, through `page.js`.

use std::path::PathBuf;

use futures_util::future::join_all;
use reqwest::Url;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::devtools::text;
use super::{Browser, guard, places};
use crate::say;

const MOST_FRAMES: usize = 12;
const GROUP: &str = "jarvis";

/// What a tab shows.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Page {
    pub address: String,
    pub title: String,
    /// The length of its HTML.
    pub size: usize,
    pub items: Vec<Item>,
    /// The tab's own frame comes first.
    pub frames: Vec<Frame>,
    pub has_captcha: bool,
}

/// A run of text, or a control.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Item {
    pub id: usize,
    /// Its place among the page's frames.
    pub frame: usize,
    /// Whether it is in a menu, a header or the like.
    pub margin: bool,
    pub text: String,
    pub control: Option<Control>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Control {
    /// "link", "button", "field", "select", "checkbox", "radio", "switch", "file", "tab" or "option".
    pub role: String,
    pub name: String,
    pub value: String,
    /// A field's type and its names in the markup.
    pub marks: String,
    pub required: bool,
    pub disabled: bool,
    pub options: Vec<String>,
}

/// All that the guard goes by.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub control: Control,
    /// Its classes, its icons' names and the like.
    pub hints: String,
    /// Where it leads, if it is a plain link.
    pub link: Option<String>,
    /// Whether it says that it opens a menu or a section.
    pub reveals: bool,
    pub submits: bool,
    pub form: Option<Form>,
    pub nearby: String,
    /// That of its frame.
    pub address: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Form {
    pub action: String,
    /// The name of the button that submits it, and that button's hints.
    pub button: String,
    pub hints: String,
    /// Whether it is marked as a search.
    pub search: bool,
    pub fields: Vec<Control>,
}

/// One run of `page.js`. It lasts until the next look, or until its document goes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Frame {
    id: String,
    session: String,
    script: String,
}

/// An item that was seen.
#[derive(Clone, Serialize, Deserialize)]
pub struct Handle {
    id: usize,
    frame: Frame,
    top: Frame,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Gesture {
    Click,
    Enter,
    Type(String),
    Select(String),
    Upload(PathBuf),
}

/// What came of a gesture.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Acted {
    Done,
    /// Nothing was done, since things are not as they were judged or confirmed.
    Changed,
    /// The control did not take it.
    Refused,
}

impl Page {
    pub fn handle(&self, item: &Item) -> Handle {
        Handle { id: item.id, frame: self.frames[item.frame].clone(), top: self.frames[0].clone() }
    }
}

impl Browser {
    pub async fn look(&self, tab: &str) -> Result<Page, String> {
        let mut scrolled = None;
        self.watched.send_modify(|watched| scrolled = watched.scrolled.take());
        if let Some(scrolled) = scrolled {
            self.settle_from(scrolled).await;
        }
        let (targets, settings) = {
            let watched = self.watched.borrow();
            (watched.targets.clone(), watched.settings.clone())
        };
        let mut frames = Vec::new();
        for target in targets.iter().filter(|target| target.tab == tab).take(MOST_FRAMES) {
            self.devtools.tell(
                &target.session,
                "Runtime.releaseObjectGroup",
                json!({"objectGroup": GROUP}),
            );
            match self.devtools.ask(&target.session, "Page.getFrameTree", json!({})).await {
                Ok(tree) => flatten(&tree["frameTree"], &target.session, &mut frames),
                Err(error) if target.id == tab => return Err(error),
                Err(_) => {}
            }
        }
        let (top, address) = frames.first().cloned().ok_or_else(|| say!("browser-closed"))?;
        // A page can also come from a cache, or from the user's own hand.
        let screen = |url: &Url| places::screen(url, &settings.browser);
        screen(&address)?;
        let (puzzles, mut inner): (Vec<_>, Vec<_>) =
            frames.into_iter().skip(1).partition(|(_, url)| guard::is_captcha(url));
        inner.retain(|(_, url)| screen(url).is_ok());
        let mut page = Page {
            address: address.into(),
            has_captcha: !puzzles.is_empty(),
            ..self.read(top).await?
        };
        let reading = inner.into_iter().take(MOST_FRAMES).map(|(frame, _)| self.read(frame));
        for inner in join_all(reading).await.into_iter().flatten() {
            let frame = page.frames.len();
            page.items.extend(inner.items.into_iter().map(|item| Item { frame, ..item }));
            page.frames.extend(inner.frames);
            page.size += inner.size;
        }
        Ok(page)
    }

    async fn read(&self, mut frame: Frame) -> Result<Page, String> {
        let wish = json!({"frameId": frame.id, "worldName": GROUP});
        let world = self.devtools.ask(&frame.session, "Page.createIsolatedWorld", wish).await?;
        let wish = json!({"expression": include_str!("page.js"), "contextId": world["executionContextId"], "objectGroup": GROUP});
        let script = self.devtools.ask(&frame.session, "Runtime.evaluate", wish).await?;
        frame.script = text(&script["result"]["objectId"]).into();
        let page = self.call(&frame, "look", json!([])).await?;
        Ok(Page { frames: vec![frame], ..page })
    }

    /// Scrolls to it. The page can load more while the step is saved, and the next look waits for that.
    pub async fn reveal(&self, handle: &Handle) -> Result<(), String> {
        self.call::<()>(&handle.frame, "reveal", json!([handle.id])).await?;
        self.watched.send_modify(|watched| watched.scrolled = Some(Instant::now()));
        Ok(())
    }

    /// A gesture acts only while these facts hold.
    pub async fn inspect(&self, handle: &Handle) -> Result<Facts, String> {
        let facts = self.call(&handle.frame, "inspect", json!([handle.id])).await;
        facts.ok().flatten().ok_or_else(|| say!("browser-control-gone"))
    }

    /// A confirmed gesture acts only while the page is as it is now.
    pub async fn seal(&self, handle: &Handle) -> Result<(), String> {
        self.call::<()>(&handle.top, "seal", json!([])).await?;
        self.call(&handle.frame, "seal", json!([])).await
    }

    pub async fn act(
        &self,
        handle: &Handle,
        gesture: &Gesture,
        confirmed: bool,
    ) -> Result<Acted, String> {
        let Handle { id, frame, top } = handle;
        if confirmed && self.call(top, "isAsSealed", json!([])).await != Ok(true) {
            return Ok(Acted::Changed);
        }
        let (name, words) = match gesture {
            Gesture::Click => ("click", ""),
            Gesture::Enter => ("enter", ""),
            Gesture::Type(words) => ("type", &**words),
            Gesture::Select(words) => ("select", &**words),
            Gesture::Upload(_) => ("upload", ""),
        };
        self.watched.send_modify(|watched| watched.frame = frame.id.clone());
        let acted = self.call(frame, "act", json!([id, name, words, confirmed])).await?;
        if let (Acted::Done, Gesture::Upload(path)) = (&acted, gesture) {
            let field = self.invoke(frame, "element", json!([id]), false).await?;
            let wish = json!({"objectId": field["objectId"], "files": [path.to_string_lossy()]});
            self.devtools.ask(&frame.session, "DOM.setFileInputFiles", wish).await?;
        }
        Ok(acted)
    }

    async fn call<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        name: &str,
        arguments: Value,
    ) -> Result<T, String> {
        let answer = self.invoke(frame, name, arguments, true).await?;
        serde_json::from_str(text(&answer["value"]))
            .map_err(|error| say!("browser-error", error = error.to_string()))
    }

    async fn invoke(
        &self,
        frame: &Frame,
        name: &str,
        arguments: Value,
        as_json: bool,
    ) -> Result<Value, String> {
        // The protocol passes one long string much sooner than thousands of objects.
        let result = if as_json { "JSON.stringify(result ?? null)" } else { "result" };
        let function = format!(
            "async function (name, values) {{ const result = await this[name](...values); return {result}; }}"
        );
        let wish = json!({
            "objectId": frame.script,
            "functionDeclaration": function,
            "arguments": [{"value": name}, {"value": arguments}],
            "awaitPromise": true,
            "userGesture": name == "act",
        });
        let mut answer = self.devtools.ask(&frame.session, "Runtime.callFunctionOn", wish).await?;
        match answer["exceptionDetails"]["exception"]["description"].as_str() {
            Some(error) => {
                Err(say!("browser-error", error = error.lines().next().unwrap_or(error)))
            }
            None => Ok(answer["result"].take()),
        }
    }
}

fn flatten(tree: &Value, session: &str, frames: &mut Vec<(Frame, Url)>) {
    let frame = Frame {
        id: text(&tree["frame"]["id"]).into(),
        session: session.into(),
        script: String::new(),
    };
    // One that has loaded nothing yet has no address.
    let address = Url::parse(text(&tree["frame"]["url"])).or_else(|_| Url::parse(super::BLANK));
    frames.extend(address.map(|address| (frame, address)));
    for child in tree["childFrames"].as_array().into_iter().flatten() {
        flatten(child, session, frames);
    }
}
