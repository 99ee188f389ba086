//! Passes reminders and reports on to Telegram, through an outage, and never twice.

use chrono::{DateTime, Local, TimeDelta};
use futures_util::future::join_all;
use tokio::sync::mpsc;

use super::Backoff;
use crate::config::connections::TelegramSettings;
use crate::connections::telegram::{self, Bot};
use crate::connections::{Service, Trouble};
use crate::frontend::Assistant;
use crate::language::wording;
use crate::say;
use crate::web::Failure;

/// By the wall clock, which runs on while the machine sleeps.
const LONGEST_DELAY: TimeDelta = TimeDelta::hours(6);
/// For each chat.
const MOST_WAITING: usize = 100;
/// Leaves room to say that a message is late.
const MOST_BYTES: usize = telegram::MOST_BYTES - 200;

struct Waiting {
    text: String,
    since: DateTime<Local>,
}

/// Each chat is served in order, and none waits for another.
pub async fn run(assistant: &Assistant, bot: Bot<'_>, settings: &TelegramSettings) {
    let (mut queues, mut couriers) = (Vec::new(), Vec::new());
    for &chat in settings.notify.iter().filter_map(|name| settings.chats.get(name)) {
        let (queue, mut waiting) = mpsc::channel(MOST_WAITING);
        queues.push(queue);
        couriers.push(async move {
            while let Some(message) = waiting.recv().await {
                if let Err(trouble) = deliver(assistant, bot, chat, &message).await {
                    let reason = trouble.describe(Service::Telegram);
                    tracing::warn!("gave up on forwarding a message: {reason}");
                }
            }
        });
    }
    tokio::join!(collect(assistant, &queues), join_all(couriers));
}

async fn collect(assistant: &Assistant, queues: &[mpsc::Sender<Waiting>]) {
    let mut outbox = assistant.world.connections.outbox.subscribe();
    loop {
        let Ok(text) = outbox.recv().await else { continue };
        for piece in telegram::pieces(&text, MOST_BYTES) {
            for queue in queues {
                if queue.try_send(Waiting { text: piece.into(), since: Local::now() }).is_err() {
                    tracing::warn!("{MOST_WAITING} messages wait for Telegram, so one is left out");
                }
            }
        }
    }
}

async fn deliver(
    assistant: &Assistant,
    bot: Bot<'_>,
    chat: i64,
    message: &Waiting,
) -> Result<(), Trouble> {
    let mut backoff = Backoff::new(Service::Telegram, assistant);
    while Local::now() - message.since < LONGEST_DELAY {
        // A message sent into a dead network has an unknown end, so a harmless request goes first.
        let trouble = match bot.name().await {
            Ok(_) => match bot.send(chat, &message.worded(assistant), &[]).await {
                Err(trouble) if is_safe_to_repeat(&trouble) => trouble,
                ended => return ended,
            },
            Err(trouble) => trouble,
        };
        backoff.failed(trouble).await;
    }
    Err(backoff.last.unwrap_or(Trouble::UNREACHABLE))
}

/// Whether Telegram surely does not have the message, and may yet take it.
fn is_safe_to_repeat(trouble: &Trouble) -> bool {
    matches!(
        trouble,
        Trouble::Failure(Failure::Unreachable | Failure::Slow | Failure::Refused(503))
            | Trouble::Busy(_)
            | Trouble::Insecure
    )
}

impl Waiting {
    fn worded(&self, assistant: &Assistant) -> String {
        if Local::now() - self.since < TimeDelta::minutes(1) {
            return self.text.clone();
        }
        let time = wording::time(self.since.time(), &assistant.settings().clock);
        say!("telegram-late", time = time, text = &self.text)
    }
}
