//! Searching the web, and reading pages.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Reach, Tool, done, fail};
use crate::say;
use crate::web::{page, search};

/// DuckDuckGo takes fewer than 500 characters, and quoting may add a few.
const LONGEST_QUERY: usize = 400;
/// In characters. A part fits in a small model's context with room to answer.
const LONGEST_PART: usize = 6000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "web.search",
            Effect::Reads,
            "Searches online, to look up news, results, reviews or prices.",
            find,
        )
        .reaching(Reach::Service)
        .quoting(),
        Tool::new("web.read", Effect::Reads, "Reads the text of a web page.", read)
            .reaching(Reach::Address)
            .quoting(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// The words to search for.
    query: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Page {
    /// The page's full address, starting with https:// or http://.
    url: String,
    /// Which part of a long page, from 1.
    part: Option<usize>,
}

async fn find(Search { query }: Search, context: Context) -> Attempt {
    match query.trim().chars().count() {
        0 => return Err(fail(say!("search-what"))),
        1..=LONGEST_QUERY => {}
        _ => return Err(fail(say!("search-too-long", most = LONGEST_QUERY))),
    }
    let settings = &context.settings.web;
    let hits = search::find(&query, settings).await;
    let hits = hits.map_err(|problem| fail(problem.describe(&search::name(settings))))?;
    let outcome = done(say!("search-found", count = hits.len()));
    let listed: Vec<String> = hits.iter().map(ToString::to_string).collect();
    Ok(if listed.is_empty() { outcome } else { outcome.with_data(listed.join("\n\n")) })
}

async fn read(Page { url, part }: Page, context: Context) -> Attempt {
    let (source, part) = (page::name(&url), part.unwrap_or(1));
    let document = page::read(&url, &context.settings.web).await;
    let document = document.map_err(|problem| fail(problem.describe(&source)))?;
    let parts = document.parts(LONGEST_PART);
    let text = part.checked_sub(1).and_then(|index| parts.get(index)).ok_or_else(|| {
        fail(say!("page-no-part", source = &source, part = part, parts = parts.len()))
    })?;
    let more = (part < parts.len()).then(|| say!("page-goes-on", next = part + 1));
    let data = [document.title.as_deref(), Some(text), more.as_deref()];
    let reply = say!("page-read", source = source, part = part, parts = parts.len());
    Ok(done(reply).with_data(data.into_iter().flatten().collect::<Vec<_>>().join("\n\n")))
}
