//! Files that the user writes.

use std::path::Path;

use jarvis::config::{edit, file};
use jarvis::extensions::skills::bundle::Bundle;
use jarvis::memory::transfer;
use jarvis::store::Store;
use jarvis::user_files::Instructions;
use serde_json::json;

use crate::wait;

/// `text` as some editors would save it, unless it already has their marks.
fn from_windows(text: &str) -> Option<String> {
    (!text.contains(['\r', '\u{feff}'])).then(|| format!("\u{feff}{}", text.replace('\n', "\r\n")))
}

pub fn front_matter(text: &str) {
    let read = |text: &str| {
        let file = Instructions::parse(text).ok()?;
        Some((file.line("description", 200).ok(), file.body))
    };
    let plain = read(text);
    assert!(from_windows(text).is_none_or(|text| read(&text) == plain));
}

/// A skill's `plugin.toml`, whose tools are checked as a plugin's are. One that is accepted can be
/// reviewed, and is the same once it has been written out as a model's is.
pub fn manifest(text: &str) {
    let skill = "---\nname: tea\ndescription: Brews.\n---\nBrew.";
    let files = [("SKILL.md", skill), ("plugin.toml", text), ("main.py", "")];
    let bundle = Bundle::from_iter(files.map(|(name, text)| (name.into(), text.into())));
    let Ok(bundle) = bundle.checked() else { return };
    assert!(!bundle.summary().unwrap().contains(char::is_control));
    bundle.review().unwrap();

    let manifest = bundle.manifest().unwrap().unwrap();
    let description = &manifest.tools[0].description;
    if let Ok(again) = Bundle::compose("tea", description, "Brew.", String::new(), manifest.clone())
    {
        assert_eq!(json!(again.manifest().unwrap()), json!(manifest));
        assert_eq!(again.skill().unwrap().instructions, "Brew.");
    }
}

/// Changing one setting keeps the others.
pub fn settings(text: &str) {
    let read = |text: &str| file::parse(text, Path::new("config.toml")).ok();
    let Some(mut settings) = read(text) else { return };
    assert!(from_windows(text).is_none_or(|text| read(&text).is_some()));
    edit::entries(&settings);

    let saved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&saved, text).unwrap();
    let changed = edit::with_setting(saved.path(), "clock.hours", "24").unwrap();
    settings.clock.hours = 24;
    assert_eq!(read(&changed), Some(settings));
}

/// What has been imported can be exported, and is then known when it comes again.
pub fn import(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let (given, exported) = (folder.path().join("given"), folder.path().join("exported"));
    std::fs::write(&given, bytes).unwrap();
    let Some(items) = transfer::read(&given).ok().filter(|items| !items.is_empty()) else { return };
    let again = wait(Store::in_memory().unwrap().with(move |db| {
        transfer::import(db, &items)?;
        transfer::export(db, &exported).unwrap();
        transfer::import(db, &transfer::read(&exported).unwrap())
    }));
    assert_eq!(again, Ok(0));
}
