//! Jarvis as a client of the SDK's server.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use super::*;
use crate::rig::{JARVIS, Process, Server};

pub fn on_stdio(name: &str) -> String {
    format!("[[mcp]]\nname = {name:?}\ncommand = [{:?}, {:?}]\n", python(), fixture("server.py"))
}

fn on_port(name: &str, port: &str) -> String {
    format!("[[mcp]]\nname = {name:?}\nurl = 'http://127.0.0.1:{port}/mcp'\n")
}

/// The server and its port. Port "0" is any that is free.
fn serve_http(rig: &Rig, port: &str, token: &str) -> (Process, String) {
    let mut command = rig.command(python());
    command.args([&fixture("server.py"), port, token]).stdout(Stdio::piped());
    let mut server = Process::spawn(&mut command);
    let port = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, port)
}

fn start(rig: &Rig, servers: &str, allowed: &[&str]) -> Process {
    rig.configure(&format!("{servers}{}", allowing(allowed)));
    let service = rig.start();
    await_tool(rig, allowed[0]);
    service
}

#[test]
fn a_servers_tools_pass_the_gate_and_its_word_is_not_taken_as_proof() {
    let rig = Rig::new();
    let allowed = ["kitchen.add", "kitchen.refuse", "kitchen.ramble", "kitchen.environment"];
    let _service = start(&rig, &(on_stdio("kitchen") + "env = { OVEN = 'hot' }\n"), &allowed);

    let add = described(&rig, "kitchen.add").unwrap();
    assert_eq!([&add["purpose"], &add["effect"]], ["Adds two numbers.", "unknown"]);
    assert_eq!(add["schema"]["required"], json!(["first", "second"]));
    assert_eq!(answer(&rig, "kitchen.add", json!({"first": 2, "second": 3})), "5");
    expect(call(&rig, "kitchen.add", json!({"first": "two"})), "failed", "didn't work");
    let refusal = expect(call(&rig, "kitchen.refuse", json!({})), "failed", "didn't work");
    assert!(refusal.contains("the oven is cold"), "{refusal}");

    let (outcome, _) = call(&rig, "kitchen.look", json!({}));
    assert!(["ask", "failed"].contains(&&*outcome) && !rig.path("looked").exists(), "{outcome}");

    assert!(described(&rig, "kitchen.ramble").unwrap()["purpose"].as_str().unwrap().len() < 1100);
    let ramble = answer(&rig, "kitchen.ramble", json!({}));
    assert!(ramble.len() < 17_000 && ramble.ends_with("[cut short]"));

    let mut environment: serde_json::Map<String, Value> =
        serde_json::from_str(&answer(&rig, "kitchen.environment", json!({}))).unwrap();
    // Python sets this one itself.
    environment.remove("LC_CTYPE");
    environment.sort_keys();
    assert_eq!(environment.keys().collect::<Vec<_>>(), ["HOME", "OVEN", "PATH"]);
}

#[test]
fn a_server_lives_as_long_as_its_settings_and_comes_back_after_a_crash() {
    let rig = Rig::new();
    let allowed = ["kitchen.pid", "kitchen.crash", "shed.pid"];
    let _service = start(&rig, &on_stdio("kitchen"), &allowed);
    let first = answer(&rig, "kitchen.pid", json!({}));

    rig.configure(&(on_stdio("shed") + &on_stdio("kitchen") + &allowing(&allowed)));
    await_tool(&rig, "shed.pid");
    assert_eq!(answer(&rig, "kitchen.pid", json!({})), first);

    expect(call(&rig, "kitchen.crash", json!({})), "unverified", "broke off");
    let second = answer(&rig, "kitchen.pid", json!({}));
    assert_ne!(second, first);

    rig.configure(&(on_stdio("shed") + &allowing(&allowed)));
    await_death(&second);
    assert_eq!(described(&rig, "kitchen.pid"), None);
}

#[test]
fn a_server_that_hangs_in_a_call_is_replaced() {
    let rig = Rig::new();
    let _service = start(&rig, &on_stdio("kitchen"), &["kitchen.pid", "kitchen.hang"]);
    let first = answer(&rig, "kitchen.pid", json!({}));
    expect(call(&rig, "kitchen.hang", json!({})), "unverified", "Kitchen took too long");
    await_death(&first);
    assert_ne!(answer(&rig, "kitchen.pid", json!({})), first);
}

#[test]
fn a_server_that_ignores_its_input_still_dies_with_jarvis() {
    let rig = Rig::new();
    rig.configure("[[mcp]]\nname = 'deaf'\ncommand = ['sh', '-c', 'echo $$ >pid; exec sleep 600']");
    let service = Process::spawn(rig.command(JARVIS).stderr(Stdio::null()));
    let pid = || fs::read_to_string(rig.path("pid")).unwrap_or_default();
    eventually("the server has started", || pid().ends_with('\n'));
    drop(service);
    await_death(&pid());
}

