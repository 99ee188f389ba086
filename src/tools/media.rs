//! Pausing, resuming and skipping whatever is playing. Each is checked with the player.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::undo::Reversal;
use super::{Attempt, Context, Effect, Nothing, Outcome, Status, Tool, done, fail};
use crate::language::wording;
use crate::media::{self, Player, Track, promptly};
use crate::say;

/// A player answers before it has acted, so its state is read this often, this many times.
const CHECKS: (Duration, u32) = (Duration::from_millis(40), 40);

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

async fn confirm<T, Check: Future<Output = Option<T>>>(
    check: impl Fn() -> Check,
) -> Result<T, Outcome> {
    let (interval, count) = CHECKS;
    let seen = tokio::time::timeout(interval * count, async {
        loop {
            match check().await {
                Some(seen) => return seen,
                None => tokio::time::sleep(interval).await,
            }
        }
    });
    seen.await.map_err(|_| Status::Unverified.saying(say!("player-unchanged")))
}

fn name(track: &Track) -> Option<String> {
    let title = track.title.as_ref()?;
    Some(match &track.artists[..] {
        [] => title.clone(),
        artists => say!("track-by", title = title, artists = wording::all_of(artists)),
    })
}
