//! Tests of the real programs, on a private bus and a virtual sound card, with the real models.
//! Run them with `tests/run`.

mod commands;
mod contract;
mod devices;
mod downloads;
mod replay;
mod rig;
mod settings;
mod timers;
mod voice;
