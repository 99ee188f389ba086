//! Searching the web, and reading pages.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Caller, Context, Effect, Reach, Tool, done, fail};
use crate::say;
use crate::web::page::{self, LONGEST_PART};
use crate::web::search;

/// DuckDuckGo takes fewer than 500 characters, and quoting may add a few.
const LONGEST_QUERY: usize = 400;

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
    let hits = hits.map_err(|problem| {
        fail(problem.describe(&search::name(settings))).about("may_pass", problem.may_pass())
    })?;
    let addresses: Vec<&str> = hits.iter().map(|hit| &*hit.address).collect();
    let outcome = done(say!("search-found", count = hits.len())).about("addresses", addresses);
    let listed: Vec<String> = hits.iter().map(ToString::to_string).collect();
    Ok(if listed.is_empty() { outcome } else { outcome.with_data(listed.join("\n\n")) })
}

async fn read(Page { url, part }: Page, context: Context) -> Attempt {
    let (source, part) = (page::name(&url), part.unwrap_or(1));
    let document = page::read(&url, &context.settings.web).await;
    let document = document.map_err(|problem| fail(problem.describe(&source)))?;
    // A task saves the whole page, to check quotes against.
    if context.caller == Caller::Task {
        return Ok(done(String::new()).about("title", document.title).with_data(document.text));
    }
    let (reply, data) = page::part(&document, part, LONGEST_PART, &source).map_err(fail)?;
    Ok(done(reply).with_data(data))
}
