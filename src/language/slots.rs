//! Gives the value of some words as one kind of slot.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::{ENGLISH, Reader, When, duration, numbers};

/// The kinds that are read here rather than described in a data file, with the most words of each.
const BUILT_IN: [(&str, usize); 31] = [
    ("text", usize::MAX),
    ("task", usize::MAX),
    ("topic", usize::MAX),
    ("address", 80),
    ("items", 60),
    ("name", 3),
    ("place", 5),
    ("seconds", 14),
    ("number", 12),
    ("amount", 12),
    ("below_zero", 13),
    ("ordinal", 2),
    ("figures", 1),
    ("date", 1),
    ("when", 18),
    ("time", 18),
    ("once", 18),
    ("timed", 18),
    ("trigger", 40),
    ("sum", 40),
    ("past", 8),
    ("fact", usize::MAX),
    ("preference", 20),
    ("file", 40),
    ("shortcut", 7),
    ("file_name", 20),
    ("own", usize::MAX),
    ("thing", 8),
    ("opening", 8),
    ("scene", 8),
    ("room", 4),
];
const LONGEST_NAME_WORD: usize = 40;

static FIGURES: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\d\d?)[:.]?(\d\d)(?::([0-5]\d))?$"));
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?(/\d\d|/\d{4})?|\d\d?\.\d\d?\.\d{4})$")
});

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)^(https?://\S+|([a-z0-9-]+\.)+[a-z]{2,}(/\S*)?)$"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

pub fn is_built_in(kind: &str) -> bool {
    BUILT_IN.iter().any(|(name, _)| *name == kind) || bounds(kind).is_some()
}

pub fn most_words(kind: &str) -> usize {
    match BUILT_IN.iter().find(|(name, _)| *name == kind) {
        Some((_, most)) => *most,
        None if kind.starts_with(|first: char| first.is_ascii_digit()) => 4,
        None => 100,
    }
}

pub fn read(reader: &Reader, kind: &str, range: Range<usize>) -> Option<Value> {
    let words: Vec<&str> =
        reader.sentence.words[range.clone()].iter().map(|word| &**word).collect();
    let written = || Value::from(reader.sentence.written(range.clone()));
    let fields = |kind| reader.slot(kind, range.clone());
    let when = || When::from_fields(serde_json::from_value(fields("moment")?).ok()?);
    match kind {
        "text" => Some(written()),
        // If it ends in a day, then that was part of a time that could not be read.
        "task" => (!words.iter().rev().take(3).any(|word| is_day(word))).then(written),
        // Only a model that has the conversation can tell what "these three" are.
        "topic" => (!refers_back(&words)).then(written),
        "address" => address(reader.sentence.written(range.clone())),
        "items" => items(reader, range.clone()),
        "name" => is_name(&words).then(|| spelt(&words).into()),
        "place" => is_place(&words).then(written),
        "thing" | "opening" | "scene" | "room" => {
            super::household::fills(kind, &words).then(written)
        }
        "seconds" => duration::seconds(&words).map(Value::from),
        "number" => numbers::number(&words).map(tidy),
        "amount" => numbers::amount(&words).map(tidy),
        "below_zero" => {
            let size = numbers::amount(&words[1..]).filter(|_| ENGLISH.is("signs", words[0]));
            size.map(|size| tidy(-size))
        }
        "ordinal" => numbers::ordinal(&words).map(Value::from),
        "figures" => figures(words[0]),
        "date" => DATE.is_match(words[0]).then(|| words[0].into()),
        // Tools take these as text, which is also how programs and models give them.
        "time" => when().map(|_| written()),
        "when" => when().filter(|when| when.stands_alone(&words)).map(|_| written()),
        "once" => fields("when").filter(|_| when().is_some_and(|when| !when.repeats())),
        "timed" => fields("when").filter(|_| when().is_some_and(|when| when.is_timed())),
        "trigger" => fields("event").map(|_| written()),
        "past" => fields("past_time").map(|_| written()),
        "own" => fields("belonging").map(|_| written()),
        "shortcut" => fields("chord").map(|_| written()),
        "fact" => fields("assertion").map(|_| written()),
        "preference" => fields("manner").map(|_| written()),
        "file" | "file_name" => {
            let name = reader.sentence.written(range.clone());
            let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
            let is_known = |ending: &String| {
                ENGLISH.is("file_endings", ending)
                    || (kind == "file_name" && ENGLISH.is("other_endings", ending))
            };
            ending.filter(|ending| is_known(ending) && !name.contains("://")).map(|_| written())
        }
        "sum" => fields("arithmetic")
            .filter(|sum| sum["op"] != "number" || words[0].contains('/'))
            .map(|_| written()),
        _ => {
            if let Some(bounds) = bounds(kind) {
                let number = numbers::number(&words).filter(|number| number.fract() == 0.0);
                number.filter(|number| bounds.contains(number)).map(tidy)
            } else if let Some(pattern) = ENGLISH.kinds.get(kind) {
                reader.matches(pattern, range).map(|found| found.fields.into())
            } else {
                let value = ENGLISH.values.get(kind)?.get(&words.join(" "))?;
                Some(value.parse().unwrap_or_else(|_| value.as_str().into()))
            }
        }
    }
}

fn refers_back(words: &[&str]) -> bool {
    ENGLISH.is("references", words[0]) || ENGLISH.is("pronouns", words[words.len() - 1])
}

/// "example.org/news" or "example dot org", as a full address.
fn address(written: &str) -> Option<Value> {
    let spelt = |word| ENGLISH.values["in_address"].get(word).map_or(word, String::as_str);
    let pieces: Vec<&str> = written.split(' ').map(spelt).collect();
    let spoken_signs = pieces.iter().skip(1).step_by(2).all(|sign| [".", "/", "-"].contains(sign));
    let text = Some(pieces.concat()).filter(|text| spoken_signs && ADDRESS.is_match(text))?;
    Some(if text.contains("://") { text } else { format!("https://{text}") }.into())
}

/// A kind such as `1-31` is a whole number in that range.
fn bounds(kind: &str) -> Option<RangeInclusive<f64>> {
    let (least, most) = kind.split_once('-')?;
    Some(least.parse().ok()?..=most.parse().ok()?)
}

/// A whole number as an integer, so that it fits an integer argument.
fn tidy(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { json!(number as i64) } else { json!(number) }
}

/// "8:30", "8.30" or "0830", as the fields of a time of day. A leading zero shows a 24-hour time.
fn figures(word: &str) -> Option<Value> {
    let found = FIGURES.captures(word)?;
    let number = |group| found.get(group).and_then(|digits| digits.as_str().parse::<u32>().ok());
    Some(json!([number(1)?, number(2)?, number(3).unwrap_or(0), word.starts_with('0')]))
}

/// A name does not open with a number: "a timer for five" has lost its unit, not gained a name.
fn is_name(words: &[&str]) -> bool {
    words[0].starts_with(char::is_alphabetic)
        && numbers::number(&words[..1]).is_none()
        && !words.iter().any(|word| ENGLISH.is("not_names", word) || word.len() > LONGEST_NAME_WORD)
}

fn spelt(words: &[&str]) -> String {
    let spelt = |word: &&str| ENGLISH.values["homophone"].get(*word).cloned();
    words.iter().map(|word| spelt(word).unwrap_or((*word).into())).collect::<Vec<_>>().join(" ")
}

/// Not the short forms, which are other words too: "sun", "may".
fn is_day(word: &str) -> bool {
    let named = ["weekday", "month"].iter().any(|kind| ENGLISH.values[*kind].contains_key(word));
    (named && word.len() > 3) || ENGLISH.is("days", word)
}

fn is_place(words: &[&str]) -> bool {
    let plain = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && !["not_names", "not_places"].iter().any(|set| ENGLISH.is(set, word))
            && !is_day(word)
    };
    let joins = |word: &&str| ENGLISH.is("within_places", word);
    let words = match words {
        [first, rest @ ..] if !rest.is_empty() && ENGLISH.is("before_places", first) => rest,
        [rest @ .., last] if !rest.is_empty() && ENGLISH.is("after_places", last) => rest,
        _ => words,
    };
    is_name(&words[..1])
        && words.last().is_some_and(plain)
        && plain(&words[0])
        && words.iter().all(|word| plain(word) || joins(word))
}

