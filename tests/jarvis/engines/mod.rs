//! Other recognisers and voices. Those that need other people's programs are ignored, and
//! `tests/system/engines` runs them.

pub mod failures;
mod hosted;
mod live;
mod models;
mod peers;
mod server;

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::rig::{JARVIS, Process, Ran, Rig, dictate, write_wav};

const REQUEST: &str = "Hey Jarvis, what is the weather like today?";

/// The folder that `tests/system/engines.sh` fills.
fn installed() -> PathBuf {
    std::env::var_os("ENGINES").expect("run this with tests/system/engines").into()
}

/// One of the scripts beside this file.
pub fn script(name: &str) -> [PathBuf; 2] {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/jarvis/engines");
    [installed().join("bin/python"), folder.join(name)]
}

fn python(rig: &Rig, name: &str) -> Command {
    let [python, script] = script(name);
    let mut command = rig.command(python);
    command.arg(script).env("HF_HUB_OFFLINE", "1");
    command
}

/// Starts a script whose first line is the port that it listens on.
fn serve(command: &mut Command) -> (Process, u16) {
    let (mut process, mut port) = (Process::spawn(command.stdout(Stdio::piped())), String::new());
    BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut port).unwrap();
    (process, port.trim().parse().unwrap())
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn keep_key(rig: &Rig) {
    let mut command = rig.command(crate::rig::JARVISCTL);
    Ran::of(command.args(["key", "set", "--file", "127.0.0.1"]), b"test-key").ok();
}

/// The requests in `speech`, and what was printed beside them.
fn replay(rig: &Rig, speech: &str) -> (Vec<String>, String) {
    write_wav(&rig.path("request.wav"), &dictate(speech), "-b 16");
    let ran = Ran::of(rig.command(JARVIS).args(["replay", "--json", "request.wav"]), b"");
    let text = |event: Value| Some(jarvis::language::fold(event["text"].as_str()?));
    (ran.json().into_iter().filter_map(text).collect(), ran.err)
}

/// The lines of JSON that a script has written.
fn logged(rig: &Rig) -> Vec<Value> {
    let log = std::fs::read_to_string(rig.path("peer.log")).unwrap_or_default();
    log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}
