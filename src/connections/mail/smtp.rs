//! Writes a message and hands it to the server, once.

use lettre::Message;
use lettre::address::Envelope;
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::extension::ClientId;

use super::{Letter, Security};
use crate::config::connections::MailSettings;
use crate::connections::dav::unique_id;
use crate::connections::login::Secret;
use crate::connections::transport::{self, PATIENCE};
use crate::connections::{Access, Result, Service, Trouble};
use crate::language::wording::one_line;
use crate::web::bare_host;

/// A message that is ready to go.
pub struct Outgoing {
    pub id: String,
    pub message: Message,
}

impl Outgoing {
    /// Absent if `from` is no address. Each header is one line, whatever it is given.
    pub fn new(
        from: &str,
        to: Mailbox,
        subject: &str,
        text: &str,
        answers: Option<&Letter>,
    ) -> Option<Self> {
        let from: Mailbox = from.parse().ok()?;
        let id = format!("<{}@{}>", unique_id(), from.email.domain());
        let mut builder = Message::builder()
            .envelope(Envelope::new(Some(from.email.clone()), vec![to.email.clone()]).ok()?)
            .message_id(Some(id.clone()))
            .from(from)
            .to(Mailbox { name: to.name.as_deref().map(one_line), ..to })
            .subject(one_line(subject))
            .header(ContentType::TEXT_PLAIN);
        if let Some(thread @ [.., last]) = answers.map(|letter| &letter.thread[..]) {
            builder = builder.in_reply_to(last.clone()).references(thread.join(" "));
        }
        Some(Self { id, message: builder.body(text.to_owned()).ok()? })
    }
}

/// A server that has taken the user's login.
pub struct Postbox(AsyncSmtpConnection);

impl Postbox {
    pub async fn open(access: &Access, settings: &MailSettings) -> Result<Self> {
        let (url, hello) = (transport::url(&settings.smtp)?, ClientId::default());
        let (host, security) = (bare_host(&url), Security::of(&url));
        let (mechanisms, secret) = match access.secret(Service::Mail, &settings.login).await? {
            Secret::Password(password) => (&[Mechanism::Plain, Mechanism::Login][..], password),
            Secret::Token(token) => (&[Mechanism::Xoauth2][..], token),
        };
        let tls = || TlsParameters::new(host.into()).map_err(|_| Trouble::Insecure);
        let (usual, wrapper) =
            if security == Security::Tls { (465, Some(tls()?)) } else { (587, None) };
        let address = (host, url.port().unwrap_or(usual));
        let mut server =
            AsyncSmtpConnection::connect_tokio1(address, Some(PATIENCE), &hello, wrapper, None)
                .await?;
        if security == Security::StartTls {
            server.starttls(tls()?, &hello).await.map_err(|_| Trouble::Insecure)?;
        }
        match server.auth(mechanisms, &Credentials::new(settings.user.clone(), secret)).await {
            Err(error) if error.is_permanent() || error.is_client() => {
                access.refused(Service::Mail).await;
                Err(Trouble::Denied)
            }
            answer => Ok(answer.map(|_| Self(server))?),
        }
    }

    /// Succeeds only if the server has said that it took the message.
    pub async fn send(mut self, Outgoing { message, .. }: &Outgoing) -> Result<()> {
        let bytes = message.formatted();
        match tokio::time::timeout(PATIENCE, self.0.send(message.envelope(), &bytes)).await {
            Ok(Ok(_)) => {
                tokio::spawn(async move { tokio::time::timeout(PATIENCE, self.0.quit()).await });
                Ok(())
            }
            Ok(Err(error)) if error.status().is_some() || error.is_client() => {
                Err(Trouble::Said(reason(&error)))
            }
            _ => Err(Trouble::Unanswered),
        }
    }
}

fn reason(error: &Error) -> String {
    std::error::Error::source(error).map_or_else(|| error.to_string(), ToString::to_string)
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        match error.status() {
            Some(_) => Self::Said(reason(&error)),
            None if error.is_timeout() => Self::SLOW,
            None if error.is_tls() || reason(&error).contains("certificate") => Self::Insecure,
            None if error.is_response() => Self::UNREADABLE,
            None => Self::UNREACHABLE,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_text_adds_a_header(text in "(\r\n|\r|\n|Bcc: eve@example.org|\\PC{0,6}){0,8}") {
            let to = Mailbox::new(Some(text.clone()), "bob@example.org".parse().unwrap());
            let raw = format!("Message-ID: <{text}>\r\nFrom: bob@example.org\r\n\r\n");
            let answered = Letter::read(1, raw.as_bytes());
            let outgoing = Outgoing::new("ada@example.org", to, &text, &text, Some(&answered)).unwrap();
            let bytes = outgoing.message.formatted();
            let parsed = mail_parser::MessageParser::default().parse(&bytes).unwrap();
            prop_assert!(parsed.bcc().is_none());
            prop_assert_eq!(outgoing.message.envelope().to().len(), 1);
        }
    }
}