#[test]
fn each_bad_server_is_reported_and_costs_only_itself() {
    let rig = Rig::new();
    let website = Server::start(|_| (404, vec![]));
    let cases = [
        ("timer", "command = ['true']", "Jarvis's own tools have that name"),
        ("Kitchen", "command = ['true']", "another server or plugin has that name"),
        ("a.b", "command = ['true']", "its name must be"),
        ("neither", "", "it needs a command or a url"),
        ("both", "command = ['true']\nurl = 'http://127.0.0.1'", "it has both"),
        ("absent", "command = ['no-such-program']", "cannot start no-such-program"),
        ("quitter", "command = ['sh', '-c', 'read line']", "it ended before it answered"),
        ("silent", "command = ['sleep', '600']", "it did not list its tools within"),
        ("ftp", "url = 'ftp://127.0.0.1'", "its url must be"),
        ("netsite", &format!("url = '{}'", website.address), "cannot talk to it"),
    ];
    let bad = cases.map(|(name, rest, _)| format!("[[mcp]]\nname = {name:?}\n{rest}\n"));
    let _service = start(&rig, &(on_stdio("kitchen") + &bad.concat()), &["kitchen.add"]);
    for (name, _, problem) in cases {
        await_problem(&rig, &format!("MCP server {name:?}: {problem}"));
    }
    assert_eq!(answer(&rig, "kitchen.add", json!({"first": 1, "second": 1})), "2");
}

#[test]
fn a_server_on_loopback_is_reached_with_no_proxy_even_after_it_restarts() {
    let rig = Rig::new();
    let (server, port) = serve_http(&rig, "0", "");
    let proxy = Server::start(|_| (502, vec![]));
    rig.configure(&(on_port("hall", &port) + &allowing(&["hall.add"])));
    let _service = rig.start_with(rig.command(JARVIS).env("http_proxy", &proxy.address));
    await_tool(&rig, "hall.add");
    let sum = json!({"first": 2, "second": 3});
    assert_eq!(answer(&rig, "hall.add", sum.clone()), "5");

    drop(server);
    let (server, _) = serve_http(&rig, &port, "");
    assert_eq!(answer(&rig, "hall.add", sum.clone()), "5");

    drop(server);
    expect(call(&rig, "hall.add", sum.clone()), "unverified", "broke off");
    expect(call(&rig, "hall.add", sum), "failed", "couldn't reach hall");
    assert!(proxy.asked().is_empty());
}

#[test]
fn a_server_may_speak_only_the_protocol_with_a_handshake_or_only_the_one_without() {
    let rig = Rig::new();
    let (_server, port) = serve_http(&rig, "0", "");
    let only = |era| on_port(era, &port).replace("/mcp'", &format!("/{era}'"));
    let tools = ["modern.add", "legacy.add"];
    let _service = start(&rig, &(only("modern") + &only("legacy")), &tools);
    for tool in tools {
        await_tool(&rig, tool);
        assert_eq!(answer(&rig, tool, json!({"first": 2, "second": 3})), "5");
    }
}

#[test]
fn a_server_that_wants_a_key_says_so() {
    let rig = Rig::new();
    let (_server, port) = serve_http(&rig, "0", "sesame");
    rig.configure(&(on_port("bare", &port) + &on_port("lost", &port) + "key_name = 'mislaid'"));
    let _service = rig.start();
    await_problem(&rig, "\"bare\": it wants a key");
    await_problem(&rig, "\"lost\": no key is named \"mislaid\"");
}

#[test]
fn a_corrected_key_is_sent_as_a_bearer_token_and_never_logged() {
    let rig = Rig::new();
    let (_server, port) = serve_http(&rig, "0", "sesame");
    rig.configure(&(on_port("cave", &port) + "key_name = 'cave'\n" + &allowing(&["cave.add"])));
    rig.write("credentials/cave", "barley");
    let _service =
        rig.start_with(rig.command(JARVIS).env("CREDENTIALS_DIRECTORY", rig.path("credentials")));
    await_problem(&rig, "\"cave\": it wants a key, or refused this one");

    rig.write("credentials/cave", "sesame");
    rig.ctl(&["reload"]).ok();
    await_tool(&rig, "cave.add");
    assert_eq!(answer(&rig, "cave.add", json!({"first": 2, "second": 3})), "5");
    assert!(!rig.log().contains("barley") && !rig.log().contains("sesame"));
}
