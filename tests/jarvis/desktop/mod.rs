//! The desktop's tools, on real programs under Xvfb and Openbox, each checked from outside.

mod files;
mod input;
mod player;
mod system;
mod timings;
mod windows;

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::rig::{Desktop, JARVIS, Process, Ran, Rig, eventually};

/// A screen with a window manager, and Jarvis on it.
struct Screen<'a> {
    rig: &'a Rig,
    _programs: [Process; 2],
    desktop: Desktop<'a>,
}

impl<'a> Screen<'a> {
    fn start(rig: &'a Rig) -> Self {
        let desktop = Desktop::start(rig);
        let manager = Process::spawn(on(rig, &desktop, "openbox").stderr(Stdio::null()));
        let is_up = || {
            Ran::of(on(rig, &desktop, "xprop").args(["-root", "_NET_WORKAREA"]), b"")
                .out
                .contains('=')
        };
        eventually("Openbox is up", is_up);
        // Only the applications that the test has written.
        let service =
            rig.start_with(on(rig, &desktop, JARVIS).env("XDG_DATA_DIRS", rig.path("nothing")));
        Self { rig, _programs: [service, manager], desktop }
    }

    fn command(&self, program: &str) -> Command {
        on(self.rig, &self.desktop, program)
    }

    /// What a line of shell prints.
    fn shell(&self, line: &str) -> String {
        Ran::of(self.command("sh").args(["-c", line]), b"").out.trim().into()
    }

    /// Starts a program, and waits until its window has the focus.
    fn show(&self, title: &str, program: &mut Command) -> Process {
        let process = Process::spawn(program.stderr(Stdio::null()));
        eventually("it has the focus", || {
            self.shell("xdotool getactivewindow getwindowname") == title
        });
        process
    }
}

fn on(rig: &Rig, desktop: &Desktop, program: &str) -> Command {
    let mut command = rig.command(program);
    command.env("DISPLAY", &desktop.display).env("LANG", "C.UTF-8");
    command
}

/// Holds each line, "request -> reply", to be true.
#[track_caller]
fn play(rig: &Rig, script: &str) {
    for (request, reply) in script.lines().filter_map(|line| line.trim().split_once(" -> ")) {
        assert_eq!(rig.ask(request), reply, "{request}");
    }
}

/// A call such as another program makes.
fn call(rig: &Rig, tool: &str, arguments: Value) -> String {
    let words = "--user --json=short call org.jarvis.Assistant /org/jarvis/Assistant org.jarvis.Assistant1 CallTool ss";
    let mut busctl = rig.command("busctl");
    let answer =
        Ran::of(busctl.args(words.split(' ')).args([tool, &arguments.to_string()]), b"").json();
    answer[0]["data"][0].as_str().unwrap().into()
}

fn read(rig: &Rig, name: &str) -> String {
    std::fs::read_to_string(rig.path(name)).unwrap_or_default()
}

#[test]
fn with_no_desktop_it_says_so_and_offers_none_of_its_tools() {
    let rig = Rig::without_models();
    let _service = rig.start();
    for request in [
        "open firefox",
        "minimise this window",
        "type hello",
        "read my clipboard",
        "close the calculator",
    ] {
        assert_eq!(rig.ask(request), "I can't do that here: there is no desktop.", "{request}");
    }
    assert!(rig.ask("what is on my screen").starts_with("I can't see"));
    assert!(rig.ask("what is hogging the machine").contains("megabytes"));
    eventually("it has looked", || rig.ctl(&["tools"]).ok().contains("player.file"));
    let tools = rig.ctl(&["tools"]).ok();
    assert!(
        ["app.open", "window.", "input.", "clipboard.", "screen.", "power.", "file.find"]
            .iter()
            .all(|tool| !tools.contains(tool))
    );
    assert!(rig.ctl(&["doctor"]).out.contains("windows        there is no desktop"));
}
