//! Slack's Web API.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Access, Result, Service, Trouble, transport};
use crate::config::connections::Account;

pub const URL: &str = "https://slack.com/api";
const MOST_PAGES: usize = 20;
const LOGIN_ERRORS: [&str; 5] =
    ["invalid_auth", "not_authed", "token_expired", "token_revoked", "account_inactive"];
/// With these, Slack says, a part of the work may have been done.
const DOUBTFUL_ERRORS: [&str; 2] = ["fatal_error", "internal_error"];

pub struct Slack<'a>(pub &'a Access, pub &'a Account);

/// A channel or a person.
#[derive(Clone)]
pub struct Addressee {
    pub id: String,
    pub name: String,
}

impl Slack<'_> {
    /// The name of the workspace.
    pub async fn team(&self) -> Result<String> {
        Ok(self.call("auth.test", json!({}), false).await?["team"].as_str().unwrap_or("").into())
    }

    pub async fn addressees(&self) -> Result<Vec<Addressee>> {
        let (channels, people) = tokio::try_join!(
            self.list("conversations.list", "channels"),
            self.list("users.list", "members")
        )?;
        let addressee = |one: &Value| {
            let real_name = one["real_name"].as_str().filter(|name| !name.is_empty());
            let name = real_name.or(one["name"].as_str())?.into();
            let is_gone = ["deleted", "is_archived", "is_bot"].iter().any(|flag| one[flag] == true);
            (!is_gone).then_some(Addressee { id: one["id"].as_str()?.into(), name })
        };
        Ok(channels.iter().chain(&people).filter_map(addressee).collect())
    }

    /// The text is escaped, so it cannot mention anyone or hide a link.
    pub async fn send(&self, to: &Addressee, text: &str) -> Result<()> {
        let message =
            json!({"channel": to.id, "text": html_escape::encode_text(text), "mrkdwn": false});
        self.call("chat.postMessage", message, true).await.map(drop)
    }

    async fn list(&self, method: &str, field: &str) -> Result<Vec<Value>> {
        let (mut all, mut cursor) = (Vec::new(), Value::from(""));
        for _ in 0..MOST_PAGES {
            let mut page =
                self.call(method, json!({"limit": 999, "cursor": cursor}), false).await?;
            all.extend(page[field].as_array().into_iter().flatten().cloned());
            cursor = page["response_metadata"]["next_cursor"].take();
            if cursor.as_str().is_none_or(str::is_empty) {
                break;
            }
        }
        Ok(all)
    }

    async fn call(&self, method: &str, form: Value, acts: bool) -> Result<Value> {
        let Self(access, account) = self;
        let request = access.request(Method::POST, transport::below(&account.url, method)?)?;
        let answer = access.send(Service::Slack, account, request.form(&form), acts).await?;
        let answer: Value = answer.ok()?.json()?;
        match answer["error"].as_str() {
            _ if answer["ok"] == true => Ok(answer),
            Some(error) if LOGIN_ERRORS.contains(&error) => Err(Trouble::Denied),
            Some(error) if acts && DOUBTFUL_ERRORS.contains(&error) => Err(Trouble::Unanswered),
            Some(error) => Err(Trouble::Said(error.replace('_', " "))),
            None => Err(Trouble::UNREADABLE),
        }
    }
}
