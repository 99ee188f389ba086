//! Wording that several replies share.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Weekday};

use super::others::worded;
use crate::config::settings::ClockSettings;
use crate::say;

/// `text` with a capital at its start.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `text` as a sentence, with a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let ended = text.is_empty() || text.ends_with(['.', '?', '!', '。', '…']);
    capitalised(text) + if ended { "" } else { "." }
}

/// `text` with single spaces between its words, and no control characters.
pub fn one_line(text: &str) -> String {
    let words = text.split(|sign: char| sign.is_whitespace() || sign.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The same, cut after `longest` characters.
pub fn short_line(text: &str, longest: usize) -> String {
    let line = one_line(text);
    line.char_indices().nth(longest).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

/// "a", "a and b", "a, b and c".
pub fn all_of(items: &[String]) -> String {
    joined(items, |most, last| say!("all-of", most = most, last = last))
}

/// "a", "a or b", "a, b or c".
pub fn one_of(items: &[String]) -> String {
    joined(items, |most, last| say!("one-of", most = most, last = last))
}

/// The first few of `items`, and how many more. Semicolons, because each may have commas of its own.
pub fn series(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().checked_sub(most).filter(|&more| more > 0);
    let more = more.map(|count| say!("more", count = count));
    items.take(most).chain(more).collect::<Vec<_>>().join("; ")
}

fn joined(items: &[String], join: fn(String, &str) -> String) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => join(most.join(", "), last),
        _ => items.concat(),
    }
}

/// "1 hour and 30 minutes".
pub fn duration(seconds: u64) -> String {
    let said = |(count, unit)| say!("length", count = count, unit = unit);
    all_of(&units(seconds).map(said).collect::<Vec<_>>())
}

/// "1 hour 30 minute", as it stands before a noun.
pub fn duration_adjective(seconds: u64) -> String {
    let said = |(count, unit)| say!("length-adjective", count = count, unit = unit);
    units(seconds).map(said).collect::<Vec<_>>().join(" ")
}

fn units(seconds: u64) -> impl Iterator<Item = (u64, &'static str)> {
    let parts = [
        (seconds / 86_400, "day"),
        (seconds / 3600 % 24, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ];
    parts
        .into_iter()
        .filter(move |&(number, unit)| number > 0 || (seconds == 0 && unit == "second"))
}

/// "1st", "2nd", "11th".
pub fn ordinal(number: u32) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    worded("worded-day", [("number", number)]).unwrap_or_else(|| format!("{number}{suffix}"))
}

/// "4:05 PM" or "16:05".
pub fn time(time: NaiveTime, clock: &ClockSettings) -> String {
    worded("worded-time", [("hour", time.hour()), ("minute", time.minute())]).unwrap_or_else(|| {
        time.format(if clock.hours == 24 { "%H:%M" } else { "%-I:%M %p" }).to_string()
    })
}

/// "Monday".
pub fn weekday(day: Weekday) -> String {
    name("weekday", day.number_from_monday())
}

/// "January", for 1.
pub fn month(month: u32) -> String {
    name("month", month)
}

fn name(kind: &str, number: u32) -> String {
    worded(&format!("worded-{kind}"), [("number", number)]).unwrap_or_else(|| {
        capitalised(super::ENGLISH.forms(kind, &number.to_string()).next().unwrap_or_default())
    })
}

/// "Monday the 4th of January", with its year if that is not `today`'s.
pub fn date(date: NaiveDate, today: NaiveDate) -> String {
    let (weekday, day, month) = (weekday(date.weekday()), ordinal(date.day()), month(date.month()));
    let said = say!("date", weekday = weekday, day = day, month = month);
    if date.year() == today.year() { said } else { format!("{said} {}", date.year()) }
}

/// "tomorrow", "on Friday", or the whole date if it is further off.
pub fn day(day: NaiveDate, today: NaiveDate) -> String {
    match (day - today).num_days() {
        -1 => say!("yesterday"),
        0 => say!("today"),
        1 => say!("tomorrow"),
        2..=6 => say!("on-day", day = weekday(day.weekday())),
        _ => say!("on-day", day = date(day, today)),
    }
}

/// "tomorrow at 7:00 AM".
pub fn moment(moment: NaiveDateTime, today: NaiveDate, clock: &ClockSettings) -> String {
    say!("moment", day = day(moment.date(), today), time = time(moment.time(), clock))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_name_only_the_units_in_them() {
        let said = [0, 1, 90, 3600, 90_061].map(duration);
        let long = "1 day, 1 hour, 1 minute and 1 second";
        assert_eq!(said, ["0 seconds", "1 second", "1 minute and 30 seconds", "1 hour", long]);
    }

    #[test]
    fn the_teens_are_all_th() {
        assert_eq!(
            [1, 2, 3, 11, 12, 13, 21, 22, 30].map(ordinal).join(" "),
            "1st 2nd 3rd 11th 12th 13th 21st 22nd 30th"
        );
    }
}
