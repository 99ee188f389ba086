//! What servers send: address books, feeds and search results.

use std::sync::{LazyLock, Once};

use jarvis::config::Settings;
use jarvis::config::chat::WebSettings;
use jarvis::config::connections::{Account, ContactSettings, Login};
use jarvis::tools::{Call, Context};
use jarvis::web::search::{self, Hit};
use jarvis::web::{self, address};
use serde_json::json;

use crate::{home, server, wait};

/// The reply to `call` is one line, which is safe for a terminal and for D-Bus.
fn ask(call: Call, configure: impl FnOnce(&mut Settings)) {
    static HOME: LazyLock<Context> = LazyLock::new(home::new_home);
    let mut settings = Settings::default();
    configure(&mut settings);
    let reply = home::run(&call, &Context { settings: settings.into(), ..HOME.clone() }).reply;
    assert!(!reply.contains(char::is_control), "{reply:?}");
}

fn look_up(contacts: ContactSettings) {
    let call = Call::new("contacts.find", json!({"name": "Ada"}));
    ask(call, |settings| settings.connections.contacts = Some(contacts));
}

pub fn cards(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    look_up(ContactSettings { cards: Some(file.path().into()), carddav: None });
}

/// One answer serves as the list of address books, and as what each holds.
pub fn dav(bytes: &[u8]) {
    static KEY: Once = Once::new();
    let keys = concat!(env!("CARGO_MANIFEST_DIR"), "/seeds/keys");
    // SAFETY: the only other thread so far is libFuzzer's, which reads no variable.
    KEY.call_once(|| unsafe { std::env::set_var("CREDENTIALS_DIRECTORY", keys) });
    let url = server::answering(207, bytes).into();
    let account = Account { url, user: "ada".into(), login: Login::Key };
    look_up(ContactSettings { cards: None, carddav: Some(account) });
}

pub fn feed(bytes: &[u8]) {
    // libFuzzer would stop at a panic of the library's, which Jarvis has to survive.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let stop = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.location().is_some_and(|place| place.file().contains("/feed-rs-")) {
                stop(panic);
            }
        }));
    });
    let only = ("top".into(), vec![server::answering(200, bytes).into()]);
    ask(Call::new("news.headlines", json!({})), |settings| settings.news.0 = [only].into());
}

pub fn searxng(bytes: &[u8]) {
    let settings =
        WebSettings { search: server::answering(200, bytes).into(), private_hosts: vec![] };
    wait(search::find("tea", &settings)).iter().flatten().for_each(check);
}

pub fn duckduckgo(html: &str) {
    web::duckduckgo_hits(html).iter().flatten().for_each(check);
}

/// Its address is one that may be fetched, and its words cannot pass for another result.
fn check(hit: &Hit) {
    assert!(address::parse(&hit.address).is_ok(), "{hit:?}");
    let text = hit.to_string();
    let is_plain = |line: &str| !line.is_empty() && !line.contains(char::is_control);
    assert!(text.lines().count() <= 3 && text.lines().all(is_plain), "{hit:?}");
}
