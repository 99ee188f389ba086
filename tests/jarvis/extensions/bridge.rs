//! `jarvisctl mcp`, as the SDK's client sees it.

use serde_json::json;

use super::{allowing, await_tool, fixture, python, servers};
use crate::rig::{JARVISCTL, Ran, Rig};

#[test]
fn the_sdks_client_lists_and_calls_only_jarviss_own_tools() {
    let rig = Rig::new();
    rig.configure(&(servers::on_stdio("kitchen") + &allowing(&["kitchen.add"])));
    let _service = rig.start();
    await_tool(&rig, "kitchen.add");
    let calls = json!([
        ["timer_start", {"seconds": 600, "name": "pasta"}],
        ["timer_start", {"seconds": "soon"}],
        ["timer_start", {}],
        ["kitchen_add", {"first": 1, "second": 2}],
        ["kitchen.add", {"first": 1, "second": 2}],
    ]);
    let acceptable = regex::Regex::new("^[a-zA-Z0-9_-]{1,64}$").unwrap();
    // The protocol has had two ways to open a session.
    for mode in ["auto", "legacy"] {
        let arguments = [&fixture("client.py"), JARVISCTL, mode, &calls.to_string()];
        let ran = Ran::of(rig.command(python()).args(arguments), b"");
        assert_eq!(ran.code, 0, "{ran:?}");
        let [listed, started, malformed, asked, foreign, dotted] = ran.json().try_into().unwrap();

        let tools = listed["tools"].as_array().unwrap();
        let mut names = std::collections::HashSet::new();
        for name in tools.iter().map(|tool| tool["name"].as_str().unwrap()) {
            assert!(acceptable.is_match(name) && !name.starts_with("kitchen"), "{name}");
            assert!(names.insert(name), "{name} is listed twice");
        }
        let tool = |name: &str| tools.iter().find(|tool| tool["name"] == name).unwrap();
        assert_eq!(tool("clock_time")["annotations"]["readOnlyHint"], true);
        assert_eq!(tool("timer_start")["annotations"]["readOnlyHint"], false);
        assert!(tool("timer_start")["inputSchema"]["properties"]["seconds"].is_object());

        assert!(started["content"][0]["text"].as_str().unwrap().starts_with("done: "), "{started}");
        assert_eq!(started["isError"], false);
        assert!(rig.status()["timers"][0]["label"].as_str().unwrap().contains("pasta"));
        assert_eq!([&malformed["isError"], &asked["isError"]], [true, true]);
        assert!(asked["content"][0]["text"].as_str().unwrap().ends_with('?'), "{asked}");
        for refused in [foreign, dotted] {
            assert!(refused["refusal"].as_str().unwrap().contains("no tool named"), "{refused}");
        }
        super::call(&rig, "timer.cancel", json!({}));
    }
}

#[test]
fn a_client_is_told_that_jarvis_is_not_running() {
    let rig = Rig::new();
    let arguments = [&fixture("client.py"), JARVISCTL, "auto", "[]"];
    Ran::of(rig.command(python()).args(arguments), b"").fails(1, "Jarvis is not running");
    rig.ctl(&["mcp"]).fails(1, "no MCP client spoke");
}
