//! Takes reasoning and calls out of a stream of text, holding back only what may start a tag.

/// What opens and closes a call that is written in the text.
pub const CALL: (&str, &str) = ("<tool_call>", "</tool_call>");
/// What opens and closes a result. A model that writes one has made it up.
pub const RESULT: (&str, &str) = ("<tool_response>", "</tool_response>");
const TAGS: [(&str, &str); 6] = [
    CALL,
    RESULT,
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("[THINK]", "[/THINK]"),
];

/// A part of the text that is not reasoning.
#[derive(Debug, PartialEq)]
pub enum Piece {
    Words(String),
    /// All that was between the tags of a call.
    Call(String),
}

/// The state between one chunk and the next.
#[derive(Default)]
pub struct Tags {
    held: String,
    /// The tag that will end what is being read.
    closer: Option<&'static str>,
}

impl Tags {
    /// What is certain once `chunk` has been added.
    pub fn push(&mut self, chunk: &str) -> Vec<Piece> {
        self.held.push_str(chunk);
        let mut pieces = Vec::new();
        loop {
            if let Some(closer) = self.closer {
                let Some(at) = self.held.find(closer) else {
                    if closer != CALL.1 {
                        let spent = self.held.len().saturating_sub(closer.len());
                        self.held.drain(..self.held.floor_char_boundary(spent));
                    }
                    return pieces;
                };
                let inside = self.take(at, closer);
                pieces.extend((closer == CALL.1).then_some(Piece::Call(inside)));
                self.closer = None;
            }
            let found =
                marks().filter_map(|(mark, closer)| Some((self.held.find(mark)?, mark, closer)));
            let Some((at, mark, closer)) = found.min() else {
                let may_start_tag =
                    |at: &usize| marks().any(|(mark, _)| mark.starts_with(&self.held[*at..]));
                let doubt = self.held.rfind(['<', '[']).filter(may_start_tag);
                pieces.push(Piece::Words(self.take(doubt.unwrap_or(self.held.len()), "")));
                return pieces;
            };
            pieces.push(Piece::Words(self.take(at, mark)));
            self.closer = closer;
        }
    }

    /// What was held when the text ended. Models often leave a call unclosed.
    pub fn finish(&mut self) -> Option<Piece> {
        let held = std::mem::take(&mut self.held);
        match self.closer {
            None => Some(Piece::Words(held)),
            Some(closer) => (closer == CALL.1).then_some(Piece::Call(held)),
        }
    }

    /// Removes the `mark` that is `at` this place, and returns what came before it.
    fn take(&mut self, at: usize, mark: &str) -> String {
        let mut before: String = self.held.drain(..at + mark.len()).collect();
        before.truncate(at);
        before
    }
}

/// Every tag, with the one that closes it. A stray closing tag is dropped.
fn marks() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    TAGS.into_iter().flat_map(|(opener, closer)| [(opener, Some(closer)), (closer, None)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_may_start_a_tag_is_held() {
        let mut tags = Tags::default();
        assert_eq!(tags.push("1 < 2 <th"), [Piece::Words("1 < 2 ".into())]);
        assert_eq!(tags.push("ree"), [Piece::Words("<three".into())]);
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn tags_are_found_wherever_the_text_is_cut(size in 1..30_usize) {
            let text = "<think>é<tool_call>no</tool_call></think>a <[b] é<tool_call>c</tool_call>d<think>e";
            let (mut tags, signs) = (Tags::default(), text.chars().collect::<Vec<_>>());
            let mut pieces: Vec<_> =
                signs.chunks(size).flat_map(|chunk| tags.push(&String::from_iter(chunk))).collect();
            pieces.extend(tags.finish());
            let shown = pieces.into_iter().map(|piece| match piece {
                Piece::Words(words) => words,
                Piece::Call(call) => format!("({call})"),
            });
            assert_eq!(shown.collect::<String>(), "a <[b] é(c)d");
        }
    }
}
