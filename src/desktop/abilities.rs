//! What this login session allows. A model is offered only the tools that can work in it.

use std::sync::RwLock;

use anyhow::Result;
use futures_util::future::join_all;

use super::settings::Setting;
use super::{Session, accessibility, clipboard, input, power, sight, windows};
use crate::config::Settings;

/// Something that a session may be able to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Ability {
    Applications,
    Windows,
    Input,
    Clipboard,
    Screenshots,
    Camera,
    Accessibility,
    Set(Setting),
    Power,
    Playing,
    Subtitles,
}

const ALL: [Ability; 16] = {
    use Ability::*;
    use Setting::*;
    [
        Applications,
        Windows,
        Input,
        Clipboard,
        Screenshots,
        Camera,
        Accessibility,
        Set(Brightness),
        Set(DarkMode),
        Set(Wallpaper),
        Set(DoNotDisturb),
        Set(WiFi),
        Set(Bluetooth),
        Power,
        Playing,
        Subtitles,
    ]
};

/// A process has one session, and this is what it last had.
static FOUND: RwLock<Vec<Ability>> = RwLock::new(Vec::new());

impl Ability {
    /// Whether the last [`survey`] found it.
    pub fn is_there(self) -> bool {
        FOUND.read().expect("nothing panics with it").contains(&self)
    }

    /// The word for it.
    pub fn name(self) -> String {
        match self {
            Self::Set(setting) => setting.name().to_lowercase(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }

    /// By what means, or why not. Nothing is changed, and the user is asked nothing.
    async fn probe(self, session: &Session, settings: &Settings) -> Result<String> {
        let program = |name: &str| session.program(name).map(|_| name.to_owned());
        match self {
            Self::Applications => session.need_a_screen().map(|()| "desktop entries".into()),
            Self::Windows => Ok(format!("{:?}", windows::Manager::of(session).await?)),
            Self::Input => input::means(session).await,
            Self::Clipboard => program(clipboard::reader(session)?),
            Self::Screenshots => sight::screen_means(session).await,
            Self::Camera => sight::camera(session, &settings.desktop.camera),
            Self::Accessibility => accessibility::connect(session).await.map(|_| "AT-SPI".into()),
            Self::Set(setting) => setting.read(session).await.map(|_| "can be set".into()),
            Self::Power => power::check().await.map(|()| "logind".into()),
            Self::Playing => program("mpv"),
            Self::Subtitles => program("yt-dlp"),
        }
    }
}

/// Looks for each, and remembers which were there.
pub async fn survey(session: &Session, settings: &Settings) -> Vec<(Ability, Result<String>)> {
    let probe = async |ability: Ability| {
        let probing = tokio::time::timeout(
            std::time::Duration::from_secs(5),
            ability.probe(session, settings),
        );
        (
            ability,
            probing.await.unwrap_or_else(|_| Err(anyhow::anyhow!("the desktop did not answer"))),
        )
    };
    let findings = join_all(ALL.map(probe)).await;
    let found = findings.iter().filter(|(_, finding)| finding.is_ok()).map(|(ability, _)| *ability);
    *FOUND.write().expect("nothing panics with it") = found.collect();
    findings
}
