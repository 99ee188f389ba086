//! Gets a sentence's phonemes from `espeak-ng`. As a child process, its GPL code stays out of ours.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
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
    let passed_on =
        ["PATH", "ESPEAK_DATA_PATH"].map(|name| std::env::var_os(name).map(|value| (name, value)));
    let mut child = Command::new("espeak-ng")
        .args(["-q", "--ipa", "-b", "1", "--stdin", "-v", language])
        .env_clear()
        .envs(passed_on.into_iter().flatten())
        // It looks for a sound server even when it will make no sound.
        .env("PULSE_SERVER", "")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run espeak-ng; install the espeak-ng package")?;
    // Square brackets would open a phoneme code.
    let written =
        writeln!(child.stdin.take().expect("stdin is piped"), "{}", text.replace(['[', ']'], " "));
    let output = child.wait_with_output()?;
    ensure!(
        output.status.success(),
        "espeak-ng failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    written?;
    let phonemes = String::from_utf8(output.stdout)?;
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
