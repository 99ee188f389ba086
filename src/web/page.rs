//! Reads the page at an address.

use encoding_rs::Encoding;
use reqwest::Url;
use reqwest::header::CONTENT_TYPE;

use super::document::{Document, Format};
use super::{Problem, address, body, guarded};
use crate::config::chat::WebSettings;
use crate::say;

/// The text at `address`, if the address rule allows it.
pub async fn read(address: &str, settings: &WebSettings) -> Result<Document, Problem> {
    let response = guarded::fetch(address::parse(address)?, None, &settings.private_hosts).await?;
    let media_type = response.headers().get(CONTENT_TYPE).and_then(|header| header.to_str().ok());
    let format = media_type.map_or(Ok(Format::Html), Format::of_media_type)?;
    let label = media_type.and_then(|header| {
        header.to_lowercase().split_once("charset=").map(|parts| parts.1.replace('"', ""))
    });
    let encoding = label.and_then(|label| Encoding::for_label(label.split(';').next()?.as_bytes()));
    Document::read(body(response).await?, format, encoding).await
}

/// What to call the page at `address` aloud.
pub fn name(address: &str) -> String {
    let url = Url::parse(address).ok();
    say!("the-page", host = url.as_ref().and_then(Url::host_str).unwrap_or_default())
}
