//! Jarvis as a client of the real wyoming-piper, wyoming-faster-whisper, WhisperLive and Vosk.

use std::net::TcpStream;
use std::process::{Command, Stdio};

use jarvis::engines::vosk::Vosk;

use super::{REQUEST, free_port, installed, python, replay};
use crate::rig::{Card, JARVIS, Process, Ran, Rig, Watch, eventually};

fn start(command: &mut Command, port: u16) -> Process {
    let server = Process::spawn(
        command.env("HF_HUB_OFFLINE", "1").stdout(Stdio::null()).stderr(Stdio::null()),
    );
    eventually("it listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    server
}

fn module(rig: &Rig, name: &str, port: u16) -> Command {
    let mut command = rig.command(installed().join("bin/python"));
    command.args(["-m", name, "--uri", &format!("tcp://127.0.0.1:{port}")]);
    command.args(["--data-dir", "models/voices", "--local-files-only"]);
    command
}

#[track_caller]
fn assert_hears(rig: &Rig, engine: String) {
    rig.configure(&format!("hearing.engine = '{engine}'"));
    assert_eq!(replay(rig, REQUEST), (vec!["what is the weather like today".into()], "".into()));
    let _service = rig.start();
    assert!(rig.ctl(&["test", "hearing"]).ok().contains("Good morning"));
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn a_whole_turn_goes_through_wyoming_faster_whisper_and_wyoming_piper() {
    let (rig, [ear, mouth]) = (Rig::new(), [free_port(), free_port()]);
    let mut whisper = module(&rig, "wyoming_faster_whisper", ear);
    whisper
        .args(["--stt-library", "faster-whisper", "--model"])
        .arg(installed().join("whisper-base"));
    let _whisper = start(&mut whisper, ear);
    let _piper = start(
        module(&rig, "wyoming_piper", mouth).args(["--voice", "en_US-ljspeech-medium"]),
        mouth,
    );
    assert_hears(&rig, format!("tcp://127.0.0.1:{ear}"));

    rig.ctl(&["config", "set", "speaking.engine", &format!("tcp://127.0.0.1:{mouth}")]).ok();
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    rig.ctl(&["test", "voice"]).ok();
    let watch = Watch::new(&rig);
    rig.await_status("/state", "idle");
    let said = card.overhear(|| {
        card.speak("Hey Jarvis, set a timer for five minutes.");
        assert_eq!(watch.reply(), "Timer set for 5 minutes.");
        rig.await_status("/state", "listening");
    });
    assert!(said.contains("minutes") && !rig.log().contains("using "), "{said}");
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn whisper_live_hears_over_its_websocket_and_over_its_openai_api() {
    let (rig, [socket, rest]) = (Rig::new(), [free_port(), free_port()]);
    let mut command = python(&rig, "whisper_live_server.py");
    command.arg(installed().join("whisper-base")).args([socket.to_string(), rest.to_string()]);
    let _server = start(&mut command, socket);
    assert_hears(&rig, format!("ws://127.0.0.1:{socket}"));
    assert_hears(&rig, format!("http://127.0.0.1:{rest}/v1"));
}

/// In Korean, which is the only language with a model on PyPI.
#[test]
#[ignore = "tests/system/engines runs it"]
fn vosk_gives_the_text_that_its_own_binding_does() {
    let rig = Rig::new();
    let sentences = [
        "안녕하세요 오늘 날씨가 좋습니다",
        "지금 몇 시입니까",
        "나는 학교에 갑니다. 친구와 함께 점심을 먹고 집에 돌아옵니다",
    ];
    let files = ["0.wav", "1.wav", "2.wav"];
    for (sentence, file) in sentences.iter().zip(files) {
        Ran::of(
            rig.command("espeak-ng").args(["-v", "ko", "-s", "130", "-w", "raw.wav", sentence]),
            b"",
        )
        .ok();
        Ran::of(
            rig.command("sox").args(["-R", "raw.wav", "-r", "16000", file, "pad", "0.3", "1"]),
            b"",
        )
        .ok();
    }
    let printed = Ran::of(python(&rig, "vosk_binding.py").args(files), b"").ok();
    let [library, model, expected @ ..] = &printed.lines().collect::<Vec<_>>()[..] else {
        panic!()
    };
    std::os::unix::fs::symlink(library, rig.path("models/vosk")).unwrap();
    assert!(expected.len() == files.len() && !expected.contains(&""), "{printed}");
    for (file, expected) in files.iter().zip(expected) {
        let mut speech = Vec::new();
        jarvis::audio::file::read(&rig.path(file), |block| speech.extend(block)).unwrap();
        let mut vosk = Vosk::load(&rig.path("models"), model).unwrap();
        let drafts = (0..speech.len()).step_by(256).filter_map(|end| vosk.follow(&speech[..end]));
        assert!(drafts.filter(|draft| !draft.is_empty()).count() > 0, "it streams");
        assert_eq!(vosk.transcribe(&speech).unwrap(), *expected);
        println!("{expected}");
    }

    rig.configure(&format!("[hearing]\nengine = 'vosk'\nengine_model = '{model}'"));
    let ran = Ran::of(rig.command(JARVIS).args(["replay", "--awake", files[0]]), b"");
    assert!(
        ran.err.is_empty() && ran.out.contains(|letter| ('가'..='힣').contains(&letter)),
        "{ran:?}"
    );
}
