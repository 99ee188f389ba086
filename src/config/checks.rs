//! Reads single values of the settings, each with a message that says what is allowed.

use std::ops::RangeInclusive;

use chrono::NaiveTime;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::settings::Units;

pub fn device<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |name: &String| !name.trim().is_empty() && !name.contains(char::is_control);
    checked(input, valid, "\"default\" or a name from `jarvisctl devices`")
}

pub fn wake_word<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |words: &String| {
        let letters = words.chars().filter(|letter| letter.is_alphabetic()).count();
        letters >= 3 && words.len() <= 40 && words.split_whitespace().count() <= 3
    };
    checked(input, valid, "one to three words, of 3 to 40 letters in all")
}

pub fn voice<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |name: &String| !name.is_empty() && !name.contains(['/', '\0']);
    checked(input, valid, "the name of a voice, such as \"en_US-bryce-medium\"")
}

pub fn switch<'de, D: Deserializer<'de>>(input: D) -> Result<bool, D::Error> {
    checked(input, |_| true, "true or false")
}

pub fn hours<'de, D: Deserializer<'de>>(input: D) -> Result<i64, D::Error> {
    checked(input, |hours| [12, 24].contains(hours), "12 or 24")
}

pub fn quiet_hours<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid = |hours: &String| hours.is_empty() || span(hours).is_some();
    checked(input, valid, "two 24-hour times such as \"22:00-07:00\", or \"\" for none")
}

pub fn span(hours: &str) -> Option<(NaiveTime, NaiveTime)> {
    let (from, until) = hours.split_once(['-', '–']).or_else(|| hours.split_once(" to "))?;
    let time = |text: &str| NaiveTime::parse_from_str(&text.trim().replace('.', ":"), "%H:%M").ok();
    time(from).zip(time(until))
}

pub fn units<'de, D: Deserializer<'de>>(input: D) -> Result<Units, D::Error> {
    match &*String::deserialize(input).unwrap_or_default().to_lowercase() {
        "metric" | "celsius" => Ok(Units::Metric),
        "imperial" | "fahrenheit" => Ok(Units::Imperial),
        _ => Err(D::Error::custom("expected \"metric\" or \"imperial\"")),
    }
}

pub fn address<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    checked(
        input,
        |address: &String| is_web_address(address),
        "an address that starts with http:// or https://",
    )
}

pub fn context<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    checked(
        input,
        |tokens| (2048..=2_000_000).contains(tokens),
        "a number of tokens from 2048 to 2000000",
    )
}

pub fn search_engine<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let valid =
        |engine: &String| engine.eq_ignore_ascii_case("duckduckgo") || is_web_address(engine);
    checked(input, valid, "\"duckduckgo\" or the address of a SearXNG server")
}

pub fn feeds<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let feeds = one_or_more(input)
        .ok()
        .filter(|feeds| feeds.len() <= 20 && feeds.iter().all(|feed| is_web_address(feed)));
    feeds.ok_or_else(|| {
        D::Error::custom("expected up to 20 addresses that start with http:// or https://")
    })
}

fn is_web_address(address: &str) -> bool {
    reqwest::Url::parse(address).is_ok_and(|url| ["http", "https"].contains(&url.scheme()))
}

/// A text, or a list of texts.
pub fn one_or_more<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a text or a list of texts")]
    enum Texts {
        One(String),
        More(Vec<String>),
    }
    Ok(match Texts::deserialize(input)? {
        Texts::One(text) => vec![text],
        Texts::More(texts) => texts,
    })
}

pub fn pause<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    within(input, 0.3..=3.0)
}

pub fn follow_up<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    within(input, 0.0..=30.0)
}

pub fn speed<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    within(input, 0.5..=2.0)
}

pub fn within<'de, D: Deserializer<'de>>(
    input: D,
    range: RangeInclusive<f64>,
) -> Result<f64, D::Error> {
    checked(
        input,
        |value| range.contains(value),
        &format!("a number from {} to {}", range.start(), range.end()),
    )
}

/// Checking during deserialisation lets the parser say on which line the value stands.
pub fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
    valid: impl Fn(&T) -> bool,
    expected: &str,
) -> Result<T, D::Error> {
    T::deserialize(input)
        .ok()
        .filter(valid)
        .ok_or_else(|| D::Error::custom(format!("expected {expected}")))
}
