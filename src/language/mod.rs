//! Reads and writes the user's language. Its words are in `languages/`, not here.

mod duration;
pub mod household;
mod lexicon;
mod numbers;
mod others;
pub mod passages;
mod pattern;
mod phrasebook;
mod reader;
mod replies;
mod sentence;
mod slots;
mod when;
pub mod wording;

pub use self::lexicon::{ENGLISH, Lexicon};
pub use self::others::{current, during, phrasebook, with};
pub use self::pattern::{Pattern, Rules};
pub use self::reader::{Fields, Match, Reader};
pub use self::replies::{Fill, reply};
pub use self::sentence::{Sentence, fold, plain_words};
pub use self::when::{Half, Part, Period, TimeOfDay, Week, When};

/// A message in the [`current`] language or else in English, with a value for each of its variables.
#[macro_export]
macro_rules! say {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::language::reply($key, [$((stringify!($name), $crate::language::Fill::from($value))),*])
    };
}

/// The whole of `text` as a slot of this `kind`, such as a sum or a moment.
pub fn read<T: serde::de::DeserializeOwned>(kind: &str, text: &str) -> Option<T> {
    let sentence = Sentence::new(text);
    serde_json::from_value(Reader::new(&sentence).slot(kind, sentence.all())?).ok()
}
