//! A timer that rings and announces itself into a room.

use super::{dictate, listener, silence, summary};
use crate::audio::{HEARING_RATE, MIXING_RATE, resample::resample, sounds};
use crate::hearing::{Busy, Listener};

const ANNOUNCEMENT: &str = "Your pasta timer is done.";

/// What `listener` makes of the echo, with `user` added from the end of the announcement on.
fn ring(listener: &mut Listener, seed: u64, user: &[f32]) -> Vec<String> {
    let mut chance = fastrand::Rng::with_seed(seed);
    let bell = resample(&sounds::ring(), MIXING_RATE, HEARING_RATE).unwrap();
    let voice = dictate(ANNOUNCEMENT).iter().map(|sample| sample * 2.0).collect();
    let parts = [
        (
            Busy::Ringing,
            "",
            [silence(300 + chance.usize(..200)), bell.clone(), silence(100)].concat(),
        ),
        (Busy::Announcing, ANNOUNCEMENT, [voice, silence(125)].concat()),
        (Busy::Ringing, "", [silence(475), bell, silence(1500)].concat()),
    ];
    let (gain, user_begins) = (0.3 + 0.7 * chance.f32(), parts[0].2.len() + parts[1].2.len());
    let (mut played, mut events) = (Vec::new(), Vec::new());
    listener.connect(&[]);
    for (busy, sentence, sound) in parts {
        listener.set_busy(busy);
        listener.own_speech(sentence.into());
        for sample in sound {
            let late = |all: &[f32], by| *all.get(played.len().wrapping_sub(by)).unwrap_or(&0.0);
            let hiss = (chance.f32() - 0.5) * 0.001;
            let heard = gain * late(&played, 700) + late(user, user_begins) + hiss;
            played.push(sample);
            events.extend(listener.hear(&[sample, heard]).into_iter().map(|(_, event)| event));
        }
    }
    summary(events)
}

#[test]
fn what_is_left_of_its_echo_does_not_stop_it_but_a_person_does() {
    let mut listener = listener(Default::default());
    for seed in 520..526 {
        assert_eq!(ring(&mut listener, seed, &[]), [""; 0], "{seed}");
    }
    assert!(ring(&mut listener, 1, &dictate("Stop!")).contains(&"Stop".into()));
}
