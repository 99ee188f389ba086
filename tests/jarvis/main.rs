//! Tests of the real programs, on a private bus and a virtual sound card, with the real models.
//! Run them with `tests/run`.

mod arrays;
mod barge_in;
mod browser;
mod chat;
mod commands;
mod connections;
mod contract;
mod desktop;
mod devices;
mod downloads;
mod engines;
mod extensions;
mod faults;
mod gate;
mod hardware;
mod http;
mod ladder;
mod languages;
mod llama;
mod memory;
mod online;
mod pages;
mod panels;
mod replay;
mod rig;
mod rooms;
mod routines;
mod settings;
mod setup;
mod skills;
mod sound;
mod tasks;
mod timers;
mod voice;
