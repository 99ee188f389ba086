//! The ReSpeaker through libusb and a mock of the kernel's side, and the panel over a pty.

mod array;
mod panel;
mod respeaker;
mod usb;

use crate::rig::{Rig, eventually};

/// Waits until the status says this of a part.
#[track_caller]
fn await_part(rig: &Rig, part: &str, ok: bool, detail: &str) {
    eventually(&format!("the {part} has \"{detail}\""), || {
        let now = &rig.status()["parts"][part];
        now["ok"] == ok && now["detail"].as_str().unwrap().contains(detail)
    });
}

#[track_caller]
fn await_no_part(rig: &Rig, part: &str) {
    eventually(&format!("there is no {part}"), || rig.status()["parts"].get(part).is_none());
}

/// The line of `doctor` about a part.
fn diagnosis(rig: &Rig, part: &str) -> String {
    let report = rig.ctl(&["doctor"]).out;
    report.lines().find(|line| line.split_whitespace().nth(1) == Some(part)).unwrap().into()
}
