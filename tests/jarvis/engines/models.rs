//! Downloading a voice or a Vosk model by its name.

use std::io::{Cursor, Write};

use sha2::{Digest, Sha256};

use crate::rig::{JARVISCTL, Ran, Rig, Server};

fn models(rig: &Rig, site: &Server, arguments: &[&str]) -> Ran {
    let mut command = rig.command(JARVISCTL);
    command.env("HF_ENDPOINT", &site.address).env("VOSK_ENDPOINT", &site.address);
    Ran::of(command.arg("models").args(arguments), b"")
}

#[test]
fn any_of_pipers_voices_is_fetched_by_name_and_checked() {
    let site = Server::raw(|path, stream| {
        let head = format!(
            "200 OK\r\nX-Linked-Size: 7\r\nX-Linked-ETag: \"{}\"",
            hex::encode(Sha256::digest("network"))
        );
        let body = match path.rsplit('/').next().unwrap() {
            "voices.json" => {
                r#"{"fr_FR-a-low": {"files": {"fr/a.onnx": {}}}, "de_DE-b-low": {"files": {"de/b.onnx": {}}}}"#
            }
            "a.onnx" => "network",
            "b.onnx" => "damaged",
            _ => "{}",
        };
        Server::send(stream, &head, body.as_bytes());
    });
    let rig = Rig::new();
    models(&rig, &site, &["fetch", "fr_FR-a-low"]).ok();
    models(&rig, &site, &["fetch", "de_DE-b-low"]).fails(1, "expected SHA-256");
    models(&rig, &site, &["preview", "../nobody"]).fails(1, "Piper has no voice");
    assert_eq!(models(&rig, &site, &["voices"]).ok(), "    de_DE-b-low\n  * fr_FR-a-low\n");
}

#[test]
fn a_vosk_model_is_unpacked_whole_or_not_at_all() {
    let mut zip = zip::ZipWriter::new(Cursor::new(vec![]));
    zip.start_file("vosk-model-a/am/final.mdl", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"weights").unwrap();
    let archive = zip.finish().unwrap().into_inner();
    let site = Server::start(move |path| {
        (200, archive[..if path == "/vosk-model-a.zip" { archive.len() } else { 40 }].into())
    });
    let rig = Rig::new();
    let fetch = |name| {
        rig.configure(&format!("[hearing]\nengine = 'vosk'\nengine_model = '{name}'"));
        models(&rig, &site, &["fetch"])
    };
    fetch("vosk-model-a").ok();
    assert_eq!(std::fs::read(rig.path("models/vosk-model-a/am/final.mdl")).unwrap(), b"weights");
    fetch("vosk-model-b").fails(1, "cannot unpack");
    assert!(!rig.path("models/vosk-model-b").exists());
    fetch("/no/such/folder").fails(1, "neither a folder nor");
}
