//! Telegram's Bot API.

use std::time::Duration;

use reqwest::Method;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::transport::{self, Answer, PATIENCE};
use super::{Access, Result, Service, Trouble};

pub const URL: &str = "https://api.telegram.org";
/// Telegram takes 4,096 UTF-16 units, and no character has fewer bytes than units.
pub const MOST_BYTES: usize = 4096;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// A bot at the API with this address.
#[derive(Clone, Copy)]
pub struct Bot<'a>(pub &'a Access, pub &'a str);

#[derive(Deserialize)]
pub struct Update {
    pub update_id: i64,
    pub message: Option<Message>,
    pub callback_query: Option<Press>,
}

#[derive(Deserialize)]
pub struct Message {
    pub message_id: i64,
    pub date: i64,
    pub chat: Chat,
    pub text: Option<String>,
    pub voice: Option<Voice>,
    /// Present if someone else wrote it.
    pub forward_origin: Option<Value>,
    pub via_bot: Option<Value>,
}

#[derive(Deserialize)]
pub struct Chat {
    pub id: i64,
    #[serde(rename = "type")]
    pub kind: String,
    pub first_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Voice {
    pub file_id: String,
    pub duration: u64,
}

/// A press of a button under a message.
#[derive(Deserialize)]
pub struct Press {
    pub id: String,
    pub message: Option<Message>,
    pub data: Option<String>,
}

/// `text` in pieces of up to `most_bytes`, cut between words where it can be.
pub fn pieces(mut text: &str, most_bytes: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.trim().is_empty() {
        let most = &text[..text.floor_char_boundary(most_bytes)];
        let gap = most.rfind(char::is_whitespace).filter(|&at| at > 0 && most != text);
        let piece;
        (piece, text) = text.split_at(gap.unwrap_or(most.len()));
        pieces.push(piece);
    }
    pieces
}

impl Bot<'_> {
    /// Its user name.
    pub async fn name(&self) -> Result<String> {
        let me: Value = self.call("getMe", json!({})).await?;
        me["username"].as_str().map(Into::into).ok_or(Trouble::UNREADABLE)
    }

    /// Waits up to `seconds` for updates. They are acknowledged first, so none is ever given twice.
    pub async fn updates(&self, seconds: u64) -> Result<Vec<Update>> {
        let kinds = ["message", "callback_query"];
        let wish = json!({"timeout": seconds, "allowed_updates": kinds});
        let updates: Vec<Value> = self.call("getUpdates", wish).await?;
        if let Some(last) = updates.iter().filter_map(|update| update["update_id"].as_i64()).max() {
            self.call::<Value>("getUpdates", json!({"offset": last + 1, "limit": 1})).await?;
        }
        let mut updates: Vec<Update> =
            updates.into_iter().filter_map(|update| serde_json::from_value(update).ok()).collect();
        updates.sort_by_key(|update| update.update_id);
        Ok(updates)
    }

    /// Sends plain text, once. Each button is its label and its data.
    pub async fn send(&self, chat: i64, text: &str, buttons: &[(String, String)]) -> Result<()> {
        let mut message =
            json!({"chat_id": chat, "text": text, "link_preview_options": {"is_disabled": true}});
        if !buttons.is_empty() {
            let row =
                buttons.iter().map(|(text, data)| json!({"text": text, "callback_data": data}));
            message["reply_markup"] = json!({"inline_keyboard": [row.collect::<Value>()]});
        }
        self.call::<Value>("sendMessage", message).await.map(drop)
    }

    /// Sends a text of any length. A piece is sent again only if Telegram turned it away for now.
    pub async fn tell(&self, chat: i64, text: &str, buttons: &[(String, String)]) -> Result<()> {
        let mut pieces = pieces(text, MOST_BYTES).into_iter();
        while let Some(piece) = pieces.next() {
            let buttons = if pieces.as_slice().is_empty() { buttons } else { &[] };
            match self.send(chat, piece, buttons).await {
                Err(Trouble::Busy(Some(wait))) if wait <= LONGEST_WAIT => {
                    tokio::time::sleep(wait).await;
                    self.send(chat, piece, buttons).await?;
                }
                sent => sent?,
            }
        }
        Ok(())
    }

    /// Ends a button's spinner, and takes the buttons away.
    pub async fn settle(&self, press: &str, message: &Message) -> Result<()> {
        // Telegram refuses this for a press that has waited, whose spinner has ended anyway.
        self.call::<Value>("answerCallbackQuery", json!({"callback_query_id": press})).await.ok();
        let place = json!({"chat_id": message.chat.id, "message_id": message.message_id});
        self.call::<Value>("editMessageReplyMarkup", place).await.map(drop)
    }

    pub async fn download(&self, file_id: &str) -> Result<Vec<u8>> {
        let file: Value = self.call("getFile", json!({"file_id": file_id})).await?;
        let path = file["file_path"].as_str().ok_or(Trouble::UNREADABLE)?;
        let url = transport::below(self.1, &format!("file/bot{}/{path}", self.token().await?))?;
        Ok(Answer::to(self.0.request(Method::GET, url)?).await?.ok()?.body)
    }

    async fn token(&self) -> Result<String> {
        self.0.key(&Service::Telegram.key()).await
    }

    async fn call<T: DeserializeOwned>(&self, method: &str, body: Value) -> Result<T> {
        let url = transport::below(self.1, &format!("bot{}/{method}", self.token().await?))?;
        let patience = PATIENCE + Duration::from_secs(body["timeout"].as_u64().unwrap_or(0));
        let request = self.0.request(Method::POST, url)?.json(&body).timeout(patience);
        let answer = match method {
            "sendMessage" => Answer::to_act(request).await?,
            _ => Answer::to(request).await?,
        };
        let mut json: Value = answer.json().unwrap_or_default();
        let wait = json["parameters"]["retry_after"].as_u64().map(Duration::from_secs);
        match (answer.status.as_u16(), json["description"].as_str()) {
            (401 | 404, _) => Err(Trouble::Denied),
            // That does not pass by waiting, as another reader of the updates does.
            (409, Some(reason)) if reason.contains("webhook") => Err(Trouble::Said(reason.into())),
            (409, _) => Err(Trouble::Conflict),
            (429, _) => Err(Trouble::Busy(wait)),
            (400 | 403, Some(reason)) => Err(Trouble::Said(reason.into())),
            _ if answer.ok().map(|_| json["ok"] == true)? => {
                Ok(serde_json::from_value(json["result"].take())?)
            }
            _ => Err(Trouble::UNREADABLE),
        }
    }
}
