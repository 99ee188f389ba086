//! Tests of the real programs, on a private bus and a virtual sound card, with the real models.
//! Run them with `tests/run`.

mod commands;
mod contract;
mod devices;
mod downloads;
mod online;
mod replay;
mod rig;
mod routines;
mod settings;
mod sound;
mod timers;
mod voice;
