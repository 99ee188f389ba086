//! What applets rest on, the tray icon, and hold-to-talk. `tests/system/desktops` runs the applets.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::rig::{Card, Desktop, JARVISCTL, Process, Ran, Rig, Watch, dictate, eventually};

fn follow(rig: &Rig, revision: &Value) -> Value {
    let call = "--user --json=short call org.jarvis.Assistant /org/jarvis/Assistant org.jarvis.Assistant1 Follow u";
    let answer =
        Ran::of(rig.command("busctl").args(call.split(' ')).arg(revision.to_string()), b"").json();
    serde_json::from_str(answer[0]["data"][0].as_str().unwrap()).unwrap()
}

#[test]
fn follow_returns_once_something_has_changed() {
    let rig = Rig::without_models();
    let _service = rig.start();
    let first = follow(&rig, &0.into());
    assert_eq!((&first["headline"], &first["turns"][0]), (&"Cannot hear".into(), &Value::Null));
    let next = std::thread::scope(|threads| {
        let waiting = threads.spawn(|| follow(&rig, &first["revision"]));
        rig.ask("set a tea timer for an hour");
        waiting.join().unwrap()
    });
    assert_ne!(next["revision"], first["revision"]);
    let now = follow(&rig, &0.into());
    assert_eq!(now["timers"][0]["label"], "Tea timer");
    assert_eq!(now["turns"][0]["calls"][0], serde_json::json!(["timer.start", "done"]));
    rig.ask("unlock the door with PIN 4711");
    assert_eq!(follow(&rig, &0.into())["turns"][1]["text"], "(off the record)");
}

#[test]
fn while_the_keys_are_held_a_pause_does_not_end_the_request() {
    let rig = Rig::new();
    let (desktop, card, _service) = (Desktop::start(&rig), Card::plug_in(&rig), rig.start());
    let mut hotkey = rig.command(JARVISCTL);
    let mut hotkey = Process::spawn(
        hotkey.arg("hotkey").env("DISPLAY", &desktop.display).stdout(Stdio::piped()),
    );
    let said = BufReader::new(hotkey.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(said, "Hold to talk: Ctrl+Alt+J");
    Ran::of(rig.command(JARVISCTL).arg("hotkey").env("DISPLAY", &desktop.display), b"")
        .fails(1, "another program has");

    let watch = Watch::new(&rig);
    let keys = |how| {
        Ran::of(
            rig.command("xdotool").args([how, "ctrl+alt+j"]).env("DISPLAY", &desktop.display),
            b"",
        )
    };
    keys("keydown").ok();
    watch.await_state("listening");
    let pause = |seconds: usize| vec![0.0; 16_000 * seconds];
    card.play(
        &[pause(1), dictate("Set a timer for one hour"), pause(2), dictate("and ten minutes.")]
            .concat(),
    );
    assert_eq!(rig.status()["state"], "listening");
    keys("keyup").ok();
    assert_eq!(watch.reply(), "Timer set for 1 hour and 10 minutes.");
}

#[test]
fn the_tray_icon_follows_the_service_through_a_restart_and_its_menu_mutes() {
    let rig = Rig::without_models();
    let tray = Process::spawn(rig.command(JARVISCTL).arg("tray"));
    let busctl =
        |words: &str| Ran::of(rig.command("busctl").arg("--user").args(words.split(' ')), b"").out;
    let name = || {
        let all = busctl("list --no-legend");
        let own = all
            .lines()
            .find(|line| line.split_whitespace().nth(1) == Some(&tray.0.id().to_string()));
        own.and_then(|line| line.split(' ').next()).unwrap_or("none").to_owned()
    };
    let shows = |text: &str| {
        let read = || {
            format!(
                "get-property {} /StatusNotifierItem org.kde.StatusNotifierItem ToolTip",
                name()
            )
        };
        eventually(text, || busctl(&read()).contains(text));
    };
    shows("Jarvis is not running");
    let service = rig.start();
    rig.ask("add <b>jam to my shopping list");
    shows("b&gt;jam");
    busctl(&format!("call {} /Menu com.canonical.dbusmenu Event isvu 4 clicked i 0 0", name()));
    shows("Microphone off");
    drop(service);
    shows("Jarvis is not running");
    let _service = rig.start();
    shows("Microphone off");
}
