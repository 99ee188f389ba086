//! Translation, by the user's chat model, in a prompt that holds nothing else and offers no tools.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Outcome, Tool, done, fail};
use crate::config::chat::{ModelSettings, Work};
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
    let order = say!("prompt-translate", language = language);
    Ok(done(consult(order, vec![Message::User(text)], &context.settings.models, &context).await?))
}

/// What one of `models` answers, given nothing else.
pub async fn consult(
    system: String,
    messages: Vec<Message>,
    models: &[ModelSettings],
    context: &Context,
) -> Result<String, Outcome> {
    if models.is_empty() {
        return Err(fail(say!("not-a-command")));
    }
    let prompt = Prompt { system, messages, tools: vec![] };
    let answer = context.world.ladder.answer(models, Work::Conversation, &prompt, &mut drop).await;
    Ok(answer.map_err(|failure| fail(failure.describe()))?.text.trim().into())
}
