//! Keys in files, in systemd's credentials and in a real Secret Service.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use super::chat::Chat;
use super::{TO_THE_MODEL, assert_has, setup_command};
use crate::rig::{JARVISCTL, Process, Ran, Rig, eventually};

const NAME: &str = "example";
const FILE: &str = ".config/jarvis/keys/example";
const ITEM: [&str; 4] = ["application", "jarvis", "name", NAME];

fn set(rig: &Rig, arguments: &[&str], key: &str) -> Ran {
    Ran::of(rig.command(JARVISCTL).args(["key", "set"]).args(arguments), key.as_bytes())
}

/// The key that a server is shown, when the settings give it `NAME`.
fn key_sent_by(rig: &Rig, adjust: impl Fn(&mut Command) -> &mut Command) -> Option<String> {
    let chat = Chat::start(&["small"], None);
    rig.configure(&format!(
        "[[models]]\nurl = '{}'\nname = 'small'\nkey_name = '{NAME}'",
        chat.url
    ));
    let out = Ran::of(adjust(&mut setup_command(rig, &chat)), TO_THE_MODEL.as_bytes()).ok();
    assert_has(&out, &["The server at"]);
    chat.last_key()
}

fn key_sent(rig: &Rig) -> Option<String> {
    key_sent_by(rig, |command| command)
}

fn call_keyring(rig: &Rig, method: &str, argument: &str) -> String {
    let mut send = rig.command("dbus-send");
    send.args(["--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"]);
    Ran::of(send.args([&format!("org.freedesktop.Secret.Service.{method}"), argument]), b"").out
}

fn start_keyring(rig: &Rig) -> Process {
    let mut command = rig.command("gnome-keyring-daemon");
    command.args(["--foreground", "--unlock", "--components=secrets"]);
    let mut daemon =
        Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()));
    daemon.0.stdin.take().unwrap().write_all(b"password").unwrap();
    eventually("there is a keyring", || {
        call_keyring(rig, "ReadAlias", "string:default").contains("login")
    });
    daemon
}

fn in_keyring(rig: &Rig) -> String {
    Ran::of(rig.command("secret-tool").arg("lookup").args(ITEM), b"").out
}

#[test]
fn with_no_keyring_a_key_goes_to_a_private_file() {
    let rig = Rig::new();
    assert_has(&set(&rig, &[NAME], " sk-one\r\n").ok(), &[FILE]);
    let mode = |name| fs::metadata(rig.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(FILE), mode(".config/jarvis/keys")), (0o600, 0o700));
    assert_eq!(key_sent(&rig).as_deref(), Some("sk-one"));

    fs::set_permissions(rig.path(FILE), Permissions::from_mode(0o640)).unwrap();
    assert_eq!(key_sent(&rig), None);
    set(&rig, &[NAME], "sk-two").ok();
    assert_eq!(key_sent(&rig).as_deref(), Some("sk-two"));

    assert_has(&rig.ctl(&["key", "remove", NAME]).ok(), &[FILE]);
    assert_eq!(key_sent(&rig), None);
    rig.ctl(&["key", "remove", NAME]).fails(2, "no key is kept");
}

#[test]
fn a_bad_name_or_key_changes_nothing_and_is_not_repeated() {
    let rig = Rig::new();
    set(&rig, &[NAME], "sk-good").ok();
    for name in ["", "..", "../config.toml", "a/b", &"n".repeat(256)] {
        set(&rig, &[name], "sk-other").fails(2, "a key's name");
        rig.ctl(&["key", "remove", name]).fails(2, "a key's name");
    }
    for key in ["", " \n", "sk-a\nsk-b", "sk-é", &"sk-".repeat(3000)] {
        let ran = set(&rig, &[NAME], key);
        assert!(!ran.err.contains("sk-"), "{ran:?}");
        ran.fails(2, "nothing was changed");
    }
    assert_eq!(fs::read_to_string(rig.path(FILE)).unwrap(), "sk-good");
}

#[test]
fn a_credential_comes_before_the_file() {
    let rig = Rig::new();
    set(&rig, &[NAME], "sk-file").ok();
    let sent =
        || key_sent_by(&rig, |command| command.env("CREDENTIALS_DIRECTORY", rig.path("passed")));
    assert_eq!(sent().as_deref(), Some("sk-file"));
    rig.write(&format!("passed/{NAME}"), "sk-credential\n");
    assert_eq!(sent().as_deref(), Some("sk-credential"));
}

#[test]
fn a_corrected_key_wins_wherever_the_old_one_was() {
    let rig = Rig::new();
    let _keyring = start_keyring(&rig);
    for (arguments, key, place) in [
        (&[NAME][..], "sk-one", "Secret Service"),
        (&[NAME], "sk-two", "Secret Service"),
        (&[NAME, "--file"], "sk-three", FILE),
        (&[NAME], "sk-four", "Secret Service"),
    ] {
        assert_has(&set(&rig, arguments, key).ok(), &[place]);
        assert_eq!(key_sent(&rig).as_deref(), Some(key));
        assert_eq!(rig.path(FILE).exists(), place == FILE);
        assert_eq!(in_keyring(&rig), if place == FILE { "" } else { key });
    }
    assert_has(&rig.ctl(&["key", "remove", NAME]).ok(), &["Secret Service"]);
    assert_eq!((key_sent(&rig), &*in_keyring(&rig)), (None, ""));
}

#[test]
fn a_keyring_that_stays_locked_gives_way_to_the_file() {
    let rig = Rig::new();
    let _keyring = start_keyring(&rig);
    set(&rig, &[NAME], "sk-locked").ok();
    call_keyring(&rig, "Lock", "array:objpath:/org/freedesktop/secrets/collection/login");
    assert_eq!(key_sent(&rig), None);
    assert_has(&set(&rig, &[NAME], "sk-new").ok(), &[FILE]);
    assert_eq!(key_sent(&rig).as_deref(), Some("sk-new"));
    rig.ctl(&["key", "remove", NAME]).fails(1, "a copy may remain in the Secret Service");
}

#[test]
fn a_frozen_keyring_is_not_waited_for() {
    let rig = Rig::new();
    let keyring = start_keyring(&rig);
    set(&rig, &[NAME], "sk-frozen").ok();
    keyring.signal(rustix::process::Signal::STOP);
    assert_eq!(key_sent(&rig), None);
}
