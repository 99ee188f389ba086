//! The services that the user has connected. `jarvisctl connect` writes these tables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use reqwest::Url;
use serde::{Deserialize, Deserializer, Serialize};
use toml_edit::{DocumentMut, Item};

use super::checks::{address, checked};
use super::file;
use crate::web::is_loopback;

/// The `[connections]` table. A service that is absent is off.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Connected {
    pub home: Option<HomeSettings>,
    pub mqtt: Option<MqttSettings>,
    pub mail: Option<MailSettings>,
    pub contacts: Option<ContactSettings>,
    pub calendar: Option<CalendarSettings>,
    pub spotify: Option<Account>,
    pub telegram: Option<TelegramSettings>,
    pub slack: Option<Account>,
    pub ntfy: Option<Account>,
}

impl Connected {
    /// Whether nothing is connected.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A web service, and who the user is there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Account {
    /// Its address.
    #[serde(deserialize_with = "address")]
    pub url: String,
    /// The name that goes with a password.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub user: String,
    /// Where the secret comes from.
    #[serde(default, skip_serializing_if = "Login::is_key")]
    pub login: Login,
}

/// How Jarvis proves who it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "lowercase", deny_unknown_fields)]
#[allow(missing_docs, reason = "each field is described with its variant")]
pub enum Login {
    /// With the password or token that is kept for the service.
    #[default]
    Key,
    /// With tokens that this server gives this client, for the refresh token that is kept.
    OAuth { client_id: String, token_url: String },
    /// With what GNOME Online Accounts has for the account of this id.
    Gnome { account: String },
}

impl Login {
    fn is_key(&self) -> bool {
        *self == Self::Key
    }
}

/// Home Assistant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct HomeSettings {
    /// Its address.
    #[serde(deserialize_with = "address")]
    pub url: String,
    /// The area that Jarvis is in, or empty.
    #[serde(default)]
    pub room: String,
}

/// An MQTT broker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct MqttSettings {
    /// `mqtt://host` or `mqtts://host`, perhaps with a port.
    #[serde(deserialize_with = "broker")]
    pub url: String,
    /// Empty if the broker wants none.
    #[serde(default)]
    pub user: String,
    /// What tells this Jarvis from another, in its topics.
    #[serde(deserialize_with = "identifier")]
    pub name: String,
    /// The user's own tools.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<MqttTool>,
}

/// A tool that publishes one message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct MqttTool {
    /// It follows `mqtt.` in the tool's name.
    #[serde(deserialize_with = "identifier")]
    pub name: String,
    /// One sentence, for a chat model.
    pub purpose: String,
    /// Where the message goes.
    #[serde(deserialize_with = "topic")]
    pub topic: String,
    /// The message, in which `{value}` stands for the call's argument.
    pub payload: String,
}

/// A mail account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct MailSettings {
    /// The sender of what Jarvis sends, as `ada@example.org` or `Ada <ada@example.org>`.
    pub address: String,
    /// The name to log in with.
    pub user: String,
    /// Where mail is read.
    #[serde(deserialize_with = "imap")]
    pub imap: String,
    /// Where it is sent.
    #[serde(deserialize_with = "smtp")]
    pub smtp: String,
    /// Where the secret comes from.
    #[serde(default, skip_serializing_if = "Login::is_key")]
    pub login: Login,
}

/// Where people's addresses are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct ContactSettings {
    /// A vCard file, or a folder of them.
    pub cards: Option<PathBuf>,
    /// The collection that holds the user's address books.
    pub carddav: Option<Account>,
}

/// The user's calendars.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct CalendarSettings {
    /// The collection that holds them.
    pub caldav: Option<Account>,
    /// The name of the one that new events go to, or empty for the first.
    pub add_to: String,
    /// The addresses of ICS files, which are only read.
    #[serde(deserialize_with = "super::checks::feeds")]
    pub subscriptions: Vec<String>,
    /// For each of Jarvis's lists that lives on the server, the name of its task list there.
    pub lists: BTreeMap<String, String>,
}

/// A Telegram bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct TelegramSettings {
    /// The Bot API's address.
    #[serde(deserialize_with = "address")]
    pub url: String,
    /// The number of each paired chat, by a name for it.
    #[serde(default)]
    pub chats: BTreeMap<String, i64>,
    /// The names of the chats that get reminders and reports.
    #[serde(default)]
    pub notify: Vec<String>,
}

fn is_server(text: &str, valid: impl Fn(&Url) -> bool) -> bool {
    Url::parse(text).is_ok_and(|url| url.has_host() && url.password().is_none() && valid(&url))
}

fn broker<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |text: &String| is_server(text, |url| ["mqtt", "mqtts"].contains(&url.scheme()));
    checked(input, valid, "an address such as \"mqtt://broker.lan\" or \"mqtts://broker.lan:8883\"")
}

fn imap<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    mail_server(input, "imap")
}

fn smtp<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    mail_server(input, "smtp")
}

fn mail_server<'de, D: Deserializer<'de>>(input: D, scheme: &str) -> Result<String, D::Error> {
    let is_safe = |url: &Url| match url.scheme().strip_prefix(scheme) {
        Some("" | "s") => true,
        Some("+plain") => is_loopback(url),
        _ => false,
    };
    let expected = format!(
        "{scheme}s://HOST for TLS, {scheme}://HOST for STARTTLS, or {scheme}+plain://localhost"
    );
    checked(input, |text: &String| is_server(text, is_safe), &expected)
}

fn identifier<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || sign == '_';
    let valid = |name: &String| (1..=40).contains(&name.len()) && name.chars().all(is_plain);
    checked(input, valid, "up to 40 letters, digits and underscores")
}

fn topic<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |topic: &String| !topic.is_empty() && rumqttc::valid_topic(topic);
    checked(input, valid, "a topic with no + or #")
}

/// The text of the file at `path` with the table of `service` as it is in `connected`.
pub fn with_connection(path: &Path, service: &str, connected: &Connected) -> Result<String> {
    let text = file::read(path)?.unwrap_or_else(|| file::DOCUMENTED.into());
    let mut document: DocumentMut = text.parse()?;
    let all = document.get_mut("connections").and_then(Item::as_table_like_mut);
    // Comments above the old table may explain the table before it.
    let old = all.and_then(|all| all.remove(service));
    let comments = old.iter().flat_map(comments_above).collect::<String>();
    let mut text = format!("{}\n{}", document.to_string().trim_end(), comments.trim_end());
    if let Some(table) = toml::Table::try_from(connected)?.remove(service) {
        let own = toml::Table::from_iter([(service.into(), table)]);
        let own = toml::Table::from_iter([("connections".into(), own.into())]);
        text = format!("{}\n\n{own}", text.trim_end());
    }
    file::parse(&text, path).context("nothing was changed").map(|_| text)
}

fn comments_above(item: &Item) -> Option<&str> {
    item.as_table()?.decor().prefix()?.as_str()
}
