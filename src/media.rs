//! Media players on the session bus, over MPRIS.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::join_all;
use zbus::fdo::DBusProxy;
use zbus::proxy::CacheProperties;
use zbus::{Connection, OwnedVariant};

pub use self::proxy::PlayerProxy;

const PREFIX: &str = "org.mpris.MediaPlayer2.";
/// It only mirrors another player.
const MIRROR: &str = "org.mpris.MediaPlayer2.playerctld";
/// A frozen player must not hold up the others.
const PATIENCE: Duration = Duration::from_secs(1);

#[allow(missing_docs, reason = "the MPRIS specification documents each member")]
mod proxy {
    use super::*;

    #[zbus::proxy(
        interface = "org.mpris.MediaPlayer2.Player",
        default_path = "/org/mpris/MediaPlayer2"
    )]
    pub trait Player {
        fn play(&self) -> zbus::Result<()>;
        fn pause(&self) -> zbus::Result<()>;
        fn next(&self) -> zbus::Result<()>;
        fn previous(&self) -> zbus::Result<()>;
        fn seek(&self, microseconds: i64) -> zbus::Result<()>;
        #[zbus(property)]
        fn position(&self) -> zbus::Result<i64>;

        #[zbus(property)]
        fn playback_status(&self) -> zbus::Result<String>;
        #[zbus(property)]
        fn metadata(&self) -> zbus::Result<HashMap<String, OwnedVariant>>;
        #[zbus(property)]
        fn volume(&self) -> zbus::Result<f64>;
        #[zbus(property)]
        fn set_volume(&self, volume: f64) -> zbus::Result<()>;
    }
}

/// A player that answered, as it was then.
pub struct Player {
    /// Its name on the bus.
    pub name: String,
    /// Its methods and properties.
    pub proxy: PlayerProxy<'static>,
    /// "Playing", "Paused" or "Stopped".
    pub status: String,
}

/// What a player has loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// Its title, if the player gives one.
    pub title: Option<String>,
    /// Who it is by.
    pub artists: Vec<String>,
    /// What tells it from another of the same title.
    identity: String,
}

/// The result of a call to a player, unless it fails or takes too long.
pub async fn promptly<T>(call: impl Future<Output = zbus::Result<T>>) -> Option<T> {
    tokio::time::timeout(PATIENCE, call).await.ok()?.ok()
}

/// Every player that answers: those playing, then those paused, then the rest.
pub async fn players(bus: &Connection) -> Vec<Player> {
    let names = async { Ok(DBusProxy::new(bus).await?.list_names().await?) };
    let names = promptly(names).await.unwrap_or_default().into_iter().map(|name| name.to_string());
    let player = |name: String| {
        promptly(async {
            let proxy = PlayerProxy::builder(bus).destination(name.clone());
            let proxy = proxy.cache_properties(CacheProperties::No).build().await?;
            Ok(Player { name, status: proxy.playback_status().await?, proxy })
        })
    };
    let asked = names.filter(|name| name.starts_with(PREFIX) && name != MIRROR).map(player);
    let mut players: Vec<Player> = join_all(asked).await.into_iter().flatten().collect();
    players.sort_by_key(|player| (!player.is_playing(), player.status != "Paused"));
    players
}

impl Player {
    /// Whether it was playing when it was found.
    pub fn is_playing(&self) -> bool {
        self.status == "Playing"
    }

    /// What it has loaded now.
    pub async fn track(&self) -> Option<Track> {
        let mut metadata = promptly(self.proxy.metadata()).await?;
        let identity = format!("{:?}", ["mpris:trackid", "xesam:url"].map(|key| metadata.get(key)));
        let title = metadata.remove("xesam:title").and_then(|title| String::try_from(title).ok());
        let artists = metadata.remove("xesam:artist").and_then(|all| Vec::try_from(all).ok());
        let mut artists: Vec<String> = artists.unwrap_or_default();
        artists.retain(|artist| !artist.is_empty());
        Some(Track { title: title.filter(|title| !title.is_empty()), artists, identity })
    }
}
