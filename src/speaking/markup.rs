//! Takes the words out of Markdown.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

static HTML_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("<[^>]*>").expect("the pattern is valid"));

/// The plain text of each paragraph, heading, list item and table row.
pub fn paragraphs(markdown: &str) -> Vec<String> {
    let (mut text, mut item_numbers) = (String::new(), Vec::new());
    for event in Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS,
    ) {
        match event {
            Event::Text(words) | Event::Code(words) => text.push_str(&words),
            Event::Html(html) => text.push_str(&HTML_TAG.replace_all(&html, " ")),
            Event::SoftBreak | Event::InlineHtml(_) => text.push(' '),
            Event::Start(Tag::List(first)) => {
                item_numbers.push(first);
                text.push('\n');
            }
            Event::End(TagEnd::List(_)) => drop(item_numbers.pop()),
            Event::Start(Tag::Item) => {
                if let Some(Some(number)) = item_numbers.last_mut() {
                    text.push_str(&format!("{number}, "));
                    *number += 1;
                }
            }
            Event::End(TagEnd::TableCell) => text.push_str(", "),
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::TableHead
                | TagEnd::TableRow,
            )
            | Event::HardBreak => {
                text.push('\n');
            }
            _ => {}
        }
    }
    text.lines().map(str::to_owned).collect()
}
