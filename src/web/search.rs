//! Searches the web with the engine that the user chose.

use std::collections::HashSet;
use std::fmt;

use super::{Problem, address, duckduckgo, searxng};
use crate::config::chat::WebSettings;
use crate::language::wording::short_line;
use crate::say;

const MOST_HITS: usize = 5;
const LONGEST_TITLE: usize = 150;
const LONGEST_ADDRESS: usize = 500;
const LONGEST_SNIPPET: usize = 300;

/// One result.
#[derive(Debug, PartialEq)]
pub struct Hit {
    title: String,
    /// Where the page is.
    pub address: String,
    snippet: String,
}

/// The best few results for `query`.
pub async fn find(query: &str, settings: &WebSettings) -> Result<Vec<Hit>, Problem> {
    let query = without_commands(query);
    let mut hits = match server(settings) {
        Some(server) => searxng::search(server, &query, &settings.private_hosts).await?,
        None => duckduckgo::search(&query).await?,
    };
    let mut seen = HashSet::new();
    hits.retain(|hit| seen.insert(hit.address.clone()));
    hits.truncate(MOST_HITS);
    Ok(hits)
}

/// What to call the engine aloud.
pub fn name(settings: &WebSettings) -> String {
    server(settings).map_or(duckduckgo::NAME.into(), |_| say!("the-search-server"))
}

fn server(settings: &WebSettings) -> Option<&str> {
    Some(&*settings.search).filter(|engine| !engine.eq_ignore_ascii_case(duckduckgo::NAME))
}

/// Quotes words that an engine would obey, such as `!w`, which sends the search to another site.
fn without_commands(query: &str) -> String {
    let plain = |word: &str| match word.starts_with(['!', ':', '<', '\\']) {
        true => format!("'{word}'"),
        false => word.into(),
    };
    query.split_whitespace().map(plain).collect::<Vec<_>>().join(" ")
}

impl Hit {
    /// A result of a tidy size, unless `address` is not one that could be read.
    pub(super) fn new(title: &str, address: &str, snippet: &str) -> Option<Self> {
        let address = String::from(address::parse(address).ok()?);
        (address.len() <= LONGEST_ADDRESS).then(|| Self {
            title: short_line(title, LONGEST_TITLE),
            address,
            snippet: short_line(snippet, LONGEST_SNIPPET),
        })
    }
}

impl fmt::Display for Hit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { title, address, snippet } = self;
        out.write_str(format!("{title}\n{address}\n{snippet}").trim())
    }
}
