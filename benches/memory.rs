//! Times a search as the history grows. Run it with `cargo bench --bench memory`; it first embeds
//! each history, which takes some minutes.

use std::sync::Arc;

use chrono::{Local, TimeDelta, Utc};
use divan::Bencher;
use jarvis::config::paths::Paths;
use jarvis::embedding::Embedder;
use jarvis::memory::{Filter, Item, JARVIS, Kind, Memory, Origin, USER};
use jarvis::store::Store;

/// Everyday words, each as common as it is in requests.
const WORDS: &str = include_str!("../languages/en/training.toml");

fn main() {
    divan::main();
}

fn sentence(random: &mut fastrand::Rng, words: &[&str]) -> String {
    let length = random.usize(4..16);
    (0..length).filter_map(|_| random.choice(words).copied()).collect::<Vec<_>>().join(" ")
}

#[divan::bench(args = [1_000, 10_000, 100_000], sample_count = 200)]
fn search(bencher: Bencher, messages: i32) {
    let words = WORDS.split(|sign: char| !sign.is_alphabetic()).filter(|word| !word.is_empty());
    let (words, mut random) = (Vec::from_iter(words), fastrand::Rng::with_seed(1));
    let message = |index: i32| {
        let time = Utc::now() - TimeDelta::hours(6) * ((messages - index) / 20);
        let speaker = if index % 2 == 0 { USER } else { JARVIS };
        Item::new(Kind::Message, Origin::Chat, speaker, time, &sentence(&mut random, &words))
    };
    let (history, folder) = ((0..messages).map(message).collect(), tempfile::tempdir().unwrap());
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let memory = runtime.block_on(async {
        let memory = Memory::load(Store::open(folder.path()).unwrap()).await.unwrap();
        let models = Paths::from_environment().unwrap().models;
        memory.embedder.get_or_init(|| Arc::new(Embedder::load(&models).unwrap()));
        memory.record(history, memory.epoch()).await.unwrap();
        while memory.embed_some().await.unwrap() {}
        memory
    });
    bencher.with_inputs(|| sentence(&mut random, &words)).bench_local_refs(|text| {
        runtime.block_on(memory.search(text, Filter::new(10, Local::now()))).unwrap()
    });
}
