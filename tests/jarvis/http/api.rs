//! What a program can do through it.

use super::*;
use crate::rig::{Model, calls, says};

#[test]
fn a_chat_streams_its_calls_and_words_and_only_its_own_device_can_say_yes() {
    let (rig, model) = (Rig::without_models(), Model::start());
    rig.configure(&format!("{}{ON}[tools]\n'note.add' = 'ask'", model.settings()));
    let _service = rig.start();
    let (api, other) = (Api::new(&rig), Api::new(&rig));
    model.will([calls(&[("list.add", json!({"items": ["jam"]}))]), says("Jam it is.")]);
    let events = api.chat("I fancy something sweet");
    assert_eq!(
        Vec::from_iter(events.iter().map(|(name, _)| name)),
        ["heard", "call", "words", "reply"]
    );
    assert_eq!(events[1].1, json!({"tool": "list.add", "outcome": "done"}));
    assert_eq!(
        events[3].1,
        json!({"text": "Jam it is.", "outcome": "done", "command": "assistant.chat"})
    );

    assert_eq!(api.chat("note that the gate squeaks").pop().unwrap().1["outcome"], "ask");
    model.will([says("Yes what?")]);
    assert_eq!(other.chat("yes").pop().unwrap().1["text"], "Yes what?");
    assert!(!model.last_prompt().contains("sweet"));
    assert!(
        api.chat("yes").pop().unwrap().1["text"].as_str().unwrap().contains("The gate squeaks")
    );
}

#[test]
fn what_it_speaks_it_transcribes() {
    let rig = Rig::new();
    rig.configure(ON);
    let _service = rig.start();
    let api = Api::new(&rig);
    let text = json!({"text": "The library opens early on Monday morning."}).to_string();
    assert_eq!(api.get("/api/speak", &["--json", &text, "-o", "said.wav"]).0, 200);
    Ran::of(rig.command("sox").args("said.wav -r 48000 -c 2 said.flac".split(' ')), b"").ok();
    let heard = api.get("/api/transcribe", &["--data-binary", "@said.flac"]).1;
    assert!(heard.to_lowercase().contains("monday morning"), "{heard}");

    assert!(
        api.get("/api/transcribe", &["--data-binary", "text"]).1.contains("not a readable WAV")
    );
    Ran::of(rig.command("sox").args("-n -r 8000 -b 16 long.flac trim 0 200".split(' ')), b"").ok();
    assert!(
        api.get("/api/transcribe", &["--data-binary", "@long.flac"]).1.contains("longer than 120")
    );
}

#[test]
fn a_device_changes_only_harmless_settings_and_reads_only_videos() {
    let rig = Rig::without_models();
    rig.configure(&format!("{ON}# Mine.\n[[models]]\nurl = 'http://127.0.0.1:1/v1'\nname = 'a'\n"));
    let _service = rig.start();
    let api = Api::new(&rig);
    let set = |key, value| api.post("/api/settings", json!({"key": key, "value": value})).0;
    assert_eq!([set("http.network", "127.0.0.1:0"), set("speaking.speed", "9")], [403, 400]);
    assert_eq!(api.get("/api/models/0", &["-X", "DELETE"]).0, 200);
    assert_eq!(api.get("/api/models/0", &["-X", "DELETE"]).0, 400);
    assert!(
        std::fs::read_to_string(rig.path(".config/jarvis/config.toml"))
            .unwrap()
            .contains("# Mine.")
    );

    rig.write("Videos/a b.mp4", "0123456789");
    rig.write("secret.mp4", "secret");
    std::os::unix::fs::symlink("../secret.mp4", rig.path("Videos/link.mp4")).unwrap();
    let listed: Value = serde_json::from_str(&api.get("/api/videos", &[]).1).unwrap();
    assert_eq!(listed["names"], json!(["a b.mp4"]));
    let video = |name| {
        api.get(&format!("/videos/{}/{name}", listed["ticket"].as_str().unwrap()), &["-r", "2-4"])
    };
    assert_eq!(video("a%20b.mp4"), (206, "234".into()));
    assert_eq!([video("..%2Fsecret.mp4").0, video("link.mp4").0], [404, 404]);
    assert_eq!(api.get("/videos/guess/a%20b.mp4", &[]).0, 401);
}
