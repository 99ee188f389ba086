//! Speaking over Jarvis, with its speaker looped into its microphone.

use crate::rig::{Card, Model, Rig, Watch, dictate, eventually, says};

const STORY: &str = "Once upon a time there was a baker who lived beside a river. Every morning she \
    carried her bread across the old stone bridge to market. One day the bridge was gone.";

/// The echo canceller needs a second or two of sound, which on a busy machine begins late.
fn wait_until_well_under_way(watch: &Watch) {
    watch.await_state("speaking");
    std::thread::sleep(std::time::Duration::from_secs(3));
}

#[test]
fn plain_speech_interrupts_an_answer_and_is_heard_whole() {
    let (rig, model) = (Rig::new(), Model::start());
    rig.configure(&model.settings());
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    card.echo();
    model.will((0..9).map(|_| says(&format!("{STORY} ").repeat(9))));
    card.speak("Hey Jarvis, tell me a story about a baker.");
    wait_until_well_under_way(&watch);
    card.speak("Set a timer for twenty minutes.");
    eventually("the timer is set", || rig.status()["timers"][0]["label"] == "20 minute timer");
    watch.await_state("idle");
    assert_eq!(rig.log().matches("voice turn").count(), 2);
}

#[test]
fn stop_is_heard_over_the_echo() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    card.echo();
    rig.ctl(&["say", &format!("{STORY} ").repeat(20)]).ok();
    wait_until_well_under_way(&watch);
    card.say_stop();
}

#[test]
fn a_cough_does_not_lose_what_is_being_said() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    card.echo();
    let said = card.overhear(|| {
        rig.ctl(&["say", STORY]).ok();
        wait_until_well_under_way(&watch);
        card.speak("Ahem.");
        assert_eq!(watch.next_state(), "idle");
    });
    assert!(
        ["river", "morning", "market", "gone"].iter().all(|word| said.contains(word)),
        "{said}"
    );
    assert!(!rig.log().contains("voice turn"));
}

#[test]
fn going_on_after_an_early_answer_takes_it_back() {
    let rig = Rig::new();
    // With this, the first part is answered within the gap and can still be reopened after it.
    rig.configure("hearing.pause_seconds = 1.5");
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    // As with headphones. The canceller needs a sentence to learn that there is no echo.
    rig.ctl(&["say", "Good morning. It is a fine day for a long walk by the river."]).ok();
    assert_eq!([watch.next_state(), watch.next_state()], ["speaking", "idle"]);
    let parts = ["Jarvis, set a timer for three hours", "and ten minutes."].map(dictate);
    card.play(&[&[0.0; 8000], &parts[0][..], &[0.0; 14_000], &parts[1], &[0.0; 8000]].concat());
    assert_eq!(watch.reply(), "Timer set for 3 hours.");
    assert_eq!(watch.reply(), "Timer set for 3 hours and 10 minutes.");
    assert_eq!(rig.status()["timers"].as_array().unwrap().len(), 1);
    rig.ask("undo");
    assert_eq!(rig.ask("undo"), "There is nothing to undo.");
}
