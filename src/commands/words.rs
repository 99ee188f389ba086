//! Reduces a sentence, however it was typed or transcribed, to the words that patterns match.

use std::sync::LazyLock;

use regex::Regex;

/// A number with its sign and separators, or a word with its apostrophes.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\B-[0-9]+|[0-9]*\.[0-9]+|[0-9]+(?:[,:/][0-9]+)*|[\p{Alphabetic}\p{Mark}]+(?:'[a-z]+)?|\p{Number}").expect("the pattern is valid")
});

pub fn words(sentence: &str) -> Vec<String> {
    let sentence =
        sentence.to_lowercase().replace('’', "'").replace('&', " and ").replace("...", " ");
    TOKEN.find_iter(&sentence).flat_map(|token| spelled_out(token.as_str())).collect()
}

fn spelled_out(token: &str) -> Vec<String> {
    let full = match token {
        "what's" | "whats" => "what is",
        "how's" => "how is",
        "when's" => "when is",
        "that's" | "thats" => "that is",
        "let's" => "let us",
        "i'd" => "i would",
        "don't" | "dont" => "do not",
        other => other,
    };
    full.split(' ').map(|word| word.replace('\'', "")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_and_punctuation_make_no_difference() {
        assert_eq!(words("\u{feff} What’s  TODAY's date?!\r\n"), ["what", "is", "todays", "date"]);
        assert_eq!(
            words("A 5-minute, 1h30m (1.5) crème timer."),
            ["a", "5", "minute", "1", "h", "30", "m", "1.5", "crème", "timer"]
        );
    }

    #[test]
    fn a_number_keeps_what_changes_its_meaning() {
        assert_eq!(words("for -5, .5, 1,5 or 1:30"), ["for", "-5", ".5", "1,5", "or", "1:30"]);
    }
}
