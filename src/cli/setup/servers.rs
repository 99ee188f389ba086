//! The chat servers that can be offered: those that answer nearby, and hosted services.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::future::join_all;
use reqwest::Url;

use crate::config::chat::ModelSettings;
use crate::llm;

/// A server on this machine answers at once, or is not there.
const PATIENCE: Duration = Duration::from_secs(3);

const LOCAL: [(&str, &str); 5] = [
    ("Ollama", "http://localhost:11434"),
    ("llama.cpp", "http://localhost:8080/v1"),
    ("llama.cpp", "http://localhost:9931/v1"),
    ("LM Studio", "http://localhost:1234/v1"),
    ("vLLM", "http://localhost:8000/v1"),
];

const HOSTED: [(&str, &str); 7] = [
    ("OpenAI", "https://api.openai.com/v1"),
    ("Anthropic", "https://api.anthropic.com/v1"),
    ("Gemini", "https://generativelanguage.googleapis.com/v1beta"),
    ("Groq", "https://api.groq.com/openai/v1"),
    ("Cerebras", "https://api.cerebras.ai/v1"),
    ("Mistral", "https://api.mistral.ai/v1"),
    ("OpenRouter", "https://openrouter.ai/api/v1"),
];

/// One line of the menu.
pub struct Offer {
    pub label: String,
    pub url: String,
    /// Whether it has listed its models, and so needs no new key.
    pub answered: bool,
}

/// The servers that answer at `addresses`, or with none on the usual ports, and then hosted ones.
pub async fn offers(addresses: &[String], known: &[ModelSettings]) -> Vec<Offer> {
    let nearby = match addresses {
        [] => LOCAL.to_vec(),
        _ => addresses.iter().map(|url| ("The server", url.as_str())).collect(),
    };
    let found = join_all(nearby.into_iter().map(|(name, url)| probe(name, at(url, known)))).await;
    let hosted = HOSTED.map(|(name, url)| Offer {
        label: format!("{name} (hosted)"),
        url: url.into(),
        answered: false,
    });
    found.into_iter().flatten().chain(hosted).collect()
}

async fn probe(name: &str, server: ModelSettings) -> Option<Offer> {
    tokio::time::timeout(PATIENCE, llm::list_models(&server)).await.ok()?.ok()?;
    Some(Offer { label: format!("{name} at {}", server.url), url: server.url, answered: true })
}

/// The server at `url`, with the protocol and the key that the `known` models use there.
pub fn at(url: &str, known: &[ModelSettings]) -> ModelSettings {
    let mut server = ModelSettings::new(url.into(), String::new());
    if let Some(sibling) = known.iter().find(|model| is_at(model, url)) {
        (server.api, server.key_name) = (sibling.api, sibling.key_name.clone());
    }
    server
}

/// Whether `model` is served at `url`, which has no slash at its end.
pub fn is_at(model: &ModelSettings, url: &str) -> bool {
    model.url.trim_end_matches('/') == url
}

/// The name to keep a key under. A port keeps apart the keys of two servers on one machine.
pub fn key_name(server: &ModelSettings) -> String {
    let usual = llm::key_name(server);
    match Url::parse(&server.url).ok().and_then(|url| url.port()) {
        Some(port) if server.key_name.is_none() => format!("{usual}-{port}"),
        _ => usual,
    }
}

/// Checks a base address that the user typed.
pub fn address(typed: &str) -> Result<String> {
    let url = Url::parse(typed).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url = url.context("expected an address such as http://localhost:8080/v1")?;
    ensure!(
        url.username().is_empty() && url.password().is_none(),
        "an address goes in the settings, so give the key apart from it"
    );
    Ok(url.as_str().trim_end_matches('/').into())
}

/// The host of `url`, unless that is this machine.
pub fn other_machine(url: &str) -> Option<String> {
    Url::parse(url).ok().filter(|url| !crate::web::is_loopback(url))?.host_str().map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_counts_as_this_machine() {
        for (_, url) in LOCAL.into_iter().chain([("", "http://[::1]:80"), ("", "http://127.0.0.2")])
        {
            assert_eq!(other_machine(url), None, "{url}");
        }
        for (_, url) in HOSTED.into_iter().chain([("", "http://192.168.1.9:8080")]) {
            assert!(other_machine(url).is_some_and(|host| url.contains(&host)), "{url}");
        }
    }
}
