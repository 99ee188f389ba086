//! Reduces a sentence, however it was typed or transcribed, to the words that patterns match.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::lexicon::SPELLINGS;

/// A date, a number with its sign and separators, a word with its apostrophes, or a symbol.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = [
        r"[0-9]{4}-[0-9]{2}-[0-9]{2}",
        r"(?:\B-)?(?:\B\.[0-9]+|[0-9]+(?:[.,:/][0-9]+)*)",
        r"[\p{Alphabetic}\p{Mark}]+(?:['’][a-zA-Z]+)?",
        r"\p{Number}|[-−+*×/÷^%°&()!]",
    ];
    Regex::new(&tokens.join("|")).expect("the pattern is valid")
});

/// A text and its words.
pub struct Sentence<'a> {
    source: &'a str,
    /// In lower case, with contractions and symbols spelt out.
    pub words: Vec<String>,
    spans: Vec<Range<usize>>,
}

impl<'a> Sentence<'a> {
    /// Finds the words of `source`.
    pub fn new(source: &'a str) -> Self {
        let (mut words, mut spans) = (Vec::new(), Vec::new());
        for token in TOKEN.find_iter(source).filter(|token| !is_punctuation(source, token.range()))
        {
            let written = token.as_str().to_lowercase().replace('’', "'");
            for word in SPELLINGS.get(&written).unwrap_or(&written).split(' ') {
                words.push(word.replace('\'', ""));
                spans.push(token.range());
            }
        }
        Self { source, words, spans }
    }

    /// The range of all its words.
    pub fn all(&self) -> Range<usize> {
        0..self.words.len()
    }

    /// Some of its words as they were written, with any signs that cling to them.
    pub fn written(&self, words: Range<usize>) -> &'a str {
        let (start, end) = (self.spans[words.start].start, self.spans[words.end - 1].end);
        let from = words.start.checked_sub(1).map_or(0, |before| self.spans[before].end.min(start));
        let to = self.spans.get(words.end).map_or(self.source.len(), |after| after.start.max(end));
        let apart = |sign: char| sign.is_whitespace() || ".,;:!?-–—…\"“”\u{feff}".contains(sign);
        let (before, after) = (&self.source[from..start], &self.source[end..to]);
        let after =
            if words.end < self.words.len() { after.split(' ').next() } else { Some(after) };
        let before = match words.start {
            0 => before.trim_start_matches(apart),
            // A file's name may open with dashes or a dot.
            _ if before.trim_end_matches(['-', '.']).ends_with(' ') => {
                before.rsplit(' ').next().unwrap_or_default()
            }
            _ => before.rsplit(apart).next().unwrap_or_default(),
        };
        let after = after.unwrap_or_default().trim_end_matches(apart);
        &self.source[start - before.len()..end + after.len()]
    }

    /// Whether a comma was written after the word at `index`.
    pub fn has_comma_after(&self, index: usize) -> bool {
        self.source[self.spans[index].end..].trim_start().starts_with([',', ';'])
    }
}

/// Some signs are arithmetic only among numbers: "5 - 3", but not "to-do" or "5-minute".
fn is_punctuation(source: &str, token: Range<usize>) -> bool {
    let before = source[..token.start].trim_end().chars().next_back();
    let after = source[token.end..].trim_start().chars().next();
    let closes = before.is_some_and(|sign| sign.is_numeric() || ")%!".contains(sign));
    let opens = after.is_some_and(|sign| sign.is_numeric() || "(-".contains(sign));
    match &source[token.clone()] {
        "-" if source[token.end..].starts_with('(') => false,
        "-" | "*" | "/" => !(closes && opens),
        "(" => !opens,
        ")" => !closes,
        "!" => !closes || after.is_none_or(|sign| sign == '!' || sign.is_alphabetic()),
        _ => false,
    }
}

/// `text` without case, accents or punctuation, for comparing names.
pub fn fold(text: &str) -> String {
    Sentence::new(&deunicode::deunicode(text)).words.join(" ")
}

/// The runs of letters and figures in `text`, spelt in lower-case ASCII.
pub fn plain_words(text: &str) -> Vec<String> {
    let plain = deunicode::deunicode(text).to_ascii_lowercase();
    let words = plain.split(|sign: char| !sign.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> String {
        Sentence::new(text).words.join(" ")
    }

    #[test]
    fn spelling_and_punctuation_make_no_difference() {
        assert_eq!(words("\u{feff} What’s  TODAY's date?!\r\n"), "what is todays date");
        assert_eq!(words("A 5-minute, 1h30m (crème) timer..."), "a 5 minute 1 h 30 m crème timer");
        assert_eq!(fold("São  Paulo!"), "sao paulo");
    }

    #[test]
    fn a_number_keeps_what_changes_its_meaning() {
        assert_eq!(words("for -5, .5, 1,5 or 1:30!"), "for -5 .5 1,5 or 1:30");
        assert_eq!(words("(2+3)*4 - 5%"), "bracket 2 plus 3 unbracket times 4 minus 5 percent");
    }

    #[test]
    fn free_text_comes_back_as_it_was_written() {
        let sentence = Sentence::new("Remind me: call Dr. O'Neil (re: $20) 🦷.");
        assert_eq!(sentence.written(2..sentence.words.len()), "call Dr. O'Neil (re: $20) 🦷");
    }
}
