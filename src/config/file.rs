//! Reads the settings file, and says exactly where a mistake is.

use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::Settings;

/// Every setting at its default, commented out, with what it does.
pub const DOCUMENTED: &str = include_str!("../../config/config.toml");
const MOST_BYTES: u64 = 1 << 20;

/// The settings in the file, or the defaults if there is no file.
pub fn load(path: &Path) -> Result<Settings> {
    parse(&read(path)?.unwrap_or_default(), path)
}

/// The text of the file, if there is one.
pub fn read(path: &Path) -> Result<Option<String>> {
    let mut text = String::new();
    match std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_string(&mut text))
    {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => {
            let bytes = outcome.with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(bytes as u64 <= MOST_BYTES, "{} is larger than 1 MiB", path.display());
            Ok(Some(text))
        }
    }
}

/// Parses the `text` of the file at `path`. A mistake reads `FILE:LINE: KEY: what is wrong`.
pub fn parse(text: &str, path: &Path) -> Result<Settings> {
    let describe = |error: &toml::de::Error, key: Option<String>| {
        let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
        let line = before.matches('\n').count();
        // A line that does not parse has no key yet, so its first word stands in.
        let written = || {
            text.lines()
                .nth(line)
                .unwrap_or_default()
                .trim()
                .split(['=', ':', ' '])
                .next()
                .map(str::to_owned)
        };
        let key = key.or_else(written).unwrap_or_default();
        anyhow!(
            "{}:{}: {key}: {}",
            path.display(),
            line + 1,
            error.message().replace("unknown field", "unknown setting")
        )
    };
    let document = toml::Deserializer::parse(text).map_err(|error| describe(&error, None))?;
    serde_path_to_error::deserialize(document)
        .map_err(|error| describe(error.inner(), Some(error.path().to_string())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Result<Settings, String> {
        super::parse(text, Path::new("config.toml")).map_err(|error| error.to_string())
    }

    #[test]
    fn the_documented_file_shows_every_default() {
        let shown = regex::Regex::new(r"(?m)^#(\w)").unwrap().replace_all(DOCUMENTED, "$1");
        assert_eq!(
            shown.parse::<toml::Table>().unwrap(),
            toml::Table::try_from(Settings::default()).unwrap()
        );
    }

    #[test]
    fn a_mistake_names_the_file_the_line_and_the_key() {
        for (text, start) in [
            (
                "[speaking]\n\nspeed = 9",
                "config.toml:3: speaking.speed: expected a number from 0.5 to 2",
            ),
            ("[speaking]\nspeed = nan", "config.toml:2: speaking.speed: expected a number"),
            (
                "[hearing]\nwakeword = \"Al\"",
                "config.toml:2: hearing.wakeword: unknown setting `wakeword`, expected one of `wake_word`",
            ),
            (
                "[hearing]\nwake_word = Alfred",
                "config.toml:2: wake_word: string values must be quoted",
            ),
            ("# é\r\n[clock]\r\nhours = \"24\"", "config.toml:3: clock.hours: expected 12 or 24"),
            ("speed = 1", "config.toml:1: speed: unknown setting"),
        ] {
            let message = parse(text).unwrap_err();
            assert!(message.starts_with(start), "{message}");
        }
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let clean = parse("[speaking]\nspeed = 2.0\n").unwrap();
        assert_eq!(clean.speaking.speed, 2.0);
        assert_eq!(parse("\u{feff}[speaking]\r\n\r\n\tspeed=2\r\n"), Ok(clean));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_text_parses_or_gets_a_line_number(text in r#"(\[hearing\]\n)?[a-z_é=\[\]"'.#0-9 \n]{0,40}"#) {
            if let Err(message) = parse(&text) {
                let line: usize = message.split(':').nth(1).unwrap().parse().unwrap();
                prop_assert!((1..=text.split('\n').count()).contains(&line));
            }
        }
    }
}
