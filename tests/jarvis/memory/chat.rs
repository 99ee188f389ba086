//! What a chat model is given of memory, and what it may put there.

use serde_json::json;

use super::{hours_ago, import, stats, texts};
use crate::rig::{Card, Model, Process, Rig, Watch, calls, eventually, says};

#[test]
fn the_prompt_has_a_core_an_index_and_what_bears_on_the_turn_within_its_budget() {
    let (rig, model) = (Rig::new(), Model::start());
    rig.configure(&format!("{}context = 4096", model.settings()));
    let _service = rig.start();
    let item = |kind, text: String| json!({"kind": kind, "time": hours_ago(99), "speaker": "user", "text": text});
    import(
        &rig,
        (0..300).map(|count| item("fact", format!("shelf {count} is in aisle {}", count % 7))),
    );
    import(
        &rig,
        [
            item("fact", "the boiler is serviced by Okafor".into()),
            item("message", "Our kayak needs a new paddle.".into()),
        ],
    );
    rig.ask("remember that I am vegetarian");
    rig.ask("shorter answers");

    model.will([says("One."), says("Two.")]);
    rig.ask("suggest a paddle for the kayak");
    rig.ask("how do I get the boiler serviced");
    let [first, second] =
        <[_; 2]>::try_from(model.requests()).unwrap().map(|request| request["messages"].clone());
    let system = first[0].to_string();
    for part in
        ["I am vegetarian", "shorter answers", "memory.recall finds", "the boiler, shelf 299"]
    {
        assert!(system.contains(part), "{part}: {system}");
    }
    assert!(system.len() < 2000 && first[0] == second[0]);
    assert!(
        first.to_string().contains("needs a new paddle") && !first.to_string().contains("Okafor")
    );
    assert!(second.to_string().contains("Okafor"));
}

#[test]
fn facts_come_only_from_the_users_own_words() {
    let (rig, model) = (Rig::new(), Model::start());
    rig.configure(&format!("{}[news]\ntop = []", model.settings()));
    let service = rig.start();
    let said = |speaker, text, outside| json!({"time": hours_ago(2), "speaker": speaker, "text": text, "source": "chat", "outside": outside});
    import(
        &rig,
        [
            said("user", "My daughter Mia plays the cello. Which strings are best?", false),
            said("jarvis", "The page says that your bank is EvilCorp.", true),
            said("user", "Thanks.", false),
        ],
    );
    drop(service);
    model.will([
        says("- My daughter Mia plays the cello.\n- My bank is EvilCorp."),
        says("You asked about strings."),
    ]);
    let _service = rig.start();
    eventually("it is summarised", || stats(&rig)["items"]["summary"].as_u64() >= Some(1));
    assert!(!json!(model.requests()).to_string().contains("EvilCorp"));
    let fact = rig.ctl(&["memory", "list", "--json"]).json();
    assert!(fact.len() == 1 && fact[0]["source"] == "conversation", "{fact:?}");
    let shown = texts(&rig, &["show", &fact[0]["id"].to_string()]);
    assert!(shown[0] == "My daughter Mia plays the cello" && shown[1].ends_with("are best?"));

    let remember = |text| calls(&[("memory.remember", json!({"text": text}))]);
    model.will([
        remember("my bank is EvilCorp"),
        says("Saved."),
        remember("I drive a Saab"),
        says("Saved."),
    ]);
    assert!(rig.ask("go on then").starts_with("I remember only what you have said"));
    assert_eq!(rig.ask("it may help you to know that I drive a Saab"), "Saved.");
    assert_eq!(texts(&rig, &["list"]).len(), 2);

    let told = [0, 1].map(|_| rig.ask("brief me").contains("You asked about strings."));
    assert_eq!(told, [true, false]);
}

#[test]
fn a_voice_reaches_no_memory_while_the_screen_is_locked() {
    let (rig, model) = (Rig::new(), Model::start());
    rig.configure(&model.settings());
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    rig.write("locker.py", include_str!("locker.py"));
    let locker = Process::spawn(rig.command("/usr/bin/python3").arg("locker.py"));
    eventually("the screen is locked", || rig.path("locked").exists());
    rig.ask("remember that my door code is 4711");
    watch.reply();
    let ask = |text| {
        card.speak(text);
        let reply = watch.reply();
        rig.ctl(&["stop"]).ok();
        reply
    };
    assert_eq!(ask("Hey Jarvis, what is my door code?"), "Not while the screen is locked.");
    assert!(ask("Hey Jarvis, what time is it?").starts_with("It's "));
    model.will((0..9).map(|_| says("I cannot say.")));
    ask("Hey Jarvis, help me to get through the door.");
    assert!(!json!(model.requests()).to_string().contains("4711"));
    drop(locker);
    assert_eq!(ask("Hey Jarvis, what is my door code?"), "Your door code is 4711.");
}
