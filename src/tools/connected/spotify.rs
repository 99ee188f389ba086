//! Plays music by name on Spotify: on this machine's player if it runs, and otherwise on any device.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{connected, given};
use crate::connections::Service;
use crate::connections::spotify::{Item, Spotify};
use crate::language::fold;
use crate::media::{self, Player, promptly};
use crate::say;
use crate::tools::{
    Attempt, Context, Detail, Effect, Outcome, Reach, Status, Tool, ask, done, fail, names,
};

/// A player answers before it has acted, so its state is read this often, this many times.
const CHECKS: (Duration, u32) = (Duration::from_millis(400), 10);
const PLAYER: &str = "org.mpris.MediaPlayer2.spotify";

pub fn tools() -> Vec<Tool> {
    let purpose = "Plays a song, an artist, an album or a playlist on Spotify.";
    vec![
        Tool::new("spotify.play", Effect::Reversible, purpose, play)
            .reaching(Reach::Service)
            .quoting(),
    ]
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Track,
    Artist,
    Album,
    Playlist,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Music {
    /// Its name, perhaps followed by "by" and the artist's.
    text: Option<String>,
    kind: Option<Kind>,
}

fn describe(item: &Item) -> String {
    match item.artists.first() {
        Some(artist) => say!("track-by", title = &item.name, artists = &artist.name),
        None => item.name.clone(),
    }
}

/// The user's own playlist or anything else of just that name, or else the search's first result.
async fn find(words: &str, kind: Option<Kind>, spotify: &Spotify<'_>) -> Result<Item, Outcome> {
    let kinds = match kind {
        None => &["track", "artist", "album", "playlist"][..],
        Some(Kind::Track) => &["track"],
        Some(Kind::Artist) => &["artist"],
        Some(Kind::Album) => &["album"],
        Some(Kind::Playlist) => &["playlist"],
    };
    let own =
        async { if kinds.contains(&"playlist") { spotify.playlists().await } else { Ok(vec![]) } };
    let both = async { tokio::try_join!(own, spotify.search(words, kinds)) };
    let (own, found) = Service::Spotify.attempt(both).await?;
    let own = match kind {
        Some(_) => names::called(own, words, |item| item.name.clone()),
        None => own.into_iter().filter(|item| fold(&item.name) == fold(words)).collect(),
    };
    let is_exact = |item: &&Item| {
        [item.name.clone(), describe(item)].iter().any(|name| fold(name) == fold(words))
    };
    // Many a song has an artist's name for its title.
    let exact =
        found.iter().filter(is_exact).min_by_key(|item| !item.uri.starts_with("spotify:artist:"));
    own.first()
        .or(exact)
        .or(found.first())
        .cloned()
        .ok_or_else(|| fail(say!("spotify-nothing", words = words)))
}

async fn play(Music { text, kind }: Music, context: Context) -> Attempt {
    let spotify = Spotify(
        context.access(),
        connected(Service::Spotify, &context.settings.connections.spotify)?,
    );
    let words = given(&text).ok_or_else(|| ask(Detail::Text, say!("ask-music")))?;
    let item = find(words, kind, &spotify).await?;
    let players = match &context.world.bus {
        Some(bus) => media::players(bus).await,
        None => vec![],
    };
    let local = players.iter().find(|player| player.name.starts_with(PLAYER));
    let before = match local {
        Some(player) => {
            let before = player.track().await;
            promptly(player.proxy.inner().call_method("OpenUri", &(&item.uri,))).await;
            before
        }
        None => {
            let device = Service::Spotify.attempt(spotify.device()).await?;
            let device = device.ok_or_else(|| fail(say!("spotify-no-device")))?;
            Service::Spotify.attempt(spotify.play(&item, &device)).await?;
            None
        }
    };
    for _ in 0..CHECKS.1 {
        let has_begun = match local {
            Some(player) => has_begun(player, &before, &item).await,
            None => spotify.is_playing(&item).await.unwrap_or(false),
        };
        if has_begun {
            return Ok(done(say!("spotify-playing", music = describe(&item))));
        }
        tokio::time::sleep(CHECKS.0).await;
    }
    Err(Status::Unverified.saying(say!("spotify-unverified", music = describe(&item))))
}

/// MPRIS names only the track, so a new one must stand for an album or a playlist.
async fn has_begun(player: &Player, before: &Option<media::Track>, item: &Item) -> bool {
    let Some(now) = player.track().await else { return false };
    let is_it = match item.uri.starts_with("spotify:track:") {
        true => now.title.as_ref() == Some(&item.name),
        false => Some(&now) != before.as_ref(),
    };
    is_it
        && promptly(player.proxy.playback_status()).await.is_some_and(|status| status == "Playing")
}
