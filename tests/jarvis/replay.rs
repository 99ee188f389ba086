//! `jarvis replay`, on good files and bad.

use crate::rig::{JARVIS, Ran, Rig, dictate, write_wav};

const REQUEST: &str = "Hey Jarvis, what time is it?";

fn replay(rig: &Rig, arguments: &[&str]) -> Ran {
    Ran::of(rig.command(JARVIS).args(["replay", "--json"]).args(arguments), b"")
}

/// Each event as "file event text".
fn summary(ran: &Ran) -> Vec<String> {
    let line = |event: &serde_json::Value| {
        ["file", "event", "text"].map(|key| event[key].as_str().unwrap_or_default()).join(" ")
    };
    ran.json().iter().map(|event| line(event).trim_end().to_lowercase()).collect()
}

#[test]
fn every_format_gives_the_same_events() {
    let rig = Rig::new();
    let formats = [
        ("a.wav", "-b 16"),
        ("b.flac", "-r 44100 -c 2 -b 24"),
        ("c.wav", "-r 96000 -c 8 -b 24"),
        ("d.wav", "-r 48000 -e float"),
    ];
    formats
        .iter()
        .for_each(|(name, options)| write_wav(&rig.path(name), &dictate(REQUEST), options));
    let names = formats.map(|(name, _)| name);
    let expected = names.map(|name| {
        ["wake", "speech", "heard what time is it?"].map(|event| format!("{name} {event}"))
    });
    assert_eq!(summary(&replay(&rig, &names)), expected.concat());
}

#[test]
fn awake_hears_each_utterance_and_asleep_hears_none() {
    let rig = Rig::new();
    write_wav(
        &rig.path("a.wav"),
        &[dictate("Good morning."), vec![0.0; 32_000], dictate("Thank you.")].concat(),
        "-b 16",
    );
    assert_eq!(summary(&replay(&rig, &["a.wav"])), ["a.wav speech"; 2]);
    let awake = replay(&rig, &["--awake", "a.wav"]);
    assert_eq!(
        summary(&awake),
        ["a.wav speech", "a.wav heard good morning.", "a.wav speech", "a.wav heard thank you."]
    );
    assert!((1.0..3.0).contains(&awake.json()[1]["t"].as_f64().unwrap()));
}

#[test]
fn no_words_are_found_in_silence_noise_or_jarvis_own_sounds() {
    use jarvis::audio::{HEARING_RATE, MIXING_RATE, resample::resample, sounds};
    let (rig, mut random) = (Rig::new(), fastrand::Rng::with_seed(1));
    let gusts = (0..160_000).map(|i| (random.f32() - 0.5) * (i as f32 / 3000.0).sin().max(0.0));
    let alerts = resample(
        &[sounds::chime(), vec![0.0; 30_000], sounds::ring()].concat(),
        MIXING_RATE,
        HEARING_RATE,
    )
    .unwrap();
    write_wav(
        &rig.path("a.wav"),
        &[vec![0.0; 32_000], gusts.collect(), vec![0.0; 32_000], alerts].concat(),
        "-b 16",
    );
    let heard = replay(&rig, &["--awake", "a.wav"]).ok();
    assert!(!heard.contains("heard") && !heard.contains("wake"), "{heard}");
}

#[test]
fn a_bad_file_is_named_and_the_rest_are_still_heard() {
    let rig = Rig::new();
    write_wav(&rig.path("good.wav"), &[dictate(REQUEST), vec![0.0; 32_000]].concat(), "-b 16");
    let good = std::fs::read(rig.path("good.wav")).unwrap();
    rig.write("cut.wav", &good[..good.len() - 32_000]);
    rig.write("text.wav", "not audio");
    rig.write("empty.wav", "");
    let ran = replay(&rig, &["text.wav", "empty.wav", "absent.wav", "cut.wav"]);
    assert_eq!(summary(&ran).last().unwrap(), "cut.wav heard what time is it?");
    let expected = [
        "text.wav: not a readable",
        "empty.wav: not a readable",
        "absent.wav: No such file",
        "cut.wav: it ends 1.0s sooner",
    ];
    assert!(ran.code == 2 && expected.iter().all(|message| ran.err.contains(message)), "{ran:?}");
}

#[test]
fn no_damaged_header_causes_a_crash() {
    let rig = Rig::new();
    let mut names = Vec::new();
    for (kind, options) in [("wav", "-b 16"), ("wav", "-b 24 -c 3"), ("flac", "-b 16")] {
        write_wav(&rig.path(&format!("good.{kind}")), &[0.01; 800], options);
        let good = std::fs::read(rig.path(&format!("good.{kind}"))).unwrap();
        for (position, (fill, width)) in (0..64).flat_map(|position| {
            [(0, 1), (0, 4), (0xFF, 1), (0xFF, 4)].map(|damage| (position, damage))
        }) {
            let mut bytes = good.clone();
            bytes[position..position + width].fill(fill);
            names.push(format!("{}.{kind}", names.len()));
            rig.write(names.last().unwrap(), bytes);
        }
    }
    replay(&rig, &names.iter().map(String::as_str).collect::<Vec<_>>()).fails(2, "not a readable");
}
