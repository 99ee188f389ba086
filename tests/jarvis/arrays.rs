//! Finding a microphone array, and what happens when it is not as described.

use crate::rig::{Card, Rig, Watch, eventually};

const SIX: &str = "FL,FR,RL,RR,FC,LFE";

fn doctor_says(rig: &Rig, words: &str) {
    eventually(words, || rig.ctl(&["doctor"]).out.contains(words));
}

#[test]
fn an_array_is_preferred_by_its_name_and_the_speaker_stays() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let speaker = rig.status()["parts"]["speaker"].clone();
    for (name, channels, usage) in [
        ("ReSpeaker 4 Mic Array", SIX, "respeaker-v2, with a beam from 4 microphones"),
        ("reSpeaker XVF3800", "FL,FR", "respeaker-xvf3800, as its own chip has processed it"),
    ] {
        let array = card.add_microphone(name, channels);
        rig.ctl(&["reload"]).ok();
        rig.await_status("/parts/array/detail", usage);
        assert_eq!(rig.status()["parts"]["speaker"], speaker);
        drop(array);
        eventually("the default is back", || {
            rig.ctl(&["reload"]);
            rig.status()["parts"]["array"].is_null()
        });
    }
}

#[test]
fn a_geometry_that_does_not_fit_is_reported_and_jarvis_still_hears() {
    let rig = Rig::new();
    rig.configure("audio.input = 'Test Microphone'\narray.preset = 'respeaker-4mic-hat'");
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    doctor_says(&rig, "needs 4 channels and the input has 1");
    let watch = Watch::new(&rig);
    card.speak("Hey Jarvis, what time is it?");
    assert!(watch.reply().starts_with("It's "));
}

#[test]
fn clipping_is_reported() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    card.play(&Vec::from_iter((0..40_000).map(|at| (at as f32 / 9.0).sin().signum())));
    doctor_says(&rig, "it is clipping");
}
