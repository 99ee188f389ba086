//! Conversations with a scripted model.

use serde_json::json;

use crate::rig::{Card, Desktop, JARVIS, Model, Ran, Rig, Watch, calls, eventually, says};

fn rig_with(model: &Model, more: &str) -> Rig {
    let rig = Rig::new();
    rig.configure(&format!("{}{more}", model.settings()));
    rig
}

#[test]
fn commands_stay_offline_and_the_rest_goes_to_the_model_with_its_history() {
    let model = Model::start();
    let rig = rig_with(&model, "[hearing]\nwake_word = 'Alfred'");
    rig.write(".config/jarvis/persona.md", "\u{feff}Speak like a pirate.\r\n");
    rig.write(
        ".config/jarvis/skills/bread/SKILL.md",
        "---\nname: sourdough\ndescription: Baking bread\n---\nUse 75% water.",
    );
    let _service = rig.start();
    rig.ask("set a rice timer for 10 minutes");
    assert_eq!(model.requests().len(), 0);

    model.will([
        says("<think>Easy.</think>Rayleigh scattering."),
        says("Lord Rayleigh."),
        says("Slowly."),
    ]);
    let reply =
        json!({"reply": "Rayleigh scattering.", "outcome": "done", "command": "assistant.chat"});
    assert_eq!(rig.ctl(&["ask", "--json", "why is the sky blue"]).json(), [reply]);
    assert_eq!(rig.ask("who worked that out"), "Lord Rayleigh.");
    let [first, second] = [0, 1].map({
        let requests = model.requests();
        move |index| requests[index]["messages"].as_array().unwrap().clone()
    });
    assert!(second.starts_with(&first), "the start of the prompt stays the same");
    let prompt = json!(second).to_string();
    for part in [
        "You are Alfred",
        "Speak like a pirate.",
        "Rice timer set for 10 minutes.",
        "Not working at present: the microphone",
    ] {
        assert!(prompt.contains(part), "{part}: {prompt}");
    }
    assert!(!prompt.contains("Easy") && !prompt.contains("75%"));
    rig.ask("how should I bake a loaf");
    assert!(model.last_prompt().contains("Use 75% water."));

    let failed = rig.ctl(&["ask", "and then what"]);
    assert!(failed.code == 1 && !failed.out.trim().is_empty(), "{failed:?}");
}

#[test]
fn a_model_uses_tools_and_cannot_repeat_wander_or_round_up() {
    let model = Model::start();
    let rig = rig_with(&model, "");
    let _service = rig.start();
    let start = || calls(&[("timer.start", json!({"minutes": 7, "name": "egg"}))]);
    model.will([start(), start(), says("Never asked for.")]);
    assert_eq!(rig.ask("how would you go about a hard-boiled egg"), "Egg timer set for 7 minutes.");
    assert_eq!(rig.status()["timers"].as_array().unwrap().len(), 1);

    model.will([
        calls(&[("calculate.sum", json!({"sum": "6 * 7"})), ("clock.date", json!({}))]),
        says("Forty-two."),
    ]);
    assert_eq!(rig.ask("what is the meaning of life"), "Forty-two.");
    assert!(model.last_prompt().contains("done: It's 42."));

    model.will([calls(&[("volume.up", json!({}))]), says("Done, it is louder now!")]);
    assert_eq!(rig.ask("do your worst"), "I can't find a volume control for the speaker.");

    model.requests();
    model.will(
        (0..50).map(|number| calls(&[("calculate.sum", json!({"sum": format!("{number} + 1")}))])),
    );
    assert_eq!(rig.ask("count for ever"), "That was taking too many steps, so I have stopped.");
    assert_eq!(model.requests().len(), 6);

    model.will([calls(&[("clock.time", json!({"place": "a\0b"}))]), says("Nothing\0 at all.")]);
    assert_eq!(rig.ask("say something odd"), "Nothing at all.");

    model.will([calls(&[("note.add", json!({"text": "half done"}))])]);
    assert!(
        rig.ask("surprise me").starts_with("Noted: Half done. "),
        "a later failure hides no change"
    );
}

