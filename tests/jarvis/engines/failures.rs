//! Engines that fail, and what stands in for them.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::{REQUEST, free_port, replay};
use crate::rig::{Card, Rig, Server, Watch};

/// A Wyoming server that gives each client this `answer`, if any, and counts them.
pub fn peer(answer: Option<String>) -> (String, Arc<AtomicUsize>) {
    let (listener, count) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<AtomicUsize>::default());
    let (address, counted) = (format!("tcp://{}", listener.local_addr().unwrap()), count.clone());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            counted.fetch_add(1, SeqCst);
            if let Some(answer) = &answer {
                client.write_all(answer.as_bytes()).ok();
                client.shutdown(std::net::Shutdown::Write).ok();
            }
            client.read_to_end(&mut vec![]).ok();
        }
    });
    (address, count)
}

#[test]
fn whatever_a_recogniser_does_wrong_the_request_is_still_heard() {
    let rig = Rig::new();
    let elsewhere = Server::start(|_| (200, vec![]));
    let moved = format!("307 Moved\r\nLocation: {}", elsewhere.address);
    let redirecting = Server::raw(move |_, stream| Server::send(stream, &moved, b""));
    for (engine, reason) in [
        (peer(None).0, "no answer in"),
        (peer(Some("".into())).0, "hung up"),
        (
            peer(Some(r#"{"type":"transcript","data_length":9999999999}"#.to_owned() + "\n")).0,
            "over 1 MiB",
        ),
        (format!("ws://127.0.0.1:{}", free_port()), "refused"),
        (redirecting.address.clone(), &*redirecting.address),
        ("vosk".into(), "Whisper stood in"),
    ] {
        rig.configure(&format!("hearing.engine = '{engine}'"));
        let (heard, printed) = replay(&rig, REQUEST);
        assert_eq!(heard, ["what is the weather like today"], "{engine}");
        assert!(printed.contains(reason), "{engine}: {printed}");
    }
    assert!(elsewhere.asked().is_empty(), "no sound follows a redirect");
}

#[test]
fn a_server_gets_only_requests_and_its_spelling_of_the_name_is_dropped() {
    let transcript = r#"{"type":"transcript","data":{"text":"Hey Travis, flip a coin."}}"#;
    let (rig, (engine, count)) = (Rig::new(), peer(Some(format!("{transcript}\n"))));
    rig.configure(&format!("hearing.engine = '{engine}'"));
    assert!(replay(&rig, "We should leave for the station at noon.").0.is_empty());
    assert_eq!(count.load(SeqCst), 0);
    assert_eq!(replay(&rig, REQUEST), (vec!["flip a coin".into()], String::new()));
}

#[test]
fn a_voice_that_makes_no_sound_fails_its_test() {
    let chunk = |rate| {
        format!(r#"{{"type":"audio-chunk","data":{{"rate":{rate},"width":2,"channels":1}}}}"#)
    };
    let rig = Rig::new();
    let _service = rig.start();
    for (answer, reason) in [
        (format!("{}\n{{\"type\":\"audio-stop\"}}\n", chunk(22_050)), "made no sound"),
        (chunk(7) + "\n", "sample rate of 7 Hz"),
        ("<html>\n".into(), "no Wyoming event"),
    ] {
        rig.configure(&format!("speaking.engine = '{}'", peer(Some(answer)).0));
        rig.ctl(&["reload"]).ok();
        let ran = rig.ctl(&["test", "voice"]);
        assert!(ran.code != 0 && ran.err.contains(reason), "{ran:?}");
    }
    rig.configure("speaking.engine = 'espeak'");
    rig.ctl(&["reload"]).ok();
    rig.ctl(&["test", "voice"]).ok();
}

#[test]
fn the_embedded_engines_take_over_and_say_so() {
    let (rig, gone) = (Rig::new(), format!("tcp://127.0.0.1:{}", free_port()));
    rig.configure(&format!("[hearing]\nengine = '{gone}'\n[speaking]\nengine = '{gone}'"));
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    let said = card.overhear(|| {
        card.speak("Hey Jarvis, set a timer for five minutes.");
        assert_eq!(watch.reply(), "Timer set for 5 minutes.");
        watch.await_state("idle");
    });
    assert!(["voice", "minutes", "speech"].iter().all(|word| said.contains(word)), "{said}");
    let status = rig.ctl(&["status"]).out;
    assert!(status.contains("using Whisper base") && status.contains("using the embedded voice"));
    assert_ne!(rig.ctl(&["test", "hearing"]).code, 0);
}

#[test]
fn a_spent_quota_is_not_blamed_on_the_key() {
    let (rig, answer) = (Rig::new(), br#"{"detail": {"status": "quota_exceeded"}}"#);
    let server = Server::raw(|_, mut stream| {
        Server::send(stream, "401 Unauthorized", answer);
        stream.shutdown(std::net::Shutdown::Write).ok();
        stream.read_to_end(&mut vec![]).ok();
    });
    rig.configure(&format!("hearing.engine = '{}'", server.address));
    let (_, printed) = replay(&rig, REQUEST);
    assert!(printed.contains("its quota is used up"), "{printed}");
}
