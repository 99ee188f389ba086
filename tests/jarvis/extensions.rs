//! MCP in both directions, against the protocol's own Python SDK, and plugins in their sandbox.

mod bridge;
mod plugins;
mod servers;

use std::fs;

use jarvis::bus::proxy::AssistantProxy;
use serde_json::Value;

use crate::rig::{Rig, eventually, python};

fn fixture(name: &str) -> String {
    format!("{}/tests/jarvis/extensions/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The settings that let these tools run unasked.
fn allowing(tools: &[&str]) -> String {
    tools.iter().fold("[tools]\n".into(), |text, tool| format!("{text}{tool:?} = 'allow'\n"))
}

/// The outcome of `CallTool`, and its text.
pub fn call(rig: &Rig, tool: &str, arguments: Value) -> (String, String) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let (text, outcome) = runtime.block_on(async {
        let address = format!("unix:path={}", rig.path("bus").display());
        let bus = zbus::connection::Builder::address(&*address).build().await.unwrap();
        let jarvis = AssistantProxy::new(&bus).await.unwrap();
        jarvis.call_tool(tool, &arguments.to_string()).await.unwrap()
    });
    (outcome, text)
}

/// What follows the spoken reply, from a call that must end with `outcome` and say `reply`.
#[track_caller]
pub fn expect((ended, text): (String, String), outcome: &str, reply: &str) -> String {
    let (spoken, data) = text.split_once("\n\n").unwrap_or((&text, ""));
    assert!(ended == outcome && spoken.contains(reply), "{ended}: {text}");
    data.into()
}

/// The data from a call that the other program says has succeeded.
#[track_caller]
fn answer(rig: &Rig, tool: &str, arguments: Value) -> String {
    expect(call(rig, tool, arguments), "unverified", "has answered")
}

pub fn described(rig: &Rig, tool: &str) -> Option<Value> {
    rig.ctl(&["tools", "--json"]).json().into_iter().find(|listed| listed["name"] == tool)
}

#[track_caller]
pub fn await_tool(rig: &Rig, tool: &str) {
    eventually(&format!("{tool} is offered"), || described(rig, tool).is_some());
}

#[track_caller]
fn await_problem(rig: &Rig, problem: &str) {
    eventually(&format!("{problem:?} is reported"), || {
        rig.log().contains(problem) || rig.ctl(&["status"]).out.contains(problem)
    });
}

/// A zombie counts, since in a container nothing may reap an orphan.
#[track_caller]
fn await_death(pid: &str) {
    let stat = format!("/proc/{}/stat", pid.trim().parse::<u32>().unwrap());
    eventually("the process has ended", || {
        fs::read_to_string(&stat).ok().is_none_or(|stat| stat.contains(") Z "))
    });
}
