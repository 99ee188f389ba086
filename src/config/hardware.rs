//! The settings of the ReSpeaker's controls and of the serial panel.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer, Serialize};
use toml_edit::{DocumentMut, InlineTable};

use super::checks::{self, checked};
use super::file;

/// What is sent to a ReSpeaker each time it is plugged in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct RespeakerSettings {
    /// The ring's brightness in percent.
    #[serde(deserialize_with = "percent")]
    pub brightness: u8,
    /// Where the ring's first light lies, in degrees anticlockwise from the array's x axis.
    #[serde(deserialize_with = "degrees", skip_serializing_if = "is_default")]
    pub first_light: u16,
    /// Whether the lights are numbered clockwise from there.
    #[serde(deserialize_with = "checks::switch", skip_serializing_if = "is_default")]
    pub clockwise: bool,
    /// Values for the chip, which are checked against the model that is plugged in.
    #[serde(deserialize_with = "tuning", skip_serializing_if = "is_default")]
    pub tuning: BTreeMap<String, f64>,
}

impl Default for RespeakerSettings {
    fn default() -> Self {
        Self { brightness: 40, first_light: 0, clockwise: false, tuning: BTreeMap::new() }
    }
}

/// Where the buttons and the status light are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct PanelSettings {
    /// The serial port, or empty for no panel.
    #[serde(deserialize_with = "port")]
    pub port: String,
    /// Its speed.
    #[serde(deserialize_with = "baud")]
    pub baud: u32,
}

impl Default for PanelSettings {
    fn default() -> Self {
        Self { port: String::new(), baud: 115_200 }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn percent<'de, D: Deserializer<'de>>(input: D) -> Result<u8, D::Error> {
    checked(input, |percent| *percent <= 100, "a whole number from 0 to 100")
}

fn degrees<'de, D: Deserializer<'de>>(input: D) -> Result<u16, D::Error> {
    checked(input, |degrees| *degrees < 360, "a whole number from 0 to 359")
}

fn tuning<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, f64>, D::Error> {
    let plain = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let valid = |tuning: &BTreeMap<String, f64>| {
        tuning.len() <= 32
            && tuning.keys().all(|name| name.len() <= 32 && plain(name))
            && tuning.values().all(|value| value.is_finite())
    };
    checked(input, valid, "up to 32 names from `jarvisctl array`, each with a number")
}

fn port<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |port: &String| {
        port.is_empty()
            || (port.starts_with('/') && port.len() <= 255 && !port.contains(char::is_control))
    };
    checked(input, valid, "a path such as \"/dev/ttyACM0\", or \"\" for none")
}

/// Some boards take 1200 baud as an order to enter their boot loader.
fn baud<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    checked(input, |baud| (2400..=4_000_000).contains(baud), "a speed from 2400 to 4000000")
}

/// The text of the file at `path` with one tuning value set or removed, and its comments kept.
pub fn with_tuning(path: &Path, name: &str, value: Option<f64>) -> Result<String> {
    let mut text = file::read(path)?.unwrap_or_else(|| file::DOCUMENTED.into());
    file::parse(&text, path)?;
    // `toml_edit` would put the heading above the commented-out settings of `[respeaker]`.
    let with_heading = format!("{}\n\n[respeaker.tuning]\n", text.trim_end());
    if value.is_some() && file::parse(&with_heading, path).is_ok() {
        text = with_heading;
    }
    let mut document: DocumentMut = text.parse()?;
    let table = document["respeaker"]["tuning"].or_insert(toml_edit::value(InlineTable::new()));
    let table = table.as_table_like_mut().context("respeaker.tuning is not a table")?;
    let written = table.iter().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(name));
    let key = written.unwrap_or(name).to_owned();
    if let Some(value) = value {
        let mut new: toml_edit::Value = value.to_string().parse()?;
        let old = table.get(&key).and_then(|old| old.as_value());
        *new.decor_mut() = old.map_or_default(|old| old.decor().clone());
        *table.entry(&key).or_insert(toml_edit::value(0)) = new.into();
    } else {
        table.remove(&key);
    }
    let text = document.to_string();
    file::parse(&text, path).map(|_| text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_out_of_range_is_a_mistake() {
        for (text, expected) in [
            ("respeaker.brightness = 101", "from 0 to 100"),
            ("respeaker.first_light = 360", "from 0 to 359"),
            ("respeaker.tuning.AGCONOFF = 'off'", "each with a number"),
            ("respeaker.tuning.AGCGAIN = nan", "each with a number"),
            ("panel.port = 'ttyACM0'", "a path such as"),
            ("panel.baud = 0", "from 2400 to 4000000"),
        ] {
            let mistake = file::parse(text, Path::new("config.toml")).unwrap_err().to_string();
            assert!(mistake.contains(expected), "{mistake}");
        }
    }

    #[test]
    fn tuning_is_edited_however_the_file_is_written() {
        let settings = tempfile::NamedTempFile::new().unwrap();
        let edit = |text: &str, value| {
            std::fs::write(&settings, text).unwrap();
            with_tuning(settings.path(), "AGCONOFF", value).unwrap()
        };
        let tuning = |text: &str| file::parse(text, settings.path()).unwrap().respeaker.tuning;
        for text in [
            "",
            file::DOCUMENTED,
            "respeaker = { brightness = 5 }",
            "respeaker.brightness = 5",
            "[respeaker]\ntuning = { AGCONOFF = 1 }",
        ] {
            let set = edit(text, Some(0.0));
            assert_eq!(tuning(&set), [("AGCONOFF".into(), 0.0)].into(), "{set}");
            assert_eq!(tuning(&edit(&set, None)), [].into(), "{set}");
        }
        assert!(edit(file::DOCUMENTED, Some(0.0)).starts_with(file::DOCUMENTED));
        assert_eq!(
            edit("[respeaker.tuning]\n# Why.\nagconoff = 1 # So.\n", Some(0.0)),
            "[respeaker.tuning]\n# Why.\nagconoff = 0 # So.\n"
        );
    }
}
