//! Telegram as a front end.

use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::api::{Api, Request};
use crate::rig::{Ran, Rig, dictate, eventually, write_wav};

const TOKEN: &str = "123:hush";
const ADA: i64 = 7001;

#[derive(Default)]
struct State {
    updates: Vec<Value>,
    last_id: i64,
    sent: Vec<Value>,
    /// Whether the next message is turned away for a second.
    is_flooded: bool,
    /// Whether every request is lost on its way.
    is_down: bool,
    /// Whether the next message is taken, and the answer lost.
    is_mute: bool,
    voice: Vec<u8>,
}

struct Telegram {
    api: Api,
    state: Arc<(Mutex<State>, Condvar)>,
}

impl Telegram {
    fn start() -> Self {
        let state = Arc::<(Mutex<State>, Condvar)>::default();
        let shared = state.clone();
        let api = Api::start(move |Request { path, fields, .. }| {
            let mut state = shared.0.lock().unwrap();
            let result = match path.split_once(&format!("/bot{TOKEN}/")).map(|(_, method)| method) {
                None => return Some((401, json!({"ok": false, "description": "Unauthorized"}))),
                Some(_) if state.is_down => return None,
                Some("getMe") => json!({"username": "home_bot"}),
                Some("getUpdates") => {
                    state
                        .updates
                        .retain(|update| update["update_id"].as_i64() >= fields["offset"].as_i64());
                    let wait = Duration::from_secs(fields["timeout"].as_u64().unwrap_or(0));
                    let (state, _) = shared
                        .1
                        .wait_timeout_while(state, wait, |now| now.updates.is_empty())
                        .unwrap();
                    state.updates.clone().into()
                }
                Some("sendMessage") if std::mem::take(&mut state.is_flooded) => {
                    return Some((429, json!({"ok": false, "parameters": {"retry_after": 1}})));
                }
                Some("sendMessage") if fields["text"].as_str()?.encode_utf16().count() > 4096 => {
                    return Some((
                        400,
                        json!({"ok": false, "description": "Bad Request: message is too long"}),
                    ));
                }
                Some("sendMessage") => {
                    state.sent.push(fields.clone());
                    (!std::mem::take(&mut state.is_mute)).then(|| json!({"message_id": 1}))?
                }
                Some("answerCallbackQuery") => {
                    let reason = "Bad Request: query is too old and response timeout expired";
                    return Some((400, json!({"ok": false, "description": reason})));
                }
                Some("getFile") => json!({"file_path": "voice/1.oga"}),
                Some("voice/1.oga") => return Some((200, state.voice.clone().into())),
                Some(_) => json!(true),
            };
            Some((200, json!({"ok": true, "result": result})))
        });
        Self { api, state }
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.0.lock().unwrap()
    }

    fn update(&self, kind: &str, content: Value) {
        let mut state = self.state();
        state.last_id += 1;
        let update = json!({"update_id": state.last_id, kind: content});
        state.updates.push(update);
        self.state.1.notify_all();
    }

    /// The next message from the bot, which must be for Ada.
    #[track_caller]
    fn next(&self) -> Value {
        eventually("the bot writes", || !self.state().sent.is_empty());
        let message = self.state().sent.remove(0);
        assert_eq!(message["chat_id"], ADA);
        message
    }

    #[track_caller]
    fn answer(&self, fields: Value) -> String {
        self.update("message", message(ADA, fields));
        self.next()["text"].as_str().unwrap().into()
    }

    fn press(&self, chat: i64, data: &Value) {
        self.update(
            "callback_query",
            json!({"id": "q", "data": data, "message": message(chat, json!({}))}),
        );
    }
}

fn message(chat: i64, fields: Value) -> Value {
    let chat = json!({"id": chat, "type": "private", "first_name": "Ada"});
    let mut message =
        json!({"message_id": 1, "date": chrono::Utc::now().timestamp(), "chat": chat});
    message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    message
}

