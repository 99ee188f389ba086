//! The user's settings, and where Jarvis keeps its files.

pub mod browser;
pub mod chat;
mod checks;
pub mod connections;
pub mod desktop;
pub mod edit;
pub mod engines;
pub mod file;
pub mod hardware;
pub mod hearing;
pub mod http;
pub mod language;
pub mod memory;
pub mod network;
pub mod paths;
pub mod settings;
pub mod tasks;
pub mod watch;

pub use settings::Settings;
