//! The sentences that are understood exactly, loaded from the language's data files.

use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::language::{self, Fields, Match, Pattern, Reader, Rules, Sentence, When};
use crate::tasks::Order;
use crate::tools::{Call, Detail};

const SHARED: &str = include_str!("../../languages/en/grammar.toml");
const CONNECTIONS: &str = include_str!("../../languages/en/connections.toml");
const HOUSEHOLD: &str = include_str!("../../languages/en/household.toml");
const COMMANDS: &str = concat!(
    include_str!("../../languages/en/browser.toml"),
    include_str!("../../languages/en/commands.toml"),
);
const ROUTINE: &str = "routine.add";
const TASK: &str = "task.start";

pub static ENGLISH: LazyLock<Grammar> =
    LazyLock::new(|| load(&[SHARED, CONNECTIONS, COMMANDS].concat()));

/// Every rule that a command's pattern may use.
pub static RULES: LazyLock<Rules> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        rules: Rules,
    }
    let files = [SHARED, HOUSEHOLD, super::paraphrase::SOURCE].map(load::<File>);
    files.into_iter().flat_map(|file| file.rules).collect()
});

pub fn load<T: serde::de::DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("the tests load every file")
}

/// A pattern in a data file: one string, or several to choose from.
pub struct Sentences(pub Pattern);

impl<'de> Deserialize<'de> for Sentences {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let source = crate::config::settings::one_or_more(input)?.join(" | ");
        Ok(Self(Pattern::shipped(&source, &RULES)))
    }
}

#[derive(Deserialize)]
pub struct Grammar {
    pub examples: String,
    before: Sentences,
    after: Vec<Sentences>,
    joiner: Sentences,
    two_times: Sentences,
    aside: Sentences,
    question: Sentences,
    say: Sentences,
    task: Sentences,
    pub commands: Vec<Entry>,
    answers: Vec<Answer>,
    pub follow_ups: Vec<FollowUp>,
    pub small_talk: Vec<SmallTalk>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SmallTalk {
    pub topic: String,
    /// What must not be connected for it to count.
    pub unless: Option<String>,
    /// Whether its reply only says what to do instead.
    #[serde(default)]
    pub refuses: bool,
    pub sentences: Sentences,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub command: String,
    pub sentences: Sentences,
    #[serde(default)]
    pub partial: bool,
    /// Whether an "and" in it is its own, and never joins it to another request.
    #[serde(default)]
    pub keeps_and: bool,
    /// Whether a chat model would do it better.
    #[serde(default)]
    pub without_a_model: bool,
    /// What must be connected for it to count.
    pub needs: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    to: Detail,
    sentences: Sentences,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FollowUp {
    pub after: Vec<String>,
    pub commands: Vec<String>,
    /// What the last turn must have been about, since "it" names none of several.
    pub needs: Option<String>,
    pub sentences: Sentences,
}

/// A command that some words are exactly.
pub struct Exact {
    pub entry: &'static Entry,
    pub call: Call,
    /// Whether it ends in a slot, to which the user may yet add.
    pub open: bool,
}

/// Some words of a sentence, which may have politeness around them.
pub struct Clause<'a> {
    pub reader: &'a Reader<'a>,
    /// The words with more or less of that left off, in the order to try.
    pub cores: Vec<Range<usize>>,
}

impl<'a> Clause<'a> {
    pub fn new(reader: &'a Reader<'a>, words: Range<usize>) -> Self {
        let mut starts = reader.ends(&ENGLISH.before.0, words.clone());
        starts.sort_unstable();
        let mut cores = Vec::new();
        for after in &ENGLISH.after {
            let closing = words.start.max(words.end.saturating_sub(4))..=words.end;
            for end in closing.filter(|&end| reader.matches(&after.0, end..words.end).is_some()) {
                let found = starts.iter().map(|&start| start..end);
                cores.extend(
                    found
                        .filter(|core| !core.is_empty() && !cores.contains(core))
                        .collect::<Vec<_>>(),
                );
            }
        }
        Self { reader, cores }
    }

    /// The first way in which `pattern` matches, and the words that it took.
    pub fn find(&self, pattern: &Pattern) -> Option<(Match, Range<usize>)> {
        self.cores
            .iter()
            .find_map(|core| Some((self.reader.matches(pattern, core.clone())?, core.clone())))
    }

    pub fn fields(&self, pattern: &Pattern) -> Option<Fields> {
        self.find(pattern).map(|(found, _)| found.fields)
    }

    pub fn is_question(&self) -> bool {
        self.find(&ENGLISH.question.0).is_some()
    }

    pub fn is_aside(&self) -> bool {
        self.find(&ENGLISH.aside.0).is_some()
    }

    pub fn exact(&self) -> Option<Exact> {
        ENGLISH.commands.iter().find_map(|entry| self.read(entry))
    }

