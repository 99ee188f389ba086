//! The settings of memory, and of the activity timeline.

use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::checks::{checked, one_or_more, switch};

/// What is remembered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct MemorySettings {
    /// The knowledge folders, each a full path or one from `~/`.
    #[serde(deserialize_with = "folders")]
    pub folders: Vec<String>,
    /// Whether a chat model draws facts from conversations, and summarises them.
    #[serde(deserialize_with = "switch")]
    pub learn: bool,
}

/// What is kept of the focused window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct ActivitySettings {
    /// Whether anything is.
    #[serde(deserialize_with = "switch")]
    pub enabled: bool,
    /// A window is left out if its application or its title holds one of these.
    #[serde(deserialize_with = "one_or_more")]
    pub exclude: Vec<String>,
    /// For how long.
    #[serde(deserialize_with = "days")]
    pub keep_days: u16,
}

impl Default for MemorySettings {
    fn default() -> Self {
        Self { folders: vec![], learn: true }
    }
}

impl Default for ActivitySettings {
    fn default() -> Self {
        let exclude = ["keepass", "bitwarden", "1password", "seahorse", "kwallet", "tor browser"];
        Self { enabled: false, exclude: exclude.map(String::from).into(), keep_days: 30 }
    }
}

impl MemorySettings {
    /// The full path of each folder.
    pub fn roots(&self) -> Vec<PathBuf> {
        self.folders.iter().map(|folder| from_home(folder)).collect()
    }
}

/// `path` in full, where both "~/a" and "a" are in the home folder.
pub fn from_home(path: &str) -> PathBuf {
    let full = dirs::home_dir().unwrap_or_default().join(path.strip_prefix("~/").unwrap_or(path));
    full.components().collect()
}

pub(super) fn folders<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let is_full = |folder: &String| folder.starts_with('/') || folder.starts_with("~/");
    let folders = one_or_more(input).ok().filter(|folders| folders.iter().all(is_full));
    folders.ok_or_else(|| D::Error::custom("expected folders whose paths start with / or ~/"))
}

pub(super) fn days<'de, D: Deserializer<'de>>(input: D) -> Result<u16, D::Error> {
    checked(input, |days| (1..=3650).contains(days), "a number of days from 1 to 3650")
}
