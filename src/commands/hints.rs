//! Tells hearing what commands sound like.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use super::grammar::{Clause, ENGLISH, Exact};
use super::{Command, with_reader};
use crate::config::language::Language;
use crate::hearing::{Ending, Expectations};
use crate::language;
use crate::tools::{self, Effect, Gate};

/// Beyond this, a sentence gives the recogniser context enough.
const MOST_WORDS_IN_A_SHORT_COMMAND: usize = 3;
/// The areas and commands whose every change is recorded for "undo".
const UNDOABLE: [&str; 7] =
    ["timer.", "alarm.set", "reminder.", "list.", "note.", "volume.", "media."];

/// What hearing should know of the commands.
pub fn expectations() -> Expectations {
    static SHORT: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
        let entries =
            ENGLISH.commands.iter().filter(|entry| entry.command != Command::Dismiss.name());
        let mut all: Vec<_> = entries
            .filter(|entry| entry.needs.is_none())
            .flat_map(|entry| entry.sentences.0.sentences(MOST_WORDS_IN_A_SHORT_COMMAND))
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    });
    Expectations {
        ending: |sentence, language| match language::phrasebook(language) {
            None => ending(sentence),
            Some(book) => {
                match (book.translate(sentence), language::plain_words(sentence).last()) {
                    (Some(english), _) => ending(&english),
                    (None, Some(last)) if book.is_small(last) => Ending::Unfinished,
                    _ => Ending::Unknown,
                }
            }
        },
        is_command: |sentence, language| {
            let english = language::phrasebook(language).and_then(|book| book.translate(sentence));
            is_command(english.as_deref().unwrap_or(sentence))
        },
        will_do: |sentence, language| {
            let english =
                language::phrasebook(language).and_then(|book| book.translate_loosely(sentence));
            is_command(english.as_deref().unwrap_or(sentence))
        },
        examples: |language| match language::phrasebook(language) {
            Some(book) => book.examples(),
            None if language == Language::ENGLISH => &ENGLISH.examples,
            None => "",
        },
        alike: language::household::commands_like,
        short_commands: |language| {
            if language == Language::ENGLISH { &SHORT } else { short_in(language) }
        },
    }
}

/// Noise is often heard as "thanks", and so is "next".
fn is_command(sentence: &str) -> bool {
    exact(sentence).is_some_and(|found| found.entry.command != Command::Dismiss.name())
}

/// Every command of a few words in a language other than English, sorted.
fn short_in(language: Language) -> Short {
    static KNOWN: LazyLock<Mutex<HashMap<Language, Short>>> = LazyLock::new(Mutex::default);
    let Some(book) = language::phrasebook(language) else { return &[] };
    let list = || -> Short {
        let all = book.short_sentences().iter().map(|words| words.iter().map(String::as_str));
        let mut all: Vec<Vec<&str>> = all.map(Iterator::collect).collect();
        all.retain(|words| {
            book.translate(&words.join(" ")).is_some_and(|english| is_command(&english))
        });
        all.sort_unstable();
        all.dedup();
        all.leak()
    };
    KNOWN.lock().expect("nothing panics with it").entry(language).or_insert_with(list)
}

type Short = &'static [Vec<&'static str>];

fn exact(sentence: &str) -> Option<Exact> {
    with_reader(sentence, |reader| Clause::new(reader, reader.sentence.all()).exact())
}

/// How likely it is that the user has more to say after `sentence`.
pub(super) fn ending(sentence: &str) -> Ending {
    let words = language::Sentence::new(sentence).words;
    let found = exact(sentence).filter(|found| !found.entry.partial);
    match found {
        // "Stop" cannot be taken back, but neither can it wait.
        Some(found) if found.entry.command == Command::Stop.name() => Ending::Extensible,
        Some(found) if !found.open && can_be_taken_back(&found.entry.command) => Ending::Complete,
        Some(found) if !found.open => Ending::Unknown,
        _ if words.last().is_some_and(|last| language::ENGLISH.is("unfinished", last)) => {
            Ending::Unfinished
        }
        Some(found)
            if can_be_taken_back(&found.entry.command)
                && !["text", "steps", "topic", "about"]
                    .iter()
                    .any(|free| found.call.arguments.contains_key(*free)) =>
        {
            Ending::Extensible
        }
        _ => Ending::Unknown,
    }
}

/// Only such a command may run before the full pause has passed.
fn can_be_taken_back(command: &str) -> bool {
    static TOOLS: LazyLock<Gate> = LazyLock::new(tools::built_in);
    command == Command::Repeat.name()
        || TOOLS.effect(command) == Some(Effect::Reads)
        || UNDOABLE.iter().any(|start| command.starts_with(start))
}
