//! Looks in the inbox without changing it, and without fetching more than was asked for.

use async_imap::error::Error;
use async_imap::imap_proto::{MailboxDatum, NameAttribute, Response, Status};
use async_imap::{Authenticator, Client, Session};
use chrono::NaiveDate;
use futures_util::TryStreamExt;

use super::{Letter, Security};
use crate::config::connections::MailSettings;
use crate::connections::login::Secret;
use crate::connections::transport::{self, Stream};
use crate::connections::{Access, Result, Service, Trouble};
use crate::language::wording::short_line;

/// The newest messages are searched first, and then ever more of the older ones.
const FIRST_SEARCHED: u32 = 200;
/// Attachments come after the text, so this much of a message is enough.
const MOST_BYTES: usize = 256 << 10;
const LONGEST_SEARCH: usize = 200;
/// The codes of refusals that say nothing against the password (RFC 5530).
const PASSING: [&str; 4] = ["[UNAVAILABLE]", "[INUSE]", "[LIMIT]", "[SERVERBUG]"];

pub struct Inbox {
    session: Session<Stream>,
    /// How many messages it holds.
    pub count: u32,
}

/// What to look for.
#[derive(Clone, Default)]
pub struct Wanted {
    pub unread: bool,
    pub from: Option<String>,
    pub words: Option<String>,
    pub since: Option<NaiveDate>,
    pub uid: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Folder {
    Drafts,
    Sent,
}

/// A SASL response. It answers a second challenge, which only explains a refusal, with nothing.
struct Proof(String);

impl Authenticator for Proof {
    type Response = String;

