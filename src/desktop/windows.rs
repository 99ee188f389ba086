//! The open windows, through our GNOME extension, KWin or X11. All three take the same request.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{Session, kwin, x11};

const EXTENSION: [&str; 3] = ["org.jarvis.Shell", "/org/jarvis/Shell", "org.jarvis.Shell1"];

/// Left, top, width and height.
pub type Area = [i32; 4];

/// An ordinary window. Panels and the desktop itself are never listed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Window {
    pub id: String,
    pub title: String,
    /// Its class, or its application's id.
    pub application: String,
    pub focused: bool,
    pub minimised: bool,
    pub maximised: bool,
    /// With its frame.
    pub area: Area,
    /// The part of its screen that panels leave free.
    pub room: Area,
}

/// What to do with a window.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "act", rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Act {
    List,
    Focus,
    Minimise,
    Maximise,
    /// Neither minimised nor maximised.
    Restore,
    /// As its close button does.
    Close,
    Place {
        area: Area,
    },
}

/// What each manager is sent. It answers with the windows as they were, the topmost last.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// What to do.
    #[serde(flatten)]
    pub act: Act,
    /// With which.
    pub id: String,
}

/// What manages the windows.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Manager {
    Gnome,
    KWin,
    X11,
}

impl Manager {
    /// The session's.
    pub async fn of(session: &Session) -> Result<Self> {
        session.need_a_screen()?;
        Ok(match () {
            () if session.is_running(EXTENSION[0]).await => Self::Gnome,
            () if session.is_running(kwin::NAME).await => Self::KWin,
            () if !session.is_wayland() => Self::X11,
            () if session.is("GNOME") => bail!("Jarvis's GNOME extension is off"),
            () => bail!("this desktop lets no other program see its windows"),
        })
    }
}

/// Asks for `act`. Whether it came about shows only in a later list.
pub async fn ask(session: &Session, act: Act, id: &str) -> Result<Vec<Window>> {
    let request = Request { act, id: id.into() };
    let json = serde_json::to_string(&request)?;
    let answer: String = match Manager::of(session).await? {
        Manager::Gnome => session.proxy(EXTENSION).await?.call("Windows", &json).await?,
        Manager::KWin => kwin::run(session, &json).await?,
        Manager::X11 => return x11::ask(session, x11::Request::Windows(request)).await,
    };
    Ok(serde_json::from_str(&answer)?)
}

/// The topmost is last.
pub async fn list(session: &Session) -> Result<Vec<Window>> {
    ask(session, Act::List, "").await
}
