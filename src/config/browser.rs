//! The settings of the browser agent, and of running code.

use serde::{Deserialize, Serialize};

use super::checks::{one_or_more, switch};

/// The `[browser]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct BrowserSettings {
    /// The browser and its flags, or empty for the first that is found.
    #[serde(deserialize_with = "one_or_more")]
    pub command: Vec<String>,
    /// Whether it has a window.
    #[serde(deserialize_with = "switch")]
    pub visible: bool,
    /// Sites to add to the blocklist.
    #[serde(deserialize_with = "one_or_more")]
    pub blocked: Vec<String>,
    /// Sites to take off the shipped one.
    #[serde(deserialize_with = "one_or_more")]
    pub unblocked: Vec<String>,
    /// Folders whose files it may open.
    #[serde(deserialize_with = "one_or_more")]
    pub folders: Vec<String>,
    /// The data folder of the user's own browser, or empty to keep out of it.
    pub attach: String,
    /// Whether a site's name may be looked up in the user's browsing history.
    #[serde(deserialize_with = "switch")]
    pub history: bool,
}

impl Default for BrowserSettings {
    fn default() -> Self {
        let (command, blocked, unblocked, folders, attach) = Default::default();
        Self { command, visible: true, blocked, unblocked, folders, attach, history: false }
    }
}

/// The `[code]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct CodeSettings {
    /// Whether a command may run outside the sandbox, once a person confirms it.
    #[serde(deserialize_with = "switch")]
    pub host_commands: bool,
}
