//! Sentence patterns. `languages/README.md` describes how they are written.

use std::collections::HashMap;
use std::iter::Peekable;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Sentence;

const DEEPEST: usize = 32;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{[^}]*\}|<[^>]*>|\)\+|[^\s()\[\]|{<]+|\S").expect("the pattern is valid")
});

/// Patterns by name, for other patterns to use.
pub type Rules = HashMap<String, String>;

/// A set of sentences.
#[derive(Debug)]
pub enum Pattern {
    /// That word.
    Word(String),
    /// Words of one kind, whose value goes in a field.
    Slot {
        /// A name that starts with `+` collects a list.
        field: String,
        /// What the words must be.
        kind: String,
        /// Whether it takes as few words as it can, rather than as many.
        lazy: bool,
    },
    /// No words; a field is given this value.
    Set(String, Value),
    /// Any words, or none.
    Anything,
    /// Each in turn.
    Sequence(Vec<Pattern>),
    /// The first that leads to a match.
    Choice(Vec<Pattern>),
    /// One or more times.
    Repeat(Box<Pattern>),
}

struct Parser<'a, Tokens: Iterator> {
    tokens: Peekable<Tokens>,
    rules: &'a Rules,
}

impl Pattern {
    /// The error says what is wrong with `source`.
    pub fn parse(source: &str, rules: &Rules) -> Result<Self, String> {
        let tokens = TOKEN.find_iter(source).map(|token| token.as_str()).peekable();
        let mut parser = Parser { tokens, rules };
        let pattern = parser.choice(0)?;
        parser.tokens.next().map_or(Ok(pattern), |stray| Err(format!("\"{stray}\" closes nothing")))
    }

    /// For patterns that ship inside the program, all of which the tests load.
    pub fn shipped(source: &str, rules: &Rules) -> Self {
        Self::parse(source, rules).unwrap_or_else(|mistake| panic!("{source}: {mistake}"))
    }

    /// The kinds of its slots.
    pub fn kinds(&self) -> Vec<&str> {
        match self {
            Self::Slot { kind, .. } => vec![kind],
            Self::Sequence(parts) | Self::Choice(parts) => {
                parts.iter().flat_map(Self::kinds).collect()
            }
            Self::Repeat(part) => part.kinds(),
            _ => vec![],
        }
    }

    /// Every sentence that it matches with no slot, in at most `most` words.
    pub fn sentences(&self, most: usize) -> Vec<Vec<&str>> {
        match self {
            Self::Word(word) if most > 0 => vec![vec![word]],
            Self::Word(_) | Self::Slot { .. } => vec![],
            Self::Set(..) | Self::Anything => vec![vec![]],
            Self::Repeat(part) => part.sentences(most),
            Self::Choice(options) => options.iter().flat_map(|part| part.sentences(most)).collect(),
            Self::Sequence(parts) => parts.iter().fold(vec![vec![]], |starts, part| {
                let ends = part.sentences(most);
                let pairs =
                    starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
                pairs
                    .filter(|(start, end)| start.len() + end.len() <= most)
                    .map(|(start, end)| [&start[..], end].concat())
                    .collect()
            }),
        }
    }

    fn slot(inside: &str) -> Self {
        if let Some((field, value)) = inside.split_once('=') {
            return Self::Set(field.into(), value.parse().unwrap_or_else(|_| value.into()));
        }
        let (inside, lazy) = inside.strip_suffix('?').map_or((inside, false), |rest| (rest, true));
        let (field, kind) =
            inside.split_once(':').unwrap_or((inside, inside.trim_start_matches('+')));
        Self::Slot {
            field: field.into(),
            kind: kind.into(),
            lazy: lazy || ["text", "task", "topic"].contains(&kind),
        }
    }
}

impl<'a, Tokens: Iterator<Item = &'a str>> Parser<'_, Tokens> {
    fn choice(&mut self, depth: usize) -> Result<Pattern, String> {
        if depth > DEEPEST {
            return Err(format!("brackets are more than {DEEPEST} deep"));
        }
        let mut options = vec![self.sequence(depth)?];
        while self.tokens.next_if_eq(&"|").is_some() {
            options.push(self.sequence(depth)?);
        }
        Ok(if options.len() == 1 { options.remove(0) } else { Pattern::Choice(options) })
    }

    fn sequence(&mut self, depth: usize) -> Result<Pattern, String> {
        let mut parts = Vec::new();
        while let Some(token) = self.tokens.next_if(|token| !["|", ")", ")+", "]"].contains(token))
        {
            let inside = |open, close| token.strip_circumfix(open, close);
            if token == "(" || token == "[" {
                let group = self.choice(depth + 1)?;
                parts.push(match (token, self.tokens.next()) {
                    ("(", Some(")")) => group,
                    ("(", Some(")+")) => Pattern::Repeat(group.into()),
                    ("[", Some("]")) => Pattern::Choice(vec![group, Pattern::Sequence(vec![])]),
                    _ => return Err(format!("\"{token}\" is never closed")),
                });
            } else if let Some(rule) = inside('<', '>') {
                let source = self.rules.get(rule).ok_or(format!("there is no rule {token}"))?;
                parts.push(Pattern::parse(source, self.rules)?);
            } else if let Some(slot) = inside('{', '}') {
                parts.push(Pattern::slot(slot));
            } else if token == "{" || token == "<" {
                return Err(format!("\"{token}\" is never closed"));
            } else if token == "*" {
                parts.push(Pattern::Anything);
            } else {
                parts.extend(Sentence::new(token).words.into_iter().map(Pattern::Word));
            }
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Pattern::Sequence(parts) })
    }
}
