//! A synthesised voice, played into simulated rooms.

use std::sync::LazyLock;

use jarvis_signal::echo::Canceller;
use jarvis_signal::tape::Frame;

use crate::audio::resample::resample;
use crate::hearing::testing::{dictate, hiss, power};

const SECOND: usize = 16_000;
static STORY: LazyLock<Vec<f32>> = LazyLock::new(|| {
    dictate(
        &"The morning will be cloudy, with a light wind and some showers after lunch. ".repeat(3),
    )
});

/// The story as it reaches the microphone, `delay` samples later and off two walls as well.
fn room(delay: usize) -> Vec<f32> {
    let paths = [(delay, 0.8), (delay + 190, -0.3), (delay + 730, 0.15)];
    let sample = |at: usize| {
        paths.iter().filter_map(|(late, gain)| Some(gain * STORY[at.checked_sub(*late)?])).sum()
    };
    (0..STORY.len()).map(sample).collect()
}

/// What is left of each sample, and whether each frame was judged to hold a sound of its own.
fn cancel(heard: &[f32]) -> (Vec<f32>, Vec<bool>) {
    let (mut canceller, heard) = (Canceller::new(), hiss(heard, 0.001));
    let frames = STORY.as_chunks().0.iter().zip(heard.as_chunks().0).map(|(played, heard)| {
        let mut channels = [*heard];
        let only_echo = canceller.clean(played, &mut channels);
        (channels[0], !only_echo && power(&channels[0]) > 1e-5)
    });
    let (left, someone): (Vec<Frame>, _) = frames.unzip();
    (left.concat(), someone)
}

#[test]
fn an_echo_is_cancelled_and_not_taken_for_a_person() {
    let half = 3 * SECOND;
    let louder = room(900)
        .iter()
        .enumerate()
        .map(|(at, echo)| if at < half { echo / 3.0 } else { *echo })
        .collect();
    for (name, heard) in [
        ("near", room(300)),
        ("wireless", room(5000)),
        ("drifting", resample(&room(900), 100_000, 100_015).unwrap()),
        ("reopened", [&room(900)[..half], &room(2000)[half..]].concat()),
        ("turned up", louder),
    ] {
        let (left, someone) = cancel(&heard);
        let late = 8 * SECOND..11 * SECOND;
        let decibels = 10.0 * (power(&heard[late.clone()]) / power(&left[late])).log10();
        assert!(decibels > 15.0, "{name}: {decibels} dB");
        // For a moment, an echo that jumps cannot be told from a new voice.
        let someone = &someone[if name == "reopened" { 4 * SECOND / 256 } else { 0 }..];
        assert!(someone.windows(8).all(|run| run.iter().filter(|&&is| is).count() < 5), "{name}");
    }
}

#[test]
fn a_quieter_voice_is_noticed_and_kept_with_or_without_an_echo() {
    let voice: Vec<f32> =
        dictate("Wait, what about Friday?").iter().map(|sample| sample / 3.0).collect();
    for mut heard in [room(900), vec![0.0; STORY.len()]] {
        crate::neural::add(&mut heard[6 * SECOND..], &voice);
        let (left, someone) = cancel(&heard);
        assert!(someone[6 * SECOND / 256..][..15].iter().filter(|&&is| is).count() >= 5);
        let harm: Vec<f32> =
            left[6 * SECOND..].iter().zip(&voice).map(|(left, voice)| left - voice).collect();
        assert!(power(&harm) < power(&voice) / 10.0);
    }
}
