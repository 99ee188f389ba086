//! Whether a call may run. This is the whole decision, and no prompt has a part in it.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use reqwest::Url;

use crate::config::Settings;
use crate::config::chat::Policy;
use crate::tools::{Call, Effect, Reach, Tool};

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(https?://[^\s<>"]+|\b[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z]{2,}\b(/[^\s<>"]*)?)"#)
        .expect("the pattern is valid")
});

/// The areas and tools that give nothing of the user's away, and can spoil little.
const HARMLESS: [&str; 20] = [
    "timer.",
    "alarm.",
    "clock.",
    "weather.",
    "news.headlines",
    "media.",
    "spotify.",
    "home.switch",
    "home.set",
    "home.media",
    "volume.",
    "calculate.",
    "chance.",
    "machine.",
    "language.",
    "web.search",
    "list.add",
    "note.add",
    "reminder.set",
    "memory.pause",
];

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Run,
    AskAPerson,
    TurnedOff,
    UnknownAddress,
}

/// What a model has been shown, which limits what it may do.
#[derive(Clone, Debug, Default)]
pub struct Exposure {
    /// Whether text from outside is in its context, and so may be what is steering it.
    pub outside_text: bool,
    /// All that the user has said to it.
    pub user_said: String,
    addresses: HashSet<Url>,
}

impl Exposure {
    /// Notes the addresses in something that the user or a result supplied.
    pub fn supply(&mut self, text: &str) {
        for found in ADDRESS.find_iter(text).map(|found| found.as_str()) {
            let readings =
                [found, found.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\''])];
            self.addresses.extend(readings.into_iter().filter_map(address));
        }
    }

    fn has(&self, text: &str) -> bool {
        address(text).is_some_and(|url| self.addresses.contains(&url))
    }
}

fn address(text: &str) -> Option<Url> {
    let text = text.trim();
    let mut url =
        Url::parse(&if text.contains("://") { text.into() } else { format!("https://{text}") })
            .ok()?;
    // It is never sent.
    url.set_fragment(None);
    Some(url)
}

/// Whether a voice may use it while the screen is locked.
pub fn is_open_to_anyone(tool: &Tool, settings: &Settings) -> bool {
    let is_harmless = HARMLESS.iter().any(|start| tool.name.starts_with(start));
    // An extension is allowed so that it need not ask, which says nothing of strangers.
    tool.effect != Effect::Unknown
        && (is_harmless || policy(&tool.name, settings) == Some(Policy::Allow))
}

pub fn policy(name: &str, settings: &Settings) -> Option<Policy> {
    Policy::of(name, &settings.tools)
}

pub fn verdict(tool: &Tool, call: &Call, exposure: &Exposure, settings: &Settings) -> Verdict {
    let policy = policy(&tool.name, settings);
    let url = call.arguments.get("url").and_then(|url| url.as_str()).unwrap_or_default();
    // An address or a query that it makes up could carry whatever else it knows.
    let sends_words =
        tool.reach == Reach::Service && call.arguments.values().any(|value| !value.is_null());
    match (policy, tool.effect) {
        (Some(Policy::Deny), _) => Verdict::TurnedOff,
        _ if exposure.outside_text && tool.reach == Reach::Address && !exposure.has(url) => {
            Verdict::UnknownAddress
        }
        _ if tool.asks && policy != Some(Policy::Ask) => Verdict::Run,
        (Some(Policy::Ask), _)
        | (None, Effect::Unknown)
        | (_, Effect::Irreversible | Effect::SendsData) => Verdict::AskAPerson,
        (_, effect) if exposure.outside_text && (effect != Effect::Reads || sends_words) => {
            Verdict::AskAPerson
        }
        _ => Verdict::Run,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Verdict::*;
    use super::*;
    use crate::tools::{Arguments, done};

    fn judge(
        effect: Effect,
        reach: Reach,
        url: &str,
        outside_text: bool,
        policies: &str,
    ) -> Verdict {
        let run = |_: Arguments, _| async { Ok(done(String::new())) };
        let tool = Tool::new("area.verb", effect, "", run).reaching(reach);
        let mut exposure = Exposure { outside_text, ..Exposure::default() };
        exposure.supply("See example.org, or (https://example.net/a?b=1).");
        let settings = toml::from_str(&format!("[tools]\n{policies}")).unwrap();
        verdict(&tool, &Call::new("area.verb", json!({"url": url})), &exposure, &settings)
    }

    #[test]
    fn each_effect_under_each_policy() {
        let effects = [Effect::Reads, Effect::Reversible, Effect::Unknown, Effect::Irreversible];
        let row = |outside, policies| {
            effects.map(|effect| judge(effect, Reach::Home, "", outside, policies))
        };
        assert_eq!(row(false, ""), [Run, Run, AskAPerson, AskAPerson]);
        assert_eq!(row(false, "area = 'allow'"), [Run, Run, Run, AskAPerson]);
        assert_eq!(row(true, "area = 'allow'"), [Run, AskAPerson, AskAPerson, AskAPerson]);
        assert_eq!(
            row(false, "area = 'allow'\n'area.verb' = 'ask'"),
            [AskAPerson, AskAPerson, AskAPerson, AskAPerson]
        );
        assert_eq!(row(false, "'area.*' = 'deny'"), [TurnedOff, TurnedOff, TurnedOff, TurnedOff]);
    }

    #[test]
    fn with_outside_text_in_view_nothing_made_up_leaves_the_machine() {
        let fetch = |url| judge(Effect::Reads, Reach::Address, url, true, "area = 'allow'");
        for url in ["example.org", "https://EXAMPLE.org/", "https://example.net/a?b=1#top"] {
            assert_eq!(fetch(url), Run, "{url}");
        }
        for url in [
            "https://example.net/a?b=1&secret",
            "https://secret.example.org",
            "https://secret@example.org",
            "",
        ] {
            assert_eq!(fetch(url), UnknownAddress, "{url}");
        }
        assert_eq!(judge(Effect::Reads, Reach::Service, "secret", true, ""), AskAPerson);
        assert_eq!(judge(Effect::Reads, Reach::Address, "https://example.com", false, ""), Run);
    }
}
