//! Reads and changes single settings by their dotted keys, and adds chat models.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{Document, DocumentMut, Item};

use super::chat::ModelSettings;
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
    let text = uncommented(text_to_edit(path)?, table, name);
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
    let comments = slot.as_value().map_or_default(|old| old.decor().clone());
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

/// Where a model goes in the order to try them.
#[derive(Clone, Copy, PartialEq)]
pub enum Rung {
    /// Before the others.
    First,
    /// After them.
    Last,
}

/// The text of the file at `path` with one more model.
///
/// The table is spliced into the text, since `toml_edit` would put it between the last heading and
/// the commented-out settings that belong to that heading.
pub fn with_model(path: &Path, model: &ModelSettings, rung: Rung) -> Result<String> {
    let mut text = text_to_edit(path)?;
    file::parse(&text, path)?;
    let usual = toml::Table::try_from(ModelSettings::new(String::new(), String::new()))?;
    let mut own = toml::Table::try_from(model)?;
    own.retain(|key, value| usual.get(key) != Some(value));
    let document = Document::parse(text.clone())?;
    match document.get("models") {
        Some(Item::Value(_)) => {
            let mut document = document.into_mut();
            let list = document["models"].as_array_mut().context("models is not a list")?;
            let index = if rung == Rung::First { 0 } else { list.len() };
            list.insert(
                index,
                own.to_string().parse::<DocumentMut>()?.into_table().into_inline_table(),
            );
            text = document.to_string();
        }
        Some(Item::ArrayOfTables(tables)) if rung == Rung::First => {
            let heading = tables.get(0).and_then(|first| first.span()).context("no first model")?;
            text.insert_str(
                above_comments(&text[..heading.start]),
                &format!("[[models]]\n{own}\n"),
            );
        }
        _ => text = format!("{}\n\n[[models]]\n{own}", text.trim_end()),
    }
    file::parse(&text, path).map(|_| text)
}

/// The text of the file at `path` without the model at `index`.
pub fn without_model(path: &Path, index: usize) -> Result<String> {
    let text = text_to_edit(path)?;
    anyhow::ensure!(index < file::parse(&text, path)?.models.len(), "there is no such model");
    let document = Document::parse(text.clone())?;
    // Spliced, since `toml_edit` would take with it the comments that end the table before.
    if let Some(table) = document["models"].as_array_of_tables().and_then(|all| all.get(index)) {
        let heading = table.span().context("the model has no place in the file")?;
        let ends = table.iter().filter_map(|(_, value)| value.span()).map(|span| span.end);
        return Ok([&text[..heading.start], &text[ends.max().unwrap_or(heading.end)..]].concat());
    }
    let mut document = document.into_mut();
    document["models"].as_array_mut().context("models is not a list")?.remove(index);
    Ok(document.to_string())
}

/// Where the comments that end `text` begin. They belong to the heading that comes next.
fn above_comments(text: &str) -> usize {
    let attached = |line: &&str| !line.ends_with('\n') || line.trim_start().starts_with('#');
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    text.len() - lines.rev().take_while(attached).map(str::len).sum::<usize>()
}

fn text_to_edit(path: &Path) -> Result<String> {
    Ok(file::read(path)?.unwrap_or_else(|| file::DOCUMENTED.into()))
}

/// Replaces the file in one step, so a full disk cannot leave half of it. A link is followed.
/// Only its owner can read the new file.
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
