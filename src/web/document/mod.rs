//! Turns a file, or bytes of a known format, into text.

mod child;
mod table;
#[doc(hidden)]
pub mod word;

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use serde::Serialize;

pub use self::child::serve_if_asked;
pub use self::table::BETWEEN_CELLS;
use super::{MOST_BYTES, Problem, article, markup};
use crate::language::wording::short_line;

/// No text has a control character in every so many, and random bytes have more.
const BINARY_SHARE: usize = 20;

/// The words of a page or a file.
#[derive(Debug, PartialEq, Serialize)]
pub struct Document {
    /// What it calls itself.
    pub title: Option<String>,
    /// Its paragraphs, with a blank line between them.
    pub text: String,
}

/// The kinds of content that can be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// A page, of which only the article is kept.
    Html,
    /// Plain text, Markdown or JSON, which is kept as it is.
    Text,
    /// Rows of values between commas or another separator.
    Csv,
    /// One of which only the text is kept.
    Packed(Packed),
}

/// The formats that are not text themselves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Packed {
    Pdf,
    Word,
    Sheet,
}

impl Format {
    /// The format that a `Content-Type` header names.
    pub fn of_media_type(header: &str) -> Result<Self, Problem> {
        let name = header.split(';').next().unwrap_or_default().trim().to_lowercase();
        match &*name {
            "text/html" | "application/xhtml+xml" => Ok(Self::Html),
            "text/plain" | "text/markdown" | "text/x-markdown" | "application/json" => {
                Ok(Self::Text)
            }
            "application/pdf" | "application/x-pdf" => Ok(Self::Packed(Packed::Pdf)),
            "text/csv" | "text/tab-separated-values" => Ok(Self::Csv),
            _ if name.ends_with(".wordprocessingml.document") => Ok(Self::Packed(Packed::Word)),
            _ if name.ends_with(".spreadsheetml.sheet") => Ok(Self::Packed(Packed::Sheet)),
            _ if name.ends_with("+json") => Ok(Self::Text),
            _ => Err(Self::unknown(&name)),
        }
    }

    /// The format that a file's extension names. One with none is plain text.
    pub fn of_file(path: &Path) -> Result<Self, Problem> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "html" | "htm" | "xhtml" => Ok(Self::Html),
            "" | "txt" | "text" | "md" | "markdown" | "json" => Ok(Self::Text),
            "csv" | "tsv" => Ok(Self::Csv),
            "pdf" => Ok(Self::Packed(Packed::Pdf)),
            "docx" => Ok(Self::Packed(Packed::Word)),
            "xlsx" | "xlsm" | "xls" | "ods" => Ok(Self::Packed(Packed::Sheet)),
            other => Err(Self::unknown(other)),
        }
    }

    /// The name is spoken and a stranger chose it, so only its first word is kept.
    fn unknown(name: &str) -> Problem {
        Problem::Format(short_line(name.split(' ').next().unwrap_or_default(), 40))
    }
}

/// The bytes of the file at `path`, if it is an ordinary one and not too large.
pub fn load(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let mut bytes = Vec::new();
    if std::fs::File::open(path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)? > MOST_BYTES
    {
        return Err(io::Error::other(format!("it is larger than {} MiB", MOST_BYTES >> 20)));
    }
    Ok(bytes)
}

fn is_binary(text: &str) -> bool {
    let odd = |sign: &char| sign.is_ascii_control() && !"\t\n\r\x0c\x1b".contains(*sign);
    text.chars().filter(odd).count() * BINARY_SHARE > text.chars().count()
}

/// Why a file gave no text.
pub enum Unread {
    /// It could not be opened.
    File(io::Error),
    /// It was what is in it.
    Content(Problem),
}

impl Unread {
    /// That as a sentence, about the file called `name`.
    pub fn describe(&self, name: &str) -> String {
        match self {
            Self::File(error) => crate::say!("file-unread", name = name, error = error.to_string()),
            Self::Content(problem) => problem.describe(name),
        }
    }
}

