//! Sockets, TLS and HTTP, as every client here uses them.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{ETAG, HeaderMap, RETRY_AFTER};
use reqwest::{RequestBuilder, StatusCode, Url};
use rustls_platform_verifier::ConfigVerifierExt;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::ClientConfig;

use super::{Result, Trouble};
use crate::web::{self, Failure};

/// How long one request may take.
pub const PATIENCE: Duration = Duration::from_secs(8);

pub trait Duplex: AsyncRead + AsyncWrite + Unpin + Send + Debug {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + Debug> Duplex for T {}

/// A connection, encrypted or not.
pub type Stream = Box<dyn Duplex>;

pub fn url(text: &str) -> Result<Url> {
    Url::parse(text).map_err(|_| Trouble::UNREACHABLE)
}

/// `path` below `base`, whether or not that ends in a slash.
pub fn below(base: &str, path: &str) -> Result<Url> {
    url(&format!("{}/{path}", base.trim_end_matches('/')))
}

pub async fn connect(url: &Url, usual_port: u16) -> Result<Stream> {
    let address = (web::bare_host(url), url.port_or_known_default().unwrap_or(usual_port));
    let stream = tokio::time::timeout(PATIENCE, TcpStream::connect(address)).await?;
    let stream = stream.map_err(|_| Trouble::UNREACHABLE)?;
    stream.set_nodelay(true).ok();
    Ok(Box::new(stream))
}

/// It trusts what the system trusts.
pub fn tls() -> Result<Arc<ClientConfig>> {
    ClientConfig::with_platform_verifier().map(Arc::new).map_err(|_| Trouble::Insecure)
}

pub async fn encrypt(stream: Stream, url: &Url) -> Result<Stream> {
    let name = web::bare_host(url).to_owned().try_into().map_err(|_| Trouble::UNREACHABLE)?;
    let stream = TlsConnector::from(tls()?).connect(name, stream).await;
    Ok(Box::new(stream.map_err(|_| Trouble::Insecure)?))
}

/// A whole response.
pub struct Answer {
    pub status: StatusCode,
    /// Where it came from, after any redirects.
    pub url: Url,
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl Answer {
    /// For a request that only reads.
    pub async fn to(request: RequestBuilder) -> Result<Self> {
        Self::of(request.send().await?).await
    }

    /// For a request that acts. If it may have arrived, that is not called a failure.
    pub async fn to_act(request: RequestBuilder) -> Result<Self> {
        match request.send().await {
            Err(error) if error.is_connect() || error.is_builder() => Err(error.into()),
            Err(_) => Err(Trouble::Unanswered),
            // The server may have done the work before it failed, or may yet do it.
            Ok(response) if [500, 502, 504].contains(&response.status().as_u16()) => {
                Err(Trouble::Unanswered)
            }
            Ok(response) => Self::of(response).await.map_err(|_| Trouble::Unanswered),
        }
    }

    async fn of(response: reqwest::Response) -> Result<Self> {
        let (status, url, headers) =
            (response.status(), response.url().clone(), response.headers().clone());
        Ok(Self { status, url, headers, body: web::body(response).await? })
    }

    /// Itself, unless its status is that of a refusal.
    pub fn ok(self) -> Result<Self> {
        let wait = || self.headers.get(RETRY_AFTER)?.to_str().ok()?.parse().ok();
        match self.status.as_u16() {
            200..300 => Ok(self),
            401 | 403 => Err(Trouble::Denied),
            412 => Err(Trouble::Conflict),
            429 => Err(Trouble::Busy(wait().map(Duration::from_secs))),
            status => Err(Failure::Refused(status).into()),
        }
    }

    pub fn etag(&self) -> Option<String> {
        Some(self.headers.get(ETAG)?.to_str().ok()?.into())
    }

    /// In the encoding that a byte order mark names, or else UTF-8.
    pub fn text(&self) -> String {
        encoding_rs::UTF_8.decode(&self.body).0.into()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_slice(&self.body)?)
    }
}
