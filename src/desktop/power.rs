//! Locking, sleeping and switching off, through logind.

use anyhow::{Context, Result};
use zbus::{Connection, Proxy};

use super::proxy;

const LOGIND: &str = "org.freedesktop.login1";

/// The system bus.
pub(super) async fn system() -> Result<Connection> {
    Connection::system().await.ok().context("there is no system bus")
}

/// For a caller that is in no session, as a user service is, "auto" is the user's graphical one.
pub(super) async fn own_session() -> Result<Proxy<'static>> {
    Ok(proxy(
        &system().await?,
        [LOGIND, "/org/freedesktop/login1/session/auto", "org.freedesktop.login1.Session"],
    )
    .await?)
}

async fn manager() -> Result<Proxy<'static>> {
    Ok(proxy(
        &system().await?,
        [LOGIND, "/org/freedesktop/login1", "org.freedesktop.login1.Manager"],
    )
    .await?)
}

pub(super) async fn check() -> Result<()> {
    manager()
        .await?
        .call_method("CanPowerOff", &())
        .await
        .map(drop)
        .ok()
        .context("logind is not running")
}

/// Asks for the screen to be locked.
pub async fn lock() -> Result<()> {
    own_session()
        .await?
        .call_method("Lock", &())
        .await
        .map(drop)
        .ok()
        .context("there is no session to lock")
}

/// Fails unless logind would carry out `method`, which is "Suspend", "Reboot" or "PowerOff", unasked.
pub async fn may(method: &str) -> Result<()> {
    let answer: Option<String> = manager().await?.call(&*format!("Can{method}"), &()).await.ok();
    anyhow::ensure!(
        answer.context("logind is not running")? == "yes",
        "the system does not allow it"
    );
    Ok(())
}

/// Calls that method.
pub async fn ask(method: &str) -> Result<()> {
    let interactive = false;
    Ok(manager().await?.call_method(method, &interactive).await.map(drop)?)
}
