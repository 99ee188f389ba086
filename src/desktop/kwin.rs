//! KWin tells of its windows only to a script of its own, which can then call back over D-Bus.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::StreamExt;
use tokio::time::timeout;
use zbus::{Connection, MessageStream};

use super::Session;

pub const NAME: &str = "org.kde.KWin";
const SCRIPT: &str = include_str!("../../applets/kwin/windows.js");

/// `request` and the answer are JSON.
pub async fn run(session: &Session, request: &str) -> Result<String> {
    // KWin numbers a script by how many are loaded, so two at once could be confused.
    static ONE_AT_A_TIME: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    const PLUGIN: &str = "jarvis-windows";
    let _turn = ONE_AT_A_TIME.lock().await;
    let (bus, secret) = (Connection::session().await?, format!("Answer{:x}", fastrand::u64(..)));
    let (own, mut file) =
        (bus.unique_name().context("no name")?, tempfile::NamedTempFile::with_suffix(".js")?);
    write!(
        file,
        "{SCRIPT}\ncallDBus('{own}', '/', 'org.jarvis.KWin1', '{secret}', windows({request}));"
    )?;
    let is_the_answer =
        |message: &zbus::Message| message.header().member().is_some_and(|name| *name == *secret);
    let mut answers = MessageStream::from(&bus)
        .filter_map(|it| std::future::ready(it.ok().filter(is_the_answer)));
    let scripting = session.proxy([NAME, "/Scripting", "org.kde.kwin.Scripting"]).await?;
    scripting.call_method("unloadScript", &PLUGIN).await?;
    let number: i32 =
        scripting.call("loadScript", &(file.path().to_string_lossy(), PLUGIN)).await?;
    let path = format!("/Scripting/Script{number}");
    session.proxy([NAME, &path, "org.kde.kwin.Script"]).await?.call_method("run", &()).await?;
    let mut answer = timeout(Duration::from_millis(250), answers.next()).await;
    if answer.is_err() {
        // Once a script has been unloaded, the number may be another's. This runs all that wait.
        scripting.call_method("start", &()).await?;
        answer = timeout(Duration::from_secs(3), answers.next()).await;
    }
    scripting.call_method("unloadScript", &PLUGIN).await?;
    let answer = answer.ok().flatten().context("KWin did not answer")?;
    bus.reply(&answer.header(), &()).await?;
    Ok(answer.body().deserialize()?)
}
