//! What Jarvis says to a sentence that is no command, when it has no chat model.

use super::grammar::{Clause, ENGLISH};
use super::{Reading, with_reader};
use crate::language::household;
use crate::say;
use crate::tools::{Outcome, Status};

/// The topics whose reply only says what to do instead.
const REFUSED: [&str; 4] = ["microphone", "home", "mail", "calendar"];

/// A greeting, some help, or the reason that nothing was done.
pub fn without_a_model(reading: &Reading) -> Outcome {
    let topic = with_reader(reading.english(), |reader| {
        let clause = Clause::new(reader, reader.sentence.all());
        let mut entries = ENGLISH.small_talk.iter();
        let entry = entries.find(|entry| clause.find(&entry.sentences.0).is_some())?;
        (!entry.unless.as_deref().is_some_and(household::has)).then_some(entry.topic.as_str())
    });
    match topic {
        None => Status::Failed.saying(say!("not-a-command")),
        Some(topic) if REFUSED.contains(&topic) => {
            Status::Failed.saying(say!("small-talk", topic = topic))
        }
        Some(topic) => Status::Done.saying(say!("small-talk", topic = topic)),
    }
}
