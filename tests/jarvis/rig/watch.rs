//! Follows the service's signals through `jarvisctl watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::process::PATIENCE;
use super::{JARVISCTL, Process, Rig};

pub struct Watch {
    events: Receiver<Value>,
    _process: Process,
}

impl Watch {
    pub fn new(rig: &Rig) -> Self {
        let mut process =
            Process::spawn(rig.command(JARVISCTL).args(["watch", "--json"]).stdout(Stdio::piped()));
        let (lines, (sender, events)) =
            (BufReader::new(process.0.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        let watch = Self { events, _process: process };
        watch.next("state");
        watch
    }

    /// The next event of one kind, skipping others.
    #[track_caller]
    pub fn next(&self, kind: &str) -> Value {
        self.next_within(kind, PATIENCE)
    }

    #[track_caller]
    pub fn next_within(&self, kind: &str, patience: Duration) -> Value {
        let deadline = Instant::now() + patience;
        let mut events = std::iter::from_fn(|| {
            self.events.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()
        });
        let Some(event) = events.find(|event| event["event"] == kind) else {
            panic!("no {kind} event came")
        };
        event
    }

    #[track_caller]
    pub fn reply(&self) -> String {
        self.next("reply")["text"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn next_state(&self) -> String {
        self.next("state")["state"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn await_state(&self, state: &str) {
        while self.next_state() != state {}
    }
}
