//! Times each stage of a spoken turn. Run it with `cargo bench`, after `jarvisctl models fetch`.

use std::path::PathBuf;
use std::sync::LazyLock;

use divan::Bencher;
use jarvis::audio::arrays::Array;
use jarvis::commands::{self, Interpreter};
use jarvis::config::{Settings, paths::Paths};
use jarvis::embedding::Embedder;
use jarvis::hearing::Listener;
use jarvis::hearing::recogniser::Recogniser;
use jarvis::hearing::whisper::Whisper;
use jarvis::speaking::piper::Voice;

const SHORT: &str = "What time is it?";
const LONG: &str =
    "Remind me on Friday afternoon to send the quarterly report to the finance team.";

static MODELS: LazyLock<PathBuf> = LazyLock::new(|| Paths::from_environment().unwrap().models);
static VOICE: LazyLock<Voice> =
    LazyLock::new(|| Voice::load(&MODELS, &Settings::default().speaking.voice).unwrap().steady());

fn main() {
    divan::main();
}

fn whisper() -> Whisper {
    Whisper::load(&MODELS, Settings::default().hearing.model).unwrap()
}

/// One second asleep, in a noise that comes and goes.
#[divan::bench(args = ["one microphone", "an array", "an echo"], sample_count = 20)]
fn listen(bencher: Bencher, with: &str) {
    let layout = Array::preset("respeaker-v2").unwrap().layout(6).unwrap();
    let microphones = if with == "an array" { layout.microphones() } else { &[] };
    let mut listener =
        Listener::new(Box::new(whisper()), &Settings::default().hearing, commands::expectations());
    listener.connect(microphones);
    let (width, mut random) = (1 + microphones.len().max(1), fastrand::Rng::with_seed(1));
    let sample = |index: usize| match (index % width, index / width) {
        (0, _) if with != "an echo" => 0.0,
        (_, at) => (random.f32() - 0.5) * if at < 8000 { 0.1 } else { 0.01 },
    };
    let second: Vec<f32> = (0..16_000 * width).map(sample).collect();
    bencher.bench_local(|| listener.hear(&second));
}

#[divan::bench(args = [SHORT, LONG], sample_count = 10)]
fn recognise(bencher: Bencher, text: &str) {
    let (whisper, speech) = (whisper(), VOICE.dictate(text).unwrap());
    bencher.bench_local(|| whisper.analyse(&speech).transcribe("", &[]));
}

/// The same, when an earlier draft had the words right.
#[divan::bench(args = [SHORT, LONG], sample_count = 10)]
fn check_a_draft(bencher: Bencher, text: &str) {
    let (whisper, speech) = (whisper(), VOICE.dictate(text).unwrap());
    let draft = whisper.analyse(&speech).transcribe("", &[]).path;
    bencher.bench_local(|| whisper.analyse(&speech).transcribe("", &draft));
}

#[divan::bench(args = [SHORT, "could you make the sound a good deal softer"])]
fn understand(bencher: Bencher, text: &str) {
    let interpreter = Interpreter {
        embedder: Some(Embedder::load(&MODELS).unwrap().into()),
        ..Default::default()
    };
    bencher.bench_local(|| interpreter.read(text));
}

#[divan::bench(args = [SHORT, LONG], sample_count = 10)]
fn first_sound(bencher: Bencher, text: &str) {
    let voice = &*VOICE;
    bencher.bench_local(|| voice.say(text, 1.0).unwrap().next());
}
