//! A table as a workbook. A text stays a text, whatever it starts with.

use anyhow::Result;
use rust_xlsxwriter::{Format, Workbook};
use serde_json::Value;

/// The bytes of an `.xlsx` file. The first row is its heading.
pub fn workbook(rows: &[Vec<Value>]) -> Result<Vec<u8>> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.set_row_format(0, &Format::new().set_bold())?;
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..=u16::MAX).zip(cells) {
            match cell {
                Value::Null => continue,
                Value::String(text) => sheet.write_string(row, column, text)?,
                Value::Bool(truth) => sheet.write_boolean(row, column, *truth)?,
                // A spreadsheet keeps 15 digits, and would round a longer one, such as a card's.
                _ => match cell.as_f64().filter(|number| cell.is_f64() || number.abs() < 1e15) {
                    Some(number) => sheet.write_number(row, column, number)?,
                    None => sheet.write_string(row, column, cell.to_string())?,
                },
            };
        }
    }
    sheet.autofit();
    Ok(book.save_to_buffer()?)
}
