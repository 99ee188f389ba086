//! `jarvisctl`'s typed commands and exit codes.

use serde_json::json;

use crate::rig::{JARVIS, JARVISCTL, Ran, Rig};

#[test]
fn exit_codes_tell_how_a_request_went() {
    let rig = Rig::new();
    rig.ctl(&["status"]).fails(3, "not running");
    rig.ctl(&["ask", "hello"]).fails(3, "not running");
    let _service = rig.start();
    let codes = ["what time is it", "sing a song", "", "set a timer", "two minutes"]
        .map(|text| rig.ctl(&["ask", text]).code);
    assert_eq!(codes, [0, 1, 2, 4, 0]);
    let cancelled =
        json!({"reply": "2 minute timer cancelled.", "outcome": "done", "command": "timer.cancel"});
    assert_eq!(rig.ctl(&["ask", "--json", "cancel", "the", "timer"]).json(), [cancelled]);
    Ran::of(rig.command(JARVISCTL).args(["ask", "-"]), &[b'a'; 1 << 20])
        .fails(2, "longer than the limit");
}

#[test]
fn chat_holds_a_conversation_and_gets_past_a_bad_line() {
    let rig = Rig::new();
    let _service = rig.start();
    let lines =
        format!("set an egg timer\r\n\n3 minutes\n{}\ncancel the egg timer", "é".repeat(1 << 19));
    let chat = Ran::of(rig.command(JARVISCTL).arg("chat"), lines.as_bytes());
    assert_eq!(chat.err, "jarvisctl: the text is longer than the limit of 10000 bytes\n");
    assert_eq!(chat.ok(), "For how long?\nEgg timer set for 3 minutes.\nEgg timer cancelled.\n");
}

#[test]
fn explain_gives_a_line_for_each_line_and_does_nothing() {
    let rig = Rig::new();
    let _service = rig.start();
    let arguments = ["explain", "--json", "--now", "2027-01-04T12:00:00+01:00", "-"];
    let plans = Ran::of(
        rig.command(JARVISCTL).args(arguments),
        b"timer for an hour and a half\n\nset a timer\n",
    )
    .json();
    let expected = [
        json!({"command": "timer.start", "arguments": {"seconds": 5400}, "next": ["2027-01-04T12:30:00+00:00"]}),
        json!({"command": null, "arguments": {}, "next": []}),
        json!({"command": "timer.start", "arguments": {}, "next": []}),
    ];
    assert_eq!(plans, expected);
    assert_eq!(rig.ask("timer status"), "You have no timers.");
    let tools = rig.ctl(&["tools", "--json"]).json();
    let start = tools.iter().find(|tool| tool["name"] == "timer.start").unwrap();
    assert!(
        start["effect"] == "reversible" && start["schema"]["properties"]["seconds"].is_object()
    );
}

#[test]
fn install_writes_every_applet_file_and_the_manual_and_takes_them_away() {
    let rig = Rig::new();
    let script = rig.ctl(&["completions", "bash"]).ok();
    assert!(script.contains("hearing.wake_word"));
    Ran::of(rig.command("bash").arg("-n"), script.as_bytes()).ok();
    rig.ctl(&["install"]).ok();
    for page in ["jarvis", "jarvis-replay", "jarvisctl", "jarvisctl-models-fetch"] {
        assert!(
            std::fs::read_to_string(rig.path(&format!(".local/share/man/man1/{page}.1")))
                .unwrap()
                .contains(".SH SYNOPSIS")
        );
    }
    for (source, copy) in [
        ("gnome", "gnome-shell/extensions/assistant@jarvis"),
        ("plasma", "plasma/plasmoids/org.jarvis.assistant"),
    ] {
        let source = format!("{}/applets/{source}", env!("CARGO_MANIFEST_DIR"));
        Ran::of(rig.command("diff").args(["-r", &source, &format!(".local/share/{copy}")]), b"")
            .ok();
    }
    rig.ctl(&["install", "--remove"]).ok();
    assert_eq!(
        Ran::of(rig.command("find").args([".local", ".config", "-type", "f"]), b"").ok(),
        ""
    );
}

#[test]
fn the_selftest_needs_no_bus_or_card_and_saves_nothing() {
    let rig = Rig::new();
    let proof = Ran::of(
        rig.command(JARVIS)
            .args(["selftest", "--json"])
            .env("DBUS_SESSION_BUS_ADDRESS", "unix:path=none"),
        b"",
    );
    assert_eq!(proof.json()[0]["reply"], "Timer set for 5 minutes.");
    assert!(!rig.path(".local").exists());
}
