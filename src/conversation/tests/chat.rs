use super::*;
use crate::tools::Detail;

fn chatting() -> Scene {
    let mut scene = Scene::new();
    scene.conversation.chatting = vec![Channel::Voice, Channel::Typed, Channel::Routine];
    scene
}

fn question(id: u64) -> Outcome {
    let mut question = Status::Ask(Detail::Confirmation).saying("Shall I?");
    question.subject.insert("confirmation".into(), id.into());
    question
}

/// The number of the call that this confirms.
fn confirms(effects: &[Effect]) -> Option<u64> {
    effects.iter().find_map(|effect| if let Effect::Chat(.., id) = effect { *id } else { None })
}

#[test]
fn an_answer_is_spoken_as_it_comes_and_listening_waits_for_its_end() {
    let mut scene = chatting();
    assert_eq!(
        scene.call("why is the sky blue"),
        [Effect::Chat(1, Channel::Voice, "why is the sky blue".into(), None)]
    );
    assert_eq!(spoken(&scene.on(Event::Words(1, "Because,".into()))), Some("Because,"));
    assert_eq!((scene.on(Event::Spoke(1)), scene.state()), (vec![], State::Thinking));
    scene.on(Event::Words(1, " sir.".into()));
    assert_eq!(spoken(&scene.on(Event::Words(1, " Scattering.".into()))), Some(" Scattering."));
    std::assert_matches!(scene.answer(Status::Done)[..], [Effect::Reply(..)]);
    assert_eq!((scene.on(Event::Spoke(2)), scene.state()), (vec![], State::Speaking));
    assert_eq!(scene.on(Event::Spoke(3)), [Effect::Listen(Duration::from_secs(5))]);
}

#[test]
fn an_interruption_tells_how_much_was_heard() {
    let mut scene = chatting();
    scene.call("tell me a story");
    for piece in ["One.", " Two.", " Three."] {
        scene.on(Event::Words(1, piece.into()));
    }
    scene.on(Event::Spoke(1));
    assert_eq!(scene.on(Event::Woke), [Effect::Hush, Effect::Interrupted(1, "One.".into())]);
    assert_eq!(scene.on(Event::Words(1, " Four.".into())), []);
}

#[test]
fn no_answers_a_models_question_but_a_command_is_still_a_command() {
    let mut scene = chatting();
    for (text, goes_to_the_model) in [("no", true), ("what time is it", false)] {
        scene.request(Channel::Typed, "recommend a film");
        scene.on(Event::Answered(scene.turns, Status::Done.saying("Do you like westerns?")));
        assert_eq!(
            matches!(scene.request(Channel::Typed, text)[..], [Effect::Chat(..)]),
            goes_to_the_model
        );
    }
}

#[test]
fn only_a_clear_yes_where_and_when_it_was_asked_confirms() {
    let asked = |channel| {
        let mut scene = chatting();
        scene.request(channel, "shred it");
        scene.on(Event::Answered(1, question(7)));
        scene
    };
    assert_eq!(
        confirms(&asked(Channel::Typed).request(Channel::Typed, "Um, yes please.")),
        Some(7)
    );
    assert_eq!(asked(Channel::Typed).request(Channel::Typed, "no")[0], Effect::Deny(7));
    for unclear in ["yes?", "yes but not now", "okay", "I said yes yesterday"] {
        assert_eq!(
            confirms(&asked(Channel::Typed).request(Channel::Typed, unclear)),
            None,
            "{unclear}"
        );
    }
    for (question, answer) in [
        (Channel::Typed, Channel::Voice),
        (Channel::Typed, Channel::Routine),
        (Channel::Routine, Channel::Routine),
    ] {
        assert_eq!(confirms(&asked(question).request(answer, "yes")), None);
    }
    let mut scene = asked(Channel::Typed);
    scene.wait(31);
    assert_eq!(confirms(&scene.request(Channel::Typed, "yes")), None);
}

#[test]
fn a_question_that_was_not_heard_to_its_end_cannot_be_answered() {
    for (heard, called) in [(true, true), (false, true), (false, false)] {
        let mut scene = chatting();
        scene.call("shred it");
        scene.on(Event::Words(1, "Shall I?".into()));
        scene.on(Event::Answered(1, question(7)));
        if heard {
            scene.on(Event::Spoke(1));
        }
        let effects = if called { scene.call("yes") } else { scene.request(Channel::Voice, "yes") };
        assert_eq!(confirms(&effects).is_some(), heard);
    }
}

#[test]
fn a_television_cannot_keep_a_model_talking() {
    let mut scene = chatting();
    scene.call("tell me a joke");
    let listens = |scene: &mut Scene| {
        let effects = scene.answer(Status::Done);
        scene.request(Channel::Voice, "and now the sport");
        effects.iter().any(|effect| matches!(effect, Effect::Listen(_)))
    };
    assert_eq!((0..20).take_while(|_| listens(&mut scene)).count(), 8);
}

#[test]
fn a_models_own_voice_is_played_and_cut_off_as_words_are() {
    let (mut scene, sound) = (chatting(), std::sync::Arc::<[f32]>::from([0.5]));
    scene.call("tell me a story");
    scene.on(Event::Sound(1, sound.clone(), "One.".into()));
    let played = scene.on(Event::Sound(1, sound.clone(), " Two.".into()));
    assert_eq!(played, [Effect::Play(2, None, sound.clone(), "One. Two.".into())]);
    scene.on(Event::Spoke(1));
    assert_eq!(scene.on(Event::Woke), [Effect::Hush, Effect::Interrupted(1, "One.".into())]);
    assert_eq!(scene.on(Event::Sound(1, sound, " Three.".into())), []);
}
