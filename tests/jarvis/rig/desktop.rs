//! A real notification server, dunst, on a screen of its own.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::Signal;

use super::{Process, Ran, Rig, eventually};

/// Its menu picks the action that the file `button` names.
const SETTINGS: &str = "[global]\ndmenu = sh menu\n";

pub struct Desktop<'a> {
    rig: &'a Rig,
    pub display: String,
    _dunst: Process,
    screen: Process,
}

impl<'a> Desktop<'a> {
    pub fn start(rig: &'a Rig) -> Self {
        rig.write(".config/dunst/dunstrc", SETTINGS);
        rig.write("menu", "grep -m1 \",$(cat button)]\"");
        let mut xvfb = rig.command("Xvfb");
        let mut screen = Process::spawn(
            xvfb.args(["-displayfd", "1", "-nolisten", "tcp"]).stdout(Stdio::piped()),
        );
        let display =
            BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{display}");
        let dunst =
            Process::spawn(rig.command("dunst").env("DISPLAY", &display).stderr(Stdio::null()));
        let desktop = Self { rig, display, _dunst: dunst, screen };
        desktop.await_shown(0);
        desktop
    }

    fn call(&self, method: &str, arguments: &[&str]) -> String {
        let target = "call --session --dest org.freedesktop.Notifications --object-path /org/freedesktop/Notifications --method";
        Ran::of(self.rig.command("gdbus").args(target.split(' ')).arg(method).args(arguments), b"")
            .out
    }

    #[track_caller]
    pub fn await_shown(&self, count: u32) {
        let shown = || {
            self.call(
                "org.freedesktop.DBus.Properties.Get",
                &["org.dunstproject.cmd0", "displayedLength"],
            )
        };
        eventually(&format!("{count} notifications show"), || {
            shown().contains(&format!("uint32 {count}>"))
        });
    }

    /// Presses a button of the only notification, until that has had its `effect`.
    #[track_caller]
    pub fn press(&self, button: &str, effect: impl Fn() -> bool) {
        self.await_shown(1);
        self.rig.write("button", button);
        eventually(&format!("{button} has its effect"), || {
            self.call("org.dunstproject.cmd0.ContextMenuCall", &[]);
            effect()
        });
    }

    /// Closes them all, and returns every one that there has been.
    pub fn history(&self) -> String {
        self.call("org.dunstproject.cmd0.NotificationCloseAll", &[]);
        self.call("org.dunstproject.cmd0.NotificationListHistory", &[])
    }
}

impl Drop for Desktop<'_> {
    fn drop(&mut self) {
        // So that it removes its socket.
        self.screen.signal(Signal::TERM);
        self.screen.exit_code();
    }
}
