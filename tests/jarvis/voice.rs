//! Speaking to the service through ALSA, and listening to what it says.

use crate::rig::{Card, Rig, Watch, eventually};

const NO_FOLLOW_UP: &str = "hearing.follow_up_seconds = 0";
const LONG_STORY: &str = "This story goes on and on, for far longer than anybody would want. ";

#[test]
fn a_spoken_request_gets_a_spoken_answer() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    let answer = card.overhear(|| {
        card.speak("Hey Jarvis, set a timer for five minutes.");
        assert_eq!(watch.reply(), "Timer set for 5 minutes.");
        let timings = watch.next("timings");
        assert!(
            ["pause", "recognise", "act", "synthesise"]
                .iter()
                .all(|stage| timings["milliseconds"][stage].is_number())
        );
        rig.await_status("/state", "listening");
    });
    assert!(answer.contains("time") && answer.contains("minutes"), "{answer}");
    assert_eq!(rig.status()["timers"][0]["label"], "5 minute timer");
    let stats = rig.ctl(&["stats", "--json"]).json();
    assert!(stats.len() == 4 && stats.iter().all(|stage| stage["turns"] == 1), "{stats:?}");
    assert!(
        rig.log().contains("timer.start") && !rig.log().contains("minutes"),
        "the log holds no words by default"
    );
}

#[test]
fn a_follow_up_needs_no_wake_word_and_may_answer_a_question() {
    let rig = Rig::new();
    rig.configure("hearing.follow_up_seconds = 30");
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    for (request, reply) in [
        ("Jarvis, start a timer.", "For how long?"),
        ("Ten minutes.", "Timer set for 10 minutes."),
        ("Tell me a story about a dragon.", "I can't do that without a chat model."),
    ] {
        card.speak(request);
        assert_eq!(watch.reply(), reply);
        eventually("the reply is over", || {
            !["thinking", "speaking"].contains(&rig.status()["state"].as_str().unwrap())
        });
    }
    assert_eq!(rig.status()["state"], "idle");
}

#[test]
fn only_the_wake_word_or_push_to_talk_begins_a_turn() {
    let rig = Rig::new();
    rig.configure(NO_FOLLOW_UP);
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    card.speak("Set a timer for five minutes.");
    rig.ctl(&["listen"]).ok();
    card.speak("What day is it today?");
    let heard = watch.next("heard");
    assert_eq!(
        (&heard["turn"], heard["text"].as_str()),
        (&1.into(), Some("What day is it today?"))
    );
}

#[test]
fn the_wake_word_alone_gets_a_chime_and_then_a_request_is_heard_past_it() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    card.echo();
    // With no request, it goes back to sleep and says nothing.
    let played = card.record(|| {
        card.speak("Hey Jarvis.");
        assert_eq!([watch.next_state(), watch.next_state()], ["listening", "idle"]);
    });
    let sounding = played.iter().filter(|sample| sample.abs() > 0.01).count();
    assert!((800..4000).contains(&sounding), "{sounding} samples are not one chime");
    card.speak("Hey Jarvis.");
    // Silence, in which the chime sounds.
    card.speak("");
    card.speak("Um, what time is it?");
    assert!(watch.reply().starts_with("It's "));
}

#[test]
fn a_pause_in_the_middle_does_not_cut_the_request_short() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    card.speak("Hey Jarvis. | Set a timer for, | twenty minutes.");
    assert_eq!(watch.reply(), "Timer set for 20 minutes.");
}

#[test]
fn stop_and_the_wake_word_both_interrupt_speech() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    rig.ctl(&["say", &LONG_STORY.repeat(40)]).ok();
    watch.await_state("speaking");
    card.say_stop();
    assert_eq!(card.overhear(|| card.speak("Nobody is talking to you.")), "");

    // On a busy machine "stop" is a turn, whose reply the first watcher has.
    let watch = Watch::new(&rig);
    rig.ctl(&["say", &LONG_STORY.repeat(40)]).ok();
    card.speak("Hey Jarvis, what time is it?");
    assert!(watch.reply().starts_with("It's "));
}

#[test]
fn it_neither_wakes_nor_stops_nor_answers_itself() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    card.echo();
    let said = card.overhear(|| {
        rig.ctl(&[
            "say",
            "Hey Jarvis, set a timer for five minutes. Stop. That is the end of the message.",
        ])
        .ok();
        assert_eq!([watch.next_state(), watch.next_state()], ["speaking", "idle"]);
    });
    assert!(said.contains("message"), "{said}");

    card.speak("Hey Jarvis, what time is it?");
    assert_eq!(watch.next("heard")["turn"], 1);
    watch.await_state("idle");
    assert_eq!(rig.log().matches("voice turn").count(), 1);
}

#[test]
fn mute_closes_the_microphone_even_across_a_crash() {
    let rig = Rig::new();
    let (card, service) = (Card::plug_in(&rig), rig.start());
    assert!(card.is_recording());
    rig.ctl(&["mute"]).ok();
    eventually("the microphone is closed", || !card.is_recording());
    rig.ctl(&["listen"]).fails(1, "muted");

    drop(service);
    let _service = rig.start();
    assert!(rig.status()["muted"] == true && !card.is_recording());
    let watch = Watch::new(&rig);
    card.speak("Hey Jarvis, set a timer for five minutes.");
    assert_eq!(rig.ctl(&["mute", "toggle"]).ok(), "Unmuted.\n");
    eventually("the microphone is open", || card.is_recording());
    card.speak("Hey Jarvis, what time is it?");
    assert!(watch.reply().starts_with("It's "));
}

#[test]
fn another_wake_word_is_only_a_setting() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    rig.ctl(&["config", "set", "hearing.wake_word", "hey computer"]).ok();
    rig.await_status("/parts/recogniser/detail", "Whisper base, waking to \"hey computer\"");
    let watch = Watch::new(&rig);
    card.speak("Hey Jarvis, set a timer for five minutes. | Computer, what time is it?");
    assert!(watch.reply().starts_with("It's "));
}
