//! Fetches from the network, within limits of time and size.

pub mod address;
mod article;
pub mod document;
mod duckduckgo;
pub(crate) mod feed;
mod guarded;
mod markup;
pub mod page;
mod problem;
pub mod search;
mod searxng;

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::{Client, ClientBuilder, Response, Url};

#[doc(hidden)]
pub use self::duckduckgo::hits as duckduckgo_hits;
pub use self::guarded::permitted_sockets;
pub use self::markup::decode;
pub use self::problem::Problem;
use crate::say;

/// Two requests in a row still end within a tool's deadline.
const PATIENCE: Duration = Duration::from_secs(8);
const MOST_BYTES: usize = 10 << 20;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Failure {
    Unreachable,
    Slow,
    Refused(u16),
    TooLarge,
    Unreadable,
}

/// A client that costs nothing until it is first used.
#[derive(Default)]
pub struct Web {
    proxied: OnceLock<Client>,
    direct: OnceLock<Client>,
}

impl Web {
    /// The body at `address`, with `query` added.
    pub async fn get(&self, address: &str, query: &[(&str, &str)]) -> Result<Vec<u8>, Failure> {
        let url = Url::parse(address).map_err(|_| Failure::Unreachable)?;
        let request = self.client(&url)?.get(url).timeout(PATIENCE);
        let request = if query.is_empty() { request } else { request.query(query) };
        body(request.send().await?.error_for_status()?).await
    }

    /// One that uses the system's proxy, unless `url` is on this machine.
    pub fn client(&self, url: &Url) -> Result<&Client, Failure> {
        let (slot, builder) = if is_loopback(url) {
            (&self.direct, builder().no_proxy())
        } else {
            (&self.proxied, builder())
        };
        match slot.get() {
            Some(client) => Ok(client),
            None => Ok(builder.build().map(|client| slot.get_or_init(|| client))?),
        }
    }
}

fn builder() -> ClientBuilder {
    Client::builder().user_agent(concat!("Jarvis/", env!("CARGO_PKG_VERSION")))
}

/// The limit counts bytes after decompression.
pub(crate) async fn body(mut response: Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MOST_BYTES {
            return Err(Failure::TooLarge);
        }
    }
    Ok(body)
}

/// The host of `url`, without the brackets of an IPv6 address.
pub(crate) fn bare_host(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_matches(['[', ']'])
}

/// Whether `url` names this machine.
pub fn is_loopback(url: &Url) -> bool {
    let host = bare_host(url);
    host == "localhost" || host.parse().is_ok_and(|address: std::net::IpAddr| address.is_loopback())
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        match error.status() {
            Some(status) => Self::Refused(status.as_u16()),
            None if error.is_timeout() => Self::Slow,
            None if error.is_decode() => Self::Unreadable,
            None => Self::Unreachable,
        }
    }
}

impl Failure {
    /// What went wrong with `source`, such as "the weather service", as a sentence.
    pub fn describe(self, source: &str) -> String {
        crate::language::wording::sentence(&match self {
            Self::Unreachable => say!("web-unreachable", source = source),
            Self::Slow => say!("web-slow", source = source),
            Self::Refused(status) => say!("web-refused", source = source, status = status),
            Self::TooLarge => say!("web-too-large", source = source),
            Self::Unreadable => say!("web-unreadable", source = source),
        })
    }
}
