use proptest::prelude::*;
use serde_json::Value;

use super::*;

fn show(command: Option<Command>) -> String {
    match command {
        Some(Command::Call(call)) => {
            format!("{} {}", call.tool, Value::from(call.arguments)).replace('"', "")
        }
        other => other.map_or("none".into(), |command| command.name().into()),
    }
}

#[track_caller]
fn all_mean(expected: &str, sentences: &[&str]) {
    for sentence in sentences {
        assert_eq!(show(understand(sentence)), expected, "{sentence}");
    }
}

#[test]
fn the_time_and_the_date() {
    all_mean(
        "clock.time {}",
        &["What time is it?", "Uh, what's the time?", "Could you tell me the time, please", "time"],
    );
    all_mean(
        "clock.date {}",
        &[
            "What's the date?",
            "what day is it today",
            "What is today's date",
            "do you know what day it is",
        ],
    );
}

#[test]
fn starting_a_timer() {
    all_mean(
        "timer.start {seconds:300}",
        &[
            "Set a timer for five minutes.",
            "5 min timer",
            "start a 5-minute timer",
            "Um, timer, 5 minutes",
        ],
    );
    all_mean(
        "timer.start {seconds:5400}",
        &["set an hour and a half timer", "I need a timer for an hour and a half"],
    );
    all_mean("timer.start {seconds:1800}", &["set a half hour timer", "timer for half an hour"]);
    all_mean(
        "timer.start {name:green tea,seconds:180}",
        &[
            "set a green tea timer for 3 minutes",
            "Set a 3 minute green T timer.",
            "start a timer called green tea for three minutes",
            "set a timer for 3 minutes for the green tea",
        ],
    );
    all_mean("timer.start {}", &["set a timer", "start a timer for"]);
    all_mean("timer.start {name:eggs}", &["set a timer for the eggs"]);
}

#[test]
fn managing_timers() {
    all_mean(
        "timer.status {}",
        &[
            "timer status",
            "How much time is left?",
            "how long is left on my timer",
            "what timers do I have",
        ],
    );
    all_mean(
        "timer.status {name:pasta}",
        &[
            "how long is left on the pasta timer",
            "how long on the pasta",
            "is the pasta timer done",
        ],
    );
    all_mean("timer.pause {name:pasta}", &["pause the pasta timer"]);
    all_mean("timer.resume {}", &["resume timer", "start the timer again"]);
    all_mean(
        "timer.cancel {seconds:600}",
        &["cancel the ten minute timer", "cancel the timer for 10 minutes"],
    );
    all_mean("timer.cancel {}", &["Cancel timer.", "stop the timer", "turn the timer off"]);
    all_mean("timer.cancel {all:true}", &["Cancel all timers.", "delete all of my timers"]);
    all_mean("assistant.stop", &["Stop!", "okay, stop", "be quiet"]);
    all_mean("assistant.dismiss", &["Never mind.", "thank you"]);
}

#[test]
fn a_sentence_that_only_resembles_a_command_is_not_one() {
    all_mean(
        "none",
        &[
            "",
            "what time is it in Tokyo",
            "don't cancel the timer",
            "how do I cancel a timer",
            "did you set a timer for 5 minutes",
            "set a timer for five",
            "set a timer for -5 minutes",
            "set a timer for 5 minutes and turn off the lights",
            "stop the timer and the music",
            "cancel all timers except pasta",
            "add 5 minutes to the timer",
            "restart the 5 minute timer",
            "extend timer 5 minutes",
            "snooze the timer for 5 minutes",
            "change timer to 5 minutes",
            "pause the timer for 5 minutes",
            "how long for rice",
        ],
    );
}

#[test]
fn an_answer_completes_the_call() {
    let answer = |tool: &str, detail, text| {
        show(complete(Call { tool: tool.into(), arguments: Default::default() }, detail, text))
    };
    assert_eq!(
        answer("timer.start", Detail::Length, "Uh, ten minutes."),
        "timer.start {seconds:600}"
    );
    assert_eq!(answer("timer.start", Detail::Length, "pasta"), "none");
    assert_eq!(
        answer("timer.cancel", Detail::Timer, "The pasta one."),
        "timer.cancel {name:pasta}"
    );
    assert_eq!(
        answer("timer.cancel", Detail::Timer, "the 5 minute timer"),
        "timer.cancel {seconds:300}"
    );
    assert_eq!(answer("timer.cancel", Detail::Timer, "both"), "timer.cancel {all:true}");
}

#[test]
fn only_a_whole_command_ends_a_turn_early() {
    let sentences = [
        "What time is it?",
        "Set a timer for an hour.",
        "Set a timer",
        "Okay",
        "Set a timer for an hour and...",
    ];
    assert_eq!(
        sentences.map(ending),
        [
            Ending::Complete,
            Ending::Extensible,
            Ending::Unknown,
            Ending::Unknown,
            Ending::Unfinished
        ]
    );
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn a_question_never_changes_anything(
        opening in "(is|are|what|when|why|how|did|do|does|should|was|which|who|have|has)",
        rest in "( (i|you|the|a|my|set|start|cancel|stop|pause|timer|timers|for|5|minutes|tea|all|\\PC{1,3})){1,7}",
    ) {
        let meaning = show(understand(&format!("{opening}{rest}")));
        prop_assert!(["none", "timer.status", "clock."].iter().any(|harmless| meaning.starts_with(harmless)), "{}", meaning);
    }
}
