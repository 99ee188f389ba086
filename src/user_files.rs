//! What the user has put in a folder: plugins, and the Markdown files of skills and agents.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::language::wording::one_line;

const MOST_BYTES: u64 = 32 << 10;
const DEEPEST: usize = 32;

/// Instructions in Markdown, after front matter in YAML.
pub struct Instructions {
    /// The front matter.
    pub front: Yaml,
    /// What follows it, which is not empty.
    pub body: String,
}

/// The first `most` entries by name, less hidden ones and editors' backups, and any problem.
pub fn list(folder: &Path, most: usize) -> (Vec<PathBuf>, Vec<String>) {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(error) if error.kind() == ErrorKind::NotFound => return Default::default(),
        Err(error) => return (vec![], vec![format!("cannot read {}: {error}", folder.display())]),
    };
    let is_meant = |entry: &fs::DirEntry| {
        let name = entry.file_name().into_encoded_bytes();
        !name.starts_with(b".") && !name.ends_with(b"~")
    };
    let mut paths: Vec<_> = entries.flatten().filter(is_meant).map(|entry| entry.path()).collect();
    paths.sort();
    let excess = (paths.len() > most)
        .then(|| format!("only the first {most} entries of {} are used", folder.display()));
    paths.truncate(most);
    (paths, excess.into_iter().collect())
}

impl Instructions {
    /// Those in the file at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        let file = path.metadata().context("cannot read it")?;
        // Reading a pipe would never end.
        ensure!(file.is_file(), "it is not a plain file");
        ensure!(file.len() <= MOST_BYTES, "it is over {MOST_BYTES} bytes");
        Self::parse(&fs::read_to_string(path).context("cannot read it")?)
    }

    /// Those in `text`, which may have a byte-order mark and either kind of line end.
    pub fn parse(text: &str) -> Result<Self> {
        let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
        let is_fence = |line: &&str| line.trim_end() == "---";
        ensure!(lines.first().is_some_and(is_fence), "it must start with a line of ---");
        let fence = lines[1..].iter().position(is_fence);
        let fence = 1 + fence.context("its front matter must end with a line of ---")?;
        // With the first fence, so that an error's line number is the file's.
        let front = lines[..fence].join("\n");
        check_shape(&front)?;
        let front = YamlLoader::load_from_str(&front)
            .context("its front matter is not YAML (a value with a colon needs quotes)")?;
        let body = lines[fence + 1..].join("\n").trim().to_owned();
        ensure!(!body.is_empty(), "it has no instructions after its front matter");
        Ok(Self { front: front.into_iter().next().unwrap_or(Yaml::Null), body })
    }

    /// The text under `key`, on one line of at most `longest` characters.
    pub fn line(&self, key: &str, longest: usize) -> Result<String> {
        let value = self.front[key].as_str().map(one_line).filter(|value| !value.is_empty());
        let value = value.with_context(|| format!("its front matter needs a {key}, as text"))?;
        ensure!(value.chars().count() <= longest, "its {key} is over {longest} characters");
        Ok(value)
    }
}

/// A few lines of aliases can stand for gigabytes, and the loader recurses into each list or table.
fn check_shape(yaml: &str) -> Result<()> {
    let (mut parser, mut depth) = (Parser::new_from_str(yaml), 0);
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::StreamEnd => break,
            Event::Alias(_) => bail!("its front matter may not use YAML's aliases"),
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            _ => {}
        }
        ensure!(depth <= DEEPEST, "its front matter is nested more than {DEEPEST} deep");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_that_would_overflow_the_stack_is_refused() {
        let file = |depth| format!("---\n{}x\n---\nGo on.", "- ".repeat(depth));
        assert!(Instructions::parse(&file(3)).is_ok());
        let error = Instructions::parse(&file(16_000)).err().unwrap();
        assert_eq!(error.to_string(), "its front matter is nested more than 32 deep");
    }
}
