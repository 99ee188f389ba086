//! Parses a stranger's bytes, within limits that a hostile page cannot stretch.

use std::borrow::Cow;
use std::cell::Cell;
use std::time::{Duration, Instant};

use dom_query::{Document, NodeId, Tree};
use html5ever::ParseOpts;
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::{Tracer, TreeBuilderOpts};

use super::{Failure, Problem};

const PATIENCE: Duration = Duration::from_secs(6);
const DEEPEST: usize = 256;
const MOST_NODES: usize = 200_000;
/// HTML copies these, attributes and all, into every later paragraph until they are closed.
const REOPENED: [&str; 14] = [
    "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
];
const MOST_COPIED_BYTES: usize = 128 << 20;
/// The limits are checked after each tag, or after this many bytes without one.
const LONGEST_PIECE: usize = 4096;

/// Runs `work` in the background, where a caller does not wait long for it.
pub async fn apart<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let result = tokio::time::timeout(PATIENCE, crate::background::run(work)).await;
    result.map_err(|_| Problem::Tangled)?.ok_or(Failure::Unreadable)?
}

/// `bytes` as text, in the encoding that they declare.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, encoding, damaged) = fhp_encoding::detect(bytes).decode(bytes);
    // Where nothing beyond ASCII reads as UTF-8, browsers too fall back on this.
    let legacy = damaged
        && encoding == encoding_rs::UTF_8
        && text.chars().all(|sign| sign.is_ascii() || sign == char::REPLACEMENT_CHARACTER);
    if legacy { encoding_rs::WINDOWS_1252.decode(bytes).0 } else { text }
}

/// The tree of `html`. The work grows with the square of its depth, so it is stopped part-way.
pub fn parse(mut html: &str) -> Result<Document, Problem> {
    let tree_builder = TreeBuilderOpts { scripting_enabled: false, ..Default::default() };
    let options = ParseOpts { tree_builder, ..Default::default() };
    let mut parser = html5ever::parse_document(Document::default(), options);
    let (began, mut copied_bytes) = (Instant::now(), 0);
    while !html.is_empty() {
        let most = &html[..html.floor_char_boundary(LONGEST_PIECE)];
        let (piece, rest) = html.split_at(most.find('>').map_or(most.len(), |end| end + 1));
        parser.process(piece.into());
        html = rest;
        let builder = &parser.tokenizer.sink;
        let open = OpenElements { tree: &builder.sink.tree, count: 0.into(), copy_bytes: 0.into() };
        builder.trace_handles(&open);
        copied_bytes += open.copy_bytes.get();
        if open.count.get() > DEEPEST
            || open.tree.len() > MOST_NODES
            || copied_bytes > MOST_COPIED_BYTES
            || began.elapsed() > PATIENCE
        {
            return Err(Problem::Tangled);
        }
    }
    let tree = parser.finish();
    if is_too_deep(&tree) { Err(Problem::Tangled) } else { Ok(tree) }
}

/// Misnested tags can make a tree deeper than the elements that were ever open at once.
fn is_too_deep(tree: &Document) -> bool {
    let mut level = vec![tree.root()];
    for _ in 0..DEEPEST {
        level = level.iter().flat_map(|node| node.children_it(false)).collect();
    }
    !level.is_empty()
}

/// What the parser searches through, and may copy, at each tag.
struct OpenElements<'a> {
    tree: &'a Tree,
    count: Cell<usize>,
    copy_bytes: Cell<usize>,
}

impl Tracer for OpenElements<'_> {
    type Handle = NodeId;

    fn trace_handle(&self, id: &NodeId) {
        self.count.update(|count| count + 1);
        let node = self.tree.get_unchecked(id);
        let element = node.element_ref().filter(|element| REOPENED.contains(&&*element.name.local));
        for attribute in element.iter().flat_map(|element| &element.attrs) {
            let bytes = size_of_val(attribute) + attribute.name.local.len() + attribute.value.len();
            self.copy_bytes.update(|sum| sum + bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_markup_is_refused() {
        let formatting: String = (0..100).map(|number| format!("<b id={number}>")).collect();
        for html in [
            "<div>".repeat(1_000_000),
            "<template>".repeat(100_000),
            "<form><div></form>".repeat(200),
            // Each paragraph gets its own copy of every unclosed element.
            format!("<p>{formatting}{}", "<p>a".repeat(100_000)),
            format!("<p><b title={}>{}", "a".repeat(1 << 20), "<p>a".repeat(1000)),
        ] {
            assert_eq!(parse(&html).err(), Some(Problem::Tangled), "{}", &html[..20]);
        }
    }

    #[test]
    fn a_piece_may_end_anywhere() {
        let text = "é語 ".repeat(LONGEST_PIECE);
        assert_eq!(*parse(&format!("<p>{text}")).unwrap().text(), text);
    }
}
