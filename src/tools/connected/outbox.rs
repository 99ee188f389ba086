//! Drafts, sends and answers mail.

use std::time::Duration;

use lettre::message::Mailbox;
use schemars::JsonSchema;
use serde::Deserialize;

use super::mail::Choice;
use super::message::{once, words};
use super::{connected, contacts, given, quoted};
use crate::connections::Service;
use crate::connections::mail::{Folder, Inbox, Letter, Outgoing, Postbox};
use crate::language::wording::{one_line, short_line};
use crate::say;
use crate::tools::{Attempt, Context, Effect, Outcome, Tool, done, fail};

const LONGEST_TEXT: usize = 10_000;
const LONGEST_SUBJECT: usize = 200;
/// How much of the text stands for a subject that was not given.
const OPENING: usize = 50;
/// The mail has gone by then, so the copy must not hold up the answer for long.
const COPY_PATIENCE: Duration = Duration::from_secs(3);

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "mail.send",
            Effect::SendsData,
            "Sends an email, once the user has confirmed it.",
            send,
        )
        .asking_first(),
        Tool::new(
            "mail.reply",
            Effect::SendsData,
            "Replies to an email, once the user has confirmed it.",
            reply,
        )
        .asking_first(),
        Tool::new(
            "mail.draft",
            Effect::Reversible,
            "Saves an email in Drafts, without sending it.",
            draft,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewMail {
    /// A contact's name, or an address.
    to: Option<String>,
    subject: Option<String>,
    text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Answer {
    /// A part of the name of the sender whose latest email is answered.
    from: Option<String>,
    /// The email's number, from an earlier result.
    uid: Option<u32>,
    text: Option<String>,
}

struct Mail {
    to: Mailbox,
    subject: String,
    text: String,
    answers: Option<Letter>,
}

impl NewMail {
    async fn complete(self, context: &Context) -> Result<Mail, Outcome> {
        connected(Service::Mail, &context.settings.connections.mail)?;
        let to = contacts::recipient(&self.to, context).await?;
        let text = words(&self.text, LONGEST_TEXT)?.to_owned();
        let subject = given(&self.subject).map_or_else(|| short_line(&text, OPENING), one_line);
        if given(&self.subject).is_some_and(|own| own.len() > LONGEST_SUBJECT) {
            return Err(fail(say!("message-too-long", bytes = LONGEST_SUBJECT)));
        }
        Ok(Mail { to, subject, text, answers: None })
    }
}

impl Mail {
    fn outgoing(&self, context: &Context) -> Result<Outgoing, Outcome> {
        let from = &connected(Service::Mail, &context.settings.connections.mail)?.address;
        Outgoing::new(from, self.to.clone(), &self.subject, &self.text, self.answers.as_ref())
            .ok_or_else(|| fail(say!("mail-bad-sender")))
    }

    /// The address is always a part of it, since anyone can give any name.
    fn addressee(&self) -> String {
        let address = self.to.email.to_string();
        match self.to.name.as_ref().filter(|name| !name.is_empty() && **name != address) {
            Some(name) => say!("contact", name = name, address = address),
            None => address,
        }
    }

    async fn send(self, context: &Context) -> Attempt {
        let settings = connected(Service::Mail, &context.settings.connections.mail)?;
        let (outgoing, to) = (self.outgoing(context)?, self.addressee());
        let description = match self.subject == short_line(&self.text, OPENING) {
            true => say!("mail-proposal", to = &to, text = &self.text),
            false => {
                say!("mail-proposal-subject", to = &to, subject = &self.subject, text = &self.text)
            }
        };
        let send = async {
            let server = Service::Mail.attempt(Postbox::open(context.access(), settings)).await?;
            server.send(&outgoing).await.map_err(|trouble| (Service::Mail, trouble))
        };
        once(description, send, context).await?;
        let copy =
            tokio::time::timeout(COPY_PATIENCE, file(Folder::Sent, &outgoing, context)).await;
        let has_a_copy = matches!(copy, Ok(Ok(())));
        Ok(done(say!("mail-sent", to = to, copy = has_a_copy.to_string())))
    }
}

async fn file(folder: Folder, mail: &Outgoing, context: &Context) -> Result<(), Outcome> {
    let settings = connected(Service::Mail, &context.settings.connections.mail)?;
    let file = async {
        let mut inbox = Inbox::open(context.access(), settings).await?;
        inbox.file(folder, &mail.id, &mail.message.formatted()).await
    };
    Ok(Service::Mail.attempt(file).await?)
}

async fn send(new: NewMail, context: Context) -> Attempt {
    new.complete(&context).await?.send(&context).await
}

async fn draft(new: NewMail, context: Context) -> Attempt {
    let mail = new.complete(&context).await?;
    file(Folder::Drafts, &mail.outgoing(&context)?, &context).await?;
    Ok(done(say!("mail-drafted", to = mail.addressee())))
}

async fn reply(Answer { from, uid, text }: Answer, context: Context) -> Attempt {
    let letter = Choice { from, uid, about: None }.one(&context).await?;
    let address = letter.reply_to.parse().map_err(|_| fail(say!("mail-no-reply-address")))?;
    let to =
        Mailbox::new((letter.reply_to == letter.address).then(|| letter.sender.clone()), address);
    let is_marked = letter.subject.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("re:"));
    let subject = format!("{}{}", if is_marked { "" } else { "Re: " }, letter.subject);
    let mail =
        Mail { to, subject, text: words(&text, LONGEST_TEXT)?.into(), answers: Some(letter) };
    mail.send(&context).await.map(quoted).map_err(quoted)
}
