//! Memory through the real programs: the history, forgetting, import and export.

mod activity;
mod backup;
mod chat;
mod documents;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::rig::{JARVISCTL, Ran, Rig, eventually};

const DATA: &str = ".local/share/jarvis";

fn texts(rig: &Rig, arguments: &[&str]) -> Vec<String> {
    let found = rig.ctl(&[&["memory", "--json"], arguments].concat());
    assert_eq!(found.code, 0, "{found:?}");
    found.json().iter().map(|item| item["text"].as_str().unwrap().into()).collect()
}

fn stats(rig: &Rig) -> Value {
    rig.ctl(&["memory", "stats", "--json"]).json().remove(0)
}

fn import(rig: &Rig, lines: impl IntoIterator<Item = Value>) -> String {
    let lines: String = lines.into_iter().map(|line| format!("{line}\n")).collect();
    Ran::of(rig.command(JARVISCTL).args(["memory", "import", "-"]), lines.as_bytes()).ok()
}

fn hours_ago(hours: i64) -> String {
    (chrono::Utc::now() - chrono::TimeDelta::hours(hours)).to_rfc3339()
}

/// The files in the home folder that hold `secret`, in any case. The models are links, and are left out.
fn holding(folder: &Path, secret: &str) -> Vec<PathBuf> {
    let within = |entry: std::fs::DirEntry| match entry.file_type().unwrap() {
        kind if kind.is_dir() => holding(&entry.path(), secret),
        kind if kind.is_file() => {
            let bytes = std::fs::read(entry.path()).unwrap().to_ascii_lowercase();
            Vec::from_iter(String::from_utf8_lossy(&bytes).contains(secret).then(|| entry.path()))
        }
        _ => vec![],
    };
    folder.read_dir().unwrap().flatten().flat_map(within).collect()
}

/// Enough to spread the tables and the index over many pages.
fn small_talk(count: usize) -> impl Iterator<Item = Value> {
    let mut random = fastrand::Rng::with_seed(8);
    let words = ["garden", "train", "soup", "piano", "rain", "ticket", "friend", "bread", "walk"];
    (0..count).map(move |index| {
        let [one, other] = [0, 0].map(|_| random.choice(words).unwrap());
        json!({"time": 1_700_000_000 + 600 * index, "speaker": "Bo", "text": format!("The {one} and the {other}, n{index}.")})
    })
}

#[test]
fn a_forgotten_secret_is_in_no_file() {
    let (rig, model) = (Rig::new(), crate::rig::Model::start());
    rig.configure(&model.settings());
    let (service, home) = (rig.start(), rig.path(""));
    import(&rig, small_talk(300));
    let old = |speaker, text| json!({"time": hours_ago(400), "speaker": speaker, "text": text, "source": "chat"});
    import(&rig, [old("user", "Is qz7wombat a good safe password?"), old("jarvis", "It will do.")]);
    drop(service);
    let _service = rig.start();
    eventually("it is summarised", || stats(&rig)["items"]["summary"] == 3);
    rig.ask("remember that my safe password is qz7wombat");
    assert_eq!(rig.ask("what is my safe password"), "Your safe password is qz7wombat.");
    model.will([crate::rig::says("Try qz7wombat."), crate::rig::says("I don't know.")]);
    rig.ask("how do I get at the jewels");
    rig.ask("add qz7wombat to my shopping list");
    rig.ask("undo");
    assert_ne!(holding(&home, "7wombat"), [] as [PathBuf; 0]);

    assert_eq!(rig.ask("forget that my safe password is qz7wombat"), "Forgotten.");
    assert_eq!(holding(&home, "7wombat"), [] as [PathBuf; 0]);
    rig.ask("how do I get at the jewels");
    assert!(!model.last_prompt().contains("wombat"));
    assert!(
        texts(&rig, &["search", "safe password qz7wombat"])
            .iter()
            .all(|text| !text.contains("safe"))
    );
    assert_eq!(
        texts(&rig, &["list", "message", "-n", "999"])
            .iter()
            .filter(|text| text.contains(", n"))
            .count(),
        300
    );

    rig.ctl(&["memory", "forget", "--about", "PIANOS"]).fails(4, "add --yes");
    assert!(
        rig.ctl(&["memory", "forget", "--about", "PIANOS", "--yes"])
            .ok()
            .starts_with("I have erased")
    );
    assert_eq!(holding(&home, "piano"), [] as [PathBuf; 0]);
    for name in [DATA, &format!("{DATA}/jarvis.db"), &format!("{DATA}/jarvis.db-wal")] {
        assert_eq!(rig.path(name).metadata().unwrap().permissions().mode() & 0o77, 0, "{name}");
    }
}

