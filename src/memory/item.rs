//! One thing that is remembered.

use std::borrow::Cow;
use std::path::Path;

use chrono::{DateTime, Local, NaiveDate, Utc};
use serde::{Deserialize, Serialize};

use crate::language::wording::short_line;
use crate::store::Id;

/// The speaker of the user's own words.
pub const USER: &str = "user";
/// The speaker of a reply.
pub const JARVIS: &str = "jarvis";

/// What an [`Item`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Something that the user said is so.
    Fact,
    /// How the user wants to be spoken to.
    Preference,
    /// A request or a reply.
    #[default]
    Message,
    /// Of a conversation, a day or a week.
    Summary,
    /// A part of a file in a knowledge folder.
    Passage,
    /// A stretch of time in one window.
    Activity,
}

/// The `source` of a message, a fact or a summary. An imported message has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A turn that a model took.
    Chat,
    /// One that Jarvis took itself.
    Command,
    /// One that was about memory, and so only repeats other items.
    Memory,
    /// The user asked for the fact to be kept.
    Told,
    /// The fact was drawn from a conversation, or the summary is of one.
    Conversation,
    /// The summary is of a day.
    Day,
    /// The summary is of a week.
    Week,
}

/// A row of `memories`. As JSON it is a line of an export, so both are stored formats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    /// Its number, which is never reused. One that is not stored yet has 0.
    pub id: Id,
    /// What it is.
    pub kind: Kind,
    /// When it was said, or began, or its file was last changed.
    pub time: DateTime<Utc>,
    /// When a fact was replaced, or when a summary's or an activity's time ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<DateTime<Utc>>,
    /// Who said it. For an activity, the application.
    pub speaker: String,
    /// An [`Origin`], or the path of a passage's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Whether it may hold words that neither Jarvis nor the user wrote.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub outside: bool,
    /// Its words. For an activity, the window's title.
    pub text: String,
}

impl Kind {
    /// The word for it in the database.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        clap::ValueEnum::from_str(name, true).ok()
    }
}

impl Origin {
    /// The word for it in the database.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Item {
    /// Something that `speaker` said at `time`.
    pub fn new(kind: Kind, origin: Origin, speaker: &str, time: DateTime<Utc>, text: &str) -> Self {
        let (source, speaker) = (Some(origin.name()), speaker.into());
        Self { kind, time, speaker, source, text: text.into(), ..Self::default() }
    }

    /// Whether this is its source.
    pub fn is_from(&self, origin: Origin) -> bool {
        self.source.as_ref().is_some_and(|source| *source == origin.name())
    }

    /// Whether a newer value has taken its place.
    pub fn is_replaced(&self) -> bool {
        matches!(self.kind, Kind::Fact | Kind::Preference) && self.until.is_some()
    }

    /// Its day, here.
    pub fn day(&self) -> NaiveDate {
        self.time.with_timezone(&Local).date_naive()
    }

    /// The file that a passage is from.
    pub fn file(&self) -> Option<&Path> {
        self.source.as_ref().filter(|_| self.kind == Kind::Passage).map(Path::new)
    }

    /// One line that says when it is from, and whose words it has.
    pub fn line(&self) -> String {
        let file = self.file().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let source = match self.kind {
            Kind::Summary => self.kind.name().into(),
            _ => file.unwrap_or((&self.speaker).into()),
        };
        format!("{} {source}: {}", self.day().format("%a %F"), short_line(&self.text, 1000))
    }

    /// What it is found by. A note's name is often all that says what it is about.
    pub fn indexed_text(&self) -> Cow<'_, str> {
        match self.file().and_then(Path::file_stem) {
            Some(name) => format!("{}: {}", name.display(), self.text).into(),
            None => (&self.text).into(),
        }
    }
}
