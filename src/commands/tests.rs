use std::sync::LazyLock;

use proptest::prelude::*;
use serde_json::Value;

use super::hints::ending;
use super::*;
use crate::embedding::Embedder;
use crate::hearing::Ending;
use crate::tools::{self, Detail, Effect};

static INTERPRETER: LazyLock<Interpreter> = LazyLock::new(|| Interpreter {
    embedder: Some(Embedder::load(&crate::test_models()).unwrap().into()),
    ..Default::default()
});

fn show(commands: impl IntoIterator<Item = Command>) -> String {
    let one = |command| match command {
        Command::Call(call) => {
            format!("{} {}", call.tool, Value::from(call.arguments)).replace('"', "")
        }
        other => other.name().into(),
    };
    let all: Vec<String> = commands.into_iter().map(one).collect();
    if all.is_empty() { "none".into() } else { all.join(" + ") }
}

#[track_caller]
fn all_mean(expected: &str, sentences: &[&str]) {
    for sentence in sentences {
        assert_eq!(show(INTERPRETER.read(sentence).commands), expected, "{sentence}");
    }
}

/// Each line is "sentence -> meaning".
#[track_caller]
fn each_means(interpreter: &Interpreter, lines: &str) {
    let cases = lines.lines().filter_map(|line| line.trim().split_once(" -> "));
    let read =
        |(sentence, expected)| (sentence, expected, show(interpreter.read(sentence).commands));
    let wrong: Vec<_> = cases.map(read).filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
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
            "I would like to get today's date",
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
fn sound() {
    let lines = "
        turn it up by 50 -> volume.up {level:50}
        turn it up to 100 -> volume.set {level:100}
        volume 30% -> volume.set {percent:30}
        set the volume -> volume.set {}
        unmute -> volume.unmute {}
        is the sound muted -> volume.status {}
        pause -> media.pause {}
        skip this song and play the next one -> media.next {}";
    each_means(&INTERPRETER, lines);
}

#[test]
fn the_desktop() {
    each_means(
        &INTERPRETER,
        "open Firefox -> app.open {name:firefox}
        open the calculator -> app.open {name:calculator}
        open report.pdf -> app.show {file:report.pdf}
        go to example.org -> app.browse {url:https://example.org}
        close this window -> app.close {}
        press control s -> input.keys {keys:control s}
        press tab three times -> input.keys {keys:tab,times:3}
        dim the screen -> desktop.brightness {brighter:false}
        skip 30 seconds -> media.seek {forward:30}
        shut down the computer -> power.off {}
        open a savings account -> none
        close my account -> none",
    );
}

#[test]
fn paraphrases() {
    let lines = "
        buzz me once twelve minutes have gone by -> timer.start {seconds:720}
        I've got to be awake by 6:15 tomorrow -> alarm.set {when:by 6:15 tomorrow}
        that's way too loud -> volume.down {}
        I can barely hear you -> volume.up {}
        we're out of olive oil, put it on the shopping list -> list.add {items:[olive oil],list:shopping}
        am I going to need a coat in Oslo tomorrow -> weather.forecast {place:Oslo,when:tomorrow}
        any idea what the time might be over in Lima -> clock.time {place:Lima}
        is my laptop running out of disk space -> machine.status {gauge:disk}
        I wonder what 17 times 23 comes to -> calculate.sum {sum:17 times 23}
        settle this for us with a coin -> chance.coin {}
        set an alarm two hours before my 9 am flight -> alarm.set {}";
    each_means(&INTERPRETER, lines);
}

#[test]
fn and_joins_requests_but_not_their_details() {
    let lines = "
        pause the music and set a timer for an hour and a half -> media.pause {} + timer.start {seconds:5400}
        add salt and pepper to my shopping list and then mute -> list.add {items:[salt,pepper],list:shopping} + volume.mute {}
        remind me at 5 to ring Tom and Ann -> reminder.set {text:ring Tom and Ann,when:at 5}
        what time is it and will I need an umbrella -> clock.time {} + weather.forecast {}
        tell me the weather every morning -> routine.add {steps:[{request:tell me the weather}],when:every morning}
        at 7 read the news, flip a coin and say hello -> routine.add {steps:[{request:read the news},{request:flip a coin},{say:hello}],when:at 7}";
    each_means(&INTERPRETER, lines);
}

#[test]
fn a_sentence_that_only_resembles_a_command_is_not_one() {
    all_mean(
        "none",
        &[
            "",
            "how do I cancel a timer",
            "set a timer for 5 minutes and turn off the lights",
            "turn down the heating",
            "what time does the bakery open",
            "cancel my dentist appointment",
            "list the moons of Saturn",
            "how long for rice",
            "every morning I would like to hear how the weather looks",
            "play something by Nina Simone",
        ],
    );
}

#[test]
fn doubt_changes_nothing() {
    for sentence in [
        "don't cancel the timer",
        "did you set a timer for 5 minutes",
        "stop the timer and the music",
        "cancel all timers except pasta",
        "delete all my alarms but the one at 7",
        "pause the timer for 5 minutes",
        "never mute the speaker",
        "mute the sound until the morning",
        "do not add milk to the shopping list",
        "should I clear my shopping list",
    ] {
        let commands = INTERPRETER.read(sentence).commands;
        assert!(commands.iter().all(only_reads), "{sentence}: {}", show(commands.clone()));
    }
    all_mean("timer.start {}", &["set a timer for five", "set a timer for -5 minutes"]);
}

fn only_reads(command: &Command) -> bool {
    match command {
        Command::Call(call) => tools::built_in().check(call) == Ok(Effect::Reads),
        other => *other == Command::Repeat,
    }
}

#[test]
fn the_data_files_name_only_what_exists() {
    let gate = tools::built_in();
    let effect =
        |name: &str| gate.describe().iter().find(|tool| tool.name == name).map(|tool| tool.effect);
    for entry in &grammar::ENGLISH.commands {
        let own =
            Command::from(tools::Call::new(&entry.command, Value::Null)).into_call().is_none();
        assert!(own || effect(&entry.command).is_some(), "{}", entry.command);
        assert_eq!(grammar::unknown_kind(&entry.sentences.0), None);
    }
    for entry in &grammar::ENGLISH.follow_ups {
        assert!(entry.commands.iter().all(|name| effect(name).is_some()), "{:?}", entry.commands);
        assert_eq!(grammar::unknown_kind(&entry.sentences.0), None);
    }
    for entry in &paraphrase::ENGLISH.paraphrases {
        let wanted = Some(if entry.reads { Effect::Reads } else { Effect::Reversible });
        assert!(entry.command.iter().all(|name| effect(name) == wanted), "{:?}", entry.command);
        assert!(
            entry
                .find
                .iter()
                .chain([&entry.sentences])
                .all(|some| grammar::unknown_kind(&some.0).is_none())
        );
    }
    for words in (expectations().short_commands)(Default::default()) {
        for call in
            INTERPRETER.read(&words.join(" ")).commands.into_iter().filter_map(Command::into_call)
        {
            assert!(gate.check(&call).is_ok(), "{words:?}: {call:?}");
        }
    }
}

#[test]
fn the_users_own_phrases_come_first_and_are_checked() {
    let compile = |text: &str| {
        let settings =
            crate::config::file::parse(&format!("[[phrases]]\n{text}"), "config.toml".as_ref());
        Phrases::compile(&settings.unwrap().phrases)
    };
    let own = "say = [\"What's the time?\", \"steep [it] for {seconds}\"]\ntool = 'timer.start'\nwith.name = 'tea'";
    let lines = "
        Um, what is the time -> timer.start {name:tea}
        steep for 3 minutes and mute -> timer.start {name:tea,seconds:180} + volume.mute {}";
    each_means(&Interpreter { phrases: compile(own).unwrap().into(), ..Default::default() }, lines);
    for (text, mistake) in [
        ("say = 'go (on'\ntool = 'media.next'", "the phrase \"go (on\": \"(\" is never closed"),
        ("say = 'go'\ntool = 'media.nxet'", "the phrase \"go\": I have no tool called media.nxet"),
        ("say = 'go {far}'\ntool = 'media.next'", "no kind of slot called \"far\""),
        ("say = 'go'\ntool = 'volume.set'\nwith.loudness = 3", "unknown field `loudness`"),
    ] {
        assert!(compile(text).err().unwrap().contains(mistake), "{text}");
    }
}

#[test]
fn an_answer_completes_the_call() {
    let answer = |tool: &str, detail, text| {
        show(
            complete(Call::new(tool, Value::Null), detail, &INTERPRETER.read(text))
                .map(Command::Call),
        )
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
    #![proptest_config(ProptestConfig { cases: 1000, ..crate::seeded() })]
    #[test]
    fn a_question_never_changes_anything(
        opening in "(is|are|what|when|why|how|did|do i|does|should|was|which|who|have i|has)",
        rest in "( (i|you|the|a|my|set|add|cancel|stop|pause|mute|clear|skip|timer|alarm|shopping list|volume|song|remind me|to|for|at|up|5|minutes|tea|all|\\PC{1,3})){1,7}",
    ) {
        let commands = INTERPRETER.read(&format!("{opening}{rest}")).commands;
        prop_assert!(commands.iter().all(only_reads), "{}", show(commands.clone()));
    }
}

#[test]
fn a_place_may_hold_words_that_no_other_name_does() {
    let lines = "
        what time is it in New York -> clock.time {place:New York}
        what's the weather in Cape Town -> weather.forecast {place:Cape Town}
        time in Papua New Guinea -> clock.time {place:Papua New Guinea}
        what's the date in Auckland -> clock.date {place:Auckland}";
    each_means(&INTERPRETER, lines);
}

#[test]
fn a_question_is_not_answered_with_part_of_it_left_out() {
    all_mean(
        "none",
        &[
            "what time will it be in 3 hours",
            "when it's 9 am in Tokyo what time is it here",
            "what day is Easter",
            "what was the date 3 weeks ago",
            "what is 5 below zero celsius in fahrenheit",
            "roll two d6 plus 3",
            "flip three coins",
            "how much battery does my phone have",
            "mute the microphone",
            "snooze for 5",
            "stop the music after this song",
            "set an alarm for 8 am London time",
        ],
    );
}
