//! An online video's English subtitles, through yt-dlp.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

use super::Session;
use crate::language::wording;

/// The best first. The last is what YouTube has transcribed by itself.
const LANGUAGES: [&str; 4] = ["en", "en-GB", "en-US", "en-orig"];
const FORMATS: [&str; 2] = ["vtt", "srt"];
const MOST_MEGABYTES: u64 = 10;
/// Without `--ignore-errors`, the first language that fails stops the rest.
const OPTIONS: &str = "--ignore-config --ignore-errors --no-playlist --playlist-items 1 \
                       --skip-download --write-subs --write-auto-subs --output video";

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("<[^>]*>").expect("the pattern is valid"));

/// What is said in the video at `address`. It is empty if there are no subtitles.
pub async fn fetch(session: &Session, address: &str) -> Result<String> {
    session.program("yt-dlp")?;
    let folder = tempfile::tempdir()?;
    let (languages, formats, path) =
        (LANGUAGES.join(","), FORMATS.join("/"), folder.path().to_string_lossy());
    let wanted = ["--sub-langs", &languages, "--sub-format", &formats, "--paths", &path];
    let words = OPTIONS.split_whitespace().chain(wanted).chain(["--", address]);
    // Its files tell more than its status.
    session.output("yt-dlp", &Vec::from_iter(words)).await.ok();
    let names = LANGUAGES.map(|code| FORMATS.map(|format| format!("video.{code}.{format}")));
    let mut files = names.into_iter().flatten().map(|name| folder.path().join(name));
    let Some(file) = files.find(|file| file.exists()) else { return Ok(String::new()) };
    ensure!(
        file.metadata()?.len() <= MOST_MEGABYTES * 1_000_000,
        "its subtitles are over {MOST_MEGABYTES} megabytes"
    );
    let bytes = tokio::fs::read(file).await?;
    Ok(tokio::task::spawn_blocking(move || spoken_words(&String::from_utf8_lossy(&bytes))).await?)
}

/// The words of a WebVTT or SubRip file. Automatic captions repeat each line as they roll, and it
/// is kept once.
pub fn spoken_words(file: &str) -> String {
    let file = file.replace("\r\n", "\n").replace('\r', "\n");
    let cues = file
        .split("\n\n")
        .flat_map(|cue| cue.lines().skip_while(|line| !line.contains("-->")).skip(1));
    let plain =
        |line| wording::one_line(&html_escape::decode_html_entities(&TAG.replace_all(line, "")));
    let mut lines: Vec<String> = cues.map(plain).filter(|line| !line.is_empty()).collect();
    lines.dedup();
    lines.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_of_cues_are_kept_whatever_ends_a_line() {
        let file = "WEBVTT\n\nNOTE by hand\n\n1\n00:01.000 --> 00:02.000 align:start\n\
                    <v Ada>Salt &amp;<00:01.500><c> pepper</c>\n\n\
                    2\n00:00:02,000 --> 00:00:03,000\nSalt &amp; pepper\n<i>to taste.</i>\n";
        for end in ["\n", "\r\n", "\r"] {
            assert_eq!(spoken_words(&file.replace('\n', end)), "Salt & pepper to taste.");
        }
    }
}
