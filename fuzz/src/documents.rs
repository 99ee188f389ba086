//! What strangers write: calendars, mail, pages, documents and subtitles.

use std::io::{Cursor, Write};

use chrono::{TimeDelta, TimeZone, Utc};
use jarvis::connections::{self, Letter};
use jarvis::desktop::subtitles::spoken_words;
use jarvis::language::wording;
use jarvis::web::document::{self, Document, Format};
use zip::write::SimpleFileOptions;

use crate::wait;

pub fn calendar(text: &str) {
    let start = Utc.with_ymd_and_hms(2027, 3, 20, 0, 0, 0).unwrap();
    let span = start..start + TimeDelta::weeks(2);
    let (events, _) = connections::events_between(text, &span).unwrap_or_default();
    for event in &events {
        assert!(event.start <= event.end, "{event:?}");
        assert!(event.start < span.end && event.end >= span.start, "{event:?}");
    }
    connections::accepted(text, events.first().map_or("", |event| &event.uid));
}

/// What a reply repeats in its own headers cannot add to them.
pub fn mail(bytes: &[u8]) {
    let letter = Letter::read(1, bytes);
    let mut headers = letter.thread.iter().chain([&letter.reply_to, &letter.subject]);
    assert!(!headers.any(|header| header.contains(char::is_control)), "{letter:?}");
    assert_eq!(letter.news().is_empty(), letter.text.is_empty());
}

pub fn page(bytes: &[u8]) {
    read(bytes, Format::Html);
}

pub fn table(bytes: &[u8]) {
    read(bytes, Format::Csv);
}

/// The text is safe for a terminal, and its parts lose none of it.
fn read(bytes: &[u8], format: Format) {
    // That would start this program again, as the reader of PDFs.
    if bytes.starts_with(b"%PDF-") {
        return;
    }
    let Ok(Document { text, .. }) = wait(Document::read(bytes.into(), format, None)) else {
        return;
    };
    assert!(!text.contains(|sign: char| sign.is_control() && !"\n\t".contains(sign)));
    let parts = document::parts(&text, 40);
    assert!(parts.iter().all(|part| part.chars().count() <= 40));
    assert_eq!(
        parts.concat().replace(char::is_whitespace, ""),
        text.replace(char::is_whitespace, "")
    );
}

pub fn word(xml: &[u8]) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file("word/document.xml", stored).unwrap();
    archive.write_all(xml).unwrap();
    document::word::text(archive.finish().unwrap().get_ref()).ok();
}

/// The words are one plain line, whichever way the file's lines end.
pub fn subtitles(text: &str) {
    let words = spoken_words(text);
    assert_eq!(words, wording::one_line(&words));
    assert!(text.contains('\r') || spoken_words(&text.replace('\n', "\r\n")) == words);
}
