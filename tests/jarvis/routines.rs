//! Routines in the running service: by the clock and by events, across crashes, with notifications.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::rig::{Card, Desktop, JARVIS, Rig, Watch, eventually};

const NO_QUIET_HOURS: &str = "[routines]\nquiet_hours = ''\n";

fn add(rig: &Rig, when: &str, step: &str) -> String {
    rig.ctl(&["routine", "add", "--json", when, step]).json()[0]["id"].to_string()
}

/// The user's own, without the built-in ones.
fn routines(rig: &Rig) -> Vec<Value> {
    rig.ctl(&["routine", "--json"]).json().split_off(4)
}

fn missed(rig: &Rig) -> Vec<String> {
    let status = rig.status();
    status["missed"]
        .as_array()
        .unwrap()
        .iter()
        .map(|missed| missed["title"].as_str().unwrap().into())
        .collect()
}

/// Waits until a routine has put this on the list, which shows that it fired.
#[track_caller]
fn await_listed(rig: &Rig, item: &str) {
    eventually(&format!("{item} is listed"), || rig.ask("read my shopping list").contains(item));
}

#[test]
fn the_command_line_makes_changes_and_removes_them() {
    let rig = Rig::new();
    let _service = rig.start();
    let built_in = rig.ctl(&["routine", "--json"]).json();
    assert!(built_in.len() == 4 && built_in.iter().all(|routine| routine["enabled"] == false));

    let made = rig.ctl(&[
        "routine",
        "add",
        "--name",
        "Stand-up",
        "55 9 * * 1-5",
        "say Five minutes",
        "sing a song",
    ]);
    assert!(made.err.contains("\"sing a song\" is not a command"));
    assert!(made.ok().ends_with(
        "Stand-up, by the crontab line 55 9 * * 1-5: say \"Five minutes\"; sing a song\n"
    ));
    rig.ctl(&["routine", "run", "stand up"])
        .fails(1, "Five minutes. I couldn't do \"sing a song\".");
    let changed = rig.ctl(&[
        "routine",
        "--json",
        "change",
        "5",
        "--when",
        "2099-01-02 at 9",
        "--step",
        "what is 6 times 7",
    ]);
    let expected = json!({
        "id": 5, "kind": "routine", "name": "Stand-up", "enabled": true, "steps": [{"request": "what is 6 times 7"}],
        "when": "on Friday the 2nd of January 2099 at 9:00 AM", "next": "2099-01-02T09:00:00+00:00",
    });
    assert_eq!(changed.json(), [expected]);
    assert_eq!(rig.ctl(&["routine", "run", "5"]).ok(), "It's 42.\n");
    assert_eq!(rig.ctl(&["routine", "--json", "pause", "5"]).json()[0]["next"], Value::Null);

    rig.ctl(&["routine", "add", "every 0 minutes", "mute"]).fails(1, "at least 1 minute apart");
    rig.ctl(&["routine", "add", "* * *", "mute"]).fails(1, "not a crontab line");
    rig.ctl(&["routine", "add", "tomorrow", "mute"]).fails(2, "At what time?");
    rig.ctl(&["routine", "remove", "6"]).fails(2, "there is no such routine");
    rig.ctl(&["routine", "remove", "5"]).ok();
    assert_eq!(routines(&rig), [Value::Null; 0]);
    rig.ask("undo");
    eventually("it is back", || routines(&rig).len() == 1);
}

#[test]
fn an_alarm_rings_in_quiet_hours_and_again_after_a_crash() {
    let rig = Rig::new();
    let hours = [-1, 1].map(|hours| (Utc::now() + TimeDelta::hours(hours)).format("%R"));
    rig.configure(&format!("[routines]\nquiet_hours = '{}-{}'", hours[0], hours[1]));
    let (desktop, service) = (Desktop::start(&rig), rig.start());
    add(&rig, "on signal door", "add bell to my shopping list");
    rig.ctl(&["routine", "signal", "Door"]).ok();
    rig.ask("set an alarm in 2 seconds");
    rig.await_status("/timers/0/label", "alarm");
    eventually("the alarm has done its work", || routines(&rig).len() == 1);
    desktop.await_shown(1);
    drop(service);
    desktop.history();

    let _service = rig.start();
    desktop.press("snooze", || rig.status()["timers"][0]["seconds_left"].as_u64() > Some(500));
    assert_eq!(rig.ask("cancel my alarm"), "Stopped.");
    assert_eq!(
        rig.ask("read my shopping list"),
        "You have no shopping list.",
        "nobody asked for that now"
    );
    rig.configure(NO_QUIET_HOURS);
    await_listed(&rig, "bell");
    assert_eq!(missed(&rig), [""; 0]);
}

