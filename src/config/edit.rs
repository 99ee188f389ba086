//! Reads and changes single settings by their dotted keys.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::DocumentMut;

use super::{Settings, file};

/// Every setting as a dotted key and its value.
pub fn entries(settings: &Settings) -> Vec<(String, toml::Value)> {
    let tables = toml::Table::try_from(settings).expect("settings are tables of plain values");
    let values = |(table, values): (&String, &toml::Value)| {
        let pairs = values.as_table().into_iter().flatten();
        pairs.map(|(key, value)| (format!("{table}.{key}"), value.clone())).collect::<Vec<_>>()
    };
    tables.iter().flat_map(values).collect()
}

/// The value of one setting.
pub fn get(settings: &Settings, key: &str) -> Result<toml::Value> {
    let entries = entries(settings);
    let value = entries.iter().find(|(known, _)| known == key).map(|(_, value)| value.clone());
    value.with_context(|| {
        let known: Vec<&str> = entries.iter().map(|(key, _)| key.as_str()).collect();
        format!("there is no setting \"{key}\"; the settings are {}", known.join(", "))
    })
}

/// The text of the file at `path` with one setting changed, and its comments kept.
pub fn with_setting(path: &Path, key: &str, typed: &str) -> Result<String> {
    let is_text = get(&Settings::default(), key)?.is_str();
    let value =
        typed.parse().ok().filter(|_| !is_text).unwrap_or_else(|| toml_edit::Value::from(typed));
    let (table, name) = key.split_once('.').expect("a known key has a table");
    let text =
        uncommented(file::read(path)?.unwrap_or_else(|| file::DOCUMENTED.into()), table, name);
    let mistake = || {
        file::parse(&text, path)
            .err()
            .unwrap_or_else(|| anyhow::anyhow!("cannot edit {}", path.display()))
    };
    let mut document: DocumentMut = text.parse().map_err(|_| mistake())?;
    let table = document
        .entry(table)
        .or_insert(toml_edit::table())
        .as_table_like_mut()
        .ok_or_else(mistake)?;
    let slot = table.entry(name).or_insert(toml_edit::value(value.clone()));
    let comments = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *slot = toml_edit::value(value);
    *slot.as_value_mut().expect("it was just made a value").decor_mut() = comments;
    let text = document.to_string();
    file::parse(&text, path).map(|_| text)
}

/// Brings a documented setting to life, so that its value stays beside its explanation.
fn uncommented(text: String, table: &str, name: &str) -> String {
    let live = text.replacen(&format!("\n#{name} = "), &format!("\n{name} = "), 1);
    let in_place = live
        .parse::<toml::Table>()
        .is_ok_and(|all| all.get(table).is_some_and(|table| table.get(name).is_some()));
    if in_place { live } else { text }
}

/// Replaces the file in one step, so a full disk cannot leave half of it. A link is followed.
pub fn save(path: &Path, text: &str) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = target.parent().expect("a file is in a folder");
    let write = || -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.as_file_mut().write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
