//! The HTTP API, as curl meets it, and the command centre in Chromium.

mod access;
mod api;
mod page;

use std::process::Command;

use serde_json::{Value, json};

use crate::rig::{Ran, Rig};

const ON: &str = "[http]\nenabled = true\nport = 0\n";

pub struct Api<'a> {
    rig: &'a Rig,
    site: String,
    token: String,
}

/// The site and the code in a link.
fn link(rig: &Rig, command: &str) -> (String, String) {
    let printed = rig.ctl(&["dashboard", command, "--json"]).json();
    let (site, code) = printed[0]["link"].as_str().unwrap().split_once("/#pair=").unwrap();
    (site.into(), code.into())
}

impl<'a> Api<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        let token = rig.ctl(&["dashboard", "token", "a test"]).ok().trim().into();
        Self { rig, site: link(rig, "link").0, token }
    }

    fn curl(&self, path: &str, options: &[&str]) -> Command {
        let mut curl = self.rig.command("curl");
        curl.args(["-sS", "-N", "-H", &format!("Authorization: Bearer {}", self.token)]);
        curl.args(options).arg(format!("{}{path}", self.site));
        curl
    }

    /// The status and the body.
    pub fn get(&self, path: &str, options: &[&str]) -> (u16, String) {
        let out = Ran::of(self.curl(path, options).args(["-w", "%{http_code}"]), b"").out;
        let (body, status) = out.split_at(out.len() - 3);
        (status.parse().unwrap(), body.into())
    }

    fn post(&self, path: &str, body: Value) -> (u16, String) {
        self.get(path, &["--json", &body.to_string()])
    }

    /// Each event's name and data.
    fn chat(&self, text: &str) -> Vec<(String, Value)> {
        let event = |block: &str| {
            let (name, data) =
                block.strip_prefix("event: ").unwrap().split_once("\ndata: ").unwrap();
            (name.into(), serde_json::from_str(data).unwrap())
        };
        self.post("/api/chat", json!({"text": text}))
            .1
            .split_terminator("\n\n")
            .map(event)
            .collect()
    }
}
