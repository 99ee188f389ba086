//! The two command lines.

mod client;
mod devices;
mod doctor;
mod exit;
pub mod jarvis;
pub mod jarvisctl;
mod models;
mod output;
mod replay;
mod routine;
mod settings;
mod status;
mod talk;
mod watch;