    fn process(&mut self, _: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

impl Inbox {
    pub async fn open(access: &Access, settings: &MailSettings) -> Result<Self> {
        let secret = access.secret(Service::Mail, &settings.login).await?;
        let (client, user) = (greeted(&settings.imap).await?, &settings.user);
        let session = match secret {
            Secret::Password(password) if password.is_ascii() => client.login(user, password).await,
            // LOGIN cannot carry it.
            Secret::Password(password) => {
                client.authenticate("PLAIN", Proof(format!("\0{user}\0{password}"))).await
            }
            Secret::Token(token) => {
                let proof = Proof(format!("user={user}\x01auth=Bearer {token}\x01\x01"));
                client.authenticate("XOAUTH2", proof).await
            }
        };
        let mut session = match session.map_err(|(error, _)| error) {
            Err(Error::No(reason)) if !is_passing(&reason) => {
                access.refused(Service::Mail).await;
                return Err(Trouble::Denied);
            }
            session => session?,
        };
        let count = session.examine("INBOX").await?.exists;
        Ok(Self { session, count })
    }

    pub async fn unread(&mut self) -> Result<u32> {
        self.session.status("INBOX", "(UNSEEN)").await?.unseen.ok_or(Trouble::UNREADABLE)
    }

    /// The newest `most` of those `wanted`, newest first. Only `whole` ones have their text.
    pub async fn latest(
        &mut self,
        wanted: &Wanted,
        most: usize,
        whole: bool,
    ) -> Result<Vec<Letter>> {
        let (mut uids, mut last, mut width) = (Vec::new(), self.count, FIRST_SEARCHED);
        while last > 0 && uids.len() < most {
            let before = last.saturating_sub(width);
            uids.extend(self.search(&wanted.criteria(&format!("{}:{last}", before + 1))).await?);
            (last, width) = (before, width.saturating_mul(8));
        }
        uids.sort_unstable_by(|one, other| other.cmp(one));
        uids.truncate(most);
        if uids.is_empty() {
            return Ok(vec![]);
        }
        let set = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let part =
            format!("(UID BODY.PEEK[{}]<0.{MOST_BYTES}>)", if whole { "" } else { "HEADER" });
        let fetched: Vec<_> = self.session.uid_fetch(set, part).await?.try_collect().await?;
        let raw = |uid: &u32| {
            let mut own = fetched.iter().filter(|one| one.uid == Some(*uid));
            Some((*uid, own.find_map(|one| one.body().or(one.header()))?.to_vec()))
        };
        let raw: Vec<_> = uids.iter().filter_map(raw).collect();
        let read =
            move || raw.iter().map(|(uid, bytes)| Letter::read(*uid, bytes)).collect::<Vec<_>>();
        crate::background::run(read).await.filter(|all| !all.is_empty()).ok_or(Trouble::UNREADABLE)
    }

    /// The library's own search takes a refusal for an empty result.
    async fn search(&mut self, criteria: &str) -> Result<Vec<u32>> {
        // Each line after the first opens with a literal, which the server has to ask for.
        let mut lines = criteria.split("\r\n");
        let first = lines.next().unwrap_or_default();
        self.session.run_command(format!("UID SEARCH {first}")).await?;
        let mut uids = Vec::new();
        loop {
            let response = self.session.read_response().await.map_err(Error::Io)?;
            match response.ok_or(Trouble::UNREACHABLE)?.parsed() {
                Response::Continue { .. } => {
                    let line = lines.next().ok_or(Trouble::UNREADABLE)?;
                    self.session.run_command_untagged(line).await?;
                }
                Response::MailboxData(MailboxDatum::Search(found)) => uids.extend(found),
                Response::Done { status: Status::Ok, .. } => return Ok(uids),
                Response::Done { .. } => return Err(Trouble::Said(crate::say!("mail-no-search"))),
                _ => {}
            }
        }
    }

    /// Puts a message in a folder, unless the server has put it there itself.
    pub async fn file(&mut self, folder: Folder, id: &str, message: &[u8]) -> Result<()> {
        let (mark, usual, flags) = match folder {
            Folder::Drafts => (NameAttribute::Drafts, "Drafts", r"(\Draft \Seen)"),
            Folder::Sent => (NameAttribute::Sent, "Sent", r"(\Seen)"),
        };
        let all: Vec<_> = self.session.list(None, Some("*")).await?.try_collect().await?;
        let marked = all.iter().find(|one| one.attributes().contains(&mark));
        let named = || all.iter().find(|one| one.name().rsplit(['/', '.']).next() == Some(usual));
        let name = marked.or_else(named).map(|one| one.name().to_owned());
        if name.is_none() {
            self.session.create(usual).await?;
        }
        let (name, same) =
            (name.as_deref().unwrap_or(usual), format!("HEADER Message-ID {}", string(id)));
        self.session.examine(name).await?;
        if self.search(&same).await?.is_empty() {
            self.session.append(name, Some(flags), None, message).await?;
        }
        Ok(())
    }
}

fn is_passing(refusal: &str) -> bool {
    PASSING.iter().any(|code| refusal.to_uppercase().contains(code))
}

async fn greeted(address: &str) -> Result<Client<Stream>> {
    let url = transport::url(address)?;
    let security = Security::of(&url);
    let mut stream =
        transport::connect(&url, if security == Security::Tls { 993 } else { 143 }).await?;
    if security == Security::Tls {
        stream = transport::encrypt(stream, &url).await?;
    }
    let mut client = Client::new(stream);
    client.read_response().await.ok().flatten().ok_or(Trouble::UNREADABLE)?;
    if security == Security::StartTls {
        client.run_command_and_check_ok("STARTTLS", None).await.map_err(|_| Trouble::Insecure)?;
        client = Client::new(transport::encrypt(client.into_inner(), &url).await?);
    }
    Ok(client)
}

impl Wanted {
    fn criteria(&self, numbers: &str) -> String {
        let parts = [
            self.unread.then(|| "UNSEEN".to_owned()),
            self.uid.map(|uid| format!("UID {uid}")),
            self.since.map(|day| format!("SINCE {}", day.format("%d-%b-%Y"))),
            self.from.as_ref().map(|from| format!("FROM {}", string(from))),
            self.words.as_ref().map(|words| format!("TEXT {}", string(words))),
        ];
        let parts: String = parts.iter().flatten().map(|part| format!(" {part}")).collect();
        let charset = if parts.is_ascii() { "" } else { "CHARSET UTF-8 " };
        format!("{charset}{numbers} UNDELETED{parts}")
    }
}

/// `text` as one IMAP string, which it cannot end.
fn string(text: &str) -> String {
    match short_line(text, LONGEST_SEARCH) {
        text if text.is_ascii() => {
            format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
        }
        text => format!("{{{}}}\r\n{text}", text.len()),
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(_) | Error::ConnectionLost => Self::UNREACHABLE,
            // The library gives the server's words inside a dump of its own structure.
            Error::No(dump) | Error::Bad(dump) => {
                Self::Said(dump.rsplit('"').nth(1).unwrap_or(&dump).into())
            }
            _ => Self::UNREADABLE,
        }
    }
}
