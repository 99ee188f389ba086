//! The settings of background tasks.

use serde::{Deserialize, Serialize};

/// How background work is done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct TaskSettings {
    /// How many tasks run at once.
    pub workers: usize,
}

impl Default for TaskSettings {
    fn default() -> Self {
        Self { workers: 2 }
    }
}
