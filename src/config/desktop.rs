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
    /// The webcam's device, or an address that mpv can play.
    pub camera: String,
}

impl Default for DesktopSettings {
    fn default() -> Self {
        Self { hotkey: "Ctrl+Alt+J".into(), camera: "/dev/video0".into() }
    }
}

fn chord<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |keys: &String| keys.is_empty() || Chord::parse(keys).is_some();
    checked(input, valid, "keys such as \"Ctrl+Alt+J\", or \"\" for none")
}

/// The `[files]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct FileSettings {
    /// The folders in which Jarvis may find, read and arrange files.
    #[serde(deserialize_with = "super::memory::folders")]
    pub folders: Vec<String>,
}

impl FileSettings {
    /// The full path of each.
    pub fn roots(&self) -> impl Iterator<Item = std::path::PathBuf> {
        self.folders.iter().map(|folder| super::memory::from_home(folder))
    }
}
