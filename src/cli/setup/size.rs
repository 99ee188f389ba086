//! Times the recogniser on this machine, and offers another size if one would suit it better.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::ask::{Ended, say};
use super::basics;
use crate::config::hearing::Size;
use crate::config::{file, paths::Paths};
use crate::hearing::recogniser::Recogniser;
use crate::hearing::whisper::Whisper;
use crate::speaking::piper::Voice;

const REQUEST: &str = "Set a timer for twenty minutes.";
/// A larger model is worth having only if it answers this soon.
const PROMPT: Duration = Duration::from_millis(150);
/// The smallest mishears much more, so it is only for a machine that takes longer than this.
const BEARABLE: Duration = Duration::from_millis(800);

pub async fn choose(paths: &Paths) -> Result<()> {
    let settings = file::load(&paths.settings)?;
    let now = settings.hearing.model;
    // The questions before this one have told of any file that is missing.
    let (Ok(whisper), Ok(voice)) =
        (Whisper::load(&paths.models, now), Voice::load(&paths.models, &settings.speaking.voice))
    else {
        return Ok(());
    };
    let speech = voice.dictate(REQUEST)?;
    let time = |_| {
        let began = Instant::now();
        whisper.analyse(&speech).transcribe("", &[]);
        began.elapsed()
    };
    let took = (0..3).map(time).min().unwrap_or_default();
    say(format!(
        "\nWhisper {now} recognises a command in {} ms on this machine.",
        took.as_millis()
    ))?;
    let best = suitable(now, took);
    if best == now {
        return Ok(());
    }
    say(format!("Whisper {best} would take about {} ms.", estimate(now, took, best).as_millis()))?;
    let question = "Recogniser (tiny, base or small)";
    match basics::change(
        paths,
        "hearing.model",
        question,
        &best.to_string(),
        |size| Ok(size.into()),
    ) {
        Err(error) if error.is::<Ended>() => Ok(()),
        Err(error) => Err(error),
        Ok(()) => basics::fetch_what_is_missing(paths).await,
    }
}

fn suitable(measured: Size, took: Duration) -> Size {
    if estimate(measured, took, Size::Small) <= PROMPT {
        Size::Small
    } else if estimate(measured, took, Size::Base) <= BEARABLE {
        Size::Base
    } else {
        Size::Tiny
    }
}

fn estimate(measured: Size, took: Duration, other: Size) -> Duration {
    let cost = |size| match size {
        Size::Tiny => 1.0,
        Size::Base => 2.2,
        Size::Small => 8.0,
    };
    took.mul_f64(cost(other) / cost(measured))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_follows_the_machine_whichever_was_measured() {
        let size = |measured, millis| suitable(measured, Duration::from_millis(millis));
        assert_eq!(
            [30, 100, 1500].map(|took| size(Size::Base, took)),
            [Size::Small, Size::Base, Size::Tiny]
        );
        assert_eq!([size(Size::Tiny, 50), size(Size::Small, 400)], [Size::Base; 2]);
    }
}