#[test]
fn only_a_paired_chat_is_heard_and_its_buttons_confirm() {
    let (rig, bot) = (Rig::new(), Telegram::start());
    let arguments = ["telegram", "--server", &bot.api.address];
    rig.connect(&arguments, &["123:wrong"]).fails(1, "refused");
    rig.connect_visiting(&arguments, &[TOKEN, "", ""], |link| {
        bot.update("message", message(666, json!({"text": "/start guess"})));
        bot.update(
            "message",
            message(ADA, json!({"text": format!("/start {}", &link.query().unwrap()[6..])})),
        );
    });
    assert!(bot.next()["text"].as_str().unwrap().contains("paired"));
    rig.configure(&(rig.settings() + "[tools]\n'list.clear' = 'ask'\n"));
    let service = rig.start();

    bot.update("message", message(666, json!({"text": "add poison to my shopping list"})));
    bot.update("message", json!({"of": "a shape that is not known"}));
    bot.state().is_flooded = true;
    assert_eq!(
        bot.answer(json!({"text": "add milk to my shopping list"})),
        "Added milk to your shopping list."
    );
    let wish = "add gin to my shopping list";
    assert!(
        bot.answer(json!({"text": wish, "forward_origin": {"type": "user"}})).contains("forwarded")
    );
    assert!(bot.answer(json!({"text": wish, "date": 1})).contains("while I was away"));
    assert!(bot.answer(json!({"photo": []})).contains("only text and voice"));
    assert_eq!(rig.ask("what's on my shopping list"), "Your shopping list has 1 thing: milk.");

    write_wav(&rig.path("note.wav"), &dictate("Set a timer for ten minutes."), "-b 16");
    bot.state().voice = Command::new("opusenc")
        .arg("--quiet")
        .arg(rig.path("note.wav"))
        .arg("-")
        .output()
        .unwrap()
        .stdout;
    let note = |seconds: u32| json!({"voice": {"file_id": "f", "duration": seconds}});
    assert_eq!(bot.answer(note(2)), "Timer set for 10 minutes.");
    assert!(bot.answer(note(900)).contains("up to 120 seconds"));
    bot.state().voice = b"OggS and then nothing".into();
    assert_eq!(bot.answer(note(2)), "I can't play that voice note.");

    bot.update("message", message(ADA, json!({"text": "clear my shopping list"})));
    let confirm = bot.next()["reply_markup"]["inline_keyboard"][0][0]["callback_data"].take();
    bot.press(666, &confirm);
    assert!(bot.answer(json!({"text": "what's on my shopping list"})).contains("milk"));
    for expected in ["is now empty", "no longer waiting"] {
        bot.press(ADA, &confirm);
        assert!(bot.next()["text"].as_str().unwrap().contains(expected));
    }

    assert!(!bot.api.requests("editMessageReplyMarkup").is_empty(), "the buttons go");

    rig.ask("remind me in 1 second to stretch");
    assert!(bot.next()["text"].as_str().unwrap().to_lowercase().contains("stretch"));
    rig.play("send a message saying on my way -> …to Ada on Telegram. Shall I go ahead?\nyes -> Sent to Ada on Telegram.");
    assert_eq!(bot.next()["text"], "on my way");

    let long = format!("take a note {}", "é".repeat(3000));
    Ran::of(rig.command(crate::rig::JARVISCTL).args(["ask", "-"]), long.as_bytes()).ok();
    bot.update("message", message(ADA, json!({"text": "read my notes"})));
    let mut letters = 0;
    while letters < 3000 {
        letters += bot.next()["text"].as_str().unwrap().to_lowercase().matches('é').count();
    }

    drop(service);
    let _service = rig.start();
    assert_eq!(
        bot.answer(json!({"text": "what is 6 times 7"})).matches("42").count(),
        1,
        "nothing is done again"
    );
    assert!(!rig.log().contains("hush"));
}

#[test]
fn a_reminder_outlasts_an_outage_and_is_never_sent_twice() {
    let (rig, bot) = (Rig::new(), Telegram::start());
    rig.configure(&format!(
        "[connections.telegram]\nurl = '{}'\nchats = {{ Ada = {ADA} }}\nnotify = ['Ada']",
        bot.api.address
    ));
    let mut keep_token = rig.command(crate::rig::JARVISCTL);
    Ran::of(keep_token.args(["key", "set", "connection-telegram"]), TOKEN.as_bytes()).ok();
    let _service = rig.start();
    let next = || bot.next()["text"].as_str().unwrap().to_lowercase();

    bot.state().is_down = true;
    rig.ask("remind me in 1 second to stretch");
    let tries = || bot.api.requests("getMe").len() + bot.api.requests("sendMessage").len();
    eventually("it has met the outage", || tries() > 1);
    rig.ask("remind me in 1 second to drink");
    bot.state().is_flooded = true;
    bot.state().is_mute = true;
    bot.state().is_down = false;
    assert!(next().contains("stretch"));
    assert!(next().contains("drink"), "the one with no answer is not repeated");
}

#[test]
fn a_bot_with_a_webhook_is_refused_with_the_reason() {
    let api = Api::start(|request| match request.path.ends_with("getMe") {
        true => Some((200, json!({"ok": true, "result": {"username": "home_bot"}}))),
        false => {
            let reason = "Conflict: can't use getUpdates method while webhook is active";
            Some((409, json!({"ok": false, "description": reason})))
        }
    });
    Rig::new().connect(&["telegram", "--server", &api.address], &[TOKEN]).fails(1, "webhook");
}
