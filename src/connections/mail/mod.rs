//! Mail: read over IMAP, sent over SMTP.

mod imap;
mod letter;
mod smtp;

pub use self::imap::{Folder, Inbox, Wanted};
pub use self::letter::Letter;
pub use self::smtp::{Outgoing, Postbox};

/// How a connection to a mail server is protected, by the scheme of its address.
#[derive(Clone, Copy, PartialEq)]
enum Security {
    Tls,
    StartTls,
    /// The settings allow this only on this machine.
    None,
}

impl Security {
    fn of(url: &reqwest::Url) -> Self {
        match url.scheme() {
            "imaps" | "smtps" => Self::Tls,
            "imap+plain" | "smtp+plain" => Self::None,
            _ => Self::StartTls,
        }
    }
}
