//! How a call ends.

use super::Arguments;
use super::undo::Reversal;
use crate::language::wording;
use crate::{say, store};

/// Lets a tool leave early, with `?`, by any outcome.
pub type Attempt = Result<Outcome, Outcome>;

/// It is in a subject if "undo" would take that very call back.
pub const CHANGED: &str = "changed";
/// It is in a subject if the outcome rests on one of the user's files, whose path it then is.
pub const FILE: &str = "file";
pub(super) const CONFIRMATION: &str = "confirmation";

/// How a call ended, and what to tell the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// A reply that claims no more than the status allows.
    pub reply: String,
    /// Arguments that name what it was about, for "cancel it" and "what about tomorrow".
    pub subject: Arguments,
    /// What a model is given beside the reply, such as the text of a page. It is never spoken.
    pub data: Option<String>,
    /// Whether it holds words from outside, which neither Jarvis nor the user wrote.
    pub quotes: bool,
    pub(super) reversal: Option<Box<Reversal>>,
    pub(super) proposal: Option<Box<Proposal>>,
}

/// What a tool is about to do, in its own words, for a person to confirm.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Proposal {
    pub description: String,
    pub assent: Assent,
}

/// What counts as a person's confirmation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Assent {
    /// A button, or a "yes" after the question.
    Word,
    /// Only a button, since a television can say "yes".
    Button,
}

/// The ways that a call can end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// It happened, and that was checked.
    Done,
    /// It was attempted, and the result cannot be seen.
    Unverified,
    /// It did not happen.
    Failed,
    /// Nothing happened yet: the reply asks for this detail.
    Ask(Detail),
    /// It goes on in the background.
    Started,
}

/// Something that a request left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// A length of time.
    Length,
    /// Which timer is meant.
    Timer,
    /// When something is to happen.
    Time,
    /// When something is to be moved to.
    NewTime,
    /// The words of a reminder or a note.
    Text,
    /// Which alarm, reminder or routine is meant.
    Routine,
    /// The things for a list.
    Items,
    /// Which list is meant.
    List,
    /// A town or a time zone.
    Place,
    /// How loud.
    Level,
    /// What to work out.
    Sum,
    /// Which background task is meant.
    Task,
    /// The address of a page.
    Address,
    /// The name or the path of a file.
    File,
    /// The name or the path of a folder.
    Folder,
    /// Which application, window, control or thing in the home is meant.
    Name,
    /// A level, in percent.
    Percent,
    /// More words to type, whatever they are.
    Dictation,
    /// Which room.
    Room,
    /// Whom a message is for.
    Recipient,
    /// Which service is to carry it.
    Messenger,
    /// Which event in the calendar is meant.
    Event,
    /// Whether a call may run.
    Confirmation,
}

impl Status {
    /// The word for it on D-Bus and in the journal.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Unverified => "unverified",
            Self::Failed => "failed",
            Self::Ask(_) => "ask",
            Self::Started => "started",
        }
    }

    /// This status with its reply.
    pub fn saying(self, reply: impl AsRef<str>) -> Outcome {
        // D-Bus cannot carry a zero byte, and a feed or a model may supply one.
        let reply = wording::capitalised(&reply.as_ref().replace('\0', ""));
        Outcome {
            status: self,
            reply,
            subject: Arguments::new(),
            data: None,
            quotes: false,
            reversal: None,
            proposal: None,
        }
    }
}

pub fn done(reply: String) -> Outcome {
    Status::Done.saying(reply)
}

pub fn fail(reply: String) -> Outcome {
    Status::Failed.saying(reply)
}

pub fn ask(detail: Detail, question: String) -> Outcome {
    Status::Ask(detail).saying(question)
}

impl Outcome {
    /// Whether its call waits at the gate.
    pub fn waits_for_a_person(&self) -> bool {
        self.status == Status::Ask(Detail::Confirmation)
    }

    /// The number of that call, if the question gave all of it, so that a "yes" may confirm it.
    pub fn confirmation(&self) -> Option<u64> {
        self.subject.get(CONFIRMATION)?.as_u64().filter(|_| self.waits_for_a_person())
    }

    /// Its reply, and then its data.
    pub fn in_full(&self) -> String {
        [&self.reply].into_iter().chain(&self.data).cloned().collect::<Vec<_>>().join("\n\n")
    }

    /// One outcome for several calls: all their replies, and the status that claims the least.
    pub fn together(outcomes: Vec<Self>) -> Self {
        let doubt = |status: &Status| match status {
            Status::Done => 0,
            Status::Started => 1,
            Status::Unverified => 2,
            Status::Failed => 3,
            Status::Ask(_) => 4,
        };
        let status = outcomes.iter().map(|outcome| outcome.status).max_by_key(doubt);
        let quotes = outcomes.iter().any(|outcome| outcome.quotes);
        let replies =
            outcomes.into_iter().map(|outcome| outcome.reply).filter(|reply| !reply.is_empty());
        Self {
            quotes,
            ..status.unwrap_or(Status::Done).saying(replies.collect::<Vec<_>>().join(" "))
        }
    }

    /// Adds what a model is given beside the reply.
    pub fn with_data(self, data: String) -> Self {
        Self { data: Some(data.replace('\0', "")), ..self }
    }

    /// Adds to its subject.
    pub(super) fn about(mut self, name: &str, value: impl Into<serde_json::Value>) -> Self {
        let value = value.into();
        if !value.is_null() {
            self.subject.insert(name.into(), value);
        }
        self
    }

    /// Whether nothing happened, and nothing more is asked.
    pub fn is_failure(&self) -> bool {
        self.status == Status::Failed
    }

    /// That there is no such thing is a true answer to a question about it.
    pub(super) fn into_answer(self) -> Self {
        if self.is_failure() { done(self.reply) } else { self }
    }

    /// Lets "undo" take it back.
    pub(super) fn undone_by(self, reversal: Reversal) -> Self {
        Self { reversal: Some(reversal.into()), ..self.about(CHANGED, true) }
    }
}

impl From<rusqlite::Error> for Outcome {
    fn from(error: rusqlite::Error) -> Self {
        tracing::error!("cannot use the database: {error}");
        fail(say!("unsaved", reason = store::reason(&error)))
    }
}
