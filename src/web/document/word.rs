//! The text of a Word file (ECMA-376, WordprocessingML).

use std::io::{BufRead, BufReader, Cursor};

use anyhow::{Result, ensure};
use quick_xml::Reader;
use quick_xml::events::Event;
use zip::ZipArchive;

use super::table;

/// The parts that hold text, in reading order. Word online calls the first "document2.xml".
const PARTS: [&str; 3] = ["word/document", "word/footnotes", "word/endnotes"];
/// A second copy for older readers, text that a tracked change has moved away, and tab stops.
const SKIPPED: [&str; 3] = ["Fallback", "moveFrom", "pPr"];

/// Its paragraphs, and its tables a row to a line. Text that a tracked change deletes is left out.
pub fn text(bytes: &[u8]) -> Result<String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    let find = |part: &str| names.iter().find(|name| name.starts_with(part));
    ensure!(find(PARTS[0]).is_some(), "it is another kind of archive");
    let read = |name: &String| read_part(BufReader::new(archive.by_name(name)?));
    PARTS.into_iter().filter_map(find).map(read).collect()
}

fn read_part(xml: impl BufRead) -> Result<String> {
    let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut text, mut in_text) = (String::new(), false);
    // The cells so far of each open row, since tables nest.
    let mut rows: Vec<Vec<String>> = Vec::new();
    loop {
        buffer.clear();
        let target = rows.last_mut().and_then(|row| row.last_mut()).unwrap_or(&mut text);
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "t" => in_text = true,
                "tab" => target.push('\t'),
                "br" | "cr" => target.push('\n'),
                "noBreakHyphen" => target.push('-'),
                "tr" => rows.push(vec![]),
                "tc" => rows.last_mut().into_iter().for_each(|row| row.push(String::new())),
                name if SKIPPED.contains(&name) => {
                    reader.read_to_end_into(tag.name(), &mut Vec::new())?;
                }
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "t" => in_text = false,
                "p" if !target.is_empty() && !target.ends_with("\n\n") => target.push_str("\n\n"),
                "tbl" => target.push('\n'),
                "tr" => {
                    let line = rows.pop().and_then(table::line);
                    let outer = rows.last_mut().and_then(|row| row.last_mut());
                    outer.unwrap_or(&mut text).extend(line);
                }
                _ => {}
            },
            Event::Text(words) if in_text => target.push_str(&words.xml10_content()),
            Event::GeneralRef(name) if in_text => {
                target.push_str(&quick_xml::escape::unescape(&format!("&{};", &*name))?);
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_join_and_deleted_or_doubled_text_is_left_out() {
        let xml = "<w:body><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>
            <w:r><w:t>Fi</w:t></w:r><w:r><w:t>sh &amp; chip&#115;</w:t><w:tab/><w:t>9</w:t></w:r>
            <w:del><w:r><w:delText>old</w:delText></w:r></w:del>
            <mc:Fallback><w:t>again</w:t></mc:Fallback></w:p><w:p/>
            <w:tbl><w:tr><w:tc><w:p><w:t>a</w:t></w:p></w:tc><w:tc><w:p/></w:tc>
            <w:tc><w:p><w:t>b</w:t></w:p><w:p><w:t>c</w:t></w:p></w:tc></w:tr></w:tbl></w:body>";
        assert_eq!(read_part(xml.as_bytes()).unwrap(), "Fish & chips\t9\n\na |  | b c\n\n");
    }
}
