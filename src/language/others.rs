//! The languages other than English that have files, and which one replies are worded in.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use super::Fill;
use super::phrasebook::Phrasebook;
use crate::config::language::Language;

macro_rules! files {
    ($($code:literal),*) => {
        [$(Files {
            code: $code,
            commands: include_str!(concat!("../../languages/", $code, "/commands.toml")),
            replies: include_str!(concat!("../../languages/", $code, "/replies.ftl")),
            phrasebook: OnceLock::new(),
            bundle: OnceLock::new(),
        }),*]
    };
}

/// Each is parsed at its first use.
pub(super) static OTHERS: [Files; 3] = files!["de", "es", "fr"];

pub(super) struct Files {
    pub code: &'static str,
    commands: &'static str,
    pub replies: &'static str,
    phrasebook: OnceLock<Phrasebook>,
    bundle: OnceLock<FluentBundle<FluentResource>>,
}

tokio::task_local! {
    static CURRENT: Language;
}

/// The language that [`say!`](crate::say) words replies in. It is English unless it has been set.
pub fn current() -> Language {
    CURRENT.try_with(|language| *language).unwrap_or_default()
}

/// Has `work` word its replies in `language`.
pub fn with<T>(language: Language, work: impl FnOnce() -> T) -> T {
    CURRENT.sync_scope(language, work)
}

/// The same for work that waits. Tasks that it spawns are back in English.
pub fn during<Work: Future>(language: Language, work: Work) -> impl Future<Output = Work::Output> {
    CURRENT.scope(language, work)
}

fn files(language: Language) -> Option<&'static Files> {
    OTHERS.iter().find(|files| files.code == language.code())
}

/// The commands of a language other than English, if it has any.
pub fn phrasebook(language: Language) -> Option<&'static Phrasebook> {
    let files = files(language)?;
    Some(files.phrasebook.get_or_init(|| Phrasebook::load(files.code, files.commands)))
}

/// A message in the current language, unless that is English or lacks it.
pub(super) fn translated(key: &str, values: &FluentArgs) -> Option<String> {
    let files = files(current())?;
    let bundle = files.bundle.get_or_init(|| super::replies::bundle(files.code, files.replies));
    let pattern = bundle.get_message(key)?.value()?;
    Some(bundle.format_pattern(pattern, Some(values), &mut vec![]).into())
}

/// A piece of wording that English has code for, and each other language a message.
pub(super) fn worded<const N: usize>(
    key: &str,
    values: [(&'static str, u32); N],
) -> Option<String> {
    translated(key, &values.into_iter().map(|(name, value)| (name, Fill::from(value))).collect())
}
