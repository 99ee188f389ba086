//! Reading and writing the clipboard, and having a model work on what it holds.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{PATIENCE, cannot, session};
use crate::desktop::abilities::Ability;
use crate::desktop::{Session, clipboard, eventually};
use crate::language::wording;
use crate::llm::{Message, marked};
use crate::say;
use crate::tools::outcome::{done, fail};
use crate::tools::undo::Reversal;
use crate::tools::{Attempt, Context, Effect, Nothing, Outcome, Status, Tool, translate};

const LONGEST_SAID: usize = 400;

pub fn tools() -> Vec<Tool> {
    let all = [
        Tool::new(
            "clipboard.read",
            Effect::Reads,
            "Reads the text that the user has copied.",
            read,
        )
        .quoting(),
        Tool::new("clipboard.write", Effect::Reversible, "Copies a text to the clipboard.", write),
        Tool::new(
            "clipboard.explain",
            Effect::Reads,
            "Translates, summarises or explains what was copied.",
            explain,
        )
        .quoting(),
        Tool::new(
            "clipboard.fix",
            Effect::Reversible,
            "Corrects the spelling and grammar of what was copied.",
            fix,
        ),
    ];
    all.map(|tool| tool.needing(Ability::Clipboard)).into()
}

async fn copied(session: &Session) -> Result<String, Outcome> {
    let text = clipboard::read(session).await.map_err(cannot)?;
    Some(text).filter(|text| !text.trim().is_empty()).ok_or_else(|| fail(say!("clipboard-empty")))
}

async fn read(_: Nothing, context: Context) -> Attempt {
    let text = copied(&session(&context).await?).await?;
    let outcome = done(say!("clipboard-holds", text = wording::short_line(&text, LONGEST_SAID)));
    Ok(if text.len() > LONGEST_SAID { outcome.with_data(text) } else { outcome })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Text {
    text: String,
}

async fn write(Text { text }: Text, context: Context) -> Attempt {
    replace(&session(&context).await?, text, say!("clipboard-written"), &context).await
}

async fn replace(session: &Session, text: String, reply: String, context: &Context) -> Attempt {
    let old = clipboard::read(session).await.ok();
    clipboard::write(session, &text).await.map_err(cannot)?;
    let seen = eventually(PATIENCE, || async {
        clipboard::read(session).await.ok().filter(|now| *now == text)
    })
    .await;
    seen.ok_or_else(|| Status::Unverified.saying(say!("clipboard-unseen")))?;
    *context.world.clipboard.lock().expect("nothing panics with it") = old.map(|old| (old, text));
    Ok(done(reply).undone_by(Reversal::Clipboard))
}

/// Absent if something else has been copied since.
pub async fn put_back(context: &Context) -> Option<Attempt> {
    let (old, new) = context.world.clipboard.lock().expect("nothing panics with it").take()?;
    let session = session(context).await.ok()?;
    clipboard::read(&session).await.ok().filter(|now| *now == new)?;
    Some(replace(&session, old, String::new(), context).await)
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum How {
    Translate,
    Summarise,
    Explain,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Explanation {
    how: How,
    /// To translate into. The default is English.
    language: Option<String>,
}

async fn explain(Explanation { how, language }: Explanation, context: Context) -> Attempt {
    let text = marked(&copied(&session(&context).await?).await?);
    let order = say!(
        "prompt-clipboard",
        how = format!("{how:?}"),
        language = language.unwrap_or("English".into())
    );
    Ok(done(
        translate::consult(order, vec![Message::User(text)], &context.settings.models, &context)
            .await?,
    ))
}

async fn fix(_: Nothing, context: Context) -> Attempt {
    let session = session(&context).await?;
    let text = vec![Message::User(copied(&session).await?)];
    let fixed =
        translate::consult(say!("prompt-fix"), text, &context.settings.models, &context).await?;
    replace(&session, fixed, say!("clipboard-fixed"), &context).await
}
