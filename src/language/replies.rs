//! Everything that Jarvis says, from `replies.ftl`.

use std::sync::LazyLock;

pub use fluent_bundle::FluentValue as Fill;
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

const SOURCE: &str = concat!(
    include_str!("../../languages/en/replies.ftl"),
    include_str!("../../languages/en/chat.ftl"),
    include_str!("../../languages/en/models.ftl"),
    include_str!("../../languages/en/web.ftl"),
    include_str!("../../languages/en/extensions.ftl"),
    include_str!("../../languages/en/tasks.ftl"),
    include_str!("../../languages/en/memory.ftl"),
    include_str!("../../languages/en/panels.ftl"),
    include_str!("../../languages/en/desktop.ftl"),
    include_str!("../../languages/en/connections.ftl"),
    include_str!("../../languages/en/browser.ftl"),
    include_str!("../../languages/en/engines.ftl"),
);

static REPLIES: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| bundle("en", SOURCE));

pub(super) fn bundle(code: &str, source: &str) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new_concurrent(vec![code.parse().expect("it is a language")]);
    // The marks are for mixing directions of script on a screen, and would reach the voice.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(source.into()).expect("the tests load this file");
    bundle.add_resource(resource).expect("no message is there twice");
    bundle
}

/// What [`say!`](crate::say) calls. A test holds each use of that to the file.
pub fn reply<const N: usize>(key: &str, values: [(&'static str, Fill); N]) -> String {
    let values = FluentArgs::from_iter(values);
    if let Some(reply) = super::others::translated(key, &values) {
        return reply;
    }
    let pattern = REPLIES.get_message(key).and_then(|message| message.value());
    let pattern = pattern.unwrap_or_else(|| panic!("there is no reply called {key}"));
    REPLIES.format_pattern(pattern, Some(&values), &mut vec![]).into()
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::path::Path;

    use regex::Regex;

    use super::*;

    fn source_code(folder: &Path) -> String {
        let read = |path: &Path| match path.is_dir() {
            true => source_code(path),
            false => std::fs::read_to_string(path).unwrap_or_default(),
        };
        folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    /// The names that are given values at the top level of a macro's arguments.
    fn names(arguments: &str) -> BTreeSet<String> {
        let mut depth = 0;
        let mut top = String::new();
        for sign in arguments.chars() {
            depth += i32::from("([{".contains(sign)) - i32::from(")]}".contains(sign));
            match depth {
                -1 => break,
                0 => top.push(sign),
                _ => {}
            }
        }
        Regex::new(r",\s*(\w+) = ")
            .unwrap()
            .captures_iter(&top)
            .map(|name| name[1].into())
            .collect()
    }

    /// The variables of each message.
    fn messages(source: &str) -> BTreeMap<String, BTreeSet<String>> {
        let variable = Regex::new(r"\$(\w+)").unwrap();
        let message = Regex::new(r"(?m)^([\w-]+) =(.*(?:\n+[ }].*)*)").unwrap();
        message
            .captures_iter(source)
            .map(|found| {
                (
                    found[1].into(),
                    variable.captures_iter(&found[2]).map(|name| name[1].into()).collect(),
                )
            })
            .collect()
    }

    #[test]
    fn each_language_has_the_same_replies_with_only_the_variables_of_the_english() {
        let (english, others) = (messages(SOURCE), &crate::language::others::OTHERS);
        for files in others {
            bundle(files.code, files.replies);
            let own = messages(files.replies);
            assert!(own.keys().eq(messages(others[0].replies).keys()), "{}", files.code);
            for (key, variables) in own.iter().filter(|(key, _)| !key.starts_with("worded-")) {
                assert!(
                    english.get(key).is_some_and(|known| variables.is_subset(known)),
                    "{} {key}",
                    files.code
                );
            }
        }
    }

    #[test]
    fn every_reply_is_used_and_every_use_fills_its_variables() {
        LazyLock::force(&REPLIES);
        let messages = messages(SOURCE);
        let code = source_code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let mut unused: BTreeSet<_> = messages.keys().collect();
        for used in Regex::new(r#"say!\(\s*"([\w-]+)""#).unwrap().captures_iter(&code) {
            let (key, rest) = (used[1].to_owned(), &code[used.get(0).unwrap().end()..]);
            assert_eq!(Some(&names(rest)), messages.get(&key), "{key}");
            unused.remove(&key);
        }
        assert_eq!(unused, BTreeSet::new());
    }
}
