//! Spoken conversations with a Gemini Live that checks each message with Google's SDK.

use base64::prelude::*;
use serde_json::{Value, json};

use super::hosted::write_answer;
use super::{free_port, keep_key, logged, python, serve};
use crate::rig::{Card, Model, Process, Ran, Rig, Watch, eventually, says};

const QUESTION: &str = "Hey Jarvis, why is the sky blue?";

fn prepare(rig: &Rig, script: Value, more: &str) -> Process {
    write_answer(rig, "answer.raw", "Because the air scatters the light.");
    keep_key(rig);
    let (server, port) = serve(python(rig, "gemini.py").arg(script.to_string()));
    let live =
        format!("[live]\nenabled = true\nvoice = 'Kore'\nserver = 'http://127.0.0.1:{port}'");
    rig.configure(&format!("[hearing]\nfollow_up_seconds = 0\n{live}\n{more}"));
    server
}

/// What it has been sent at a JSON pointer.
fn sent(rig: &Rig, pointer: &str) -> Vec<Value> {
    logged(rig).iter().filter_map(|message| message.pointer(pointer).cloned()).collect()
}

fn turn(rig: &Rig, card: &Card, watch: &Watch, request: &str) -> String {
    card.speak(request);
    let reply = watch.reply();
    eventually("it has been said", || rig.status()["state"] != "speaking");
    reply
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn it_hears_only_requests_and_answers_calls_and_resumes() {
    let script = json!([
        {"say": "ready"},
        {"heard": "Why is the sky so blue?", "say": "Scattering.", "drop": "deadline"},
        {"call": {"name": "timer_start", "args": {"minutes": 3, "name": "eggs"}}},
        {"ponder": true, "say": "Your eggs are timed."},
        {"call": {"name": "timer_cancel", "args": {"name": "pasta"}}},
        {"say": "I cancelled it."},
    ]);
    let rig = Rig::new();
    let _server = prepare(&rig, script, "");
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    card.speak("We should leave for the station at noon.");
    assert!(turn(&rig, &card, &watch, "Hey Jarvis, what time is it?").starts_with("It's"));
    rig.ctl(&["mute"]).ok();
    card.speak(QUESTION);
    rig.ctl(&["unmute"]).ok();
    eventually("it hears again", || card.is_recording());
    assert!(logged(&rig).is_empty(), "nothing goes out asleep, muted or for a command");
    assert!(rig.ctl(&["test", "model"]).ok().contains("ready"));

    let said = card.overhear(|| assert_eq!(turn(&rig, &card, &watch, QUESTION), "Scattering."));
    assert!(said.contains("the light"), "its own voice is played: {said}");
    let chunks = sent(&rig, "/realtimeInput/audio/data");
    rig.write(
        "sent.raw",
        chunks
            .iter()
            .flat_map(|data| BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap())
            .collect::<Vec<_>>(),
    );
    Ran::of(rig.command("sox").args("-t s16 -r 16000 -c 1 sent.raw sent.wav".split(' ')), b"").ok();
    let heard =
        Ran::of(rig.command(crate::rig::JARVIS).args(["replay", "--awake", "sent.wav"]), b"").ok();
    assert!(heard.contains("sky blue"), "{heard}");

    let request = "Hey Jarvis, how long should an egg be boiled?";
    assert_eq!(turn(&rig, &card, &watch, request), "Your eggs are timed.");
    assert_eq!(sent(&rig, "/setup/sessionResumption/handle"), ["Scattering."]);
    assert_eq!(sent(&rig, "/setup/contextWindowCompression/slidingWindow").len(), 3);
    assert_eq!(sent(&rig, "/setup/tools/0/functionDeclarations/0/behavior"), ["BLOCKING"; 2]);
    assert_eq!(rig.status()["timers"][0]["label"], "eggs timer");
    assert!(rig.ctl(&["log"]).out.contains("model"));
    let result = sent(&rig, "/toolResponse/functionResponses/0").remove(0);
    assert!(
        result["id"] == "call-1"
            && result["response"]["output"].as_str().unwrap().starts_with("done")
    );

    assert_eq!(
        turn(&rig, &card, &watch, QUESTION),
        "You have no pasta timer.",
        "it cannot round up"
    );
    assert_eq!(sent(&rig, "/setup").len(), 3, "an open connection is used again");
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn it_sees_a_picture_is_interrupted_cannot_confirm_and_is_stood_in_for() {
    let script = json!([
        {"heard": "What is this?", "say": "A long story.", "times": 20},
        {"call": {"name": "note_add", "args": {"text": "buy milk"}}},
        {"drop": "You exceeded your current quota"},
    ]);
    let (rig, model, port) = (Rig::new(), Model::start(), free_port());
    let more = format!(
        "[http]\nenabled = true\nport = {port}\n[tools]\n'note.add' = 'ask'\n{}",
        model.settings()
    );
    let _server = prepare(&rig, script, &more);
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    image::RgbImage::new(8, 8).save(rig.path("seen.jpg")).unwrap();
    let token =
        format!("Authorization: Bearer {}", rig.ctl(&["dashboard", "token", "camera"]).ok().trim());
    let address = format!("http://127.0.0.1:{port}/api/picture");
    Ran::of(
        rig.command("curl").args(["-f", "-H", &token, "--data-binary", "@seen.jpg", &address]),
        b"",
    )
    .ok();

    card.speak(QUESTION);
    rig.await_status("/state", "speaking");
    assert_eq!(sent(&rig, "/realtimeInput/video/mimeType"), ["image/jpeg"]);
    card.say_stop();
    eventually("the answer is dropped", || sent(&rig, "/closed").len() == 1);

    drop(watch);
    let watch = Watch::new(&rig);
    assert!(turn(&rig, &card, &watch, QUESTION).starts_with("That needs your confirmation"));
    let history = sent(&rig, "/clientContent/turns")[0].to_string();
    assert!(history.contains("What is this?") && history.contains("interrupted"), "{history}");
    assert_eq!(rig.ask("read my notes"), "You have no notes.");
    watch.reply();
    assert_eq!(turn(&rig, &card, &watch, "Yes, go ahead."), "Noted: Buy milk.");

    model.will([says("Scattering.")]);
    let reply = turn(&rig, &card, &watch, QUESTION);
    assert!(reply.contains("current quota") && reply.ends_with("Scattering."), "{reply}");
}
