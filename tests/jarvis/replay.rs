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

#[test]
fn with_a_reference_it_hears_the_user_and_not_the_speaker_and_saves_that() {
    let rig = Rig::new();
    let played =
        dictate(&"The train to the coast leaves from the second platform at noon. ".repeat(2));
    let mut heard = [vec![0.0; 900], played.clone(), vec![0.0; 16_000]].concat();
    write_wav(&rig.path("played.wav"), &played, "-b 16");
    write_wav(&rig.path("echo.wav"), &heard, "-b 16");
    assert_eq!(
        summary(&replay(&rig, &["--awake", "--reference", "played.wav", "echo.wav"])),
        [""; 0]
    );

    heard[64_000..]
        .iter_mut()
        .zip(dictate(REQUEST))
        .for_each(|(sample, user)| *sample += user / 2.0);
    write_wav(&rig.path("both.wav"), &heard, "-b 16");
    let events =
        summary(&replay(&rig, &["--reference", "played.wav", "--save", "out", "both.wav"]));
    assert!(events.contains(&"both.wav heard what time is it?".into()), "{events:?}");
    assert!(replay(&rig, &["out/both.heard.wav"]).ok().contains("hat time is it"));
    replay(&rig, &["--reference", "absent.wav", "both.wav"]).fails(2, "absent.wav");
}

#[test]
fn an_array_gives_the_direction_and_a_file_that_does_not_fit_it_is_still_heard() {
    let rig = Rig::new();
    write_wav(&rig.path("one.wav"), &[vec![0.0; 16_000], dictate(REQUEST)].concat(), "-b 16");
    // The sound crosses the 81 mm from the fourth microphone to the second in about four samples.
    let spread = "one.wav four.wav remix 1 1 1 1 delay 2s 4s 2s 0s";
    Ran::of(rig.command("sox").args(spread.split(' ')), b"").ok();
    let ran = replay(&rig, &["--array", "respeaker-4mic-hat", "four.wav", "one.wav"]);
    let heard: Vec<_> = ran.json().into_iter().filter(|event| event["event"] == "heard").collect();
    assert!(heard[0]["direction"].as_u64().unwrap().abs_diff(270) <= 5, "{heard:?}");
    assert!(
        heard[1]["direction"].is_null() && ran.err.contains("one.wav: respeaker-4mic-hat needs 4")
    );
}

#[test]
fn calibrating_saves_a_sensitivity_only_if_the_calls_were_heard() {
    let rig = Rig::new();
    write_wav(
        &rig.path("calls.wav"),
        &[vec![0.0; 24_000], dictate("Jarvis")].concat().repeat(5),
        "-b 16",
    );
    write_wav(&rig.path("room.wav"), &dictate("Please pass the salt."), "-b 16");
    rig.configure("hearing.sensitivity = 0.1");
    let calibrate = |calls| rig.ctl(&["calibrate", "--calls", calls, "--room", "room.wav"]);
    assert!(
        calibrate("room.wav").out.contains("caught: 0 of 5. False wakes: 0. Nothing was changed")
    );
    assert_eq!(
        calibrate("calls.wav").ok(),
        "Calls caught: 5 of 5. False wakes: 0. hearing.sensitivity is now 0.5.\n"
    );
    assert_eq!(rig.ctl(&["config", "get", "hearing.sensitivity"]).ok(), "0.5\n");
}
