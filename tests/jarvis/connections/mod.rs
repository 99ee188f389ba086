//! The connected services. Mail, calendars, MQTT and the home are real servers on loopback. Telegram,
//! Slack, ntfy, Spotify and OAuth are local ones that answer as their documents say.

mod api;
mod calendar;
mod formats;
mod gnome;
mod home;
mod mail;
mod messages;
mod mqtt;
mod servers;
mod spotify;
mod telegram;
mod timings;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::rig::{JARVISCTL, Process, Ran, Rig};

/// The tests' servers have a certificate of their own, which is in this file of a rig's.
const CERTIFICATE: &str = "certificate.pem";

/// In `expected`, a `…` stands for any text.
fn fits(reply: &str, expected: &str) -> bool {
    let pattern = format!("^{}$", regex::escape(expected).replace('…', "(?s:.*)"));
    regex::Regex::new(&pattern).unwrap().is_match(reply)
}

impl Rig {
    fn trusting(&self, program: &str) -> std::process::Command {
        let mut command = self.command(program);
        if self.path(CERTIFICATE).exists() {
            command.env("SSL_CERT_FILE", self.path(CERTIFICATE));
        }
        command
    }

    /// Runs `jarvisctl connect`, with a line for each answer.
    fn connect(&self, arguments: &[&str], answers: &[&str]) -> Ran {
        let input = answers.join("\n") + "\n";
        Ran::of(self.trusting(JARVISCTL).arg("connect").args(arguments), input.as_bytes())
    }

    /// The same, and `visit` gets each address that it asks the user to open.
    fn connect_visiting(&self, arguments: &[&str], answers: &[&str], visit: impl Fn(reqwest::Url)) {
        let mut command = self.trusting(JARVISCTL);
        command.arg("connect").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = Process::spawn(&mut command);
        writeln!(process.0.stdin.take().unwrap(), "{}", answers.join("\n")).unwrap();
        for line in BufReader::new(process.0.stdout.take().unwrap()).lines().map_while(Result::ok) {
            let address =
                line.split([' ', ',']).find(|word| word.starts_with("http") && word.contains('?'));
            address.into_iter().for_each(|address| visit(address.parse().unwrap()));
        }
        assert_eq!(process.exit_code(), Some(0));
    }

    /// Holds each line of a script, "request -> reply", to be true.
    #[track_caller]
    fn play(&self, script: &str) {
        let mut wrong = Vec::new();
        for (request, expected) in script.lines().filter_map(|line| line.trim().split_once(" -> "))
        {
            let reply = self.ask(request);
            if !fits(&reply, expected) {
                wrong.push(format!("{request} -> {reply}\n  and not: {expected}"));
            }
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }

    fn tools(&self) -> Vec<String> {
        let all = self.ctl(&["tools", "--json"]).json();
        all.iter().map(|tool| tool["name"].as_str().unwrap().into()).collect()
    }

    fn settings(&self) -> String {
        std::fs::read_to_string(self.path(".config/jarvis/config.toml")).unwrap_or_default()
    }

    /// Changes the settings, and waits until they are in force.
    fn amend(&self, change: impl Fn(String) -> String) {
        self.configure(&change(self.settings()));
        self.ctl(&["reload"]).ok();
    }
}

#[test]
fn a_connection_has_tools_and_sentences_only_between_its_setup_and_its_removal() {
    let (rig, ntfy) =
        (Rig::new(), api::Api::start(|_| Some((200, serde_json::json!({"id": "a1"})))));
    let (_service, topic) = (rig.start(), format!("{}/alerts", ntfy.address));
    let before = rig.tools();
    let areas = ["home.", "mail.", "calendar.", "contacts.", "message.", "spotify."];
    assert!(
        !before.iter().any(|tool| areas.iter().any(|area| tool.starts_with(area))),
        "{before:?}"
    );
    let command = |text| rig.ctl(&["explain", "--json", text]).json().remove(0)["command"].take();
    for text in ["turn off the lights", "any new mail", "send me a notification saying hello"] {
        assert!(command(text).is_null(), "{text}");
    }

    let closed = format!("http://127.0.0.1:{}", servers::free_port());
    rig.connect(&["ntfy"], &[&closed, "tk_secret"]).fails(1, "I can't reach ntfy");
    rig.connect(&["home"], &[&closed, "secret"]).fails(1, "I can't reach Home Assistant");
    rig.connect(&["mqtt"], &["broker.lan", "", ""]).fails(2, "mqtt://");
    assert!(!rig.path(".config/jarvis").exists(), "a failed trial saves nothing");

    for _ in 0..2 {
        assert!(
            rig.connect(&["ntfy"], &[&topic, "tk_secret"])
                .ok()
                .ends_with("a test notification was sent.\n")
        );
    }
    let documented = include_str!("../../../config/config.toml");
    assert_eq!(rig.settings(), format!("{documented}\n[connections.ntfy]\nurl = \"{topic}\"\n"));
    assert!(rig.tools().contains(&"message.send".into()));
    assert_eq!(command("send me a notification saying hello"), "message.send");

    rig.connect(&["ntfy", "--remove"], &[]).ok();
    assert_eq!((rig.tools(), rig.settings().trim_end()), (before, documented.trim_end()));
    assert!(!rig.path(".config/jarvis/keys/connection-ntfy").exists());
    assert!(!rig.log().contains("secret"));
}
