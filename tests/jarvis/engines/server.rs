//! Jarvis as a Wyoming server.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::{REQUEST, free_port, python, replay};
use crate::rig::{Process, Ran, Rig, dictate, eventually, write_wav};

fn start(rig: &Rig) -> (Process, String) {
    let address = format!("127.0.0.1:{}", free_port());
    rig.configure(&format!("[wyoming]\nenabled = true\naddress = '{address}'"));
    let service = rig.start();
    eventually("it listens", || TcpStream::connect(&address).is_ok());
    (service, address)
}

#[test]
fn a_weaker_machine_uses_it_and_a_bad_peer_costs_only_its_own_turn() {
    let (strong, weak) = (Rig::new(), Rig::new());
    let (_service, address) = start(&strong);
    let chunk = |format| format!("{{\"type\":\"audio-chunk\",\"data\":{{{format}}}}}\n");
    let speak = |fields| format!("{{\"type\":\"synthesize\",\"data\":{{{fields}}}}}\n");
    for (bytes, reason) in [
        ("GET / HTTP/1.1\n".into(), "no Wyoming event"),
        ("{\"type\":\"audio-chunk\",\"payload_length\":1048577}\n".into(), "over 1 MiB"),
        ("{\"type\":\"audio-chunk\",\"payload_length\":100}\nshort".into(), "cut short"),
        (chunk(r#""rate":0,"width":2,"channels":1"#), "sample rate of 0 Hz"),
        (chunk(r#""rate":16000,"width":2,"channels":0"#), "1 to 8 channels"),
        (speak(r#""text":"...","voice":{"language":"en-US"}"#), "nothing in the text"),
        (speak(r#""text":"Habari","voice":{"language":"sw"}"#), "no such voice"),
        (speak(r#""text":"<speak>Hello</speak>","text_format":"ssml""#), "only plain text"),
    ] {
        let (mut peer, mut answer) = (TcpStream::connect(&address).unwrap(), String::new());
        peer.write_all(bytes.as_bytes()).unwrap();
        peer.shutdown(std::net::Shutdown::Write).unwrap();
        peer.read_to_string(&mut answer).unwrap();
        assert!(answer.contains("\"error\"") && answer.contains(reason), "{answer}");
    }
    let _stalled = TcpStream::connect(&address).unwrap();
    weak.configure(&format!(
        "hearing.engine = 'tcp://{address}'\nspeaking.engine = 'tcp://{address}'"
    ));
    assert_eq!(replay(&weak, REQUEST), (vec!["what is the weather like today".into()], "".into()));
    let _weak = weak.start();
    weak.ctl(&["test", "voice"]).ok();
    assert!(weak.ctl(&["test", "hearing"]).ok().contains("Good morning"));
}

#[test]
fn it_is_not_opened_to_a_network_without_peers() {
    let rig = Rig::new();
    rig.configure("[wyoming]\nenabled = true\naddress = '192.0.2.1:10800'");
    let _service = rig.start();
    eventually("it says why", || rig.ctl(&["status"]).out.contains("wyoming.peers"));
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn the_real_client_library_drives_it() {
    let rig = Rig::new();
    let (_service, address) = start(&rig);
    write_wav(&rig.path("call.wav"), &dictate(REQUEST), "-b 16 -r 44100 -c 2");
    write_wav(&rig.path("talk.wav"), &dictate("The train leaves at noon."), "-b 16");
    let ran = Ran::of(python(&rig, "wyoming_client.py").arg(format!("tcp://{address}")), b"");
    println!("{}", ran.ok());
}
