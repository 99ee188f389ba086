//! The home, with a real Home Assistant Core. `tests/system/home` installs it and runs these.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::servers::{Mosquitto, Radicale, certify, free_port, script};
use crate::rig::{JARVIS, Model, Process, Rig, calls, dictate, eventually, write_wav};

fn home_assistant(rig: &Rig, port: u16, broker: &Mosquitto) -> (Process, String) {
    home_assistant_in(&tempfile::tempdir_in(rig.path("")).unwrap().keep(), port, broker)
}

pub fn home_assistant_in(folder: &Path, port: u16, broker: &Mosquitto) -> (Process, String) {
    let python =
        std::env::var_os("JARVIS_HOME_ASSISTANT").expect("run this with tests/system/home");
    let log = std::fs::File::create(folder.join("log")).unwrap();
    let mut command = Command::new(python);
    command
        .arg(script("home_assistant.py"))
        .arg(folder)
        .args([port, broker.port].map(|port| port.to_string()));
    let mut process = Process::spawn(command.stderr(log));
    // It can take longer to start than anything else here.
    let token =
        || std::fs::read_to_string(folder.join("token")).ok().filter(|token| !token.is_empty());
    while token().is_none() {
        assert!(
            process.0.try_wait().unwrap().is_none(),
            "{:?}",
            std::fs::read_to_string(folder.join("log"))
        );
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    (process, token().unwrap())
}

fn start(rig: &Rig) -> Process {
    let service = rig.start_with(&mut rig.trusting(JARVIS));
    eventually("the names are known", || {
        rig.ctl(&["explain", "what is the outdoor humidity"]).out.contains("home.status")
    });
    service
}

#[test]
#[ignore = "needs Home Assistant; run tests/system/home"]
fn things_work_by_name_and_room_and_a_way_in_needs_a_button_or_the_pin() {
    let (rig, broker, port) = (Rig::new(), Mosquitto::start(), free_port());
    let ((server, token), address) =
        (home_assistant(&rig, port, &broker), format!("http://127.0.0.1:{port}"));
    rig.connect(&["home"], &[&address, "wrong"]).fails(1, "refused");
    rig.connect(&["home"], &[&address, &token, "Office", "1234"]).ok();
    rig.connect(&["mqtt"], &[&broker.address(), "", "den"]).ok();
    let radicale = Radicale::start();
    radicale.connect(&rig, &[]);
    let _service = start(&rig);
    rig.play(
        "turn the office lights to 30% and tell me if I have anything this afternoon -> Ceiling Lights is on, at 30 percent. Standing Light is on, at 30 percent. Your calendar has nothing this afternoon.
        turn off the lights -> Ceiling Lights is off. Standing Light is off.
        is the kitchen light on -> Yes, Kitchen Lights is on…
        undo -> Undone…
        is the reading lamp on -> Yes, Standing Light is on, at 30 percent.
        turn it off -> Standing Light is off.
        dim the ceiling lights -> Ceiling Lights is on, at 10 percent.
        set the ceiling lights to 300 percent -> That goes from 0 to 100.
        make the kitchen lights blue -> Kitchen Lights is on…
        turn off all the lights -> Done, for 6 devices.
        which lights are on -> None of the 6 is on.
        turn on the attic lamp -> I can't find attic lamp in your home.
        turn on the front door -> I can't do that with front door.
        turn off the decorative lights -> Decorative Lights is off.
        set the thermostat to 23 degrees -> …
        set the heat pump to 21 -> HeatPump is set to 21 degrees.
        turn up the heat pump -> HeatPump is set to 22 degrees.
        set the heat pump to 99 degrees -> Home Assistant refused: …
        what's the temperature -> Radiator measures 22 degrees.
        what is the outside temperature -> Outside Temperature is 15.6 °C.
        is the basement floor wet on -> No, Basement Floor Wet is dry.
        close the kitchen window -> Kitchen Window is closed.
        open the hall window -> Hall Window is opening.
        set the living room fan to 100 percent -> Living Room Fan is on, at 100 percent.
        pause the TV -> TV is paused.
        lock the poorly installed door -> Poorly Installed Door is jammed.
        turn off the alarm -> You have no alarms…
        what is the time -> It's…
        what is the Jarvis den state -> Jarvis den State is idle.",
    );

    rig.play(
        "unlock the front door -> Home.access needs your confirmation.…
        yes -> …
        open the garage -> Home.access needs your confirmation.…
        activate welcome -> Home.activate needs your confirmation.…
        is the front door locked -> Yes, Front Door is locked.
        is the garage door open -> No, Garage Door is closed.",
    );
    let waiting = rig.status()["waiting"].as_array().unwrap().clone();
    assert_eq!(waiting[0]["call"], "unlock Front Door");
    assert_eq!(
        rig.ctl(&["confirm", &waiting[0]["id"].to_string()]).ok(),
        "Confirmed: unlock Front Door\nFront Door is unlocked.\n"
    );
    rig.play(
        "lock the front door -> Front Door is locked.
        undo -> …
        is the front door locked -> Yes, Front Door is locked.
        open the garage door with PIN one two three four -> Garage Door is open.
        disarm the alarm with PIN 1234 -> Security is disarmed.",
    );
    let model = Model::start();
    rig.amend(|settings| settings + &model.settings());
    model.will([calls(&[(
        "home.access",
        json!({"name": "front door", "action": "unlock", "pin": "1234"}),
    )])]);
    rig.play("kindly let my friend into the house -> Home.access needs your confirmation.…");
    assert!(!model.last_prompt().contains("1234"));
    rig.play(&"unlock the front door with PIN 9999 -> That PIN is wrong.\n".repeat(3));
    rig.play("unlock the front door with PIN 1234 -> There have been too many wrong PINs.…");
    let kept =
        rig.ctl(&["log"]).ok() + &rig.ctl(&["memory", "search", "PIN door"]).out + &rig.log();
    assert!(!kept.contains("1234") && !kept.contains("9999"), "{kept}");

    rig.play("when the garage door closes, turn on the bed light -> …when garage door is closed…\nclose the garage -> Garage Door is closed.");
    eventually("the routine fires", || rig.ask("is the bed light on").starts_with("Yes"));

    drop(server);
    rig.play("turn off the bed light -> I can't reach Home Assistant. The network may be down.");
    let (_server, token) = home_assistant(&rig, port, &broker);
    rig.play("turn on the bed light -> Home Assistant refused my login, which may have expired.…");
    rig.connect(&["home"], &["", &token, "", ""]).ok();
    rig.play("turn on the bed light -> Bed Light is on…");
}

#[test]
#[ignore = "needs Home Assistant; run tests/system/home"]
fn over_tls_only_what_could_let_someone_in_needs_a_button() {
    let (rig, broker, port) = (Rig::new(), Mosquitto::start(), free_port());
    let (folder, address) = (tempfile::tempdir().unwrap(), format!("https://127.0.0.1:{port}"));
    let certificate = certify(folder.path());
    let (_server, token) = home_assistant_in(folder.path(), port, &broker);
    rig.connect(&["home"], &[&address, &token]).fails(1, "secure connection");
    rig.write(super::CERTIFICATE, certificate);
    rig.connect(&["home"], &[&address, &token, "Office", ""]).ok();
    let _service = start(&rig);
    rig.play(
        "run party time -> Party Time has started.
        run bedtime -> Bedtime has started.
        activate mood lighting -> Mood Lighting is activated.
        turn on the garage door light -> Garage Door Light is on.
        turn on guest mode -> Guest Mode is on.
        turn off the side gate -> Home.switch needs your confirmation.…",
    );
    assert_eq!(rig.status()["waiting"][0]["call"], "turn off Side Gate");
    let scripts = ["arrival", "homecoming", "airing", "lottery", "postman", "webhook", "delivery"];
    for name in scripts.into_iter().chain(["side gate", "Haustür", "channel two", "sesame"]) {
        rig.ctl(&["deny"]).ok();
        rig.play(&format!("turn on {name} -> Home.switch needs your confirmation.…\nyes -> …"));
        assert_eq!(rig.status()["waiting"].as_array().unwrap().len(), 1, "{name}");
    }
    rig.play("is the front door locked -> Yes, Front Door is locked.");
    assert!(rig.ctl(&["confirm"]).ok().ends_with("Sesame is on.\n"));
    eventually("the door opens", || rig.ask("is the front door locked").starts_with("No"));

    rig.play("when guest mode turns off, add towels to my shopping list -> …\nrun commotion -> …");
    eventually("a change is noticed in a burst of others", || {
        rig.ask("what's on my shopping list").contains("towels")
    });
}

/// With `JARVIS_RECORDINGS`, a folder of FLAC files named by their words is heard in place of a
/// synthesised voice.
#[test]
#[ignore = "needs Home Assistant; run tests/system/home"]
fn spoken_commands_need_no_chat_model() {
    let (rig, broker, port) = (Rig::new(), Mosquitto::start(), free_port());
    let (_server, token) = home_assistant(&rig, port, &broker);
    rig.connect(&["home"], &[&format!("http://127.0.0.1:{port}"), &token, "Office", ""]).ok();
    rig.ctl(&["config", "set", "http.port", "0"]).ok();
    let (_service, mut script) = (start(&rig), String::new());
    // Through the service, which knows the names in the home.
    let api = crate::http::Api::new(&rig);
    let hear = |path: &str| {
        let answer = api.get("/api/transcribe", &["--data-binary", &format!("@{path}")]).1;
        serde_json::from_str::<serde_json::Value>(&answer).unwrap()["text"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let spoken = |words: &str| {
        write_wav(&rig.path("said.wav"), &dictate(words), "-b 16");
        "said.wav".to_owned()
    };
    for (words, reply) in [
        ("activate Mood Lighting", "Mood Lighting is activated."),
        ("is the Front Door locked", "Yes, Front Door is locked."),
        ("is the Garage Door open", "No, Garage Door is closed."),
        ("lock the Front Door", "Front Door is locked."),
        ("run Party Time", "Party Time has started."),
        ("set Bed Light brightness to 50 percent", "Bed Light is on, at 50 percent."),
        ("set Kitchen lights to green", "Kitchen Lights is on…"),
        ("skip on TV", "TV is playing …"),
        (
            "turn off all of the lights in the Office",
            "Ceiling Lights is off. Standing Light is off.",
        ),
        ("turn on Standing Light", "Standing Light is on…"),
        ("turn off lights in the Office", "Ceiling Lights is off. Standing Light is off."),
        ("what is the Outdoor Humidity", "Outdoor Humidity is 54 %."),
        ("what's the temperature of the EcoBee", "EcoBee measures 23 degrees."),
        ("what's the temperature", "Radiator measures 22 degrees."),
    ] {
        let recording = std::env::var("JARVIS_RECORDINGS").map_or_else(
            |_| spoken(&format!("{words}.")),
            |folder| format!("{folder}/{words}.flac"),
        );
        script += &format!("{} -> {reply}\n", hear(&recording));
    }
    for other in [
        "What's the temperature of the sun?",
        "What's the temperature of the oven?",
        "Activate my new card.",
        "Set the kitchen table for three.",
        "Turn on the charm.",
        "Turn off the bad language.",
        "Run past the line.",
    ] {
        let heard = hear(&spoken(other));
        assert!(!rig.ctl(&["explain", &heard]).out.contains("home."), "{other} became {heard}");
    }
    println!("{script}");
    rig.play(&script);
}
