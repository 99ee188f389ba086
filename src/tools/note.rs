//! Notes: a few words to keep.

use chrono::{DateTime, Local, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::undo::Reversal;
use super::{Attempt, Context, Detail, Effect, Tool, ask, done, fail, names};
use crate::language::wording;
use crate::say;
use crate::store::{Id, Record};

pub(super) const MOST_NOTES: usize = 10_000;
pub(super) const LONGEST_NOTE: usize = 10_000;
const READ_AT_ONCE: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub(super) id: Id,
    pub(super) text: String,
    pub(super) taken: DateTime<Utc>,
}

impl Record for Note {
    const TABLE: &'static str = "notes";

    fn id(&self) -> Id {
        self.id
    }
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("note.add", Effect::Reversible, "Takes a note.", add),
        Tool::new(
            "note.show",
            Effect::Reads,
            "Reads the latest notes, or those on a subject.",
            show,
        ),
        Tool::new("note.delete", Effect::Reversible, "Deletes notes.", delete),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewNote {
    /// Its words.
    text: Option<String>,
}

async fn add(NewNote { text }: NewNote, context: Context) -> Attempt {
    let text = text.filter(|text| !text.trim().is_empty());
    let text = text.ok_or_else(|| ask(Detail::Text, say!("ask-note")))?;
    let mut draft = context.world.notes.draft().await;
    if context.world.notes.count() >= MOST_NOTES || text.len() > LONGEST_NOTE {
        return Err(fail(say!("note-limits", notes = MOST_NOTES, bytes = LONGEST_NOTE)));
    }
    let (id, reply) = (draft.new_id(), say!("noted", text = wording::sentence(&text)));
    draft.put(Note { id, text, taken: context.now.to_utc() });
    Ok(done(reply).undone_by(Reversal::Notes(draft.commit().await?)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Choice {
    /// Words that the note holds.
    about: Option<String>,
    /// Whether only the latest is meant.
    #[serde(default)]
    last: bool,
    /// Whether every one that fits is meant.
    #[serde(default)]
    all: bool,
}

impl Choice {
    /// Newest first.
    fn among(&self, context: &Context) -> Result<Vec<Note>, String> {
        let fits = |note: &Note| {
            self.about.as_ref().is_none_or(|about| names::mentions(&note.text, about))
        };
        let notes = context.world.notes.select(fits).into_iter().rev();
        match (notes.len(), &self.about) {
            (0, None) => Err(say!("no-notes")),
            (0, Some(about)) => Err(say!("no-notes-about", about = about)),
            _ => Ok(notes.take(if self.last { 1 } else { usize::MAX }).collect()),
        }
    }
}

async fn show(choice: Choice, context: Context) -> Attempt {
    let (notes, today) = (choice.among(&context).map_err(done)?, context.now.date_naive());
    let most = if choice.all { usize::MAX } else { READ_AT_ONCE };
    let read = |note: &Note| {
        let day = wording::day(note.taken.with_timezone(&Local).date_naive(), today);
        wording::capitalised(&say!("note", day = day, text = wording::sentence(&note.text)))
    };
    let more = (notes.len() > most).then(|| say!("older-notes", count = notes.len() - most));
    Ok(done(notes.iter().take(most).map(read).chain(more).collect::<Vec<_>>().join(" ")))
}

async fn delete(choice: Choice, context: Context) -> Attempt {
    let mut draft = context.world.notes.draft().await;
    let notes = choice.among(&context).map_err(fail)?;
    if notes.len() > 1 && !choice.all {
        return Err(fail(say!("several-notes", count = notes.len())));
    }
    notes.iter().for_each(|note| draft.remove(note.id));
    let reply =
        say!("notes-deleted", count = notes.len(), text = wording::sentence(&notes[0].text));
    Ok(done(reply).undone_by(Reversal::Notes(draft.commit().await?)))
}
