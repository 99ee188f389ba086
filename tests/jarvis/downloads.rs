//! Damaged model files, and fetching them again from a hub on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use jarvis::models::catalogue::WHISPER_MERGES;

use crate::rig::{JARVIS, JARVISCTL, Ran, Rig, models};

/// Serves `content` for any path, at most `most` bytes before it hangs up.
/// Returns its address, and the offset that each request asked for.
fn hub(content: Vec<u8>, most: usize, honours_ranges: bool) -> (String, Receiver<usize>) {
    let (listener, (offsets, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().map(Result::unwrap) {
            let head: Vec<String> = BufReader::new(&client)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let offset = head
                .iter()
                .find_map(|line| line.strip_circumfix("range: bytes=", '-')?.parse().ok())
                .unwrap_or(0);
            offsets.send(offset).ok();
            let (status, body) =
                if honours_ranges { (206, &content[offset..]) } else { (200, &content[..]) };
            write!(
                client,
                "HTTP/1.1 {status} OK\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
                body.len()
            )
            .ok();
            client.write_all(&body[..body.len().min(most)]).ok();
        }
    });
    (address, asked)
}

fn fetch(rig: &Rig, address: &str) -> Ran {
    Ran::of(rig.command(JARVISCTL).args(["models", "fetch"]).env("HF_ENDPOINT", address), b"")
}

/// A rig whose copy of a small model file is cut short, and that file's true content.
fn damaged() -> (Rig, Vec<u8>) {
    let (rig, content) = (Rig::new(), std::fs::read(models().join(WHISPER_MERGES.path)).unwrap());
    rig.write(&format!("models/{}", WHISPER_MERGES.path), &content[..1000]);
    (rig, content)
}

#[test]
fn a_broken_download_resumes_and_the_running_service_loads_the_result() {
    let (rig, content) = damaged();
    let _service = rig.start();
    assert!(
        rig.ctl(&["status"]).ok().contains("merges.txt is damaged; run `jarvisctl models fetch`")
    );
    rig.write(&format!("models/{}.part", WHISPER_MERGES.path), &content[..100_000]);
    let (address, offsets) = hub(content, 200_000, true);
    fetch(&rig, &address).ok();
    assert_eq!(offsets.try_iter().collect::<Vec<_>>(), [100_000, 300_000]);
    rig.await_status("/parts/recogniser/ok", true);
}

#[test]
fn a_bad_leftover_or_a_server_without_ranges_only_costs_time() {
    for honours_ranges in [true, false] {
        let (rig, content) = damaged();
        rig.write(&format!("models/{}.part", WHISPER_MERGES.path), "rubbish");
        fetch(&rig, &hub(content, usize::MAX, honours_ranges).0).ok();
        rig.ctl(&["models", "list"]).ok();
    }
}

#[test]
fn wrong_content_is_never_kept() {
    let (rig, mut content) = damaged();
    content[5000] ^= 1;
    fetch(&rig, &hub(content.clone(), usize::MAX, true).0)
        .fails(1, "did not have the expected SHA-256");
    fetch(&rig, &hub(content, 0, true).0).fails(1, "cannot download");
    let list = rig.ctl(&["models", "list", "--json"]);
    assert_eq!((list.code, &list.json()[1]["state"]), (1, &"damaged".into()));
}

#[test]
fn with_truncated_models_typed_requests_still_work() {
    let rig = Rig::new();
    for path in ["whisper-base/int8.safetensors", "voices/en_US-ljspeech-medium.onnx"] {
        rig.write(
            &format!("models/{path}"),
            &std::fs::read(models().join(path)).unwrap()[..1 << 20],
        );
    }
    let _service = rig.start();
    assert_eq!(rig.ask("set a timer for one second"), "Timer set for 1 second.");
    rig.await_status("/state", "ringing");
    assert_eq!(
        rig.ctl(&["doctor"]).out.matches("is damaged; run `jarvisctl models fetch`").count(),
        2
    );
    Ran::of(rig.command(JARVIS).args(["replay", "any.wav"]), b"")
        .fails(1, "int8.safetensors is damaged");
}
