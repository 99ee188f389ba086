//! The browser agent, in real Chromium, on sites and with a scripted model on loopback.

mod errands;
mod guards;
mod pages;
mod site;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use self::site::Site;
use crate::rig::{Model, Process, Rig, calls, eventually, says};

/// With these, it reaches for no other host.
const QUIET: [&str; 7] = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    // Only loopback goes by Jarvis's relay, which would look the others up.
    "--proxy-bypass-list=*;<-loopback>",
];
const PROFILE: &str = "name = 'Ada Lovelace'\nemail = 'ada@mail.test'\ncountry = 'Portugal'\n[files]\ncv = '~/cv.txt'";

/// A service whose model takes each turn from a script.
struct Session {
    service: Process,
    rig: Rig,
    model: Model,
    script: Arc<Mutex<VecDeque<Value>>>,
}

/// The last thing that the model was told.
fn told(request: &Value) -> String {
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap().into()
}

/// A turn is a list of `[action, arguments]`, which name a control by words in its line, or is the last words.
fn turn(planned: Value, prompt: &str) -> Value {
    let Some(actions) = planned.as_array() else { return says(planned.as_str().unwrap()) };
    let call = |action: &Value| {
        let mut arguments = action[1].clone();
        if let Some(words) = arguments["control"].as_str() {
            let line = prompt.lines().find(|line| line.starts_with('[') && line.contains(words));
            let number = line.and_then(|line| line[1..].split(']').next()?.parse::<u32>().ok());
            let Some(number) = number else { return ("missing".into(), json!({"control": words})) };
            arguments["control"] = number.into();
        }
        (format!("page_{}", action[0].as_str().unwrap()), arguments)
    };
    let named: Vec<(String, Value)> = actions.iter().map(call).collect();
    calls(&named.iter().map(|(name, arguments)| (&**name, arguments.clone())).collect::<Vec<_>>())
}

fn click(control: &str) -> Value {
    json!([["click", {"control": control}]])
}

fn go(url: &str) -> Value {
    json!([["go", {"url": url}]])
}

impl Session {
    fn start(sites: &[&Site], browser_settings: &str) -> Self {
        Self::within(Rig::new(), sites, browser_settings)
    }

    fn within(rig: Rig, sites: &[&Site], browser_settings: &str) -> Self {
        let (model, script) = (Model::start(), Arc::<Mutex<VecDeque<Value>>>::default());
        std::fs::remove_dir_all(rig.path("models")).unwrap();
        let hosts: Vec<&str> = sites.iter().map(|site| &site.address["http://".len()..]).collect();
        let command = [&["chromium"][..], &QUIET].concat();
        let browser =
            format!("[browser]\nvisible = false\ncommand = {command:?}\n{browser_settings}");
        rig.configure(&format!(
            "[web]\nprivate_hosts = {hosts:?}\n{browser}\n{}context = 32000",
            model.settings()
        ));
        rig.write(".config/jarvis/profile.toml", PROFILE);
        rig.write("cv.txt", "Wrote the first program.");
        let own = script.clone();
        model.follows(move |request, _| match told(request) {
            prompt if !prompt.starts_with("Request:") => Some(says("Yes what?")),
            prompt => Some(turn(own.lock().unwrap().pop_front()?, &prompt)),
        });
        Self { service: rig.start(), rig, model, script }
    }

    fn plan(&self, turns: impl IntoIterator<Item = Value>) {
        *self.script.lock().unwrap() = turns.into_iter().chain([json!("Finished.")]).collect();
    }

    #[track_caller]
    fn errand(&self, request: &str, turns: impl IntoIterator<Item = Value>) {
        self.plan(turns);
        let reply = self.rig.ask(&format!("in the browser, {request}"));
        assert!(reply.starts_with("I'll work on"), "{reply}");
    }

    fn task(&self) -> Value {
        self.rig
            .ctl(&["task", "--json"])
            .json()
            .into_iter()
            .max_by_key(|task| task["id"].as_u64())
            .unwrap()
    }

    /// The task's activity, once it has stopped in this state.
    #[track_caller]
    fn until(&self, state: &str) -> String {
        let stopped = || !["queued", "running"].contains(&self.task()["state"].as_str().unwrap());
        eventually("the task stops", stopped);
        let task = self.task();
        assert_eq!(task["state"], state, "{task}\n{}", self.prompts().pop().unwrap_or_default());
        task["activity"].as_str().unwrap().into()
    }

    /// What a person is asked to confirm.
    #[track_caller]
    fn question(&self) -> String {
        self.until("paused");
        eventually("a person is asked", || self.rig.status()["waiting"][0].is_object());
        self.rig.status()["waiting"][0]["call"].as_str().unwrap().into()
    }

    #[track_caller]
    fn confirm(&self, words: &str) {
        let question = self.question();
        assert!(question.contains(words), "{question}");
        self.rig.ctl(&["confirm"]).ok();
    }

    #[track_caller]
    fn deny(&self, words: &str) {
        let question = self.question();
        assert!(question.contains(words), "{question}");
        self.rig.ctl(&["deny"]).ok();
        eventually("the task is cancelled", || self.task()["state"] == "cancelled");
    }

    #[track_caller]
    fn report(&self) -> String {
        self.until("done");
        let report =
            self.rig.ctl(&["task", "show", &self.task()["id"].to_string()]).ok().replace('\\', "");
        assert!(!report.contains("unknown variant"), "{report}\n{:#?}", self.prompts());
        report
    }

    fn prompts(&self) -> Vec<String> {
        self.model.requests().iter().map(told).collect()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
