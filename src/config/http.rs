//! The settings of the HTTP API, and of the command centre that rests on it.

use std::net::SocketAddr;

use chrono::TimeDelta;
use serde::{Deserialize, Deserializer, Serialize};

use super::checks::{checked, one_or_more, switch};

/// Where the API listens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct HttpSettings {
    /// Whether it does at all.
    #[serde(deserialize_with = "switch")]
    pub enabled: bool,
    /// On loopback. With 0, the system chooses.
    #[serde(deserialize_with = "port")]
    pub port: u16,
    /// An address and a port for other devices, with TLS, or empty for none.
    #[serde(deserialize_with = "socket")]
    pub network: String,
    /// The paths of the user's own certificate and its key, in PEM, or empty to have them made.
    pub certificate: String,
    /// See `certificate`.
    pub private_key: String,
    /// Further host names that other devices reach this machine by.
    #[serde(deserialize_with = "one_or_more")]
    pub names: Vec<String>,
    /// How long a token lasts after its last use.
    #[serde(deserialize_with = "super::memory::days")]
    pub token_days: u16,
}

impl Default for HttpSettings {
    fn default() -> Self {
        let (network, certificate, private_key, names) = Default::default();
        Self {
            enabled: false,
            port: 7466,
            network,
            certificate,
            private_key,
            names,
            token_days: 30,
        }
    }
}

impl HttpSettings {
    /// See `token_days`.
    pub fn lifetime(&self) -> TimeDelta {
        TimeDelta::days(self.token_days.into())
    }
}

/// How the command centre looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct DashboardSettings {
    /// As `#rrggbb`.
    #[serde(deserialize_with = "colour")]
    pub accent: String,
}

impl Default for DashboardSettings {
    fn default() -> Self {
        Self { accent: "#45d0f5".into() }
    }
}

fn port<'de, D: Deserializer<'de>>(input: D) -> Result<u16, D::Error> {
    checked(input, |_| true, "a port from 0 to 65535")
}

pub(super) fn socket<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |text: &String| text.is_empty() || text.parse::<SocketAddr>().is_ok();
    checked(input, valid, "an address and a port such as \"0.0.0.0:7467\", or \"\" for none")
}

fn colour<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let is_hex = |digits: &str| hex::decode(digits).is_ok_and(|bytes| bytes.len() == 3);
    checked(
        input,
        |text: &String| text.strip_prefix('#').is_some_and(is_hex),
        "a colour such as \"#45d0f5\"",
    )
}
