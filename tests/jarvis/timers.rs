//! Timers that ring, across crashes, with notifications.

use crate::rig::{Card, Desktop, Rig};

#[test]
fn a_timer_rings_after_a_crash_and_a_spoken_stop_ends_it() {
    let rig = Rig::new();
    let (card, service) = (Card::plug_in(&rig), rig.start());
    card.echo();
    assert_eq!(rig.ask("set a bread timer for an hour"), "Bread timer set for 1 hour.");
    rig.ask("pause the timer");
    rig.ask("set a laundry timer for 5 seconds");
    drop(service);

    let mut service = None;
    let said = card.overhear(|| {
        service = Some(rig.start());
        rig.await_status("/state", "speaking");
        rig.await_status("/state", "ringing");
    });
    assert!(said.contains("is done"), "{said}");

    // A crash while it rings does not lose it either.
    drop(service);
    let _service = rig.start();
    rig.await_status("/state", "speaking");
    rig.await_status("/state", "ringing");
    card.say_stop();
    assert!(rig.ask("timer status").starts_with("The bread timer is paused with "));
    assert_eq!(rig.status()["timers"].as_array().unwrap().len(), 1);
}

#[test]
fn the_notification_stops_the_ring_and_goes_when_the_ring_does() {
    let rig = Rig::new();
    let (desktop, service) = (Desktop::start(&rig), rig.start());
    rig.ask("set a tea timer for one second");
    desktop.press("done", || rig.status()["timers"] == serde_json::json!([]));
    desktop.await_shown(0);
    assert!(desktop.history().contains("Tea timer is done"));

    rig.ask("set a timer for one second");
    desktop.await_shown(1);
    rig.ctl(&["stop"]).ok();
    desktop.await_shown(0);

    rig.ask("set a timer for one second");
    desktop.await_shown(1);
    assert_eq!(service.terminate(), Some(0));
    desktop.await_shown(0);
}

#[test]
fn stop_ends_a_ring_after_the_settings_of_hearing_have_changed() {
    let rig = Rig::new();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    rig.ask("set a timer for 1 second");
    rig.await_status("/state", "speaking");
    rig.await_status("/state", "ringing");
    rig.ctl(&["config", "set", "hearing.wake_word", "Computer"]).ok();
    rig.await_status("/parts/recogniser/detail", "Whisper base, waking to \"Computer\"");
    card.say_stop();
}
