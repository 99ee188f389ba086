//! Notifications through an ntfy topic.

use reqwest::Method;

use super::transport::{self, Answer};
use super::{Access, Result, Service};
use crate::config::connections::Account;

/// A longer message would arrive as a file.
pub const MOST_BYTES: usize = 4095;

/// The text is the body, so it cannot set a header. A public topic needs no token.
pub async fn send(access: &Access, account: &Account, text: &str) -> Result<()> {
    let request = access.request(Method::POST, transport::url(&account.url)?)?;
    let request = request.header("Title", "Jarvis").body(text.to_owned());
    let answer = match access.key(&Service::Ntfy.key()).await {
        Ok(_) => access.send(Service::Ntfy, account, request, true).await?,
        Err(_) => Answer::to_act(request).await?,
    };
    let receipt: serde_json::Value = answer.ok()?.json()?;
    receipt.get("id").map(drop).ok_or(super::Trouble::UNREADABLE)
}
