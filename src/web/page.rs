//! Reads the page at an address.

use encoding_rs::Encoding;
use reqwest::Url;
use reqwest::header::CONTENT_TYPE;

use super::document::{Document, Format, Packed};
use super::{Problem, address, body, guarded};
use crate::config::chat::WebSettings;
use crate::say;

/// In characters. A part fits in a small model's context with room to answer.
pub const LONGEST_PART: usize = 6000;

/// The text at `address`, if the address rule allows it.
pub async fn read(address: &str, settings: &WebSettings) -> Result<Document, Problem> {
    let response = guarded::fetch(address::parse(address)?, None, &settings.private_hosts).await?;
    let media_type = response.headers().get(CONTENT_TYPE).and_then(|header| header.to_str().ok());
    let format = media_type.map_or(Ok(Format::Html), Format::of_media_type).or_else(|unknown| {
        // A PDF is often served as a download, with a type that says nothing.
        let by_name = Format::of_file(response.url().path().as_ref());
        if by_name == Ok(Format::Packed(Packed::Pdf)) { by_name } else { Err(unknown) }
    })?;
    let label = media_type.and_then(|header| {
        header.to_lowercase().split_once("charset=").map(|parts| parts.1.replace('"', ""))
    });
    let encoding = label.and_then(|label| Encoding::for_label(label.split(';').next()?.as_bytes()));
    Document::read(body(response).await?, format, encoding).await
}

/// The body at `address` as it came, on the same condition.
pub async fn raw(address: &str, settings: &WebSettings) -> Result<String, Problem> {
    let response = guarded::fetch(address::parse(address)?, None, &settings.private_hosts).await?;
    Ok(String::from_utf8_lossy_owned(body(response).await?))
}

/// Whether `text` is a full address of a kind that can be read.
pub fn is_address(text: &str) -> bool {
    address::parse(text).is_ok()
}

/// A sentence on one part of `document`, counted from 1, and what a model is given of it.
pub fn part(
    document: &Document,
    part: usize,
    longest: usize,
    source: &str,
) -> Result<(String, String), String> {
    let parts = super::document::parts(&document.text, longest);
    let text = (part.checked_sub(1).and_then(|index| parts.get(index)))
        .ok_or_else(|| say!("page-no-part", source = source, part = part, parts = parts.len()))?;
    let more = (part < parts.len()).then(|| say!("page-goes-on", next = part + 1));
    let data = [document.title.as_deref(), Some(text), more.as_deref()];
    let reply = say!("page-read", source = source, part = part, parts = parts.len());
    Ok((reply, data.into_iter().flatten().collect::<Vec<_>>().join("\n\n")))
}

/// What to call the page at `address` aloud.
pub fn name(address: &str) -> String {
    let url = Url::parse(address).ok();
    say!("the-page", host = url.as_ref().and_then(Url::host_str).unwrap_or_default())
}
