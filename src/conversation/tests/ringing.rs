use proptest::prelude::*;

use super::*;
use crate::timers::{Countdown, Kind, Timer};

fn timer(id: i64, due: i64) -> Timer {
    Timer {
        id,
        name: Some("tea".into()),
        seconds: 60,
        countdown: Countdown::Until(at(due)),
        kind: Kind::Timer,
    }
}

fn ringing() -> Scene {
    let mut scene = Scene::new();
    scene.on(Event::Timers(vec![timer(1, 60)]));
    scene.wait(62);
    scene
}

#[test]
fn a_timer_rings_on_time_says_its_name_and_gives_up_after_five_minutes() {
    let mut scene = Scene::new();
    scene.on(Event::Timers(vec![timer(1, 60)]));
    let log = scene.wait(1000);
    let announcement = Effect::Speak(1, None, "Your tea timer is done.".into());
    assert_eq!(
        log[..4],
        [
            (60.0, Effect::Notify(timer(1, 60))),
            (60.0, Effect::Ring),
            (60.8, announcement),
            (62.5, Effect::Ring)
        ]
    );
    let end = [
        (357.5, Effect::Ring),
        (360.0, Effect::Withdraw(1)),
        (360.0, Effect::Remove(1)),
        (360.0, Effect::Missed(timer(1, 60))),
    ];
    assert_eq!(log[log.len() - 4..], end);
    assert_eq!((scene.state(), scene.conversation.next_tick()), (State::Idle, None));
}

#[test]
fn stop_thanks_and_cancelling_each_end_the_ring() {
    for event in
        [Event::Stop, Event::Request(1, Channel::Voice, read("thank you")), Event::Timers(vec![])]
    {
        let mut scene = ringing();
        assert!(scene.on(event).contains(&Effect::Withdraw(1)));
        assert_eq!((scene.wait(600), scene.state()), (vec![], State::Idle));
    }
}

#[test]
fn the_ring_holds_off_while_the_user_talks() {
    let mut scene = ringing();
    scene.on(Event::Woke);
    assert_eq!(scene.wait(6), []);
    assert_eq!((scene.on(Event::GaveUp), scene.state()), (vec![Effect::Ring], State::Ringing));
}

#[test]
fn a_late_timer_says_how_late_and_a_very_late_one_is_missed() {
    let mut scene = Scene::new();
    let effects = scene.on(Event::Timers(vec![timer(1, -901), timer(2, -180)]));
    assert_eq!(
        effects,
        [
            Effect::Remove(1),
            Effect::Missed(timer(1, -901)),
            Effect::Notify(timer(2, -180)),
            Effect::Ring
        ]
    );
    assert_eq!(
        scene.wait(1),
        [(0.8, Effect::Speak(1, None, "Your tea timer ended 3 minutes ago.".into()))]
    );
}

#[test]
fn a_pomodoro_goes_through_its_rounds_by_itself() {
    let mut scene = Scene::new();
    let first = Timer {
        seconds: 1500,
        kind: Kind::Pomodoro { round: 1, resting: false },
        ..timer(1, 1500)
    };
    let (mut timers, mut said) = (vec![first], vec![]);
    while let Some(due) = timers.first().and_then(Timer::due) {
        scene.on(Event::Timers(std::mem::take(&mut timers)));
        for (time, effect) in scene.wait((due - scene.now).num_seconds()) {
            match effect {
                Effect::Continue(next) => timers.push(next),
                Effect::Speak(.., text) => said.push(format!("{}: {text}", time / 60.0)),
                _ => {}
            }
        }
    }
    assert_eq!(
        said[..2],
        ["25: Time for a break of 5 minutes.", "30: Back to work. This is round 2."]
    );
    assert_eq!(said[6..], ["115: That was the last round. Take a long break."]);
    assert_eq!(scene.state(), State::Idle);
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn whatever_else_happens_each_timer_rings_once_and_on_time(
        dues in prop::collection::vec(1..600_i64, 1..6),
        script in prop::collection::vec((0..60_i64, 0..6_usize), 0..30),
    ) {
        let mut scene = Scene::new();
        let timers: Vec<Timer> = dues.iter().enumerate().map(|(id, &due)| timer(id as i64, due)).collect();
        scene.on(Event::Timers(timers.clone()));
        let mut log = vec![];
        for (turn, (seconds, choice)) in script.into_iter().enumerate() {
            log.extend(scene.wait(seconds));
            let request = Event::Request(turn as u64, Channel::Voice, read("what time is it"));
            let event = [Event::Woke, Event::GaveUp, Event::Stop, Event::Listen, Event::Say("Hello.".into(), None), request][choice].clone();
            log.extend(scene.on(event).into_iter().map(|effect| (-1.0, effect)));
        }
        log.extend(scene.wait(1000));
        for (timer, due) in timers.iter().zip(dues) {
            let times = |wanted: Effect| log.iter().filter(|(_, effect)| *effect == wanted).map(|(time, _)| *time).collect::<Vec<_>>();
            prop_assert_eq!(times(Effect::Notify(timer.clone())), [due as f32]);
            prop_assert!(times(Effect::Ring).contains(&(due as f32)));
            prop_assert_eq!(times(Effect::Remove(timer.id)).len(), 1);
        }
    }
}