#[test]
fn every_turn_is_kept_unless_it_is_off_the_record_or_forgotten() {
    let rig = Rig::new();
    rig.configure("[journal]\ntranscripts = true");
    let service = rig.start();
    rig.ask("what is 6 times 7");
    rig.ask("off the record, what time is it in Nepal");
    assert_eq!(rig.ask("forget that"), "There is nothing there to forget.");
    rig.ask("go off the record");
    drop(service);
    let _service = rig.start();
    assert_eq!(
        rig.ask("remember that I went to Nepal"),
        "We're off the record, so I have stored nothing."
    );
    rig.ask("remove Nepal from my shopping list");
    rig.ask("back on the record");
    assert_eq!(holding(&rig.path(""), "nepal"), [] as [PathBuf; 0]);

    rig.ask("remember that my sister is Ayşe");
    rig.ask("remember that my sister is Elif");
    eventually("all is embedded", || stats(&rig)["unembedded"] == 0);
    let [id, message] = [&["list"][..], &["search", "multiply six"]].map(|arguments| {
        rig.ctl(&[&["memory", "--json"], arguments].concat()).json()[0]["id"].to_string()
    });
    assert_eq!(texts(&rig, &["show", &id]), ["my sister is Elif", "my sister is Ayşe"]);
    assert_eq!(rig.ask("forget that"), "Forgotten.");
    assert_eq!(rig.ask("who is Ayşe?"), "Your sister is Ayşe.");
    assert_eq!(
        rig.ask("what did I ask in the last two days"),
        "In the last two days, you asked: what is 6 times 7."
    );
    rig.ctl(&["memory", "forget", &message, "999"]).fails(1, "no memory 999");
    rig.ctl(&["memory", "forget", &message]).ok();
    assert_eq!(rig.ask("what did I say about 6 times 7"), "I found nothing about that.");
}

#[test]
fn a_request_stays_off_the_record_while_it_waits_for_a_person() {
    let rig = Rig::new();
    rig.configure("[tools]\nlist = 'ask'");
    let _service = rig.start();
    for (answer, outcome) in [("yes", "confirmed"), ("no", "denied")] {
        rig.ask("off the record, is Nepal on my shopping list");
        rig.ask(answer);
        let log = rig.ctl(&["log"]).ok();
        assert!(log.contains(outcome) && !log.contains("Nepal"), "{log}");
    }
}

#[test]
fn an_export_imports_to_the_same_answers_and_a_bad_line_changes_nothing() {
    let (rig, other) = (Rig::new(), Rig::new());
    let _services = [rig.start(), other.start()];
    assert_eq!(import(&rig, small_talk(150)), "Imported 150.\n");
    for request in ["remember that my cat is Tom", "remember that my cat is Zoë", "shorter answers"]
    {
        rig.ask(request);
    }
    eventually("all is embedded", || stats(&rig)["unembedded"] == 0);
    let exported = rig.ctl(&["memory", "export"]).ok();
    rig.ctl(&["memory", "export", "bus.conf"]).fails(2, "it is there already");

    other.write("bad.jsonl", format!("{exported}\n{{\"time\": \"5/6/2027\"}}\n"));
    other
        .ctl(&["memory", "import", "bad.jsonl"])
        .fails(2, "because of line 161: \"5/6/2027\" is not a time");
    assert_eq!(stats(&other)["items"], json!({}));
    other.write("good.jsonl", format!("\u{feff}{}", exported.replace('\n', "\r\n\r\n")));
    other.ctl(&["memory", "import", "good.jsonl"]).ok();
    assert_eq!(
        other.ctl(&["memory", "import", "good.jsonl"]).ok(),
        "Imported 0. 159 were there already.\n"
    );
    assert_eq!(other.ctl(&["memory", "export"]).ok(), exported);
    for text in ["my pet", "music and vegetables", "\"soup\" NOT (rain* OR", "in November 2023"] {
        let found = texts(&rig, &["search", text]);
        assert!(!found.is_empty() && found == texts(&other, &["search", text]), "{text}");
    }
    assert_eq!(other.ask("who is my cat"), "Your cat is Zoë.");
}
