//! Shortens a long conversation, between turns and with a background model if there is one.

use tokio::sync::Mutex;

use super::history::{self, Exchange, History};
use super::prompt;
use crate::config::chat::Work;
use crate::llm::{Message, Prompt};
use crate::say;
use crate::tools::Context;

/// If this fails, the next prompt only leaves out more of the oldest exchanges.
pub async fn condense(history: &Mutex<History>, Context { settings, world, .. }: &Context) {
    let has_its_own = settings.models.iter().any(|model| model.does(Work::Background));
    let work = if has_its_own { Work::Background } else { Work::Conversation };
    let budget = prompt::context(settings, Work::Conversation) / 5;
    let (last, text) = {
        let history = history.lock().await;
        let mut room = prompt::context(settings, work) / 2;
        let fits = |exchange: &&Exchange| {
            let fits = room > 0;
            room = room.saturating_sub(history::tokens(&exchange.messages));
            fits
        };
        let older: Vec<&Exchange> = history.overflow(budget).iter().take_while(fits).collect();
        let Some(last) = older.last() else { return };
        let lines = older.iter().flat_map(|exchange| &exchange.messages).map(line);
        (
            last.turn,
            [history.summary.clone()].into_iter().chain(lines).collect::<Vec<_>>().join("\n"),
        )
    };
    let prompt = Prompt {
        system: say!("prompt-summarise"),
        messages: vec![Message::User(text.trim().into())],
        tools: vec![],
    };
    match world.ladder.answer(&settings.models, work, &prompt, &mut drop).await {
        Ok(answer) if !answer.text.trim().is_empty() => {
            let summary = answer.text.trim();
            history.lock().await.condense(
                last,
                summary[..summary.floor_char_boundary(history::bytes_in(budget / 2))].into(),
            );
        }
        Ok(_) => {}
        Err(failure) => tracing::warn!("cannot summarise the conversation: {}", failure.describe()),
    }
}

fn line(message: &Message) -> String {
    match message {
        Message::User(text) => format!("User: {text}"),
        Message::Picture(_) => String::new(),
        Message::Model(answer) => format!("Assistant: {}", answer.text),
        Message::Result { name, content, .. } => format!("{name}: {content}"),
    }
}
