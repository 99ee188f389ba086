//! The panel, on a pseudo-terminal.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::usb::{Usb, V2_DARK, V2_VERSION};
use super::{await_no_part, await_part, diagnosis};
use crate::rig::{Card, Process, Rig, eventually};

const PORT: &str = "serial/by-id/panel";

struct Panel {
    socat: Process,
    lines: Receiver<String>,
}

impl Panel {
    fn plug_in(rig: &Rig) -> Self {
        std::fs::create_dir_all(rig.path(PORT).parent().unwrap()).unwrap();
        let mut command = rig.command("socat");
        command.args([&format!("PTY,rawer,link={PORT}"), "STDIO"]);
        let mut socat = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (output, (sender, lines)) =
            (BufReader::new(socat.0.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { socat, lines }
    }

    /// udev takes the empty folders away too.
    fn unplug(self, rig: &Rig) {
        drop(self);
        std::fs::remove_dir_all(rig.path("serial")).unwrap();
    }

    fn send(&self, line: impl AsRef<[u8]>) {
        self.socat.0.stdin.as_ref().unwrap().write_all(&[line.as_ref(), b"\r\n"].concat()).unwrap();
    }

    /// What follows `start` in the next line that has it.
    #[track_caller]
    fn next(&self, start: &str) -> String {
        let mut lines =
            std::iter::from_fn(|| self.lines.recv_timeout(Duration::from_secs(40)).ok());
        lines.find_map(|line| Some(line.strip_prefix(start)?.trim().into())).expect(start)
    }
}

fn with_panel(settings: &str) -> Rig {
    let rig = Rig::new();
    rig.configure(&format!("{settings}\n[panel]\nport = {:?}", rig.path(PORT)));
    rig
}

#[test]
fn the_talk_button_lights_the_panel_and_the_ring() {
    let rig = with_panel("");
    let (mut usb, panel) = (Usb::new(&rig), Panel::plug_in(&rig));
    usb.plug_v2();
    let (_card, _service) = (Card::plug_in(&rig), usb.start_service());
    rig.await_status("/parts/microphone/ok", true);
    usb.expect(&[V2_VERSION, V2_DARK]);
    panel.send("talk");
    panel.next("light listening");
    let listening = usb.transfers(3);
    assert_eq!(listening[2], "40 00 0002 001c 00");
    panel.send("stop");
    panel.next("light asleep");
    assert_eq!(rig.status()["state"], "idle");
}

#[test]
fn only_the_key_on_show_confirms_and_only_its_own_call() {
    let rig = with_panel("[tools]\n'list.add' = 'ask'");
    let (panel, _service) = (Panel::plug_in(&rig), rig.start());
    rig.ask("add tea to my shopping list");
    let tea = panel.next("question one");
    panel.send(format!("deny {tea}"));
    panel.next("question none");

    rig.ask("add jam to my shopping list");
    let jam = panel.next("question one");
    panel.send(format!("confirm {tea}\nconfirm\nquestion one {jam}\nhello"));
    assert_eq!(panel.next("question one"), jam);
    assert_eq!(rig.status()["waiting"].as_array().unwrap().len(), 1);
    panel.send(format!("confirm {jam}"));
    eventually("jam is added", || rig.ask("read my shopping list").ends_with("1 thing: jam."));
    assert!(rig.ctl(&["log"]).ok().contains("confirmed"));
}

#[test]
fn noise_shows_in_doctor_and_does_not_unmute() {
    let rig = with_panel("");
    let (panel, _service) = (Panel::plug_in(&rig), rig.start());
    panel.next("light asleep");
    panel.send("mute");
    let key = panel.next("light muted");
    let mut random = fastrand::Rng::with_seed(1);
    panel.send(std::iter::repeat_with(|| random.u8(..)).take(100_000).collect::<Vec<_>>());
    panel.send(format!("unmute\nmute\nunmute 0123456789abcdef\n{}unmute {key}", "x".repeat(65)));
    await_part(&rig, "panel", false, "noise");
    let line = diagnosis(&rig, "panel");
    assert!(line.starts_with("problem") && line.contains("runs at 115200 baud"), "{line}");

    panel.send("hello");
    assert_eq!(panel.next("light muted"), key);
    await_part(&rig, "panel", true, "at 115200 baud");
    panel.send(format!("unmute {key}"));
    panel.next("light asleep");
    assert_eq!(rig.status()["muted"], false);
}

#[test]
fn a_panel_may_come_and_go_and_so_may_its_setting() {
    let rig = with_panel("");
    let _service = rig.start();
    for _ in 0..2 {
        await_part(&rig, "panel", false, "plug the panel in");
        let panel = Panel::plug_in(&rig);
        panel.next("light asleep");
        await_part(&rig, "panel", true, PORT);
        panel.unplug(&rig);
    }
    rig.write("plain", "");
    rig.ctl(&["config", "set", "panel.port", rig.path("plain").to_str().unwrap()]).ok();
    await_part(&rig, "panel", false, "does not work as a serial port");
    rig.ctl(&["config", "set", "panel.port", ""]).ok();
    await_no_part(&rig, "panel");
}
