//! The settings for the desktop.

use serde::{Deserialize, Deserializer, Serialize};

use super::checks::checked;
use crate::desktop::keys::Chord;

/// The `[desktop]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct DesktopSettings {
    /// The keys for hold-to-talk, or empty for none.
    #[serde(deserialize_with = "chord")]
    pub hotkey: String,
}

impl Default for DesktopSettings {
    fn default() -> Self {
        Self { hotkey: "Ctrl+Alt+J".into() }
    }
}

fn chord<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |keys: &String| keys.is_empty() || Chord::parse(keys).is_some();
    checked(input, valid, "keys such as \"Ctrl+Alt+J\", or \"\" for none")
}
