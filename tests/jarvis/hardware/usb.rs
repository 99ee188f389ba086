//! A USB bus of the test's own, served by `usb.py`.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdout, Command, Stdio};

use crate::rig::{JARVIS, JARVISCTL, Process, Ran, Rig, eventually};

pub const V2_VERSION: &str = "c0 00 0080 0000 <1";
pub const V2_DARK: &str = "40 00 0001 001c 00000000";
pub const XVF3800_VERSION: &str = "c0 00 0080 0030 <4";
pub const XVF3800_DARK: &str = "40 00 000c 0014 00";

pub struct Usb<'a> {
    rig: &'a Rig,
    mock: Process,
    said: Lines<BufReader<ChildStdout>>,
    folder: String,
    /// How many transfers the test has looked at.
    seen: usize,
}

impl<'a> Usb<'a> {
    /// Nothing is plugged in.
    pub fn new(rig: &'a Rig) -> Self {
        rig.write("transfers", "");
        // Debian's own, which has the bindings.
        let mut python = rig.command("/usr/bin/python3");
        python.args(["-c", include_str!("usb.py"), "transfers"]).env("TMPDIR", rig.path(""));
        let mut mock = Process::spawn(python.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let mut said = BufReader::new(mock.0.stdout.take().unwrap()).lines();
        Self { rig, mock, folder: said.next().unwrap().unwrap(), said, seen: 0 }
    }

    pub fn order(&mut self, order: &str) {
        writeln!(self.mock.0.stdin.as_ref().unwrap(), "{order}").unwrap();
        assert_eq!(self.said.next().unwrap().unwrap(), "ok");
    }

    pub fn plug_v2(&mut self) {
        self.order("reply c0 00 0080 0000 = 10");
        self.order("plug 0018");
    }

    /// `firmware` is three bytes in hexadecimal.
    pub fn plug_xvf3800(&mut self, firmware: &str) {
        self.order(&format!("reply c0 00 0080 0030 = 00 {firmware}"));
        self.order("plug 001a");
    }

    /// A command that sees this bus in place of the machine's.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.rig.command(program);
        command.env("LD_PRELOAD", "libumockdev-preload.so.0").env("UMOCKDEV_DIR", &self.folder);
        command
    }

    pub fn start_service(&self) -> Process {
        self.rig.start_with(&mut self.command(JARVIS))
    }

    pub fn ctl(&self, line: &str) -> Ran {
        Ran::of(self.command(JARVISCTL).args(line.split(' ')), b"")
    }

    /// The transfers since the last look, once there are at least `count`.
    #[track_caller]
    pub fn transfers(&mut self, count: usize) -> Vec<String> {
        let mut new = Vec::new();
        eventually(&format!("{count} transfers are made"), || {
            let log = std::fs::read_to_string(self.rig.path("transfers")).unwrap();
            new = log.lines().skip(self.seen).map(String::from).collect();
            new.len() >= count
        });
        self.seen += new.len();
        new
    }

    /// Each is its type, request, value and index, then the bytes written or `<` and the number asked for.
    #[track_caller]
    pub fn expect(&mut self, transfers: &[&str]) {
        assert_eq!(self.transfers(transfers.len()), transfers);
    }
}
