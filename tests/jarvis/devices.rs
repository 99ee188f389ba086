//! Sound cards that are missing, odd, or come and go.

use rustix::process::Signal;

use crate::rig::{Card, Rig, Watch, eventually};

fn assert_it_hears_and_speaks(rig: &Rig, card: &Card) {
    let watch = Watch::new(rig);
    let answer = card.overhear(|| {
        card.speak("Hey Jarvis, set a timer for five minutes.");
        watch.next("timings");
        rig.await_status("/state", "listening");
    });
    assert!(answer.contains("minutes"), "{answer}");
}

#[test]
fn with_no_sound_card_it_says_why_and_takes_typed_requests() {
    let rig = Rig::new();
    let _service = rig.start();
    let status = rig.ctl(&["status"]).ok();
    assert!(status.contains("microphone  PROBLEM: \"default\": no such sound device"), "{status}");
    assert!(rig.ask("what time is it").starts_with("It's "));
    rig.ctl(&["say", "hello"]).fails(1, "speaker: \"default\": no such sound device");
    rig.ctl(&["listen"]).fails(1, "microphone");

    let doctor = rig.ctl(&["doctor", "--json"]);
    let problems: Vec<_> = doctor
        .json()
        .into_iter()
        .filter(|check| check["verdict"] == "problem")
        .map(|check| check["check"].clone())
        .collect();
    assert_eq!((doctor.code, problems), (1, vec!["microphone".into(), "speaker".into()]));
}

#[test]
fn listening_resumes_when_the_card_comes_back() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    drop(card);
    rig.await_status("/parts/microphone/ok", false);
    let card = Card::plug_in(&rig);
    rig.await_status("/parts/microphone/ok", true);
    assert_it_hears_and_speaks(&rig, &card);
}

#[test]
fn an_odd_format_is_converted_and_an_overrun_is_survived() {
    let rig = Rig::new();
    let (card, service) =
        (Card::offering_only(&rig, "rate 44100 channels 2 format S24_3LE"), rig.start());
    assert_eq!(
        rig.status()["parts"]["microphone"]["detail"],
        "\"default\" at 44100 Hz, 2 channels, S24_3LE"
    );
    service.signal(Signal::STOP);
    card.speak("The service is frozen, as in a suspend, while its buffer fills.");
    service.signal(Signal::CONT);
    assert_it_hears_and_speaks(&rig, &card);
}

#[test]
fn a_microphone_that_gives_only_zeros_is_reported_until_it_gives_sound() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    rig.await_status("/parts/microphone/ok", false);
    assert!(rig.ctl(&["doctor"]).out.contains("only silence; check its mute switch"));
    // Some microphones give zeros between words, so this one may still be used.
    let watch = Watch::new(&rig);
    rig.ctl(&["listen"]).ok();
    card.speak("What time is it?");
    assert!(watch.reply().starts_with("It's "));
    assert_eq!(rig.status()["parts"]["microphone"]["ok"], true);
}

#[test]
fn devices_are_listed_tried_and_chosen_by_name() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    rig.ctl(&["config", "set", "audio.input", "test micro"]).ok();
    let listed = rig.ctl(&["devices"]).ok();
    assert!(
        listed.starts_with(
            "Microphones, through PipeWire:\n    default\n  * Test Microphone\nSpeakers"
        ),
        "{listed}"
    );
    eventually("the service follows", || {
        rig.ctl(&["status"]).out.contains("microphone  \"test micro\" at")
    });

    let played = card.record(|| drop(rig.ctl(&["devices", "test", "Test Speaker"]).ok()));
    assert!(played.iter().any(|sample| sample.abs() > 0.3));
    assert!(rig.ctl(&["devices", "meter", "--seconds", "1"]).out.contains("too quiet"));
    std::thread::scope(|scope| {
        scope.spawn(|| card.speak("One, two, three, four, five, six, seven, eight."));
        eventually("the service has a level", || rig.status()["level"].as_f64().unwrap() > 0.3);
        assert!(rig.ctl(&["devices", "meter", "--seconds", "1"]).ok().contains("loud enough"));
    });
    rig.ctl(&["devices", "test", "hw:0"]).fails(1, "PipeWire manages the sound cards");
}
