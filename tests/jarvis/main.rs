//! Tests of the real programs, on a private bus and a virtual sound card, with the real models.
//! Run them with `tests/run`.

mod arrays;
mod barge_in;
mod chat;
mod commands;
mod connections;
mod contract;
mod devices;
mod downloads;
mod extensions;
mod gate;
mod hardware;
mod ladder;
mod llama;
mod memory;
mod online;
mod pages;
mod replay;
mod rig;
mod routines;
mod settings;
mod setup;
mod sound;
mod tasks;
mod timers;
mod voice;
