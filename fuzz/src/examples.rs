//! Finds example inputs in the repository, and mixes their words into new ones.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;

/// Each is run at the start, and some targets manage only a few in a second.
const MOST_SEEDS: usize = 60;
const LONGEST: usize = 2048;

#[rustfmt::skip]
const EDGES: [&str; 20] = [
    "0", "1", "-1", "0.5", "12", "24", "31", "60", "999", "9999", "2147483648", "4294967296",
    "18446744073709551616", "99999999999999", "1/0", "İ", "ß", "\n", "\u{feff}", "…",
];

static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r##"(?s)'\\?"'|\br#"(.*?)"#|"((?:[^"\\]|\\.)*)""##).unwrap());
static PIECE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)\w+ ?|.").unwrap());

/// The strings in source files, and the whole of any other file. `paths` has spaces between them.
pub fn in_files(paths: &str, by_line: bool) -> Vec<String> {
    let mut examples = Vec::new();
    for path in paths.split_whitespace() {
        let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path));
        let text = text.unwrap_or_else(|error| panic!("{path}: {error}"));
        if path.ends_with(".rs") || path.starts_with("languages/") {
            examples.extend(LITERAL.captures_iter(&text).filter_map(literal));
        } else {
            examples.push(text);
        }
    }
    if by_line {
        // A test's script has lines of "request -> reply".
        let lines = examples.iter().flat_map(|text| text.lines());
        examples = lines
            .flat_map(|line| line.split(" -> ").next())
            .map(|line| line.trim().into())
            .collect();
    }
    examples.retain(|example| (2..=LONGEST).contains(&example.len()));
    examples
}

fn literal(found: regex::Captures) -> Option<String> {
    let escapes = [("\\\n", ""), ("\\n", "\n"), ("\\r", "\r"), ("\\t", "\t"), ("\\\"", "\"")];
    let unescaped = |text: &str| {
        escapes.iter().fold(text.to_owned(), |text, (escape, sign)| text.replace(escape, sign))
    };
    let raw = found.get(1).map(|raw| raw.as_str().to_owned());
    raw.or_else(|| Some(unescaped(found.get(2)?.as_str())))
}

/// Writes some of `examples` where libFuzzer will start from them.
pub fn sow(examples: &[String], folder: &Path) {
    let step = examples.len().div_ceil(MOST_SEEDS).max(1);
    for (number, example) in examples.iter().step_by(step).enumerate() {
        fs::write(folder.join(format!("seed-{number}")), example).unwrap();
    }
}

/// `text` with a few of its words changed. Changing bytes would seldom leave a sentence.
pub fn mix(text: &str, examples: &[String], chance: &mut Rng) -> String {
    let split = |text| PIECE.find_iter(text).map(|piece| piece.as_str()).collect::<Vec<_>>();
    let example = chance.choice(examples).unwrap();
    let (mut pieces, other) = (split(text), split(example));
    let mut some = |count: usize| {
        let start = chance.usize(..=count);
        start..count.min(start + chance.usize(..4))
    };
    let (place, borrowed) = (some(pieces.len()), &other[some(other.len())]);
    let new = match chance.u8(..16) {
        0 | 1 => return example.clone(),
        2 => return format!("{text}\n{example}"),
        3 => return format!("{text} and {example}"),
        4 => pieces[place.clone()].repeat(chance.usize(2..40)),
        5..=8 => vec![chance.choice(EDGES).unwrap(), if chance.bool() { " " } else { "" }],
        _ => borrowed.to_vec(),
    };
    pieces.splice(place, new);
    pieces.concat()
}
