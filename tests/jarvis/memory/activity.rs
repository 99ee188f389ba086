//! The timeline, from real windows under a real window manager.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use super::texts;
use crate::rig::{Desktop, JARVIS, Process, Ran, Rig, eventually};

#[test]
fn the_focused_window_is_noted_only_once_the_user_turns_that_on() {
    let rig = Rig::new();
    let desktop = Desktop::start(&rig);
    let run = |program, arguments: &[&str]| {
        let mut command = rig.command(program);
        Process::spawn(
            command
                .env("DISPLAY", &desktop.display)
                .args(arguments)
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        )
    };
    let _manager = run("openbox", &["--startup", "touch managed"]);
    eventually("windows are managed", || rig.path("managed").exists());
    let _service = rig.start_with(rig.command(JARVIS).env("DISPLAY", &desktop.display));
    let visit = |class, title| {
        let window = run("xterm", &["-class", class, "-T", title, "-e", "sleep", "99"]);
        sleep(Duration::from_millis(2500));
        drop(window);
        sleep(Duration::from_millis(700));
    };
    let report = |application, title| {
        let call = "call --session --dest org.jarvis.Assistant --object-path /org/jarvis/Assistant --method org.jarvis.Memory1.ReportFocus";
        Ran::of(rig.command("gdbus").args(call.split(' ')).args([application, title]), b"").ok()
    };
    report("Writer", "Too soon");
    sleep(Duration::from_millis(1200));
    report("", "");
    assert!(rig.ask("what was I doing today").starts_with("I don't keep a timeline."));

    rig.ctl(&["config", "set", "activity.enabled", "true"]).ok();
    eventually("it is watched", || rig.ctl(&["status"]).out.contains("following the display"));
    visit("KeePassXC", "Vault");
    visit("firefox", "Gifts - Private Browsing");
    eventually("a window is noted", || {
        visit("Writer", "Tax return");
        !texts(&rig, &["list", "activity"]).is_empty()
    });
    let reply = rig.ask("what was I doing in the last two days");
    assert!(reply.ends_with(" in Writer, mostly on Tax return."), "{reply}");
    assert!(rig.ask("was I focused").contains("0 percent was in stretches of 15 minutes"));

    eventually("an applet's report is noted", || {
        report("org.gnome.Maps", "Lisbon");
        texts(&rig, &["list", "activity"]).contains(&"Lisbon".into())
    });
    assert!(
        texts(&rig, &["list", "activity"])
            .iter()
            .all(|title| ["Tax return", "Lisbon"].contains(&&**title))
    );
}
