//! The things that routines wait for, other than the clock and the gauges, as one stream.

use std::path::Path;
use std::time::Duration;

use futures_util::stream::{self, Stream, StreamExt};
use tokio::sync::broadcast::error::RecvError;

use crate::config::watch::Watcher;
use crate::conversation::Channel;
use crate::frontend::{Assistant, Notice};
use crate::store::Id;

/// chrono looks for a new zone only this often.
const ZONE_CACHE: Duration = Duration::from_millis(1100);

pub enum Happening {
    Woke,
    Request,
    Resumed,
    Signal(String),
    /// A connected service has seen this routine's event, and may have words on the cause.
    Outside(Id, Option<String>),
    /// The clock was set, or the zone has changed.
    ClockChanged,
    /// The quiet hours may be different.
    SettingsChanged,
}

#[zbus::proxy(
    interface = "org.freedesktop.login1.Manager",
    default_service = "org.freedesktop.login1",
    default_path = "/org/freedesktop/login1"
)]
trait Login {
    #[zbus(signal)]
    fn prepare_for_sleep(&self, sleeping: bool) -> zbus::Result<()>;
}

pub fn all(assistant: &Assistant) -> impl Stream<Item = Happening> + use<> {
    let notices = stream::unfold(assistant.notices.subscribe(), async |mut notices| {
        loop {
            let happening = match notices.recv().await {
                Ok(Notice::Woke) => Happening::Woke,
                Ok(Notice::Heard(_, channel, _)) if channel != Channel::Routine => {
                    Happening::Request
                }
                Ok(Notice::Signal(name)) => Happening::Signal(name),
                Ok(Notice::Reloaded) => Happening::SettingsChanged,
                Ok(_) | Err(RecvError::Lagged(_)) => continue,
                Err(RecvError::Closed) => return None,
            };
            return Some((happening, notices));
        }
    });
    let zones = stream::unfold(Watcher::new(Path::new("/etc/localtime")).ok(), async |watcher| {
        let mut watcher = watcher?;
        watcher.changed().await.ok()?;
        tokio::time::sleep(ZONE_CACHE).await;
        Some((Happening::ClockChanged, Some(watcher)))
    });
    let outside =
        stream::unfold(assistant.world.connections.fired.subscribe(), async |mut fired| {
            loop {
                match fired.recv().await {
                    Ok((id, cause)) => return Some((Happening::Outside(id, cause), fired)),
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return None,
                }
            }
        });
    stream::select(
        stream::select(notices, outside),
        stream::select(zones, stream::once(resumes()).flatten()),
    )
}

/// With no logind, as in a container, there are none.
async fn resumes() -> impl Stream<Item = Happening> {
    let signals = async {
        LoginProxy::new(&zbus::Connection::system().await?).await?.receive_prepare_for_sleep().await
    };
    let signals = signals.await.inspect_err(|error| tracing::debug!("no logind: {error}"));
    stream::iter(signals).flatten().filter_map(async |signal| {
        signal.args().is_ok_and(|arguments| !arguments.sleeping).then_some(Happening::Resumed)
    })
}
