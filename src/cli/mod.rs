//! The two command lines.

mod array;
mod backup;
mod calibrate;
mod client;
mod devices;
mod doctor;
mod exit;
mod gate;
pub mod jarvis;
pub mod jarvisctl;
mod key;
mod mcp;
mod memory;
mod models;
mod output;
mod read;
mod recording;
mod replay;
mod routine;
mod settings;
mod setup;
mod status;
mod talk;
mod task;
mod watch;
