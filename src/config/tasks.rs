//! The settings of background tasks.

use serde::{Deserialize, Deserializer, Serialize};

use super::checks::checked;

/// How background work is done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct TaskSettings {
    /// How many tasks run at once.
    #[serde(deserialize_with = "workers")]
    pub workers: usize,
}

impl Default for TaskSettings {
    fn default() -> Self {
        Self { workers: 2 }
    }
}

fn workers<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    checked(input, |count| (1..=8).contains(count), "a number from 1 to 8")
}
