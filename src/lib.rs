//! Jarvis, a private voice assistant. `docs/architecture.md` is the map of this crate.

pub mod agent;
pub mod audio;
pub mod background;
pub mod browser;
pub mod bus;
pub mod cli;
pub mod commands;
pub mod config;
pub mod connections;
pub mod conversation;
pub mod desktop;
pub mod embedding;
pub mod engines;
pub mod extensions;
pub mod files;
pub mod frontend;
pub mod hardware;
pub mod hearing;
pub mod http;
pub mod language;
pub mod llm;
pub mod lock;
pub mod machine;
pub mod media;
pub mod memory;
pub mod models;
pub mod rooms;
pub mod routines;
pub mod secrets;
pub mod service;
pub mod speaking;
pub mod store;
pub mod studio;
pub mod tasks;
pub mod timers;
pub mod tools;
pub mod user_files;
pub mod web;
pub mod worker;
pub mod wyoming;

pub use jarvis_signal::neural;

/// Makes a property test try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The folder with the real models.
#[cfg(test)]
fn test_models() -> std::path::PathBuf {
    std::env::var_os("JARVIS_MODELS").expect("run the tests with tests/run").into()
}
