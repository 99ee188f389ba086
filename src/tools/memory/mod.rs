//! Facts and preferences, and whether anything is stored at all.

mod forget;
mod recall;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::forget::bring_back;
use super::Effect::{Irreversible, Reads, Reversible};
use super::undo::Reversal;
use super::{Attempt, Caller, Context, Detail, Nothing, Outcome, Tool, ask, done, fail};
use crate::language::wording;
use crate::memory::facts::{self, Fact};
use crate::memory::{Item, Kind, Origin, Span, USER, rows};
use crate::say;
use crate::store::Id;

pub fn tools() -> Vec<Tool> {
    let remember = |given, context| learn(Kind::Fact, given, context);
    let prefer = |given, context| learn(Kind::Preference, given, context);
    vec![
        Tool::new(
            "memory.remember",
            Reversible,
            "Remembers a fact that the user has stated.",
            remember,
        ),
        Tool::new(
            "memory.prefer",
            Reversible,
            "Keeps the user's wish about the style or length of your answers.",
            prefer,
        ),
        Tool::new(
            "memory.recall",
            Reads,
            "Looks up facts about the user, earlier conversations, and the user's documents.",
            recall::recall,
        ),
        Tool::new("memory.recap", Reads, "Reads out the latest saved summary.", recall::recap),
        Tool::new(
            "memory.forget",
            Reversible,
            "Deletes one of the user's saved facts or preferences.",
            forget::forget,
        ),
        Tool::new(
            "memory.erase",
            Irreversible,
            "Erases for good all memory of a subject or a time.",
            forget::erase,
        ),
        Tool::new("memory.pause", Reversible, "Goes off the record.", pause),
        Tool::new("memory.resume", Reversible, "Goes back on the record.", resume),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Statement {
    /// In the user's own words, such as "my sister is Ann".
    text: Option<String>,
}

async fn learn(kind: Kind, Statement { text }: Statement, context: Context) -> Attempt {
    let text = wording::one_line(&text.unwrap_or_default());
    let (text, memory) = (text.trim_end_matches(['.', '!']), &context.world.memory);
    if context.off_the_record {
        return Err(fail(say!("is-off-the-record")));
    } else if text.is_empty() {
        return Err(ask(Detail::Text, say!("ask-fact")));
    } else if text.len() > facts::LONGEST {
        return Err(fail(say!("fact-too-long", bytes = facts::LONGEST)));
    } else if context.caller == Caller::Model
        && !facts::is_grounded(text, &context.exposure.user_said)
    {
        return Err(fail(say!("not-the-users-words")));
    }
    let item = Item::new(kind, Origin::Told, USER, context.now.to_utc(), text);
    let Some((item, replaced)) = memory.learn(item, memory.epoch()).await? else {
        return Ok(done(say!("known-already")));
    };
    let old: Vec<String> =
        replaced.into_iter().map(|old| facts::said_back(&Fact::new(old).value)).collect();
    let (count, old) = (old.len(), wording::all_of(&old));
    let reply = match kind {
        Kind::Fact => say!("remembered", fact = facts::said_back(text), count = count, old = old),
        _ => say!("preferred", wish = text),
    };
    Ok(done(reply).undone_by(Reversal::Learnt(item.id)))
}

/// Takes back the storing of a fact. Absent if that has been replaced or forgotten since.
pub async fn unlearn(id: Id, context: &Context) -> Result<Option<Attempt>, Outcome> {
    let withdraw = move |db: &rusqlite::Connection| {
        let item = rows::get(db, id)?.filter(|item| !item.is_replaced());
        item.map(|item| facts::withdraw(db, &item)).transpose()
    };
    Ok(context.world.memory.change(withdraw).await?.map(|_| Ok(done(String::new()))))
}

async fn pause(_: Nothing, context: Context) -> Attempt {
    let saved = context.world.memory.set_off_the_record(true).await;
    Ok(done(if saved.is_ok() {
        say!("went-off-the-record")
    } else {
        say!("off-the-record-for-now")
    }))
}

async fn resume(_: Nothing, context: Context) -> Attempt {
    context.world.memory.set_off_the_record(false).await?;
    Ok(done(say!("back-on-the-record")))
}

/// The time that a `when` argument names.
pub fn span(when: Option<&str>, context: &Context) -> Result<Option<Span>, Outcome> {
    let read = |when| {
        Span::parse(when, context.now).ok_or_else(|| fail(say!("not-a-past-time", when = when)))
    };
    when.filter(|when| !when.trim().is_empty()).map(read).transpose()
}
