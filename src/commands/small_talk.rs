//! What Jarvis says to a sentence that is no command, when it has no chat model.

use super::grammar::{Clause, ENGLISH};
use super::{Reading, with_reader};
use crate::language::household;
use crate::say;
use crate::tools::{Outcome, Status};

/// A greeting, some help, or the reason that nothing was done.
pub fn without_a_model(reading: &Reading) -> Outcome {
    let entry = with_reader(reading.english(), |reader| {
        let clause = Clause::new(reader, reader.sentence.all());
        let mut entries = ENGLISH.small_talk.iter();
        let entry = entries.find(|entry| clause.find(&entry.sentences.0).is_some())?;
        (!entry.unless.as_deref().is_some_and(household::has)).then_some(entry)
    });
    let Some(entry) = entry else { return Status::Failed.saying(say!("not-a-command")) };
    let status = if entry.refuses { Status::Failed } else { Status::Done };
    status.saying(say!("small-talk", topic = &entry.topic))
}
