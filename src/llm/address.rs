//! What a model's address says about its server.

use std::net::IpAddr;

use reqwest::Url;

use crate::config::chat::{Api, ModelSettings};

/// The host of Gemini, for both its own protocol and OpenAI's.
pub const GOOGLE: &str = "generativelanguage.googleapis.com";
const HOME_DOMAINS: [&str; 5] = [".local", ".lan", ".localhost", ".internal", ".home.arpa"];

/// The server's host, or nothing if the address has none.
pub fn host(model: &ModelSettings) -> String {
    Url::parse(&model.url).ok().and_then(|url| url.host_str().map(String::from)).unwrap_or_default()
}

/// What tells one model from another, whatever its other settings.
pub fn identity(model: &ModelSettings) -> String {
    format!("{} {}", model.url, model.name)
}

/// Whether the server is outside this machine and its network.
pub fn is_hosted(model: &ModelSettings) -> bool {
    is_outside(&host(model))
}

/// Whether `host` is outside this machine and its network.
pub fn is_outside(host: &str) -> bool {
    let host = host.trim_matches(['[', ']', '.']);
    match host.parse().map(|address: IpAddr| address.to_canonical()) {
        Ok(IpAddr::V4(ip)) => {
            // Private overlay networks take their addresses from 100.64.0.0/10.
            let overlay = matches!(ip.octets(), [100, 64..128, ..] | [0, 0, 0, 0]);
            !(ip.is_loopback() || ip.is_private() || ip.is_link_local() || overlay)
        }
        Ok(IpAddr::V6(ip)) => {
            !(ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local())
        }
        Err(_) => host.contains('.') && !HOME_DOMAINS.iter().any(|domain| host.ends_with(domain)),
    }
}

/// The protocol that is usual at `url`.
pub fn usual_api(url: &Url) -> Api {
    let last = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    match (url.host_str().unwrap_or_default(), last) {
        ("api.anthropic.com", _) | (_, "anthropic") => Api::Anthropic,
        (_, "openai") => Api::OpenAi,
        (GOOGLE, _) | (_, "v1beta") => Api::Gemini,
        (_, "v1") => Api::OpenAi,
        (host, _) if host == "ollama.com" || url.port() == Some(11434) => Api::Ollama,
        _ => Api::OpenAi,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_tells_the_protocol_and_whether_it_is_hosted() {
        for (url, api, hosted) in [
            ("http://localhost:8080/v1", Api::OpenAi, false),
            ("http://127.0.0.1:8080", Api::OpenAi, false),
            ("http://[::1]:11434/", Api::Ollama, false),
            ("http://192.168.1.9:11434/v1/", Api::OpenAi, false),
            ("http://100.70.1.2:11434/api", Api::Ollama, false),
            ("http://[fd00::2]/v1", Api::OpenAi, false),
            ("http://attic/v1", Api::OpenAi, false),
            ("http://attic.local./v1", Api::OpenAi, false),
            ("http://attic.lan.example.com/v1", Api::OpenAi, true),
            ("http://203.0.113.5:11434", Api::Ollama, true),
            ("https://api.anthropic.com/v1", Api::Anthropic, true),
            ("https://generativelanguage.googleapis.com", Api::Gemini, true),
            ("https://generativelanguage.googleapis.com/v1beta/openai/", Api::OpenAi, true),
        ] {
            let model = ModelSettings::new(url.into(), String::new());
            assert_eq!(
                (usual_api(&url.parse().unwrap()), is_hosted(&model)),
                (api, hosted),
                "{url}"
            );
        }
    }
}
