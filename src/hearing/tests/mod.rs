//! Scenes in a synthesised voice, through the real recogniser.

mod array;
mod cues;
mod echo;
mod kernels;
mod ringing;

use super::testing::{dictate, hiss, silence};
use super::whisper::Whisper;
use super::*;
use crate::config::hearing::HearingSettings;

fn listener(settings: HearingSettings) -> Listener {
    let whisper = Whisper::load(&crate::test_models(), settings.model).unwrap();
    Listener::new(Box::new(whisper), &settings, crate::commands::expectations())
}

/// What matters of each event, in a word or its text.
fn summary(events: impl IntoIterator<Item = Event>) -> Vec<String> {
    let word = |event| match event {
        Event::Heard(Request { text, amends, .. }) => {
            Some(format!("{}{}", if amends { "+" } else { "" }, bare(&text)))
        }
        Event::Draft(_) | Event::Paused(_) | Event::Speech => None,
        other => Some(format!("{other:?}")),
    };
    events.into_iter().filter_map(word).collect()
}

/// The parts, with a gap of this many milliseconds between each and the next.
fn speech(parts: &[&str], gap: usize) -> Vec<f32> {
    let part = |text: &&str| {
        let mut sound = dictate(text);
        sound.truncate(sound.iter().rposition(|sample| sample.abs() > 0.01).unwrap());
        [sound, silence(gap)].concat()
    };
    hiss(&[silence(500), parts.iter().flat_map(part).collect()].concat(), 0.001)
}

#[test]
fn every_wake_is_closed_even_if_told_to_sleep() {
    let (mut listener, mut events) = (listener(Default::default()), Vec::new());
    for sample in speech(&["Hey Jarvis, what day is it?"], 0) {
        events.extend(listener.hear(&[0.0, sample]).into_iter().map(|(_, event)| event));
        if events == [Event::Wake] {
            listener.sleep();
        }
    }
    assert_eq!(events, [Event::Wake, Event::GaveUp]);
}

#[test]
fn a_misheard_greeting_does_not_make_a_call_a_mention() {
    let (mut listener, call) =
        (listener(Default::default()), dictate("Hey Jarvis, tell me a story about a dragon."));
    // Whisper hears "Paige" or "Pay", by where the words fall among its frames.
    for delay in (9000..9500).step_by(86) {
        let events = listener.hear_clip(&[&vec![0.0; delay], &call[..24_000]].concat());
        assert!(events.contains(&Event::Wake), "{delay}");
    }
}

#[test]
fn a_name_in_the_middle_of_a_sentence_is_no_call() {
    for name in ["Jarvis", "Computer"] {
        let mut listener =
            listener(HearingSettings { wake_word: name.into(), ..Default::default() });
        let mut wakes =
            |parts: &[&str]| listener.hear_clip(&speech(parts, 400)).contains(&Event::Wake);
        assert!(wakes(&["That will do.", &format!("{name}, what time is it?")]), "{name}");
        for talk in [
            "I was telling NAME about it.",
            "Ask NAME what time it is.",
            "My friend has a NAME at home.",
        ] {
            assert!(!wakes(&[&talk.replace("NAME", name)]), "{name}: {talk}");
        }
    }
}

#[test]
fn a_request_that_ended_early_is_reopened_by_more_words() {
    let mut listener = listener(Default::default());
    let mut heard =
        |gap| {
            summary(listener.hear_clip(&speech(
                &["Jarvis, set a timer for three hours", "and ten minutes."],
                gap,
            )))
        };
    let numbered = |text: &String| text.replace("three", "3").replace("ten", "10");
    assert_eq!(
        Vec::from_iter(heard(550).iter().map(numbered)),
        ["Wake", "setatimerfor3hours", "Interrupting", "+setatimerfor3hoursand10minutes"]
    );
    assert_eq!(heard(1500).len(), 2);
}

#[test]
fn other_peoples_talk_does_not_end_an_announcement_but_a_command_does() {
    let mut listener = listener(Default::default());
    let mut during = |busy, parts: &[&str]| {
        listener.set_busy(busy);
        summary(listener.hear_clip(&speech(parts, 1500)))
    };
    let talk = ["Where did you put the keys?", "They were on the table."];
    assert_eq!(during(Busy::Announcing, &talk), ["Interrupting", "Resume"]);
    assert_eq!(during(Busy::Announcing, &["What time is it?"]), ["Interrupting", "whattimeisit"]);
    assert_eq!(during(Busy::Answering, &talk[..1]), ["Interrupting", "wheredidyouputthekeys"]);
    assert_eq!(during(Busy::Ringing, &talk), [""; 0]);
}
