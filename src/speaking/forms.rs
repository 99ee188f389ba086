//! Rewrites what espeak-ng would read badly. It reads plain numbers well, so they stay as digits.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate};
use regex::{Captures, Regex};

use crate::config::language::Language;
use crate::language::wording;

type Rewrite = fn(&Captures) -> String;

/// In the order that they apply.
const RULES: &[(&str, Rewrite)] = &[
    (
        r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\p{Cc}\u{fe0f}\u{200d}\u{20e3}\u{feff}]",
        |_| " ".into(),
    ),
    (
        r#"(?:https?://(?:www\.)?|\bwww\.)([\w-]+(?:\.[\w-]+)*)(?:[/:?#]\S*[^\s.,;!?)"]|/)?"#,
        |site| site[1].replace('.', " dot "),
    ),
    (r"\b([0-9]{4}-[0-9]{2}-[0-9]{2})\b", date),
    (
        r"\b((?:[Ii]n|[Ss]ince|(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber)(?: [0-9]{1,2}(?:st|nd|rd|th)?,?)? )(1[1-9]|20)([1-9][0-9])\b",
        |year| format!("{}{} {}", &year[1], &year[2], &year[3]),
    ),
    // The full stop of "p.m." may also end the sentence.
    (r"([0-9] ?[AaPp])\.[Mm]\.( [A-Z]\w*|$)?", |time| {
        let next = time.get(2).map(|next| next.as_str());
        let ends = next.is_some_and(|next| !next.ends_with("day"));
        format!("{}m{}{}", &time[1], if ends { "." } else { "" }, next.unwrap_or_default())
    }),
    (r"\b([0-9]{1,2})(?::([0-5][0-9]))? ?([AaPp])[Mm]\b", clock_time),
    (r"\b([01]?[0-9]|2[0-3]):([0-5][0-9])\b", clock_time),
    (
        r"([$£€])([0-9]+(?:,[0-9]{3})*)(?:\.([0-9]+))?( (?:thousand|million|billion|trillion))?",
        money,
    ),
    (r"(^|[ (])([0-9]{1,3}|[0-9]{4})[-–]([0-9]{1,3})($|[ ,.)])", |range| {
        format!("{}{} to {}{}", &range[1], &range[2], &range[3], &range[4])
    }),
    (r"([0-9][0-9.,]*) ?(°[CF]?|(?:km/h|mph|km|cm|mm|kg|ml|lbs?|oz|[KMGT]B)\b)", measure),
    (r"\b(Dr|Mr|Mrs|Ms|Prof|vs|approx|e\.g|i\.e)\.", abbreviation),
    (r"\b[A-HJ-Z]\. (?:[A-Z]\. )+", |initials| initials[0].replace('.', "")),
];

static COMPILED: LazyLock<Vec<(Regex, Rewrite)>> = LazyLock::new(|| {
    RULES
        .iter()
        .map(|&(pattern, rewrite)| (Regex::new(pattern).expect("the patterns are valid"), rewrite))
        .collect()
});

/// Only the first rule is not about English.
pub fn spell_out(text: &str, language: Language) -> String {
    let rules = if language == Language::ENGLISH { &COMPILED[..] } else { &COMPILED[..1] };
    let text = rules.iter().fold(text.to_owned(), |text, (pattern, rewrite)| {
        pattern.replace_all(&text, rewrite).into()
    });
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn date(found: &Captures) -> String {
    let say = |date: NaiveDate| {
        format!("{} {} {}", date.format("%B"), wording::ordinal(date.day()), date.year())
    };
    found[1].parse().map_or_else(|_| found[0].into(), say)
}

fn clock_time(found: &Captures) -> String {
    let number =
        |group| found.get(group).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0_u8);
    // Spelt by sound, because a lone "A" is read as the article.
    let half = found.get(3).map(|letter| {
        if letter.as_str().eq_ignore_ascii_case("a") { " eigh em" } else { " pee em" }
    });
    let minutes = match (number(2), half) {
        (0, Some(_)) => String::new(),
        (0, None) if (1..=12).contains(&number(1)) => " o'clock".into(),
        (0, None) => " hundred".into(),
        (minutes @ 1..=9, _) => format!(" oh {minutes}"),
        (minutes, _) => format!(" {minutes}"),
    };
    format!("{}{minutes}{}", number(1), half.unwrap_or_default())
}

fn money(found: &Captures) -> String {
    let currency = match &found[1] {
        "$" => "dollar",
        "£" => "pound",
        _ => "euro",
    };
    let (whole, scale) = (&found[2], found.get(4).map_or("", |scale| scale.as_str()));
    match found.get(3).map(|decimals| decimals.as_str()).filter(|&decimals| decimals != "00") {
        Some(cents) if cents.len() == 2 && scale.is_empty() => {
            format!("{} {cents}", amount(whole, currency))
        }
        Some(decimals) => format!("{whole}.{decimals}{scale} {currency}s"),
        None => amount(&format!("{whole}{scale}"), currency),
    }
}

fn measure(found: &Captures) -> String {
    let (unit, rest) = match &found[2] {
        "°C" => ("degree", " Celsius"),
        "°F" => ("degree", " Fahrenheit"),
        "°" => ("degree", ""),
        "km/h" => ("kilometre", " an hour"),
        "mph" => ("mile", " an hour"),
        "km" => ("kilometre", ""),
        "cm" => ("centimetre", ""),
        "mm" => ("millimetre", ""),
        "kg" => ("kilogram", ""),
        "ml" => ("millilitre", ""),
        "oz" => ("ounce", ""),
        "KB" => ("kilobyte", ""),
        "MB" => ("megabyte", ""),
        "GB" => ("gigabyte", ""),
        "TB" => ("terabyte", ""),
        _ => ("pound", ""),
    };
    amount(&found[1], unit) + rest
}

fn amount(number: &str, unit: &str) -> String {
    format!("{number} {unit}{}", if number == "1" { "" } else { "s" })
}

fn abbreviation(found: &Captures) -> String {
    String::from(match &found[1] {
        "Dr" => "Doctor",
        "Mr" => "Mister",
        "Mrs" => "Missus",
        "Ms" => "Miz",
        "Prof" => "Professor",
        "vs" => "versus",
        "approx" => "approximately",
        "e.g" => "for example",
        _ => "that is",
    })
}
