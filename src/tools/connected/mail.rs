//! Tells what is in the inbox, and reads it out. Nothing here marks a message as read.

use chrono::Local;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{connected, given};
use crate::connections::Service;
use crate::connections::mail::{Inbox, Letter, Wanted};
use crate::language::wording::{self, all_of, sentence, short_line};
use crate::say;
use crate::tools::{Attempt, Context, Effect, Nothing, Outcome, Tool, done, fail};

const READ_AT_ONCE: usize = 5;
/// How much of a message is said, how much of its start stands for it, and how much a model gets.
const LONGEST_READING: usize = 1200;
const LONGEST_OPENING: usize = 160;
const LONGEST_FOR_A_MODEL: usize = 6000;

pub fn tools() -> Vec<Tool> {
    let tools = [
        Tool::new(
            "mail.new",
            Effect::Reads,
            "Tells how much email is unread, and who the latest is from.",
            new,
        ),
        Tool::new(
            "mail.search",
            Effect::Reads,
            "Searches the email inbox by sender or by words.",
            search,
        ),
        Tool::new(
            "mail.read",
            Effect::Reads,
            "Reads the text of one email: the latest that fits.",
            read,
        ),
        Tool::new(
            "mail.summary",
            Effect::Reads,
            "Gives the text of the latest unread emails, to summarise.",
            summary,
        ),
    ];
    tools.map(Tool::quoting).into()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Choice {
    /// A part of the sender's name or address.
    pub from: Option<String>,
    /// Words that it holds.
    pub about: Option<String>,
    /// Its number, from an earlier result.
    pub uid: Option<u32>,
}

impl Choice {
    fn wanted(&self) -> Wanted {
        let (from, words) = (given(&self.from).map(Into::into), given(&self.about).map(Into::into));
        Wanted { from, words, uid: self.uid, ..Wanted::default() }
    }

    /// The latest message that fits.
    pub async fn one(&self, context: &Context) -> Result<Letter, Outcome> {
        let found = latest(&self.wanted(), 1, true, context).await?.pop();
        found.ok_or_else(|| fail(say!("mail-none-found")))
    }
}

pub async fn latest(
    wanted: &Wanted,
    most: usize,
    whole: bool,
    context: &Context,
) -> Result<Vec<Letter>, Outcome> {
    let settings = connected(Service::Mail, &context.settings.connections.mail)?;
    let look =
        async { Inbox::open(context.access(), settings).await?.latest(wanted, most, whole).await };
    Ok(Service::Mail.attempt(look).await?)
}

/// How many are unread, and the latest of them.
async fn unread(whole: bool, context: &Context) -> Result<(u32, Vec<Letter>), Outcome> {
    let settings = connected(Service::Mail, &context.settings.connections.mail)?;
    let look = async {
        let mut inbox = Inbox::open(context.access(), settings).await?;
        let (count, wanted) = (inbox.unread().await?, Wanted { unread: true, ..Wanted::default() });
        Ok((count, inbox.latest(&wanted, READ_AT_ONCE.min(count as usize), whole).await?))
    };
    Ok(Service::Mail.attempt(look).await?)
}

/// "From Ada, Lunch on Friday".
fn heading(letter: &Letter) -> String {
    let sender =
        if letter.sender.is_empty() { say!("mail-no-sender") } else { letter.sender.clone() };
    let subject =
        if letter.subject.is_empty() { say!("mail-no-subject") } else { letter.subject.clone() };
    sentence(&say!("mail-heading", sender = sender, subject = subject))
}

/// `opening`, and then a sentence or two on each. "Read it" then means the first.
fn listing(opening: String, letters: &[Letter]) -> Outcome {
    let each =
        |letter: &Letter| [heading(letter), sentence(&short_line(&letter.news(), LONGEST_OPENING))];
    let mut sentences: Vec<String> =
        [opening].into_iter().chain(letters.iter().flat_map(each)).collect();
    sentences.retain(|sentence| !sentence.is_empty());
    let outcome = done(sentences.join(" ")).about("uid", letters.first().map(|first| first.uid));
    if letters.is_empty() { outcome } else { outcome.with_data(for_a_model(letters)) }
}

fn for_a_model(letters: &[Letter]) -> String {
    let one = |letter: &Letter| {
        let date = letter.date.map(|date| date.with_timezone(&Local).to_rfc2822());
        let text = short_line(&letter.text, LONGEST_FOR_A_MODEL / letters.len());
        let Letter { uid, sender, address, subject, .. } = letter;
        format!(
            "uid {uid}, {sender} <{address}>, {}: {subject}\n{text}\n",
            date.unwrap_or_default()
        )
    };
    letters.iter().map(one).collect()
}

async fn new(_: Nothing, context: Context) -> Attempt {
    news(false, &context).await
}

async fn summary(_: Nothing, context: Context) -> Attempt {
    news(true, &context).await
}

async fn news(whole: bool, context: &Context) -> Attempt {
    let (count, letters) = unread(whole, context).await?;
    let are_all_told = (count as usize <= letters.len()).to_string();
    Ok(listing(say!("mail-unread", count = count, all = are_all_told), &letters))
}

async fn search(choice: Choice, context: Context) -> Attempt {
    let mut letters = latest(&choice.wanted(), READ_AT_ONCE + 1, false, &context).await?;
    let count = letters.len();
    letters.truncate(READ_AT_ONCE);
    let opening = match count {
        0 => say!("mail-none-found"),
        1..=READ_AT_ONCE => say!("mail-found", count = count),
        _ => say!("mail-found-many", count = READ_AT_ONCE),
    };
    Ok(listing(opening, &letters))
}

async fn read(choice: Choice, context: Context) -> Attempt {
    let letter = latest(&choice.wanted(), 1, true, &context).await?.pop();
    let letter = letter.ok_or_else(|| done(say!("mail-none-found")))?;
    let day = letter.date.map(|date| date.with_timezone(&Local).date_naive());
    let sent =
        day.map(|day| say!("mail-sent-on", day = wording::day(day, context.now.date_naive())));
    let text = match short_line(&letter.news(), LONGEST_READING) {
        text if text.is_empty() => say!("mail-no-text"),
        text => sentence(&text),
    };
    let files = (!letter.attachments.is_empty()).then(|| {
        let names = all_of(&letter.attachments[..letter.attachments.len().min(READ_AT_ONCE)]);
        say!("mail-attached", names = names)
    });
    let sentences: Vec<String> =
        [Some(heading(&letter)), sent, Some(text), files].into_iter().flatten().collect();
    Ok(done(sentences.join(" ")).about("uid", letter.uid).with_data(for_a_model(&[letter])))
}
