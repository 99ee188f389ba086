//! The settings of the ReSpeaker's controls and of the serial panel.

use serde::{Deserialize, Serialize};

/// What is sent to a ReSpeaker each time it is plugged in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct RespeakerSettings {
    /// The ring's brightness in percent.
    pub brightness: u8,
}

impl Default for RespeakerSettings {
    fn default() -> Self {
        Self { brightness: 40 }
    }
}

/// Where the buttons and the status light are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct PanelSettings {
    /// The serial port, or empty for no panel.
    pub port: String,
    /// Its speed.
    pub baud: u32,
}

impl Default for PanelSettings {
    fn default() -> Self {
        Self { port: String::new(), baud: 115_200 }
    }
}
