//! Reads a sentence in the light of the turn before it.

use super::grammar::{Clause, ENGLISH};
use super::{Command, Reading, with_reader};
use crate::language::When;
use crate::tools::{Arguments, CHANGED, Call, Detail};

/// `call` with the `detail` that it lacked, if `reading` is an answer and not a new request.
pub fn complete(mut call: Call, detail: Detail, reading: &Reading) -> Option<Call> {
    if detail == Detail::Dictation {
        // "Start dictation" is now a misheard "stop dictation".
        let is_over = reading.commands.iter().any(|command| command.name() == call.tool);
        call.arguments
            .extend([("text".into(), reading.text.clone().into()), ("end".into(), is_over.into())]);
        return (reading.commands != [Command::Stop]).then_some(call);
    }
    let mut answer = with_reader(reading.english(), |reader| {
        let clause = Clause::new(reader, reader.sentence.all());
        let is_request = match (&reading.commands[..], detail) {
            ([Command::Stop | Command::Dismiss | Command::Repeat], _) => true,
            // "The 5 minute timer" starts one, unless Jarvis has just asked which.
            (_, Detail::Timer | Detail::Sum) => false,
            ([Command::Call(new)], Detail::Text) if new.tool == call.tool && reading.exact => true,
            ([], _) | (_, Detail::Text) => clause.is_question(),
            ([Command::Call(new)], Detail::Routine) if new.tool == "alarm.set" => false,
            _ => reading.exact || clause.is_question(),
        };
        clause.answer(detail).filter(|_| !is_request)
    })?;
    // "Friday" ... "At what time?" ... "Five."
    let field = if detail == Detail::NewTime { "to" } else { "when" };
    if let (Some(old), Some(new)) = (call.arguments.get(field), answer.get_mut(field)) {
        let both = format!("{} {}", old.as_str()?, new.as_str()?);
        if When::parse(&both).is_some() {
            *new = both.into();
        }
    }
    call.arguments.extend(answer);
    Some(call)
}

/// Whether `reading` is a clear yes or a clear no.
pub fn consent(reading: &Reading) -> Option<bool> {
    // "Yes?" is no answer.
    with_reader(reading.english(), |reader| {
        Clause::new(reader, reader.sentence.all()).answer(Detail::Confirmation)?["yes"].as_bool()
    })
    .filter(|_| !reading.text.contains('?'))
}

/// What `reading` means just after a call of `tool` about `subject`, if that makes a difference.
pub fn follow_up(tool: &str, subject: &Arguments, reading: &Reading) -> Option<Vec<Call>> {
    // A sentence that says in full what it wants needs no help from the last one.
    let says_it_all = |command: &Command| match command {
        Command::Call(call) => !call.arguments.is_empty(),
        other => *other == Command::Stop,
    };
    if reading.exact && reading.commands.iter().any(says_it_all) {
        return None;
    }
    with_reader(reading.english(), |reader| {
        let clause = Clause::new(reader, reader.sentence.all());
        let mut fitting = ENGLISH.follow_ups.iter().filter(|entry| {
            entry.after.iter().any(|start| tool.starts_with(start))
                && entry.needs.as_ref().is_none_or(|field| subject.contains_key(field))
        });
        let (entry, said) =
            fitting.find_map(|entry| Some((entry, clause.fields(&entry.sentences.0)?)))?;
        let (last, first) = entry.commands.split_last()?;
        let mut arguments =
            if last.starts_with("assistant.") { Arguments::new() } else { subject.clone() };
        arguments.remove(CHANGED);
        arguments.extend(said);
        let first =
            first.iter().map(|tool| Call { tool: tool.clone(), arguments: Arguments::new() });
        Some(first.chain([Call { tool: last.clone(), arguments }]).collect())
    })
}
