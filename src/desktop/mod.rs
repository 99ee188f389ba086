//! The user's desktop, through its own interfaces.

pub mod abilities;
pub mod accessibility;
pub mod applications;
pub(crate) mod child;
pub mod clipboard;
pub mod input;
pub mod keys;
mod kwin;
pub mod mpv;
pub mod power;
mod session;
pub mod settings;
pub mod sight;
pub mod subtitles;
pub mod windows;
pub mod x11;

use std::time::Duration;

pub use self::session::Session;

/// The name of Jarvis's desktop entry, by which the portals know it.
pub const APP_ID: &str = "org.jarvis.Assistant";

/// A connection of its own to the portal with this `name`, if the desktop has it. The portals must be
/// told who is calling before any other call.
pub async fn portal(name: &str) -> anyhow::Result<zbus::Connection> {
    let connection = zbus::Connection::session().await?;
    let id = APP_ID.try_into().expect("it is a valid id");
    // Portals before 1.19.4 have no registry, and need none.
    ashpd::register_host_app_with_connection(connection.clone(), id).await.ok();
    let interface = format!("org.freedesktop.portal.{name}");
    let portal = proxy(
        &connection,
        ["org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop", &interface],
    )
    .await?;
    anyhow::ensure!(
        portal.get_property::<u32>("version").await.is_ok(),
        "this desktop has no {name} portal"
    );
    Ok(connection)
}

/// The first result of `look` within `patience`. A desktop answers before it has acted.
pub async fn eventually<T, Look: Future<Output = Option<T>>>(
    patience: Duration,
    look: impl Fn() -> Look,
) -> Option<T> {
    let looking = async {
        loop {
            match look().await {
                Some(seen) => return seen,
                None => tokio::time::sleep(Duration::from_millis(40)).await,
            }
        }
    };
    tokio::time::timeout(patience, looking).await.ok()
}

/// An interface of another program's, whose properties are read afresh each time.
async fn proxy<'a>(
    bus: &zbus::Connection,
    [name, path, interface]: [&'a str; 3],
) -> zbus::Result<zbus::Proxy<'a>> {
    let builder = zbus::proxy::Builder::new(bus).destination(name).path(path).interface(interface);
    builder.cache_properties(zbus::proxy::CacheProperties::No).build().await
}