#[test]
fn a_reminder_waits_for_the_turn_to_end_and_can_be_snoozed() {
    let rig = Rig::new();
    let (card, desktop, _service) = (Card::plug_in(&rig), Desktop::start(&rig), rig.start());
    let watch = Watch::new(&rig);
    let said = card.overhear(|| {
        rig.ctl(&["listen"]).ok();
        rig.ask("remind me in 1 second to water the garden");
        desktop.await_shown(1);
        assert_eq!(
            [watch.next_state(), watch.next_state(), watch.next_state()],
            ["listening", "speaking", "idle"]
        );
    });
    assert!(said.contains("water the garden"), "{said}");
    eventually("it is over", || routines(&rig).is_empty());
    desktop.press("snooze", || routines(&rig).len() == 1);
    assert_eq!(routines(&rig)[0]["name"], "water the garden");
}

#[test]
fn after_downtime_the_late_fire_and_the_too_late_show_as_missed() {
    let rig = Rig::new();
    let (desktop, service) = (Desktop::start(&rig), rig.start());
    for (when, item) in [
        ("2099-01-01T00:00:00Z", "fresh"),
        ("2098-01-01T00:00:00Z", "stale"),
        ("2097-01-01T00:00:00Z", "broken"),
    ] {
        add(&rig, when, &format!("add {item} to my shopping list"));
    }
    service.terminate();
    let database = rusqlite::Connection::open(rig.path(".local/share/jarvis/jarvis.db")).unwrap();
    for (id, minutes) in [(5, 40), (6, 50)] {
        let edit = "UPDATE routines SET body = json_set(body, '$.trigger.schedule.instant', ?2,
                    '$.progress.handled', '2020-01-01T00:00:00') WHERE id = ?1";
        database
            .execute(edit, (id, (Utc::now() - TimeDelta::minutes(minutes)).to_rfc3339()))
            .unwrap();
    }
    database.execute("UPDATE routines SET body = '{' WHERE id = 7", []).unwrap();
    drop(database);

    let service = rig.start();
    await_listed(&rig, "fresh");
    desktop.await_shown(2);
    assert!(desktop.history().contains("Missed: add stale to my shopping list"));
    eventually("the firing is over", || routines(&rig).len() == 1);
    rig.ask("clear my shopping list");
    service.terminate();

    let _service = rig.start();
    assert!(rig.ask("what did I miss").starts_with("You missed: add stale to my shopping list, "));
    assert_eq!(
        (missed(&rig).len(), rig.ask("read my shopping list")),
        (1, "Your shopping list is empty.".into())
    );
}

#[test]
fn a_reminder_that_can_be_neither_heard_nor_seen_is_missed() {
    let rig = Rig::new();
    let _service = rig.start();
    rig.ask("remind me in 1 second to stretch");
    eventually("it is missed", || missed(&rig) == ["stretch"]);
}

#[test]
fn events_fire_their_routines() {
    let rig = Rig::new();
    rig.configure(NO_QUIET_HOURS);
    let _card = Card::plug_in(&rig);
    let bus = format!("unix:path={}", rig.path("bus").display());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let logind = runtime.block_on(async {
        let logind = zbus::connection::Builder::address(&*bus).build().await.unwrap();
        logind.request_name("org.freedesktop.login1").await.unwrap();
        logind
    });
    let start = || rig.start_with(rig.command(JARVIS).env("DBUS_SYSTEM_BUS_ADDRESS", &bus));
    let service = start();
    for (when, item) in [
        ("at start-up", "boots"),
        ("on resume", "coffee"),
        ("at the day's first wake word", "toast"),
    ] {
        add(&rig, when, &format!("add {item} to my shopping list"));
    }
    add(&rig, "on signal loop", "run the briefing");
    service.terminate();

    let _service = start();
    await_listed(&rig, "boots");
    let (path, interface) = ("/org/freedesktop/login1", "org.freedesktop.login1.Manager");
    eventually("it hears of the resume", || {
        runtime
            .block_on(logind.emit_signal(None::<&str>, path, interface, "PrepareForSleep", &false))
            .unwrap();
        rig.ask("read my shopping list").contains("coffee")
    });
    rig.ctl(&["listen"]).ok();
    await_listed(&rig, "toast");
    rig.ctl(&["routine", "run", "8"]).fails(1, "One routine can't run another.");

    rig.ask("take toast off my shopping list");
    rig.ctl(&["listen"]).ok();
    add(&rig, "when the memory is above 0 percent", "add chips to my shopping list");
    await_listed(&rig, "chips");
    assert!(
        !rig.ask("read my shopping list").contains("toast"),
        "only the day's first wake counts"
    );
    let status = rig.ask("system status");
    assert!(
        status.contains("percent busy. Memory is ") && status.contains("The disk is "),
        "{status}"
    );
}
