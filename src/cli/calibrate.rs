//! `calibrate`: finds the sensitivity that catches the user's calls and nothing else in the room.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::exit::Exit;
use super::output::{self, Output};
use super::{client, recording};
use crate::audio::arrays::{Array, Layout};
use crate::audio::microphone::{Input, Microphone};
use crate::audio::{self, HEARING_RATE};
use crate::config::hearing::HearingSettings;
use crate::config::{Settings, edit, file, paths::Paths};
use crate::hearing::{Event, Listener};

const CALLS: usize = 5;
const CALLING_SECONDS: usize = 15;
const ROOM_SECONDS: usize = 30;
/// Sensitivities are tried in tenths.
const STEPS: usize = 10;
/// On another day the user will be further away, so the choice is this far above what was needed.
const HEADROOM: usize = 3;

#[derive(clap::Args)]
pub struct Options {
    /// Instead of the microphone, a recording of you saying the wake word five times
    #[arg(long, value_name = "FILE", requires = "room")]
    calls: Option<PathBuf>,
    /// With that, a recording of the room's usual sounds, without the wake word
    #[arg(long, value_name = "FILE", requires = "calls")]
    room: Option<PathBuf>,
}

#[derive(Default)]
struct Clip {
    layout: Layout,
    samples: Vec<f32>,
}

pub async fn run(options: Options, paths: &Paths, output: Output) -> Result<Exit> {
    let settings = file::load(&paths.settings)?;
    let clips = match options.calls.zip(options.room) {
        Some((calls, room)) => [load(&calls, &settings)?, load(&room, &settings)?],
        None => record_while_muted(&settings, output).await?,
    };
    let mut counts = Vec::new();
    for step in 0..=STEPS {
        let hearing =
            HearingSettings { sensitivity: step as f64 / STEPS as f64, ..settings.hearing.clone() };
        let mut listener = recording::listener(&paths.models, &hearing)?;
        counts.push(clips.each_ref().map(|clip| count_wakes(&mut listener, clip)));
    }
    let step = choose(&counts);
    let (sensitivity, [caught, mistaken]) = (step as f64 / STEPS as f64, counts[step]);
    let good = 2 * caught > CALLS && mistaken == 0;
    let verdict = if good {
        edit::save(
            &paths.settings,
            &edit::with_setting(
                &paths.settings,
                "hearing.sensitivity",
                &format!("{sensitivity:.1}"),
            )?,
        )?;
        format!("hearing.sensitivity is now {sensitivity:.1}.")
    } else {
        "Nothing was changed. Try nearer the microphone, or choose a longer wake word.".into()
    };
    output.line(
        json!({"sensitivity": sensitivity, "caught": caught, "false_wakes": mistaken, "saved": good}),
        format!("Calls caught: {caught} of {CALLS}. False wakes: {mistaken}. {verdict}"),
    )?;
    Ok(Exit::failed_if(!good))
}

/// `counts` has the calls caught and the false wakes at each step.
fn choose(counts: &[[usize; 2]]) -> usize {
    let safe = counts.iter().take_while(|[_, mistaken]| *mistaken == 0).count().max(1);
    let best = counts[..safe].iter().map(|[caught, _]| *caught).max();
    let needed = counts.iter().position(|[caught, _]| Some(*caught) == best).unwrap_or(0);
    // Half a minute of quiet is no reason to be deafer than the default.
    let wanted = (needed + HEADROOM).clamp(STEPS / 2, STEPS);
    if safe > STEPS { wanted } else { wanted.min(needed.midpoint(safe - 1)) }
}

fn count_wakes(listener: &mut Listener, Clip { layout, samples }: &Clip) -> usize {
    listener.connect(layout.microphones());
    let wakes = |block: &[f32]| {
        let events = listener.hear(&recording::paired(block, layout, &mut std::iter::empty()));
        // Or it would take the next call for a request.
        events.iter().any(|(_, event)| *event == Event::Wake).then(|| listener.sleep())
    };
    let (frame, quiet) = (256 * layout.width(), vec![0.0; HEARING_RATE as usize * layout.width()]);
    samples.chunks(frame).chain(quiet.chunks(frame)).filter_map(wakes).count()
}

fn load(path: &Path, settings: &Settings) -> Result<Clip> {
    let mut clip = Clip::default();
    let take = |layout: &Layout, block: &[f32]| {
        clip.layout.clone_from(layout);
        clip.samples.extend(block);
    };
    recording::read(path, Array::configured(&settings.array).as_ref(), take)
        .map_err(|error| Exit::Invalid.because(error))?;
    Ok(clip)
}

/// A running Jarvis would answer the calls, and may be holding the card.
async fn record_while_muted(settings: &Settings, output: Output) -> Result<[Clip; 2]> {
    let mut service = client::running().await.ok();
    if let Some(client) = &service {
        match client.muted().await? {
            true => service = None,
            false => client.set_muted(true).await?,
        }
    }
    let (input, name) = (Input::of(settings), settings.hearing.wake_word.clone());
    let (done, recorded) = tokio::sync::oneshot::channel();
    // Not on tokio's pool, which would keep an interrupted program waiting.
    std::thread::spawn(move || done.send(record_both(&input, &name, output)));
    let clips = tokio::select! {
        clips = recorded => clips?,
        _ = tokio::signal::ctrl_c() => Err(anyhow::anyhow!("stopped, and nothing was changed")),
    };
    if let Some(client) = service {
        client.set_muted(false).await?;
    }
    clips
}

fn record_both(input: &Input, name: &str, output: Output) -> Result<[Clip; 2]> {
    // The service needs a moment to let go of it.
    std::thread::sleep(std::time::Duration::from_millis(300));
    let opened = input.find().and_then(|source| Microphone::open(&source));
    let mut microphone = opened.with_context(|| format!("\"{}\"", input.name()))?;
    output.note(format!(
        "From where you usually are, say \"{name}\" {CALLS} times, two seconds apart."
    ))?;
    let calls = record(&mut microphone, CALLING_SECONDS)?;
    output.note(format!(
        "Now let the room make its usual noise for {ROOM_SECONDS} seconds. Talk, but do not say it."
    ))?;
    Ok([calls, record(&mut microphone, ROOM_SECONDS)?])
}

fn record(microphone: &mut Microphone, seconds: usize) -> Result<Clip> {
    let (mut clip, meter) =
        (Clip { layout: microphone.layout().clone(), samples: vec![] }, output::meter());
    while clip.samples.len() < seconds * HEARING_RATE as usize * clip.layout.width() {
        microphone.read(|block| {
            clip.samples.extend(block);
            meter.set_position((audio::level(block) * 100.0) as u64);
        })?;
    }
    Ok(clip)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The choice when all calls are caught from one step on, and false wakes begin at another.
    fn between(caught: usize, mistaken: usize) -> usize {
        choose(&Vec::from_iter(
            (0..=STEPS)
                .map(|step| [if step >= caught { 5 } else { 2 }, usize::from(step >= mistaken)]),
        ))
    }

    #[test]
    fn the_choice_leaves_room_on_both_sides() {
        assert_eq!([between(0, 99), between(6, 99), between(9, 99)], [5, 9, 10]);
        assert_eq!([between(0, 5), between(4, 9), between(8, 3)], [2, 6, 1]);
    }
}
