//! One request to one model, from the prompt to the end of its stream.

use std::time::Duration;

use futures_util::StreamExt;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::draft::Draft;
use super::wire::Wire;
use super::{Answer, Fault, Message, Prompt, Server, frames};
use crate::config::chat::ToolStyle;

/// How long a server that has said that it is done is given to close its stream.
const CLOSING: Duration = Duration::from_secs(2);

/// How long a server is waited for.
#[derive(Clone, Copy)]
pub struct Deadlines {
    pub first_token: Duration,
    pub next_token: Duration,
    pub total: Duration,
}

impl Deadlines {
    /// A local server may have to load its model, then read the prompt on a slow processor.
    pub fn usual(hosted: bool) -> Self {
        let seconds = if hosted { [30, 20, 120] } else { [180, 60, 600] };
        let [first_token, next_token, total] = seconds.map(Duration::from_secs);
        Self { first_token, next_token, total }
    }
}

/// The answer of `server` to `prompt`. Its words go to `speak` as they come.
pub async fn ask(
    server: &Server<'_>,
    prompt: &Prompt,
    style: ToolStyle,
    deadlines: Deadlines,
    speak: &mut (dyn FnMut(String) + Send),
) -> Result<Answer, Fault> {
    let wire = Wire::new(server.model, prompt);
    let body = server.protocol.body(server.model, &wire.outgoing(style));
    let mut draft = Draft::new(&wire, speak);
    stream(server, &body, deadlines, &mut draft).await?;
    let answer = draft.finish();
    // A model may have nothing to add to a result, but a person is owed an answer.
    match answer == Answer::default() && matches!(prompt.messages.last(), Some(Message::User(_))) {
        true => Err(Fault::Empty),
        false => Ok(answer),
    }
}

async fn stream(
    server: &Server<'_>,
    body: &Value,
    deadlines: Deadlines,
    draft: &mut Draft<'_>,
) -> Result<(), Fault> {
    let end = Instant::now() + deadlines.total;
    let after = |wait| end.min(Instant::now() + wait);
    let mut due = after(deadlines.first_token);
    let response = timeout_at(due, server.chat(body)).await.map_err(|_| Fault::Slow)??;
    let mut events = frames::events(response, server.protocol.framing());
    loop {
        let next = timeout_at(due, events.next()).await.unwrap_or(Some(Err(Fault::Slow)));
        let data = match next.unwrap_or(Err(Fault::Outage)) {
            Ok(data) => data,
            Err(_) if draft.complete => return Ok(()),
            Err(fault) => return Err(fault),
        };
        let event: Value = match data.trim() {
            "" => continue,
            "[DONE]" => return Ok(()),
            data => serde_json::from_str(data).map_err(|error| match error.is_eof() {
                true => Fault::Outage,
                false => Fault::Unreadable,
            })?,
        };
        Fault::in_event(&event).map_or(Ok(()), Err)?;
        let (tokens, was_thinking) = (draft.tokens(), draft.is_thinking);
        server.protocol.read(&event, draft);
        if draft.is_too_long() {
            return Err(Fault::AnswerTooLong);
        }
        // Pings and empty events put off no deadline.
        if draft.complete {
            due = due.min(after(CLOSING));
        } else if draft.is_thinking {
            due = end;
        } else if was_thinking || draft.tokens() > tokens {
            due = after(deadlines.next_token);
        }
    }
}
