//! Gets a sentence's phonemes from `espeak-ng`.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

/// Text up to a mark that the voice pauses at. The comma in "1,200" is not one.
static CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(.+?)(?:([,;:.!?])[,;:.!?"'”’)]*(?: |$)|$)"#).expect("the pattern is valid")
});
/// How espeak-ng marks a change of language.
static LANGUAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\([a-z-]+\)").expect("the pattern is valid"));

/// The sentence in IPA, with the punctuation that espeak-ng drops and Piper was trained on.
pub fn phonemes(sentence: &str, language: &str) -> Result<String> {
    let clause = |found: regex::Captures| {
        Ok(espeak(&found[1], language)? + found.get(2).map_or(".", |mark| mark.as_str()))
    };
    Ok(CLAUSE.captures_iter(sentence).map(clause).collect::<Result<Vec<_>>>()?.join(" "))
}

fn espeak(text: &str, language: &str) -> Result<String> {
    let phonemes = String::from_utf8(super::espeak::run(&["-q", "--ipa"], text, language)?)?;
    Ok(LANGUAGE.replace_all(&phonemes, "").split_whitespace().collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_are_kept_and_a_number_is_not_split() {
        let said = phonemes("Yes, 1,200?", "en-us").unwrap();
        assert!(said.starts_with("jˈɛs, wˈʌn θˈaʊzənd") && said.ends_with('?'), "{said}");
    }

    #[test]
    fn text_is_never_an_option_or_a_phoneme_code() {
        assert_eq!(phonemes("--help", "en-us").unwrap(), "hˈɛlp.");
        assert_eq!(phonemes("[[cat]]", "en-us").unwrap(), "kˈæt.");
    }

    #[test]
    fn another_script_is_still_said() {
        assert!(phonemes("привет", "en-us").unwrap().len() > 5);
    }
}