impl Document {
    /// Reads the file at `path`, in the format that its name gives.
    pub async fn of_file(path: &Path) -> Result<Self, Unread> {
        let owned = path.to_owned();
        let loaded = tokio::task::spawn_blocking(move || load(&owned)).await;
        let bytes = loaded.unwrap_or_else(|lost| Err(lost.into())).map_err(Unread::File)?;
        let read = async { Self::read(bytes, Format::of_file(path)?, None).await };
        read.await.map_err(Unread::Content)
    }

    /// Reads `bytes`, away from the async thread. With no `encoding`, they declare their own.
    pub async fn read(
        bytes: Vec<u8>,
        format: Format,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, Problem> {
        // Servers often give a PDF some other type, or none.
        let format = if bytes.starts_with(b"%PDF-") { Format::Packed(Packed::Pdf) } else { format };
        let (bytes, encoding) = match format {
            Format::Packed(packed) => (child::text(bytes, packed).await?, Some(encoding_rs::UTF_8)),
            _ => (bytes, encoding),
        };
        markup::apart(move || {
            let source = encoding
                .map_or_else(|| markup::decode(&bytes), |encoding| encoding.decode(&bytes).0);
            if !matches!(format, Format::Packed(_)) && is_binary(&source) {
                return Err(Problem::Binary);
            }
            let mut document = match format {
                Format::Html => article::extract(&source)?,
                Format::Csv => Self { title: None, text: table::of_csv(&source) },
                Format::Text | Format::Packed(_) => {
                    let text = source.trim_end().replace("\r\n", "\n").replace('\r', "\n");
                    Self { title: None, text }
                }
            };
            // A terminal would obey them.
            document.text.retain(|sign| !sign.is_control() || matches!(sign, '\n' | '\t'));
            if document.text.trim().is_empty() { Err(Problem::Empty) } else { Ok(document) }
        })
        .await
    }
}

/// `text` in parts of at most `longest` characters, each ending with a paragraph if it can.
pub fn parts(text: &str, longest: usize) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), text.trim());
    while let Some((limit, _)) = rest.char_indices().nth(longest) {
        // A break in the first half would waste most of the part.
        let last = |gap| rest[..limit].rfind(gap).filter(|&end| end > limit / 2);
        let end = ["\n\n", "\n", " "].into_iter().find_map(last).unwrap_or(limit);
        parts.push(rest[..end].trim_end());
        rest = rest[end..].trim_start();
    }
    parts.push(rest);
    parts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_part_ends_with_a_paragraph_or_failing_that_a_word() {
        let text = "one two three\n\nfour five six seven eight";
        assert_eq!(parts(text, 21), ["one two three", "four five six seven", "eight"]);
    }

    #[tokio::test]
    async fn a_page_is_read_in_the_encoding_that_it_declares() {
        let utf16 = "\u{feff}<p>Café".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, text) in [
            (b"<meta charset=iso-8859-1><p>Caf\xe9".to_vec(), "Café"),
            (b"<meta http-equiv=\"Content-Type\" content=\"text/html; charset=Shift_JIS\"><p>\x93\xfa".to_vec(), "日"),
            (utf16, "Café"),
            (b"<p>Caf\xe9".to_vec(), "Café"),
            ("<p>Café\u{1b}".into(), "Café"),
        ] {
            assert_eq!(Document::read(bytes, Format::Html, None).await.unwrap().text, text);
        }
        let by_header = Document::read(
            b"<meta charset=utf-8>Caf\xe9".into(),
            Format::Html,
            Some(encoding_rs::WINDOWS_1252),
        );
        assert_eq!(by_header.await.unwrap().text, "Café");
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn parts_are_short_and_lose_nothing(text in "[aé語 \n]{0,80}", longest in 1..20_usize) {
            let parts = parts(&text, longest);
            prop_assert!(parts.iter().all(|part| part.chars().count() <= longest));
            let letters = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(letters(&parts.concat()), letters(&text));
        }
    }
}
