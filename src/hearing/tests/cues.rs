//! The cheap cues that say when to listen more closely.

use jarvis_signal::claps::Claps;
use jarvis_signal::detector::Detector;
use jarvis_signal::stillness::Stillness;

use crate::hearing::testing::{dictate, hiss, silence};

#[test]
fn steady_noise_is_still_and_a_faint_word_in_it_is_not() {
    let word = dictate("Jarvis").iter().map(|sample| sample / 30.0).collect();
    let (mut stillness, sound) =
        (Stillness::default(), hiss(&[silence(3000), word].concat(), 0.001));
    let still = sound.as_chunks().0.iter().map(|frame| {
        stillness.hear(frame);
        stillness.is_still()
    });
    let still: Vec<bool> = still.collect();
    assert!(still[100..187].iter().all(|&is| is) && !still[195..].contains(&true));
}

#[test]
fn two_claps_count_and_one_or_three_or_two_words_do_not() {
    let clap = hiss(&silence(300), 1.0)
        .into_iter()
        .enumerate()
        .map(|(at, noise)| noise * (at as f32 / -250.0).exp());
    let clap: Vec<f32> = clap.collect();
    let count = |sound: Vec<f32>| {
        let (mut claps, sound) =
            (Claps::default(), hiss(&[silence(500), sound, silence(1000)].concat(), 0.003));
        sound
            .as_chunks()
            .0
            .iter()
            .zip(1..)
            .filter(|(frame, at)| claps.hear(frame, at * 256))
            .count()
    };
    assert_eq!([1, 2, 3].map(|times| count(clap.repeat(times))), [0, 1, 0]);
    assert_eq!(count(dictate("Tick, tock.")), 0);
}

#[test]
fn it_tells_the_name_from_other_words_at_any_gain() {
    for gain in [1.0, 0.02] {
        let peak = |text| {
            let sound = hiss(&[silence(1000), dictate(text), silence(300)].concat(), 0.01);
            let (mut detector, sound) =
                (Detector::new(), Vec::from_iter(sound.iter().map(|sample| sample * gain)));
            sound
                .as_chunks()
                .0
                .iter()
                .filter_map(|frame| detector.hear(frame))
                .fold(f32::MIN, f32::max)
        };
        assert!(
            peak("Hey Jarvis, is it raining?") > 2.0 && peak("Hello there, is it raining?") < -3.0
        );
    }
}
