//! Import and export, as lines of JSON.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::{DateTime, Datelike, Local, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use rusqlite::Connection;
use serde_json::{Map, Value};

use super::{Item, Kind, facts, rows};
use crate::language::wording::short_line;
use crate::store;

/// The most bytes in a file to import.
pub const LARGEST_FILE: u64 = 256 << 20;
const LONGEST_LINE: usize = 1 << 20;

/// Everything in the file at `path`, or the first line that is wrong.
pub fn read(path: &Path) -> Result<Vec<Item>> {
    let about = || format!("cannot read {}", path.display());
    let file = path.metadata().with_context(about)?;
    ensure!(file.is_file(), "{}: it is not an ordinary file", about());
    ensure!(file.len() <= LARGEST_FILE, "{}: it is over {} MiB", about(), LARGEST_FILE >> 20);
    let (mut input, mut items) =
        (BufReader::new(File::open(path).with_context(about)?), Vec::new());
    for number in 1.. {
        let mut line = Vec::new();
        if input
            .by_ref()
            .take(LONGEST_LINE as u64 + 1)
            .read_until(b'\n', &mut line)
            .with_context(about)?
            == 0
        {
            break;
        }
        items.extend(
            parse(&line)
                .with_context(|| format!("nothing was imported, because of line {number}"))?,
        );
    }
    Ok(items)
}

fn parse(line: &[u8]) -> Result<Option<Item>> {
    ensure!(line.len() <= LONGEST_LINE, "it is over {} MiB", LONGEST_LINE >> 20);
    let line = str::from_utf8(line).ok().context("it is not in UTF-8")?;
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() {
        return Ok(None);
    }
    let fields: Map<String, Value> = serde_json::from_str(line)
        .map_err(|error| anyhow!("it is not a JSON object (see column {})", error.column()))?;
    let field = |name: &str| {
        let named = fields.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case(name));
        named.map(|(_, value)| value).filter(|value| !value.is_null())
    };
    let text = |name| match field(name) {
        // D-Bus cannot carry a zero byte.
        Some(Value::String(text)) => Ok(Some(text.replace('\0', ""))),
        Some(other) => Err(anyhow!("\"{name}\" is not a string, but {}", glimpse(other))),
        None => Ok(None),
    };
    let needed = |name| text(name)?.with_context(|| format!("it has no \"{name}\""));
    let kind = text("kind")?.map_or(Some(Kind::Message), |name| Kind::named(&name));
    let kind = kind.filter(|kind| *kind != Kind::Passage);
    let kind = kind.context("\"kind\" must be message, fact, preference, summary or activity")?;
    let item = Item {
        id: 0,
        kind,
        time: moment(field("time").context("it has no \"time\"")?)?,
        until: field("until").map(moment).transpose()?,
        speaker: needed("speaker")?.trim().into(),
        source: text("source")?,
        outside: kind == Kind::Activity || field("outside") == Some(&Value::Bool(true)),
        text: needed("text")?,
    };
    // These go into every prompt.
    let is_too_long =
        matches!(kind, Kind::Fact | Kind::Preference) && item.text.len() > facts::LONGEST;
    ensure!(!is_too_long, "a {} may have up to {} bytes", kind.name(), facts::LONGEST);
    Ok(Some(item))
}

fn glimpse(value: &Value) -> String {
    short_line(&value.to_string(), 40)
}

/// RFC 3339, the same with less of it for a local time, or Unix seconds.
fn moment(value: &Value) -> Result<DateTime<Utc>> {
    let written = |text: &str| {
        let text = text.trim().replace('/', "-").replacen(' ', "T", 1);
        let local = (text.parse::<NaiveDateTime>().ok())
            .or_else(|| NaiveDateTime::parse_from_str(&text, "%FT%R").ok())
            .or_else(|| Some(text.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN)));
        match local {
            Some(local) => Some(local.and_local_timezone(Local).earliest()?.to_utc()),
            None => text.parse().ok(),
        }
    };
    let found = match value {
        Value::String(text) => written(text),
        other => other
            .as_f64()
            .and_then(|seconds| DateTime::from_timestamp_millis((seconds * 1000.0) as i64)),
    };
    match found {
        // The year is what shows that "05/06/07" or a count of milliseconds was misread.
        Some(time) if (1900..=2200).contains(&time.year()) => Ok(time),
        _ => bail!("{} is not a time such as \"2027-01-04T12:00:00Z\"", glimpse(value)),
    }
}

/// Adds those of `items` that are not there already. Returns how many.
pub fn import(db: &Connection, items: &[Item]) -> rusqlite::Result<u32> {
    let (state, mut present) = (RandomState::new(), HashSet::new());
    let mark = |item: &Item| {
        state.hash_one((item.kind.name(), item.time.timestamp_millis(), &item.speaker, &item.text))
    };
    rows::each(db, "kind != 'passage'", [], |item| {
        present.insert(mark(&item));
        rusqlite::Result::<()>::Ok(())
    })?;
    let mut new = items.iter().filter(|item| !present.contains(&mark(item)));
    new.try_fold(0, |count, item| rows::insert(db, item).map(|_| count + 1))
}

/// Writes all but the passages, which come from the user's files, to a new file. Returns how many.
pub fn export(db: &Connection, path: &Path) -> Result<u32> {
    let mut count = 0;
    store::write_new(path, |file| {
        let mut output = BufWriter::new(file);
        rows::each(db, "kind != 'passage' ORDER BY id", [], |item| {
            count += 1;
            serde_json::to_writer(&mut output, &item)?;
            anyhow::Ok(writeln!(output)?)
        })?;
        Ok(output.flush()?)
    })?;
    Ok(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(written: &str) -> Result<DateTime<Utc>> {
        let line = format!(
            "\u{feff}{{\"Time\": {written}, \"speaker\": \"Bo\", \"text\": \"Hi\", \"mood\": 1}}\r\n"
        );
        Ok(parse(line.as_bytes())?.unwrap().time)
    }

    #[test]
    fn a_fact_is_no_longer_for_being_imported_and_an_error_stays_short() {
        let long = "a".repeat(2000);
        let line = serde_json::json!({"kind": "fact", "time": 0, "speaker": "user", "text": long});
        let error = parse(line.to_string().as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), "a fact may have up to 1000 bytes");
        assert!(time(&format!("\"{long}\"")).unwrap_err().to_string().len() < 100);
    }

    #[test]
    fn a_time_is_read_as_it_was_meant_or_refused() {
        let noon: DateTime<Utc> = "2027-01-04T12:00:00Z".parse().unwrap();
        for written in ["\"2027-01-04T13:00:00+01:00\"", "\"2027-01-04 12:00:00Z\"", "1799064000"] {
            assert_eq!(time(written).unwrap(), noon, "{written}");
        }
        assert_eq!(time("\"2027/01/04 00:00\"").unwrap(), time("\"2027-01-04\"").unwrap());
        for written in ["\"04/01/2027\"", "\"05/06/07\"", "1799064000000", "\"noon\"", "true"] {
            assert!(time(written).unwrap_err().to_string().contains("is not a time"), "{written}");
        }
    }
}
