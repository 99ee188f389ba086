//! Finds the article in a page of HTML.

use dom_smoothie::{Config, Readability, TextMode};

use super::document::Document;
use super::{Problem, markup};
use crate::language::wording::short_line;

const LONGEST_TITLE: usize = 200;

/// The title and the paragraphs of the main text of `html`.
pub fn extract(html: &str) -> Result<Document, Problem> {
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let tree = markup::parse(html)?;
    let article = Readability::with_document(tree, None, Some(config))
        .and_then(|mut reader| reader.parse())
        .map_err(|_| Problem::Empty)?;
    let title = short_line(&article.title, LONGEST_TITLE);
    Ok(Document {
        title: Some(title).filter(|title| !title.is_empty()),
        text: article.text_content.trim().into(),
    })
}
