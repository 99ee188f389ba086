//! The guided set-up, answered through a pipe.

mod chat;
mod keys;

use std::fs;
use std::process::Command;

use jarvis::config::settings::Units;
use jarvis::config::{Settings, file};

use self::chat::Chat;
use crate::rig::{JARVISCTL, Ran, Rig, Server};

const SETTINGS: &str = ".config/jarvis/config.toml";
/// Keeps the microphone, the speaker, the name, the town, the units and the voice.
const TO_THE_MODEL: &str = "\n\n\n\n\n\n";

/// It can reach no server but `chat`, which as the proxy refuses every hosted service.
fn setup_command(rig: &Rig, chat: &Chat) -> Command {
    let mut command = rig.command(JARVISCTL);
    command.args(["setup", "--server", &chat.url]).env("HTTPS_PROXY", &chat.url);
    command
}

fn setup(rig: &Rig, chat: &Chat, answers: &str) -> String {
    Ran::of(&mut setup_command(rig, chat), answers.as_bytes()).ok()
}

fn choose_model(rig: &Rig, chat: &Chat, answers: &str) -> String {
    setup(rig, chat, &format!("{TO_THE_MODEL}{answers}"))
}

fn saved(rig: &Rig) -> Settings {
    file::load(&rig.path(SETTINGS)).unwrap()
}

fn saved_text(rig: &Rig) -> String {
    fs::read_to_string(rig.path(SETTINGS)).unwrap()
}

fn saved_models(rig: &Rig) -> Vec<String> {
    saved(rig).models.into_iter().map(|model| model.name).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn enter_keeps_everything() {
    let (rig, chat) = (Rig::new(), Chat::start(&["small"], None));
    let before = "[hearing]\nwake_word = 'Alfred' # mine\n";
    rig.configure(before);
    assert_has(&choose_model(&rig, &chat, "\n"), &["Name [Alfred]", "That is all."]);
    assert_eq!(saved_text(&rig), before);
}

#[test]
fn a_wrong_answer_is_explained_and_an_early_end_loses_nothing() {
    let (rig, chat) = (Rig::new(), Chat::start(&["small"], None));
    rig.configure("# Kept.\n[hearing]\nwake_word = 'Alfred' # mine\n");
    let answers = "99\nno such microphone\n1\n\nAl\n Friday \r\nSão Paulo\nkelvin\n2\n../voice\n";
    let out = setup(&rig, &chat, answers);
    let reasons = ["a number from 1 to", "no such sound device", "do: expected one to three words"];
    assert_has(&out, &reasons);
    assert_has(&out, &["\"metric\" or \"imperial\"", "a voice from the list", "Stopped"]);
    let Settings { hearing, weather, .. } = saved(&rig);
    assert_eq!(
        (&*hearing.wake_word, &*weather.city, weather.units),
        ("Friday", "São Paulo", Units::Imperial)
    );
    assert_has(&saved_text(&rig), &["# Kept.", "\"Friday\" # mine"]);
}

#[test]
fn a_file_with_a_mistake_is_left_alone() {
    let (rig, chat) = (Rig::new(), Chat::start(&["small"], None));
    rig.configure("[hearing\n");
    Ran::of(&mut setup_command(&rig, &chat), b"1\n").fails(1, "config.toml:1");
    assert_eq!(saved_text(&rig), "[hearing\n");
}

#[test]
fn a_voice_that_cannot_be_fetched_does_not_end_the_questions() {
    let (rig, chat) = (Rig::new(), Chat::start(&["small"], None));
    let hub = Server::start(|_| (404, vec![]));
    let mut command = setup_command(&rig, &chat);
    let out = Ran::of(command.env("HF_ENDPOINT", &hub.address), b"\n\n\n\n\n2\ny\n\n").ok();
    assert_has(&out, &["The download failed", "jarvisctl models fetch", "That is all."]);
    assert_has(&hub.asked()[0], &[&saved(&rig).speaking.voice, "bryce"]);
}

#[test]
fn only_a_model_that_answers_is_added_and_only_once() {
    let (rig, chat) = (Rig::new(), Chat::start(&["broken", "small", "large"], None));
    let out = choose_model(&rig, &chat, "1\n1\n1\n\nhuge\n7\n2\n");
    assert_has(&out, &["not added", "no model has that", "1 to 3", "Good day from small."]);
    assert!(!out.contains("leave this machine"), "{out}");
    let table = format!("[[models]]\nname = \"small\"\nurl = \"{}\"\n", chat.url);
    assert_eq!(saved_text(&rig), format!("{}\n{table}", file::DOCUMENTED));

    assert_has(&choose_model(&rig, &chat, "1\nsmall\n"), &["in your settings already"]);
    assert_eq!(saved_models(&rig), ["small"]);
}

#[test]
fn a_further_model_goes_first_or_last_however_the_file_is_written() {
    let chat = Chat::start(&["small", "large"], None);
    let url = &chat.url;
    for before in [
        format!("\u{feff}# Mine.\r\n  [[models]]\r\nurl = '{url}'\r\nname = 'old'\r\n[clock]"),
        format!("# Mine.\nmodels = [{{ url = '{url}', name = 'old' }}]"),
    ] {
        let rig = Rig::new();
        rig.configure(&before);
        choose_model(&rig, &chat, "1\nsmall\n\n");
        choose_model(&rig, &chat, "1\nlarge\nfirst\n");
        assert_eq!(saved_models(&rig), ["large", "old", "small"]);
        let text = saved_text(&rig);
        assert!(text.contains("# Mine.\r\n  [[models]]") || text.contains("# Mine.\nmodels"));
    }
}

#[test]
fn part_of_a_name_narrows_a_long_list() {
    let names: Vec<String> = (1..=200).map(|size| format!("model-{size}b")).collect();
    let chat = Chat::start(&Vec::from_iter(names.iter().map(String::as_str)), None);
    let rig = Rig::new();
    assert_has(&choose_model(&rig, &chat, "1\nMODEL-17\n3\n"), &["the other 170"]);
    assert_eq!(saved_models(&rig), ["model-171b"]);
}

#[test]
fn a_key_is_asked_for_and_a_wrong_one_does_not_replace_it() {
    let (rig, chat) = (Rig::new(), Chat::start(&["small"], Some("sk-right")));
    let url = &chat.url;
    let answers = format!("another\nlocalhost\n{url}\nsk-wrong\nanother\n{url}/\nsk-right\n\n");
    let out = choose_model(&rig, &chat, &answers);
    assert_has(&out, &["No local server", "expected an address", "Good day from small."]);
    assert!(!out.contains("sk-") && !saved_text(&rig).contains("sk-"), "{out}");

    assert_has(&choose_model(&rig, &chat, &format!("another\n{url}\nsk-wrong\n")), &["is back"]);
    assert_has(&choose_model(&rig, &chat, "1\n\n"), &["Good day from small."]);
}

#[test]
fn a_hosted_service_is_pointed_out_before_its_key_is_asked_for() {
    let (rig, chat) = (Rig::new(), Chat::start(&["small"], None));
    let out = choose_model(&rig, &chat, "groq\n");
    let (before, _) = out.split_once("Key for api.groq.com [none]").unwrap();
    assert_has(before, &["requests leave this machine", "go to api.groq.com"]);
    assert!(saved_models(&rig).is_empty());
}