    /// The arguments that it gives, as an answer to a question about `detail`.
    pub fn answer(&self, detail: Detail) -> Option<Fields> {
        let answer = ENGLISH.answers.iter().find(|answer| answer.to == detail)?;
        // Least politeness first would make "um" a part of the answer.
        let cores = self.cores.iter().rev().filter(|_| detail != Detail::Text).cloned();
        let stripped =
            Self { reader: self.reader, cores: cores.chain(self.cores.clone()).collect() };
        stripped.fields(&answer.sentences.0)
    }

    fn read(&self, entry: &'static Entry) -> Option<Exact> {
        entry.needs.as_deref().is_none_or(language::household::has).then_some(())?;
        let (Match { mut fields, slots }, core) = self.find(&entry.sentences.0)?;
        // A time may be said in two places: "tomorrow, remind me at five".
        if let Some(Value::Array(pieces)) = fields.get("when") {
            let whole = pieces.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ");
            When::parse(&whole)?;
            fields["when"] = whole.into();
        }
        if entry.command == ROUTINE {
            let once =
                fields["when"].as_str().and_then(When::parse).is_some_and(|when| !when.repeats());
            let sentence = Sentence::new(fields["steps"].as_str()?);
            // A question is for now, and a time after an alarm or a reminder is its own.
            let fits = |command: &str, clause: &Clause| {
                let has_a_time = ["alarm.", "reminder.", "routine."]
                    .iter()
                    .any(|area| command.starts_with(area));
                !(once && (clause.is_question() || (has_a_time && !entry.keeps_and)))
            };
            let reader = Reader::new(&sentence);
            // Only after its time is such an errand plainly for later: "tonight, compare A and B".
            let errand = || {
                let text = reader.matches(&ENGLISH.task.0, sentence.all());
                let text =
                    text.filter(|_| entry.keeps_and).map(|_| sentence.written(sentence.all()));
                Some(vec![json!({"task": text?})])
            };
            let found = steps(&reader, sentence.all(), &fits).or_else(errand)?;
            fields["steps"] = found.into();
        }
        let open = slots.iter().any(|slot| slot.end == core.end);
        Some(Exact { entry, call: Call { tool: entry.command.clone(), arguments: fields }, open })
    }
}

/// Each way to part `words` at "and" or "then".
pub fn splits(reader: &Reader, words: Range<usize>) -> Vec<(Range<usize>, Range<usize>)> {
    let part = |at| {
        let next = reader.ends(&ENGLISH.joiner.0, at..words.end).into_iter().max()?;
        (next < words.end).then_some((words.start..at, next..words.end))
    };
    (words.start + 1..words.end).filter_map(part).collect()
}

/// For "at 7 and 7:30", the sentence with only the first of the two, and with only the second.
pub fn for_each_time(reader: &Reader, words: Range<usize>) -> Option<[String; 2]> {
    let times = reader.matches(&ENGLISH.two_times.0, words.clone())?.slots;
    let (before, after) = (words.start..times[0].start, times[1].end..words.end);
    Some([0, 1].map(|which| {
        let parts = [&before, &times[which], &after].into_iter().filter(|part| !part.is_empty());
        parts.map(|part| reader.sentence.written(part.clone())).collect::<Vec<_>>().join(" ")
    }))
}

/// The steps of a routine, if each opens with "say" or is a command that `fits`.
fn steps(
    reader: &Reader,
    words: Range<usize>,
    fits: &dyn Fn(&str, &Clause) -> bool,
) -> Option<Vec<Value>> {
    let step = |words: Range<usize>| {
        let clause = Clause::new(reader, words.clone());
        if let Some(fields) = clause.fields(&ENGLISH.say.0) {
            return Some(json!({"say": fields["text"]}));
        }
        let mut entries = ENGLISH.commands.iter().filter(|entry| entry.command != ROUTINE);
        let Exact { entry, call, .. } = entries.find_map(|entry| clause.read(entry))?;
        let fit = !entry.partial
            && !entry.command.starts_with("assistant.")
            && fits(&entry.command, &clause);
        let order = serde_json::from_value::<Order>(call.arguments.into()).ok();
        fit.then(|| match order.filter(|_| entry.command == TASK) {
            Some(order) => json!({"task": order.to_string()}),
            None => json!({"request": reader.sentence.written(words)}),
        })
    };
    let commas = (words.start + 1..words.end).filter(|&at| reader.sentence.has_comma_after(at - 1));
    let commas = commas.map(|at| (words.start..at, at..words.end));
    let mut parts: Vec<_> = splits(reader, words.clone()).into_iter().chain(commas).collect();
    parts.sort_by_key(|(first, _)| first.end);
    // Only the first part that is a step is tried, or a long text could be parted in endless ways.
    let first = parts.into_iter().find_map(|(first, rest)| Some((step(first)?, rest)));
    let parted =
        first.and_then(|(first, rest)| Some([vec![first], steps(reader, rest, fits)?].concat()));
    parted.or_else(|| Some(vec![step(words)?]))
}

/// Whether `pattern` has a slot of a kind that does not exist, and if so which.
pub fn unknown_kind(pattern: &Pattern) -> Option<&str> {
    pattern.kinds().into_iter().find(|kind| !language::ENGLISH.has_kind(kind))
}
