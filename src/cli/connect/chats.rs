//! The questions for Telegram, Slack and ntfy.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{Setup, ask, text};
use crate::config::connections::{Account, Login, TelegramSettings};
use crate::connections::dav::unique_id;
use crate::connections::telegram::{self, Bot, Chat};
use crate::connections::{Service, Trouble, slack};

/// Shorter than the time for which the service leaves the bot's updates to this command.
const PAIRING: Duration = Duration::from_mins(2);

impl Setup<'_> {
    pub(super) async fn telegram(&mut self) -> Result<()> {
        let before = self.connected.telegram.clone();
        let url = self.server(before.as_ref().map(|old| &*old.url), telegram::URL);
        let (mut chats, mut notify) = before.map_or_default(|old| (old.chats, old.notify));
        self.key("The bot's token, from @BotFather", Service::Telegram.key())?;
        let (bot, code) = (Bot(self.access, &url), &unique_id()[..12]);
        let name = self.reached(bot.name().await)?;
        ask::say(format!(
            "Open https://t.me/{name}?start={code}, or send the bot this code: {code}"
        ))?;
        let chat = tokio::time::timeout(PAIRING, sender_of(code, bot)).await;
        let chat = self.reached(chat.context("the code did not arrive; nothing was changed")?)?;

        let name = text("A name for this chat", chat.first_name.as_deref().unwrap_or("me"))?;
        chats.retain(|_, id| *id != chat.id);
        chats.insert(name.clone(), chat.id);
        notify.retain(|own| *own != name && chats.contains_key(own));
        if ask::choice("Send reminders and reports there?", &["yes", "no"], 0)? == 0 {
            notify.push(name);
        }
        self.reached(bot.send(chat.id, &crate::say!("telegram-welcome"), &[]).await)?;
        self.connected.telegram = Some(TelegramSettings { url, chats, notify });
        Ok(())
    }

    pub(super) fn slack(&mut self) -> Result<()> {
        ask::say("The Slack app needs the scopes chat:write, channels:read and users:read.")?;
        ask::say("Invite it to each channel that it is to write in, or add chat:write.public.")?;
        self.key("Its OAuth token", Service::Slack.key())?;
        let url = self.server(self.connected.slack.as_ref().map(|old| &*old.url), slack::URL);
        self.connected.slack = Some(Account { url, user: String::new(), login: Login::Key });
        Ok(())
    }

    pub(super) fn ntfy(&mut self) -> Result<()> {
        // Anyone who knows a public topic's name can read it.
        let unguessable = format!("https://ntfy.sh/jarvis-{}", unique_id());
        let usual = self.connected.ntfy.as_ref().map_or(unguessable, |old| old.url.clone());
        let url = text("The topic's address", &usual)?;
        self.key("An access token, if it needs one", Service::Ntfy.key())?;
        self.connected.ntfy = Some(Account { url, user: String::new(), login: Login::Key });
        Ok(())
    }
}

/// The private chat that sends `code`.
async fn sender_of(code: &str, bot: Bot<'_>) -> Result<Chat, Trouble> {
    loop {
        let updates = match bot.updates(20).await {
            // The service was reading them, and now gives way.
            Err(Trouble::Conflict) => {
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            }
            updates => updates?,
        };
        let mut messages = updates.into_iter().filter_map(|update| update.message);
        let has_the_code = |text: &String| text.split_whitespace().any(|word| word == code);
        if let Some(message) = messages
            .find(|one| one.chat.kind == "private" && one.text.as_ref().is_some_and(has_the_code))
        {
            return Ok(message.chat);
        }
    }
}
