//! What went wrong with one request, told from a server's status and words.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use serde_json::Value;

/// A quota for the day is not worth asking about again soon, whatever delay comes with it.
const DAILY_QUOTA: Duration = Duration::from_secs(6 * 3600);

static DELAY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?:retrydelay":"|retry in |try again in )(?:(\d+)h)?(?:(\d+)m)?(?:([\d.]+)s|([\d.]+)ms)?\b"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// The cause of a failure. It holds none of the server's words, which may echo a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    KeyMissing,
    KeyRefused,
    /// With the delay that the server asked for.
    Quota(Option<Duration>),
    Unreachable,
    Slow,
    /// An error of the server's own, or a stream that stopped short.
    Outage,
    UnknownModel,
    NoTools,
    PromptTooLong,
    Redirected,
    /// With the status.
    Rejected(u16),
    Unreadable,
    AnswerTooLong,
    Empty,
}

impl Fault {
    /// The meaning of an error with this `status`, `body` and Retry-After header.
    pub fn of_status(status: u16, body: &str, retry_after: Option<&str>) -> Self {
        let body = body.to_lowercase().replace("\": \"", "\":\"");
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
        match status {
            300..=399 => Self::Redirected,
            401 | 403 => Self::KeyRefused,
            402 | 429 => Self::Quota(delay(&body, retry_after)),
            _ if says(KEY) => Self::KeyRefused,
            _ if says(QUOTA) => Self::Quota(delay(&body, retry_after)),
            _ if says(NO_TOOLS) => Self::NoTools,
            _ if status == 413 || says(TOO_LONG) => Self::PromptTooLong,
            _ if status == 404 || says(UNKNOWN_MODEL) => Self::UnknownModel,
            // Groq's word for a call that the model got wrong, which says nothing of the server.
            _ if says(&["tool_use_failed"]) => Self::Unreadable,
            408 | 500.. => Self::Outage,
            _ => Self::Rejected(status),
        }
    }

    /// The error that an event in a stream reports, if it reports one.
    pub fn in_event(event: &Value) -> Option<Self> {
        let places = [&event["error"], &event["x_groq"]["error"], &event["choices"][0]["error"]];
        let error = places.into_iter().find(|error| !error.is_null())?;
        let status = ["code", "status_code"].iter().find_map(|field| error[field].as_u64());
        let status = status.and_then(|status| u16::try_from(status).ok());
        let status = status.filter(|status| (400..600).contains(status));
        Some(Self::of_status(status.unwrap_or(500), &error.to_string(), None))
    }
}

const KEY: &[&str] =
    &["api_key_invalid", "api key not valid", "incorrect api key", "authentication_error"];
const QUOTA: &[&str] =
    &["rate_limit", "resource_exhausted", "insufficient_quota", "credit balance"];
const NO_TOOLS: &[&str] = &[
    "not support tool",
    "that support tool use",
    "requires --jinja",
    "enable-auto-tool-choice",
    "tool calling is not supported",
    "`tool calling` is not supported",
    "function calling is not enabled",
    // OpenAI's newer models reason by default, and this protocol then gives them no tools.
    "function tools with reasoning_effort are not supported",
    // DeepSeek and Kimi want their reasoning back with native calls, and Jarvis keeps none.
    "in the thinking mode must be passed back",
    "reasoning_content is missing in assistant tool call",
];
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context size",
    "prompt is too long",
    "exceeds the maximum number of tokens",
];
const UNKNOWN_MODEL: &[&str] = &[
    "model_not_found",
    "model not found",
    "model_decommissioned",
    "invalid_model",
    "not a valid model",
];

fn delay(body: &str, retry_after: Option<&str>) -> Option<Duration> {
    if body.contains("perday") {
        return Some(DAILY_QUOTA);
    }
    let in_body = || {
        let found = DELAY.captures(body)?;
        let parts = found.iter().skip(1).zip([3600.0, 60.0, 1.0, 0.001]);
        let parts =
            parts.filter_map(|(part, unit)| Some(part?.as_str().parse::<f64>().ok()? * unit));
        parts.reduce(|sum, part| sum + part)
    };
    let seconds = retry_after.and_then(|seconds| seconds.parse().ok()).or_else(in_body)?;
    Duration::try_from_secs_f64(seconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_told_apart() {
        let quota = |millis| Fault::Quota(Some(Duration::from_millis(millis)));
        for (status, body, fault) in [
            (400, r#"{"reason": "API_KEY_INVALID"}"#, Fault::KeyRefused),
            (429, r#"{"retryDelay": "34s"}"#, quota(34_000)),
            (429, r#"{"quotaId": "RequestsPerDay", "retryDelay": "3s"}"#, quota(21_600_000)),
            (429, "Please try again in 2m3.5s.", quota(123_500)),
            (429, "Please try again in 250ms.", quota(250)),
            (429, "Please try again in a while.", Fault::Quota(None)),
            (400, "Your credit balance is too low", Fault::Quota(None)),
            (400, "gemma3:1b does not support tools", Fault::NoTools),
            (404, "No endpoints found that support tool use", Fault::NoTools),
            (500, "tools param requires --jinja flag", Fault::NoTools),
            (400, "Function tools with reasoning_effort are not supported for m", Fault::NoTools),
            (400, "`reasoning_content` in the thinking mode must be passed back", Fault::NoTools),
            (400, "reasoning_content is missing in assistant tool call message", Fault::NoTools),
            (400, "the request exceeds the available context size", Fault::PromptTooLong),
            (400, r#"{"code":"model_decommissioned"}"#, Fault::UnknownModel),
            (529, "overloaded_error", Fault::Outage),
            (422, "", Fault::Rejected(422)),
        ] {
            assert_eq!(Fault::of_status(status, body, None), fault, "{body}");
        }
        assert_eq!(Fault::of_status(429, "", Some("7")), quota(7000));
        assert_eq!(Fault::of_status(429, "", Some("-1")), Fault::Quota(None));
    }
}
