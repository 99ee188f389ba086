//! What the user has saved for filling in forms. A model learns only the names of its entries.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use regex::{NoExpand, Regex};
use serde::Deserialize;

use crate::config::memory::from_home;
use crate::say;

/// `profile.toml`, beside the settings.
#[derive(Default, Deserialize)]
pub struct Profile {
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    #[serde(flatten)]
    pub details: BTreeMap<String, String>,
}

impl Profile {
    pub async fn load(folder: &Path) -> Result<Self, String> {
        match tokio::fs::read_to_string(folder.join("profile.toml")).await {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
            // Only the message, since the rest of the error quotes the file.
            Ok(text) => toml::from_str(&text).map_err(|error| error.message().into()),
        }
        .map_err(|error| say!("browser-bad-profile", error = error))
    }

    pub fn file(&self, name: &str) -> Option<PathBuf> {
        self.files.get(name).map(|path| from_home(path)).filter(|path| path.is_file())
    }

    /// Puts `{name}` in the place of each of these entries, where a page or its address repeats one.
    pub fn mask(&self, names: &[String]) -> impl Fn(&str) -> String + use<> {
        let mut entries: Vec<_> = self
            .details
            .iter()
            .filter(|(name, value)| names.contains(name) && value.len() > 2)
            .collect();
        entries.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let patterns: Vec<(Regex, String)> = entries
            .into_iter()
            .filter_map(|(name, value)| {
                Some((Regex::new(&spellings(value)).ok()?, format!("{{{name}}}")))
            })
            .collect();
        move |text| {
            let mask = |text: String, (pattern, name): &(Regex, String)| {
                pattern.replace_all(&text, NoExpand(name)).into()
            };
            patterns.iter().fold(text.into(), mask)
        }
    }
}

/// A pattern for `value` in any case, as it is or as a part of an address.
fn spellings(value: &str) -> String {
    let spelling = |sign: char| {
        let plain = regex::escape(sign.encode_utf8(&mut [0; 4]));
        let encoded: String = sign.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect();
        match sign {
            _ if sign.is_ascii_alphanumeric() => plain,
            _ if sign.is_whitespace() => format!(r"(?:\s|\+|{encoded})"),
            _ => format!("(?:{plain}|{encoded})"),
        }
    };
    format!(
        r"(?i)\b{{start-half}}{}\b{{end-half}}",
        value.trim().chars().map(spelling).collect::<String>()
    )
}
