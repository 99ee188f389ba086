//! Turns a sentence into commands, with no language model. The sentences are in `languages/`.

mod context;
mod grammar;
mod hints;
mod interpreter;
mod paraphrase;
mod phrases;
pub mod router;
mod small_talk;
#[cfg(test)]
mod tests;

pub use self::context::{complete, consent, follow_up};
pub use self::hints::expectations;
pub use self::interpreter::{Interpreter, Reading};
pub use self::phrases::Phrases;
pub use self::small_talk::without_a_model;
use crate::language::{Reader, Sentence};
use crate::tools::Call;

/// More than anyone says in one turn. A longer text is not searched.
const MOST_WORDS: usize = 100;

/// What a sentence asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Fall silent.
    Stop,
    /// Nothing: "never mind", "thank you".
    Dismiss,
    /// Say the last thing again.
    Repeat,
    /// Run a tool.
    Call(Call),
}

impl Command {
    /// Its name, as `area.verb`.
    pub fn name(&self) -> &str {
        match self {
            Self::Stop => "assistant.stop",
            Self::Dismiss => "assistant.dismiss",
            Self::Repeat => "assistant.repeat",
            Self::Call(call) => &call.tool,
        }
    }

    /// Its call, if it runs a tool.
    pub fn into_call(self) -> Option<Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }
}

impl From<Call> for Command {
    fn from(call: Call) -> Self {
        let own = [Self::Stop, Self::Dismiss, Self::Repeat];
        own.into_iter().find(|own| own.name() == call.tool).unwrap_or(Self::Call(call))
    }
}

/// Loads the data files now, rather than at their first use.
pub fn warm_up() {
    Interpreter::default().read("set an alarm");
    (expectations().short_commands)(Default::default());
    std::sync::LazyLock::force(&paraphrase::ENGLISH);
}

fn with_reader<T>(text: &str, read: impl FnOnce(&Reader) -> Option<T>) -> Option<T> {
    let sentence = Sentence::new(text);
    (1..=MOST_WORDS).contains(&sentence.words.len()).then(|| read(&Reader::new(&sentence)))?
}
