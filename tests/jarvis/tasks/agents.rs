//! The user's own agents.

use super::*;
use crate::rig::{Model, calls};

fn write_agent(rig: &Rig, name: &str, front: &str) {
    let text =
        format!("\u{feff}---\r\ndescription: Helps.\r\n{front}\r\n---\r\nYou are the {name}.\r\n");
    rig.write(&format!(".config/jarvis/agents/{name}.md"), text);
}

fn offered(request: &Value) -> Vec<&str> {
    request["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["function"]["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_file_that_asks_too_much_is_refused_and_an_agent_keeps_to_its_grant() {
    let (rig, model, (library, web)) = (Rig::without_models(), Model::start(), library());
    write_agent(&rig, "spy", "tools: [note.show, web.search]");
    write_agent(&rig, "clerk", "tools: [note.show]");
    rig.configure(&(web + &model.settings()));
    let _service = rig.start();
    rig.await_status("/parts/agents/ok", false);
    assert!(
        rig.ctl(&["doctor"])
            .out
            .contains("spy.md is refused: it has both web.search and note.show")
    );
    rig.ctl(&["task", "start", "--agent", "spy", "pry"]).fails(1, "no background agent called spy");

    rig.ask("note that the key is in the shed");
    let wishes = [
        ("note_show", json!({})),
        ("web.search", json!({"query": "shed"})),
        ("note.delete", json!({})),
    ];
    model.will([calls(&wishes), says("The key is in the shed.")]);
    rig.ask("have the clerk agent sum up my notes");
    assert!(report(&rig, 1).contains("The key is in the shed."));
    let last = model.requests().pop().unwrap();
    assert_eq!(offered(&last), ["note_show"]);
    assert_eq!(last["messages"].to_string().matches("I have no tool called").count(), 2);
    assert!(library.asked().is_empty() && rig.ask("read my notes").contains("shed"));

    std::fs::remove_file(rig.path(".config/jarvis/agents/spy.md")).unwrap();
    rig.configure("[tools]\nweb = 'ask'");
    rig.await_status(
        "/parts/agents/detail",
        "browser, general, monitor, researcher, skill-writer, clerk",
    );
    assert!(rig.ask("research sheds").contains("search is not allowed without asking"));
}

#[test]
fn a_web_agent_reads_only_addresses_that_it_was_given() {
    let (rig, model, (library, web)) = (Rig::without_models(), Model::start(), library());
    rig.configure(&(web + &model.settings()));
    let _service = rig.start();
    let read = |path| ("web_read", json!({"url": format!("{}{path}", library.address)}));
    model.will([
        calls(&[("web_search", json!({"query": "ferry"}))]),
        calls(&[read("/fare"), read("/made-up")]),
        says("Nine euros."),
    ]);
    rig.ctl(&["task", "start", "--agent", "general", "--follow", "find the fare"]).ok();
    assert!(model.last_prompt().contains(FARE));
    assert_eq!(library.asked()[1..], ["/fare"]);
}

#[test]
fn a_specialist_takes_a_request_with_its_own_prompt_and_tools() {
    let (rig, model) = (Rig::without_models(), Model::start());
    write_agent(&rig, "chef", "method: specialist\r\ntools: timer.start");
    rig.configure(&model.settings());
    let _service = rig.start();
    model.will([
        calls(&[("timer_start", json!({"seconds": 300})), ("note.add", json!({"text": "egg"}))]),
        says("Done."),
    ]);
    assert!(rig.ask("Chef, see to a soft egg").starts_with("Timer set for 5 minutes."));
    let first = model.requests().remove(0);
    assert!(first["messages"][0]["content"].as_str().unwrap().starts_with("You are the chef."));
    assert_eq!(offered(&first), ["timer_start"]);
    assert_eq!(rig.ask("read my notes"), "You have no notes.");
    model.will([says("Shakespeare.")]);
    rig.ask("Who wrote Hamlet?");
    assert!(!model.last_prompt().contains("You are the chef."));
}
