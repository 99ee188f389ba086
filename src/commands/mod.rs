//! Turns a sentence into a command, with no language model. The sentences are in `en.toml`.

mod duration;
mod grammar;
mod pattern;
#[cfg(test)]
mod tests;
mod words;

use self::grammar::ENGLISH;
use crate::hearing::{Ending, Expectations};
use crate::tools::{Call, Detail};

/// No command is longer, so a longer text is not searched.
const MOST_WORDS: usize = 40;

/// What a sentence asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Fall silent.
    Stop,
    /// Nothing: "never mind", "thank you".
    Dismiss,
    /// Run a tool.
    Call(Call),
}

impl Command {
    /// Its name, as `area.verb`.
    pub fn name(&self) -> &str {
        match self {
            Self::Stop => "assistant.stop",
            Self::Dismiss => "assistant.dismiss",
            Self::Call(call) => &call.tool,
        }
    }
}

/// The command that the whole of `sentence` is, if it is one.
pub fn understand(sentence: &str) -> Option<Command> {
    let (name, arguments) = ENGLISH.command(&short(sentence)?)?;
    let own = [Command::Stop, Command::Dismiss].into_iter().find(|command| command.name() == name);
    Some(own.unwrap_or_else(|| Command::Call(Call { tool: name.into(), arguments })))
}

/// `call` with the `detail` that it lacked, if `sentence` gives it.
pub fn complete(mut call: Call, detail: Detail, sentence: &str) -> Option<Command> {
    call.arguments.extend(ENGLISH.answer(detail, &short(sentence)?)?);
    Some(Command::Call(call))
}

/// What hearing should know of the commands.
pub fn expectations() -> Expectations {
    Expectations {
        ending,
        is_command: |sentence| understand(sentence).is_some(),
        examples: &ENGLISH.examples,
    }
}

/// How likely it is that the user has more to say after `sentence`.
fn ending(sentence: &str) -> Ending {
    let words = words::words(sentence);
    if words.last().is_some_and(|last| ENGLISH.leaves_unfinished(last)) {
        return Ending::Unfinished;
    }
    match understand(sentence) {
        Some(Command::Stop) => Ending::Complete,
        Some(Command::Call(call)) if call.tool != "timer.start" => Ending::Complete,
        Some(Command::Call(call)) if call.arguments.contains_key("seconds") => Ending::Extensible,
        // "Okay" and "cancel" dismiss, but more often they open a longer sentence.
        _ => Ending::Unknown,
    }
}

fn short(sentence: &str) -> Option<Vec<String>> {
    Some(words::words(sentence)).filter(|words| words.len() <= MOST_WORDS)
}
