//! What is worth saying of one message.

use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use mail_parser::{AddressList, Message, MessageParser};
use regex::Regex;

use crate::language::wording::short_line;

const LONGEST_HEADER: usize = 200;
const MOST_IN_A_THREAD: usize = 20;

/// Where a signature or the quoted message before this one begins.
static REST: LazyLock<Regex> = LazyLock::new(|| {
    let starts = [
        r"-- ?$",
        r"-{2,} ?Original Message ?-{2,}",
        r"On .{1,200}(\n.{0,200})?wrote: *$",
        r"From: .+\n+(Sent|Date|To): ",
    ];
    Regex::new(&format!("(?m)^[ >]*({})", starts.join("|"))).expect("the pattern is valid")
});

/// A message as it was read. Every text in it is from outside.
#[derive(Clone, Debug, Default)]
pub struct Letter {
    /// Its number in the inbox.
    pub uid: u32,
    /// The sender's name, or else their address.
    pub sender: String,
    /// The sender's address.
    pub address: String,
    /// The address that an answer goes to.
    pub reply_to: String,
    /// Its subject, which may be empty.
    pub subject: String,
    /// When it was written.
    pub date: Option<DateTime<Utc>>,
    /// Its text, with no markup.
    pub text: String,
    /// The names of the files in it.
    pub attachments: Vec<String>,
    /// The text of each iCalendar part.
    pub invitations: Vec<String>,
    /// The ids of the messages before it, and then its own.
    pub thread: Vec<String>,
}

impl Letter {
    /// What cannot be read is left empty.
    pub fn read(uid: u32, bytes: &[u8]) -> Self {
        let Some(message) = MessageParser::default().parse(bytes) else {
            return Self { uid, ..Self::default() };
        };
        let line = |text: &str| short_line(text, LONGEST_HEADER);
        let first = |all: Option<AddressList>| Some(line(all?.first()?.address()?));
        let address = first(message.from()).unwrap_or_default();
        let name = message.from().and_then(|from| from.first()?.name()).map(line);
        // Not those of a message that is attached to it.
        let calendars =
            message.root().parts().filter(|part| part.is_content_type("text", "calendar"));
        Self {
            uid,
            sender: name.filter(|name| !name.is_empty()).unwrap_or_else(|| address.clone()),
            reply_to: first(message.reply_to()).unwrap_or_else(|| address.clone()),
            address,
            subject: line(message.subject().unwrap_or_default()),
            date: message.date().and_then(|date| DateTime::from_timestamp(date.to_timestamp(), 0)),
            text: message
                .text_bodies()
                .collect::<Vec<_>>()
                .join("\n")
                .replace("\r\n", "\n")
                .trim()
                .into(),
            attachments: attachments(&message).iter().map(|name| line(name)).collect(),
            invitations: calendars.filter_map(|part| Some(part.text()?.into())).collect(),
            thread: thread(&message),
        }
    }

    /// The sender's own words, without what they quote. A message that only forwards is given whole.
    pub fn news(&self) -> String {
        let own = &self.text[..REST.find(&self.text).map_or(self.text.len(), |rest| rest.start())];
        let lines: Vec<&str> = own.lines().filter(|line| !line.starts_with('>')).collect();
        let own = lines.join("\n");
        if own.trim().is_empty() { self.text.clone() } else { own.trim().into() }
    }
}

/// The library's own list leaves out pictures within the text, which is how Apple Mail sends them.
fn attachments<'a>(message: &'a Message) -> Vec<&'a str> {
    let parts = message.root().parts();
    parts.filter_map(|part| part.attachment_name().or_else(|| part.nested()?.subject())).collect()
}

/// Only ids that are safe to repeat in a header.
fn thread(message: &Message) -> Vec<String> {
    let is_plain = |id: &&str| {
        id.len() <= LONGEST_HEADER
            && id.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte))
    };
    let Some(own) = message.message_id().filter(is_plain) else { return vec![] };
    let before = Vec::from_iter(message.references().into_iter().flat_map(|ids| ids.iter()));
    let before = before[before.len().saturating_sub(MOST_IN_A_THREAD)..].iter().copied();
    before.filter(is_plain).chain([own]).map(|id| format!("<{id}>")).collect()
}
