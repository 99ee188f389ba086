//! Searches through a SearXNG server's JSON format.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::search::Hit;
use super::{Failure, Problem, address, body, guarded, markup};

#[derive(Deserialize)]
struct Answer {
    results: Vec<Entry>,
    #[serde(default)]
    unresponsive_engines: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Entry {
    title: Option<String>,
    url: Option<String>,
    content: Option<String>,
}

/// The results from `server`, which may be private since the user chose it.
pub async fn search(
    server: &str,
    query: &str,
    private_hosts: &[String],
) -> Result<Vec<Hit>, Problem> {
    let mut url = address::parse(server)?;
    let base = url.path().trim_end_matches('/').trim_end_matches("/search");
    url.set_path(&format!("{base}/search"));
    url.query_pairs_mut().append_pair("q", query).append_pair("format", "json");
    let allowed = [private_hosts, &[address::host_and_port(&url)]].concat();
    let response = guarded::fetch(url, None, &allowed).await.map_err(|problem| match problem {
        Problem::Failure(Failure::Refused(403)) => Problem::JsonOff,
        Problem::Failure(Failure::Refused(429)) => Problem::Blocked,
        other => other,
    })?;
    let json = body(response).await?;
    markup::apart(move || hits(&json)).await
}

fn hits(json: &[u8]) -> Result<Vec<Hit>, Problem> {
    let answer: Answer = serde_json::from_slice(json).map_err(|_| Failure::Unreadable)?;
    if answer.results.is_empty() && !answer.unresponsive_engines.is_empty() {
        return Err(Problem::EnginesDown);
    }
    let hit = |Entry { title, url, content }| {
        Hit::new(&title.unwrap_or_default(), &url?, &content.unwrap_or_default())
    };
    Ok(answer.results.into_iter().filter_map(hit).collect())
}
