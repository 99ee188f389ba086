//! The routines that a new Jarvis has, all paused. They are in `routines.toml`.

use chrono::{DateTime, Local};
use serde::Deserialize;

use super::{Kind, Lean, Routine, Step, resolve};
use crate::store::Id;

#[derive(Deserialize)]
struct File {
    routines: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    when: String,
    steps: Vec<Step>,
}

/// Each of them, numbered by `new_id`.
pub fn built_in(now: DateTime<Local>, mut new_id: impl FnMut() -> Id) -> Vec<Routine> {
    let file: File = toml::from_str(include_str!("../../languages/en/routines.toml"))
        .expect("the tests load this file");
    let routine = |Entry { name, when, steps }| {
        let trigger = resolve(&when, Lean::Daytime, &now).expect("the tests read each time");
        let routine = Routine::new(new_id(), Kind::Routine, trigger, steps, &now);
        Routine { enabled: false, ..routine.named(Some(name)) }
    };
    file.routines.into_iter().map(routine).collect()
}
