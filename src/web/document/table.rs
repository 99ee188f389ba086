//! Tables as text, a row to a line. Values stay as they are written, so none can be misread.

use std::collections::HashMap;
use std::io::Cursor;

use anyhow::Result;
use calamine::{Data, ExcelDateTime, Reader};

use crate::language::wording::one_line;

/// What parts the cells of a row.
pub const BETWEEN_CELLS: &str = " | ";
/// If two fit equally, the later is meant: a comma may be part of a number, and a tab never is.
const SEPARATORS: [u8; 4] = *b",|;\t";
const ROWS_SAMPLED: usize = 100;

/// A row's line, unless it is empty.
pub fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let mut cells: Vec<String> = cells.into_iter().map(|cell| one_line(cell.as_ref())).collect();
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
    Some(cells.join(BETWEEN_CELLS) + "\n")
}

/// The rows of a CSV file, whatever its separator.
pub fn of_csv(source: &str) -> String {
    // Excel reads such a first line, so programs write it.
    let (separator, source) = match source.trim_start().strip_prefix("sep=") {
        Some(rest) if rest.starts_with(|sign: char| sign.is_ascii()) => {
            (rest.as_bytes()[0], &rest[1..])
        }
        _ => (separator(source), source),
    };
    let text: String = rows(source, separator).filter_map(|row| line(&row)).collect();
    text.trim_end().into()
}

fn rows(source: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder.from_reader(source.as_bytes()).into_records().flatten()
}

/// The one that gives the most rows the same number of cells.
fn separator(source: &str) -> u8 {
    let agreement = |separator: &u8| {
        let mut counts = HashMap::<usize, usize>::new();
        let widths = rows(source, *separator).take(ROWS_SAMPLED).map(|row| row.len());
        widths.filter(|&width| width > 1).for_each(|width| *counts.entry(width).or_default() += 1);
        counts.into_values().max()
    };
    SEPARATORS.into_iter().max_by_key(agreement).expect("there are some")
}

/// Each sheet that has anything in it, under its name. A formula gives its saved result.
pub fn of_workbook(bytes: &[u8]) -> Result<String> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut text = String::new();
    for name in book.sheet_names() {
        let sheet = book.worksheet_range(&name)?;
        let rows: String = sheet.rows().filter_map(|row| line(row.iter().map(cell))).collect();
        if !rows.is_empty() {
            text += &format!("# {name}\n\n{rows}\n");
        }
    }
    Ok(text)
}

fn cell(value: &Data) -> String {
    match value {
        // A spreadsheet shows 15 figures, which hides the error in 0.1 + 0.2.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::DateTime(moment) => date(moment),
        other => other.to_string(),
    }
}

fn date(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    let time = |all: i64| match all % 60 {
        0 => format!("{:02}:{:02}", all / 3600, all / 60 % 60),
        second => format!("{:02}:{:02}:{second:02}", all / 3600, all / 60 % 60),
    };
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    match seconds % 86_400 {
        _ if seconds < 0 => format!("-{}", time(-seconds)),
        _ if moment.is_duration() || seconds < 86_400 => time(seconds),
        0 => format!("{year}-{month:02}-{day:02}"),
        within => format!("{year}-{month:02}-{day:02} {}", time(within)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_separator_gives_the_same_rows() {
        for source in [
            "Item,Price\n\"Tea, green\",\"1,50\"\n",
            "Item;Price\r\n;\r\n\r\nTea, green;1,50\r\n",
            "Item\tPrice\rTea, green\t1,50",
            "sep=:\nItem:Price\n\"Tea,\ngreen\": 1,50",
        ] {
            assert_eq!(of_csv(source), "Item | Price\nTea, green | 1,50", "{source:?}");
        }
    }
}
