//! Pausing, resuming and skipping whatever is playing. Each is checked with the player.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::undo::Reversal;
use super::{Attempt, Context, Effect, Nothing, Outcome, Status, Tool, done, fail};
use crate::language::wording;
use crate::media::{self, Player, Track, promptly};
use crate::say;

/// A player answers before it has acted.
const PATIENCE: Duration = Duration::from_millis(1600);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Pause,
    Resume,
    Next,
    Previous,
}

pub fn tools() -> Vec<Tool> {
    let tool = |name, purpose, step| {
        Tool::new(name, Effect::Reversible, purpose, move |_: Nothing, context| go(step, context))
    };
    vec![
        tool("media.pause", "Pauses the music or video that is playing.", Move::Pause),
        tool("media.resume", "Resumes the music or video that is paused.", Move::Resume),
        tool("media.next", "Skips to the next track.", Move::Next),
        tool("media.previous", "Goes back to the previous track.", Move::Previous),
        Tool::new(
            "media.seek",
            Effect::Reversible,
            "Jumps forwards, back or to a time in what is playing.",
            seek,
        ),
        Tool::new("media.status", Effect::Reads, "Tells what is playing.", status).quoting(),
    ]
}

/// There is at least one, and the first is the likeliest to be meant.
async fn players(context: &Context) -> Result<Vec<Player>, Outcome> {
    let mut players = match &context.world.bus {
        Some(bus) => media::players(bus).await,
        None => vec![],
    };
    let paused = context.world.paused.lock().expect("nothing panics with it").clone();
    players.sort_by_key(|player| (!player.is_playing(), Some(&player.name) != paused.as_ref()));
    if players.is_empty() { Err(fail(say!("no-player"))) } else { Ok(players) }
}

async fn status(_: Nothing, context: Context) -> Attempt {
    let players = players(&context).await.map_err(|none| done(none.reply))?;
    let (player, track) = (&players[0], players[0].track().await.as_ref().and_then(name));
    Ok(done(match (player.status.as_str(), track) {
        ("Playing", Some(track)) => say!("playing", track = track),
        ("Playing", None) => say!("playing-unnamed"),
        ("Paused", Some(track)) => say!("paused-on", track = track),
        _ => say!("nothing-playing"),
    }))
}

pub async fn go(step: Move, context: Context) -> Attempt {
    let players = players(&context).await?;
    let (player, playing) = (&players[0], players[0].is_playing());
    let has_status = async |player: &Player, playing: bool| {
        promptly(player.proxy.playback_status()).await.filter(|now| (now == "Playing") == playing)
    };
    let (reply, back) = match step {
        Move::Pause if !playing => return Err(fail(say!("nothing-playing"))),
        Move::Resume if playing => return Ok(done(say!("already-playing"))),
        Move::Pause => {
            *context.world.paused.lock().expect("nothing panics with it") =
                Some(player.name.clone());
            for player in players.iter().filter(|player| player.is_playing()) {
                promptly(player.proxy.pause()).await;
                confirm(|| has_status(player, false)).await?;
            }
            (say!("media-paused"), Move::Resume)
        }
        Move::Resume => {
            promptly(player.proxy.play()).await;
            confirm(|| has_status(player, true)).await?;
            (say!("media-resumed"), Move::Pause)
        }
        Move::Next | Move::Previous => {
            let (before, forward) = (player.track().await, step == Move::Next);
            match forward {
                true => promptly(player.proxy.next()).await,
                false => promptly(player.proxy.previous()).await,
            };
            let changed =
                || async { player.track().await.filter(|now| Some(now) != before.as_ref()) };
            let reply = name(&confirm(changed).await?)
                .map_or_else(|| say!("skipped"), |track| say!("skipped-to", track = track));
            (reply, if forward { Move::Previous } else { Move::Next })
        }
    };
    // A track's title is anybody's text.
    let quotes = matches!(step, Move::Next | Move::Previous);
    Ok(Outcome { quotes, ..done(reply).undone_by(Reversal::Media(back)) })
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Seek {
    /// Seconds from the start.
    pub to: Option<u32>,
    /// Seconds on from here.
    pub forward: Option<u32>,
    /// Seconds back from here.
    pub back: Option<u32>,
}

pub async fn seek(Seek { to, forward, back }: Seek, context: Context) -> Attempt {
    const SECOND: i64 = 1_000_000;
    let player = players(&context).await?.swap_remove(0);
    let old = promptly(player.proxy.position()).await.ok_or_else(|| fail(say!("cannot-seek")))?;
    let micros = |seconds: Option<u32>| seconds.map(|seconds| i64::from(seconds) * SECOND);
    let wanted = (micros(to).unwrap_or(old) + micros(forward).unwrap_or(0)
        - micros(back).unwrap_or(0))
    .max(0);
    promptly(player.proxy.seek(wanted - old)).await;
    // A video goes to its nearest key frame.
    let is_there = |now: &i64| (now - wanted).abs() <= ((wanted - old).abs() / 2).max(SECOND);
    let now =
        confirm(|| async { promptly(player.proxy.position()).await.filter(is_there) }).await?;
    let time = wording::duration(((now + SECOND / 2) / SECOND).unsigned_abs());
    Ok(done(say!("sought", time = time)).undone_by(Reversal::Sought((old / SECOND) as u32)))
}

async fn confirm<T, Check: Future<Output = Option<T>>>(
    check: impl Fn() -> Check,
) -> Result<T, Outcome> {
    crate::desktop::eventually(PATIENCE, check)
        .await
        .ok_or_else(|| Status::Unverified.saying(say!("player-unchanged")))
}

fn name(track: &Track) -> Option<String> {
    let title = track.title.as_ref()?;
    Some(match &track.artists[..] {
        [] => title.clone(),
        artists => say!("track-by", title = title, artists = wording::all_of(artists)),
    })
}
