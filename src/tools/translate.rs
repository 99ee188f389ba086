//! Translation, by the user's chat model, in a prompt that holds nothing else and offers no tools.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Tool, done, fail};
use crate::config::chat::Work;
use crate::llm::{Message, Prompt};
use crate::say;

pub fn tools() -> Vec<Tool> {
    vec![Tool::new(
        "language.translate",
        Effect::Reads,
        "Translates a text into another language.",
        translate,
    )]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Translation {
    text: String,
    /// Such as "French".
    language: String,
}

async fn translate(Translation { text, language }: Translation, context: Context) -> Attempt {
    let models = &context.settings.models;
    if models.is_empty() {
        return Err(fail(say!("not-a-command")));
    }
    let prompt = Prompt {
        system: say!("prompt-translate", language = language),
        messages: vec![Message::User(text)],
        tools: vec![],
    };
    let answer = context.world.ladder.answer(models, Work::Conversation, &prompt, &mut drop).await;
    Ok(done(answer.map_err(|failure| fail(failure.describe()))?.text.trim().into()))
}
