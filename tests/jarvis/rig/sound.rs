//! A virtual sound card behind ALSA's `default`, and a voice to speak into it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use jarvis::config::Settings;
use jarvis::models::voice_paths;
use jarvis::speaking::piper::Voice;
use rustix::process::Signal;

use super::{JARVIS, Process, Ran, Rig, eventually};

/// What is played into `room` comes out of the microphone.
const GRAPH: &str = r#"
context.properties = { default.clock.min-quantum = 512 }
context.modules = [
  { name = libpipewire-module-loopback
    args = { audio.position = [MONO]
             capture.props = { node.name = room, node.description = Room, media.class = Audio/Sink }
             playback.props = { node.name = mic, node.description = "Test Microphone", media.class = Audio/Source } } }
]
context.objects = [
  { factory = adapter
    args = { factory.name = support.null-audio-sink, node.name = speaker, node.description = "Test Speaker"
             media.class = Audio/Sink, audio.position = [MONO] } }
]"#;

/// `text` in a voice that sounds the same on every run, at 16 kHz.
pub fn dictate(text: &str) -> Vec<f32> {
    static VOICE: LazyLock<Voice> = LazyLock::new(|| {
        Voice::load(&super::models(), &Settings::default().speaking.voice).unwrap().steady()
    });
    VOICE.dictate(text).unwrap().iter().map(|sample| sample / 2.0).collect()
}

/// Saves 16 kHz mono samples in the format that sox's `options` give.
pub fn write_wav(path: &Path, samples: &[f32], options: &str) {
    let mut sox = Command::new("sox");
    sox.args("-R -t f32 -r 16000 -c 1 -".split(' ')).args(options.split(' ')).arg(path);
    Ran::of(&mut sox, bytemuck::cast_slice(samples)).ok();
}

/// Gives the service a voice of the user's own: the usual one, but the same on every run.
fn use_steady_voice(rig: &Rig) {
    let [network, about] =
        voice_paths(&Settings::default().speaking.voice).map(|path| super::models().join(path));
    let mut about: serde_json::Value =
        serde_json::from_slice(&std::fs::read(about).unwrap()).unwrap();
    (about["inference"]["noise_scale"], about["inference"]["noise_w"]) = (0.into(), 0.into());
    rig.write("models/voices/steady.onnx.json", about.to_string());
    std::os::unix::fs::symlink(network, rig.path("models/voices/steady.onnx")).ok();
    rig.ctl(&["config", "set", "speaking.voice", "steady"]).ok();
}

pub struct Card<'a> {
    rig: &'a Rig,
    _servers: [Process; 2],
}

impl<'a> Card<'a> {
    pub fn plug_in(rig: &'a Rig) -> Self {
        Self::offering_only(rig, "")
    }

    /// `format` limits what the card offers, as in "rate 44100 channels 2".
    pub fn offering_only(rig: &'a Rig, format: &str) -> Self {
        use_steady_voice(rig);
        rig.write(".config/pipewire/pipewire.conf.d/card.conf", GRAPH);
        rig.write(
            ".asoundrc",
            format!(
                "pcm.!default {{ type pipewire capture_node mic playback_node speaker {format} }}"
            ),
        );
        let ports = || Ran::of(rig.command("pw-link").arg("--output"), b"");
        let pipewire = Process::spawn(rig.command("pipewire").stderr(Stdio::null()));
        eventually("PipeWire is up", || ports().code == 0);
        // Linking alone, so that the machine's real cards are left alone.
        let old = Ran::of(rig.command("wireplumber").arg("--version"), b"").out.contains(" 0.4.");
        let policy = if old { "--config-file=policy.conf" } else { "--profile=policy" };
        let wireplumber =
            Process::spawn(rig.command("wireplumber").arg(policy).stderr(Stdio::null()));
        eventually("the card has ports", || {
            ["mic:", "speaker:"].iter().all(|node| ports().out.contains(node))
        });
        Self { rig, _servers: [wireplumber, pipewire] }
    }

    /// Speaks in the room, in real time. Parts split by " | " have a short pause between them.
    pub fn speak(&self, text: &str) {
        let pause = vec![0.0; 6400];
        let parts = text.split(" | ").flat_map(|part| [dictate(part), pause.clone()]);
        self.play(&Vec::from_iter([pause.clone()].into_iter().chain(parts).flatten()));
    }

    /// Says "stop" until Jarvis is idle, as a user would. A busy machine drops samples, after which
    /// the echo canceller takes a second to settle, and a word in that second is lost.
    #[track_caller]
    pub fn say_stop(&self) {
        let is_idle = || {
            std::thread::sleep(std::time::Duration::from_millis(100));
            self.rig.status()["state"] == "idle"
        };
        let is_obeyed = |_| {
            self.speak("Stop!");
            (0..20).any(|_| is_idle())
        };
        assert!((0..4).any(is_obeyed), "it went on");
    }

    /// Makes a sound in the room, in real time.
    pub fn play(&self, samples: &[f32]) {
        write_wav(&self.rig.path("speech.wav"), samples, "-b 16");
        Ran::of(self.rig.command("pw-play").args(["--target", "room", "speech.wav"]), b"").ok();
    }

    /// Plugs in another microphone, until the result is dropped.
    pub fn add_microphone(&self, name: &str, channels: &str) -> Process {
        let source = format!(
            "{{ node.name = added, node.description = \"{name}\", media.class = Audio/Source }}"
        );
        let count = channels.split(',').count().to_string();
        let mut command = self.rig.command("pw-loopback");
        command.args(["-c", &count, "-m", &format!("[{channels}]")]);
        command.args(["--capture-props", "{ node.name = added-room, media.class = Audio/Sink }"]);
        let added = Process::spawn(command.args(["--playback-props", &source]));
        eventually("it is listed", || self.rig.ctl(&["devices"]).out.contains(name));
        added
    }

    /// Lets the microphone hear the speaker, as in a real room.
    pub fn echo(&self) {
        Ran::of(
            self.rig.command("pw-link").args(["speaker:monitor_MONO", "room:playback_MONO"]),
            b"",
        )
        .ok();
    }

    /// Whether any program has the microphone open.
    pub fn is_recording(&self) -> bool {
        Ran::of(self.rig.command("pw-link").arg("--links"), b"").out.contains("mic:")
    }

    /// Records the speaker in `played.wav` while `action` runs, and returns the samples.
    pub fn record(&self, action: impl FnOnce()) -> Vec<f32> {
        let arguments = [
            "--target",
            "speaker",
            "-P",
            "{ stream.capture.sink = true }",
            "--channels",
            "1",
            "played.wav",
        ];
        let path = self.rig.path("played.wav");
        std::fs::remove_file(&path).ok();
        let mut recorder = Process::spawn(self.rig.command("pw-record").args(arguments));
        eventually("the recording begins", || path.metadata().is_ok_and(|file| file.len() > 4096));
        action();
        recorder.signal(Signal::INT);
        recorder.exit_code();
        let mut samples = Vec::new();
        jarvis::audio::file::read(&path, |block| samples.extend(block)).unwrap();
        samples
    }

    /// The words that come out of the speaker while `action` runs, in lower case.
    pub fn overhear(&self, action: impl FnOnce()) -> String {
        self.record(action);
        let events = Ran::of(
            self.rig.command(JARVIS).args(["replay", "--json", "--awake", "played.wav"]),
            b"",
        )
        .json();
        events
            .iter()
            .filter_map(|event| event["text"].as_str())
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase()
    }
}