#[test]
fn a_long_conversation_is_summarised_in_whole_exchanges() {
    let (model, scribe) = (Model::start(), Model::start());
    let rig = rig_with(
        &model,
        &format!("context = 4096\nonly = 'conversation'\n{}only = 'background'", scribe.settings()),
    );
    let _service = rig.start();
    scribe.will((0..20).map(|_| says("They spoke of owls.")));
    for turn in 0..8 {
        model.will([calls(&[("chance.coin", json!({}))]), says(&"Owls are wise. ".repeat(40))]);
        rig.ask(&format!("tell me owl fact {turn}"));
    }
    eventually("the prompt has a summary", || {
        model.will([says("Yes.")]);
        rig.ask("are you sure");
        let prompt = model.last_prompt();
        assert_eq!(
            prompt.matches("\"tool_calls\"").count(),
            prompt.matches("\"role\":\"tool\"").count()
        );
        prompt.contains("They spoke of owls.") && !prompt.contains("owl fact 0")
    });
    assert!(scribe.requests()[0].to_string().contains("owl fact 0"));
}

#[test]
fn a_spoken_answer_can_be_cut_off_and_only_what_was_said_is_kept() {
    let model = Model::start();
    let rig = rig_with(&model, "");
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    let story = format!(
        "Dragons are green. {}The end.",
        "They sleep on gold for a hundred years at a time. ".repeat(20)
    );
    // A request that was sent at a pause may be sent again.
    model.will((0..5).map(|_| says(&story)));
    let said = card.overhear(|| {
        card.speak("Hey Jarvis, tell me a story about a dragon.");
        assert_eq!(watch.reply(), story);
        std::thread::sleep(std::time::Duration::from_secs(4));
    });
    assert!(said.contains("green"), "{said}");
    rig.ctl(&["stop"]).ok();
    model.will((0..5).map(|_| says("Quite so.")));
    card.speak("Hey Jarvis, why do they like it so much?");
    assert_eq!(watch.reply(), "Quite so.");
    let prompt = model.last_prompt();
    assert!(
        prompt.contains("Dragons are green.")
            && prompt.contains("interrupted")
            && !prompt.contains("The end"),
        "{prompt}"
    );
}

#[test]
fn a_slow_change_is_answered_as_started_and_its_failure_is_reported() {
    let model = Model::start();
    let rig = rig_with(&model, "[tools]\nkiln = 'allow'");
    let about = json!({"tools": [{"name": "fire", "description": "Fires the kiln."}]});
    let script =
        format!("#!/bin/sh\n[ \"$1\" = describe ] && echo '{about}' && exit\nsleep 10; exit 1");
    rig.write(".config/jarvis/plugins/kiln", script);
    Ran::of(rig.command("chmod").args(["+x", ".config/jarvis/plugins/kiln"]), b"").ok();
    let (desktop, _service) = (Desktop::start(&rig), rig.start());
    rig.await_status("/parts/extensions/detail", "tools: 1; skills: 0");
    model.will([calls(&[("kiln.fire", json!({}))]), says("The pots are done.")]);
    let reply = rig.ctl(&["ask", "--json", "bake my pots"]).json().remove(0);
    assert!(
        reply["outcome"] == "started" && !reply["reply"].to_string().contains("pots"),
        "{reply}"
    );
    desktop.await_shown(1);
    assert!(desktop.history().contains("About kiln.fire"));
}

#[test]
fn moving_to_a_hosted_model_is_said_once() {
    let (local, hosted) = (Model::start(), Model::start());
    let rig = rig_with(&local, "[[models]]\nurl = 'http://models.invalid/v1'\nname = 'Big'");
    // As a proxy, the second server gets whatever is meant for that name.
    let _service =
        rig.start_with(rig.command(JARVIS).env("HTTP_PROXY", format!("http://{}", hosted.address)));
    local.will([says("One.")]);
    hosted.will([says("Two."), says("Three.")]);
    let replies = ["count", "go on", "and again"].map(|request| rig.ask(request));
    assert_eq!(replies, ["One.", "Switching to Big, which is a hosted model. Two.", "Three."]);
}