/// "Milk, eggs and some bread" is three items.
fn items(reader: &Reader, words: Range<usize>) -> Option<Value> {
    let (sentence, mut items, mut start) = (reader.sentence, Vec::new(), words.start);
    for index in words.clone() {
        let word = &sentence.words[index];
        let pair = (index > start && index + 1 < words.end)
            .then(|| sentence.words[index - 1..=index + 1].join(" "))
            .is_some_and(|three| ENGLISH.values["pair"].contains_key(&three));
        let joins =
            ENGLISH.is("joiners", word) && !pair && sentence.written(index..index + 1) != "&";
        if joins || (index == start && ENGLISH.is("before_items", word)) {
            items.extend((start < index).then_some(start..index));
            start = index + 1;
        } else if sentence.has_comma_after(index) || index + 1 == words.end {
            items.push(start..index + 1);
            start = index + 1;
        }
    }
    let vague = |item: &Range<usize>| {
        sentence.words[item.clone()].iter().all(|word| ENGLISH.is("not_items", word))
    };
    let whole = items.last().is_some_and(|last| last.end == words.end) && !items.iter().any(vague);
    // "Eggs to the shopping list and the party list" names two lists, and no such things.
    let has_a_list = sentence.words[words]
        .array_windows()
        .any(|[word, next]| ENGLISH.is("lists", word) && ENGLISH.is("joiners", next));
    (whole && !has_a_list).then(|| items.into_iter().map(|item| sentence.written(item)).collect())
}
