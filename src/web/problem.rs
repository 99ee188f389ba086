//! Why a page or a search gave nothing.

use super::Failure;
use crate::language::wording;
use crate::say;

/// Why there is no text, or there are no results.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// What may befall any request.
    Failure(Failure),
    /// The address is not HTTP or HTTPS.
    NotWeb,
    /// The address holds a user's name or a password.
    Credentials,
    /// This `host:port` is not public, and not listed.
    Private(String),
    /// The redirects do not end.
    Redirects,
    /// There is no reader for this media type or file extension.
    Format(String),
    /// The markup is too deep or too large to parse.
    Tangled,
    /// The file is damaged or locked, or needs too much memory.
    Damaged,
    /// It is said to be text, and is not.
    Binary,
    /// There are no words in it.
    Empty,
    /// The search engine is turning this machine away.
    Blocked,
    /// The SearXNG server does not offer JSON.
    JsonOff,
    /// None of the SearXNG server's own engines answered.
    EnginesDown,
}

impl Problem {
    /// Whether the same request may well succeed a little later.
    pub fn may_pass(&self) -> bool {
        use Failure::{Refused, Slow, Unreachable};
        matches!(
            self,
            Self::Blocked | Self::EnginesDown | Self::Failure(Unreachable | Slow | Refused(500..))
        )
    }

    /// What went wrong with `source`, such as "the page at example.org", as a sentence.
    pub fn describe(&self, source: &str) -> String {
        wording::sentence(&match self {
            Self::Failure(failure) => failure.describe(source),
            Self::NotWeb => say!("page-not-web"),
            Self::Credentials => say!("page-credentials"),
            Self::Private(host) => say!("page-private", host = host),
            Self::Redirects => say!("page-redirects", source = source),
            Self::Format(format) => say!("page-format", source = source, format = format),
            Self::Tangled => say!("page-tangled", source = source),
            Self::Damaged => say!("page-damaged", source = source),
            Self::Binary => say!("page-binary", source = source),
            Self::Empty => say!("page-empty", source = source),
            Self::Blocked => say!("search-blocked", source = source),
            Self::JsonOff => say!("search-json-off", source = source),
            Self::EnginesDown => say!("search-engines-down", source = source),
        })
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

impl From<reqwest::Error> for Problem {
    fn from(error: reqwest::Error) -> Self {
        Self::Failure(error.into())
    }
}

impl From<tokio::time::error::Elapsed> for Problem {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::Failure(Failure::Slow)
    }
}
