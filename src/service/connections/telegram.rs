//! Telegram as a front end. A chat that is not paired gets no answer and has no effect.

use std::collections::HashMap;
use std::time::Duration;

use chrono::Utc;
use futures_util::future::join_all;
use tokio::sync::mpsc;

use super::{Backoff, forwarding, voice_note};
use crate::config::connections::TelegramSettings;
use crate::connections::telegram::{Bot, Message, Press, Update};
use crate::connections::{Result, Service, Trouble};
use crate::conversation::Channel;
use crate::frontend::{Assistant, Notice, Refusal};
use crate::language::wording::sentence;
use crate::say;

/// The longest that Telegram holds a request for updates.
const POLL_SECONDS: u64 = 50;
/// A request that has waited longer for Jarvis may no longer be wanted.
const STALE_SECONDS: i64 = 300;
/// Another reader of the bot's updates is taken to be `jarvisctl connect`, and given its time.
const GIVE_WAY: Duration = Duration::from_secs(150);
const MOST_WAITING: usize = 100;

pub async fn serve(assistant: &Assistant, settings: Option<TelegramSettings>) {
    let Some(settings) = settings else { return };
    let bot = Bot(&assistant.world.connections.access, &settings.url);
    let (mut queues, mut chats) = (HashMap::new(), Vec::new());
    // Each chat is served in order, and none waits for another.
    for &id in settings.chats.values() {
        let (queue, updates) = mpsc::channel(MOST_WAITING);
        queues.insert(id, queue);
        chats.push(Chat { assistant, bot, id, asked: vec![] }.serve(updates));
    }
    tokio::join!(
        poll(assistant, bot, &queues),
        join_all(chats),
        forwarding::run(assistant, bot, &settings)
    );
}

async fn poll(assistant: &Assistant, bot: Bot<'_>, queues: &HashMap<i64, mpsc::Sender<Update>>) {
    let mut backoff = Backoff::new(Service::Telegram, assistant);
    loop {
        match bot.updates(POLL_SECONDS).await {
            // A server that does not hold the request must not be asked without pause.
            Ok(updates) if updates.is_empty() => {
                backoff.succeeded();
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            Ok(updates) => {
                backoff.succeeded();
                for update in updates {
                    let pressed =
                        update.callback_query.as_ref().and_then(|press| press.message.as_ref());
                    let chat = update.message.as_ref().or(pressed).map(|message| &message.chat);
                    // In a group, anyone could speak as the chat.
                    let queue = chat
                        .filter(|chat| chat.kind == "private")
                        .and_then(|chat| queues.get(&chat.id));
                    queue.map(|queue| queue.try_send(update).ok());
                }
            }
            Err(Trouble::Conflict) => backoff.failed(Trouble::Busy(Some(GIVE_WAY))).await,
            Err(trouble) => backoff.failed(trouble).await,
        }
    }
}

fn logged(result: Result<()>) {
    if let Err(trouble) = result {
        tracing::warn!("{}", trouble.describe(Service::Telegram));
    }
}

struct Chat<'a> {
    assistant: &'a Assistant,
    bot: Bot<'a>,
    id: i64,
    /// The waiting calls that this chat was given buttons for.
    asked: Vec<u64>,
}

impl Chat<'_> {
    async fn serve(mut self, mut updates: mpsc::Receiver<Update>) {
        while let Some(update) = updates.recv().await {
            let served = match (update.message, update.callback_query) {
                (Some(message), _) => self.answer(message).await,
                (_, Some(press)) => self.press(press).await,
                _ => Ok(()),
            };
            logged(served);
        }
    }

    async fn answer(&mut self, message: Message) -> Result<()> {
        let request = match (message.text, message.voice) {
            _ if message.forward_origin.is_some() || message.via_bot.is_some() => {
                Err(say!("telegram-forwarded"))
            }
            _ if Utc::now().timestamp() - message.date > STALE_SECONDS => {
                Err(say!("telegram-stale"))
            }
            (Some(text), _) if text.starts_with("/start") => Err(say!("telegram-welcome")),
            (Some(text), _) => Ok(text),
            (_, Some(voice)) => voice_note::transcribe(self.assistant, self.bot, voice).await,
            _ => Err(say!("telegram-not-words")),
        };
        let reply = match request {
            Ok(text) => self.converse(text).await.map_err(|refusal| sentence(&refusal.to_string())),
            Err(reason) => Err(reason),
        };
        let (turn, outcome) = match reply {
            Ok(reply) => (reply.turn, reply.outcome),
            Err(reason) => return self.bot.tell(self.id, &reason, &[]).await,
        };
        let mut waiting = self.assistant.gate.waiting().borrow().clone();
        self.asked.retain(|id| waiting.iter().any(|pending| pending.id == *id));
        waiting.retain(|pending| pending.turn == Some(turn));
        if waiting.is_empty() || !outcome.waits_for_a_person() {
            self.bot.tell(self.id, &outcome.reply, &[]).await?;
        }
        for pending in waiting {
            self.asked.push(pending.id);
            let buttons = [(say!("button-confirm"), "confirm"), (say!("button-deny"), "deny")];
            let buttons =
                buttons.map(|(label, button)| (label, format!("{button} {}", pending.id)));
            let question = say!("ask-confirmation", call = pending.description);
            self.bot.tell(self.id, &question, &buttons).await?;
        }
        Ok(())
    }

    async fn converse(&self, text: String) -> Result<crate::frontend::Reply, Refusal> {
        // The paired devices of the HTTP API have the numbers above zero.
        let mut notices = self.assistant.converse(Channel::Remote(-self.id.abs()), text).await?;
        while let Some(notice) = notices.recv().await {
            if let Notice::Reply(reply) = notice {
                return Ok(reply);
            }
        }
        Err(Refusal::Unavailable(say!("telegram-no-reply")))
    }

    async fn press(&mut self, Press { id, message, data }: Press) -> Result<()> {
        if let Some(message) = message {
            logged(self.bot.settle(&id, &message).await);
        }
        let pressed = data.as_deref().and_then(|data| data.split_once(' '));
        let pressed = pressed.and_then(|(button, id)| Some((button, id.parse::<u64>().ok()?)));
        let reply = match pressed.filter(|(_, id)| self.asked.contains(id)) {
            Some((button @ ("confirm" | "deny"), id)) => self
                .assistant
                .press(button, id.cast_signed())
                .await
                .unwrap_or_else(|refusal| refusal.to_string()),
            _ => say!("not-waiting"),
        };
        self.bot.tell(self.id, &reply, &[]).await
    }
}
