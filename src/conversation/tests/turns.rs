use super::*;

fn run(effects: &[Effect]) -> Option<String> {
    let [Effect::Run(.., call)] = effects else { return None };
    Some(
        format!("{} {}", call.tool, serde_json::Value::from(call.arguments.clone()))
            .replace('"', ""),
    )
}

#[test]
fn a_spoken_reply_is_followed_by_a_few_seconds_of_listening() {
    let mut scene = Scene::new();
    assert_eq!(run(&scene.call("what time is it")).unwrap(), "clock.time {}");
    assert_eq!(scene.state(), State::Thinking);
    assert_eq!(spoken(&scene.answer(Status::Done)), Some("Reply."));
    assert_eq!(scene.on(Event::Spoke(1)), [Effect::Listen(Duration::from_secs(5))]);
    assert_eq!((scene.on(Event::GaveUp), scene.state()), (vec![], State::Idle));
}

#[test]
fn a_typed_turn_is_silent_and_leaves_a_spoken_one_alone() {
    let mut scene = Scene::new();
    scene.on(Event::Woke);
    let refusal = Status::Failed.saying("I can't do that without a chat model.");
    assert_eq!(scene.request(Channel::Typed, "tell me a joke"), [Effect::Reply(1, None, refusal)]);
    assert_eq!(scene.state(), State::Listening);
}

#[test]
fn talk_that_is_not_for_jarvis_ends_the_follow_ups() {
    let mut scene = Scene::new();
    scene.call("tell me a joke");
    assert_eq!(scene.on(Event::Spoke(1)).len(), 1, "one more try is offered");
    scene.request(Channel::Voice, "and now the sport");
    assert_eq!((scene.on(Event::Spoke(2)), scene.state()), (vec![], State::Idle));
}

#[test]
fn the_wake_word_cuts_speech_off_and_its_late_end_changes_nothing() {
    let mut scene = Scene::new();
    scene.on(Event::Say("A long story.".into(), None));
    assert_eq!(scene.on(Event::Woke), [Effect::Hush]);
    assert_eq!((scene.on(Event::Spoke(1)), scene.state()), (vec![], State::Listening));
}

#[test]
fn a_reply_that_comes_after_stop_is_not_spoken() {
    let mut scene = Scene::new();
    scene.call("what time is it");
    scene.on(Event::Stop);
    std::assert_matches!(scene.answer(Status::Done)[..], [Effect::Reply(1, ..)]);
}

#[test]
fn announcements_wait_their_turn_and_stop_drops_them() {
    let mut scene = Scene::new();
    scene.call("what time is it");
    for (ticket, text) in [(1, "One."), (2, "Two.")] {
        assert_eq!(scene.on(Event::Say(text.into(), Some(ticket))), []);
    }
    scene.answer(Status::Done);
    assert_eq!(spoken(&scene.on(Event::Spoke(1))), Some("One."));
    assert_eq!(scene.on(Event::Stop), [Effect::Announced(2, false), Effect::Hush, Effect::Sleep]);
    assert_eq!(scene.on(Event::Spoke(2)), []);
}

#[test]
fn an_answer_counts_only_where_and_when_it_was_asked_for() {
    let ask = |scene: &mut Scene| {
        drop((
            scene.call("set a tea timer"),
            scene.answer(Status::Ask(crate::tools::Detail::Length)),
        ))
    };
    let mut scene = Scene::new();
    ask(&mut scene);
    assert_eq!(run(&scene.request(Channel::Typed, "ten minutes")), None);
    assert_eq!(run(&scene.call("ten minutes")).unwrap(), "timer.start {name:tea,seconds:600}");
    assert_eq!(run(&scene.call("ten minutes")), None);
    ask(&mut scene);
    scene.wait(31);
    assert_eq!(run(&scene.call("ten minutes")), None);
}

#[test]
fn naming_a_timer_by_its_length_does_not_start_another() {
    let mut scene = Scene::new();
    scene.call("cancel the timer");
    scene.answer(Status::Ask(crate::tools::Detail::Timer));
    assert_eq!(run(&scene.call("the 5 minute timer")).unwrap(), "timer.cancel {seconds:300}");
}

#[test]
fn stop_reaches_the_music_only_if_jarvis_was_silent() {
    let mut scene = Scene::new();
    assert!(scene.call("stop").contains(&Effect::PauseMedia));
    scene.on(Event::Say("A long story.".into(), None));
    assert!(!scene.call("stop").contains(&Effect::PauseMedia));
}

#[test]
fn repeat_that_says_an_announcement_again() {
    let mut scene = Scene::new();
    scene.on(Event::Say("Reminder: stretch.".into(), None));
    assert_eq!(spoken(&scene.call("what did you say")), Some("Reminder: stretch."));
}

#[test]
fn a_request_that_waits_behind_a_question_runs_after_the_answer() {
    let mut scene = Scene::new();
    scene.call("set a timer and pause the music");
    scene.answer(Status::Ask(crate::tools::Detail::Length));
    assert_eq!(run(&scene.call("ten minutes")).unwrap(), "timer.start {seconds:600}");
    assert_eq!(run(&scene.answer(Status::Done)).unwrap(), "media.pause {}");
}

#[test]
fn silence_ends_dictation() {
    let mut scene = Scene::new();
    scene.call("start dictation");
    scene.answer(Status::Ask(crate::tools::Detail::Dictation));
    assert!(scene.conversation.is_dictating());
    scene.on(Event::GaveUp);
    let runs =
        |effect: &Effect| matches!(effect, Effect::Run(.., call) if call.tool == "timer.start");
    assert!(scene.call("set a timer for five minutes").iter().any(runs));
}
