//! The requests and notices that every front end shares, and their limits.

mod board;
mod buttons;
mod overview;
pub mod trials;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Local, SecondsFormat};
use serde::{Deserialize, Serialize};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

pub use self::board::Board;
pub use self::overview::Overview;
use crate::audio::capture::Meter;
use crate::commands::{Command, Interpreter, Reading};
use crate::config::Settings;
use crate::config::paths::Paths;
use crate::conversation::{Channel, State, TurnId};
use crate::studio::Studio;
use crate::tools::{Call, Context, Gate, Outcome, Passed, World};
use crate::worker::Condition;

/// The most bytes in a request, or in a text to say.
pub const LONGEST_TEXT: usize = 10_000;

/// Why a request was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// The request itself is wrong.
    #[error("{0}")]
    Invalid(String),
    /// A part that it needs is not working.
    #[error("{0}")]
    Unavailable(String),
}

/// Where the answer to a [`Request`] goes.
pub type Answer<T> = oneshot::Sender<Result<T, Refusal>>;

/// What a front end can ask of the service.
pub enum Request {
    /// Take a typed turn.
    Ask(String, Answer<Reply>),
    /// Begin a turn, and answer at once with its number. Notices tell the rest.
    Begin(Channel, String, Answer<TurnId>),
    /// Take a turn for a routine.
    Step(String, Answer<Reply>),
    /// Say a text aloud.
    Say(String, Answer<()>),
    /// The same, but answer only once it has begun, or with false if it is dropped.
    Announce(String, Answer<bool>),
    /// Push-to-talk.
    Listen(Answer<()>),
    /// Hold-to-talk: the key has gone down, or come up.
    Hold(bool, Answer<()>),
    /// Fall silent.
    Stop(Answer<()>),
    /// Close or open the microphone.
    Mute(bool, Answer<()>),
    /// Read the settings again, and load any model that could not be loaded before.
    Reload(Answer<()>),
    /// Sum up how long recent spoken turns took.
    Stats(Answer<Vec<Timing>>),
    /// Check this backup, and start again with it in the place of the database.
    Restore(std::path::PathBuf, Answer<()>),
    /// Only answer, which shows that requests are being served.
    Ping(Answer<()>),
}

/// A stage, how many turns had it, and its median and worst time in milliseconds.
pub type Timing = (String, u32, f64, f64);

/// How a turn ended.
#[derive(Clone)]
pub struct Reply {
    /// The turn.
    pub turn: TurnId,
    /// The command that was understood, if any.
    pub command: Option<String>,
    /// What came of it.
    pub outcome: Outcome,
}

/// Something that front ends may show.
#[derive(Clone)]
pub enum Notice {
    /// The user called for attention.
    Woke,
    /// A program sent this signal to the routines.
    Signal(String),
    /// The settings were read again.
    Reloaded,
    /// A backup is ready to take the database's place.
    Restored,
    /// The words so far of a spoken request.
    Draft(String),
    /// A turn began with these words.
    Heard(TurnId, Channel, String),
    /// A model has this much more of a turn's answer.
    Words(TurnId, String),
    /// A call came to an end at the gate.
    Called(Arc<Passed>),
    /// A turn ended.
    Reply(Reply),
    /// How long each stage of a turn took.
    Timings(TurnId, Vec<(&'static str, Duration)>),
}

impl Notice {
    /// The turn that it is about.
    pub fn turn(&self) -> Option<TurnId> {
        match self {
            Self::Heard(turn, ..) | Self::Words(turn, _) | Self::Timings(turn, _) => Some(*turn),
            Self::Called(passed) => passed.turn,
            Self::Reply(reply) => Some(reply.turn),
            _ => None,
        }
    }
}

/// A part of the service that can fail alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Part {
    Microphone,
    Array,
    Respeaker,
    Panel,
    Speaker,
    Recogniser,
    Router,
    Voice,
    Settings,
    Extensions,
    Agents,
    Database,
    Documents,
    Activity,
    Http,
    Wyoming,
    Hub,
}

impl Part {
    /// The word for it on D-Bus and in the journal.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The service as it is now.
#[derive(Clone, Default, PartialEq)]
pub struct Snapshot {
    /// What it is doing.
    pub state: State,
    /// Whether the microphone is closed at the user's wish.
    pub muted: bool,
    /// Where the user last spoke from, in degrees anticlockwise from the array's x axis.
    pub direction: Option<u16>,
    /// How each part is, once it has been tried.
    pub parts: BTreeMap<Part, Condition>,
    /// The settings in force.
    pub settings: Arc<Settings>,
}

/// What a sentence would do.
#[derive(Default, Serialize, Deserialize)]
pub struct Explanation {
    /// The command, as `area.verb`, or none if the sentence is not one.
    pub command: Option<String>,
    /// The command's arguments.
    pub arguments: serde_json::Map<String, serde_json::Value>,
    /// When what it would schedule would fire, in RFC 3339.
    pub next: Vec<String>,
    /// The commands that "and" joined to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<Explanation>,
}

/// A front end's handle on the service.
#[derive(Clone)]
pub struct Assistant {
    /// Where requests go.
    pub requests: mpsc::UnboundedSender<Request>,
    /// Where notices come from.
    pub notices: broadcast::Sender<Notice>,
    /// The service's state.
    pub snapshot: watch::Receiver<Snapshot>,
    /// The microphone's level.
    pub meter: Meter,
    /// The speaker's level.
    pub speaker_meter: Meter,
    /// The latest turns, for panels.
    pub board: Board,
    /// Hears and speaks for other devices.
    pub studio: Arc<Studio>,
    /// Where the user's files are.
    pub paths: Paths,
    /// What reads sentences.
    pub interpreter: watch::Receiver<Interpreter>,
    /// The user's things. Front ends only read them, and change them through the gate.
    pub world: Arc<World>,
    /// The tools.
    pub gate: Arc<Gate>,
}

impl Assistant {
    /// Makes a request and waits for its answer.
    pub async fn request<T>(
        &self,
        request: impl FnOnce(Answer<T>) -> Request,
    ) -> Result<T, Refusal> {
        let (answer, answered) = oneshot::channel();
        // If it cannot be sent, the answer's sender is dropped with it.
        self.requests.send(request(answer)).ok();
        answered.await.unwrap_or_else(|_| Err(Refusal::Unavailable("Jarvis is stopping".into())))
    }

    /// The settings in force.
    pub fn settings(&self) -> Arc<Settings> {
        self.snapshot.borrow().settings.clone()
    }

    /// Does `work` for a setting, and begins it again whenever that changes.
    pub async fn with_setting<T: Clone + PartialEq, Work: Future<Output = ()>>(
        &self,
        setting: impl Fn(&Settings) -> T,
        work: impl Fn(T) -> Work,
    ) -> anyhow::Result<()> {
        let mut snapshot = self.snapshot.clone();
        loop {
            let value = setting(&self.settings());
            let working = async {
                work(value.clone()).await;
                std::future::pending::<()>().await;
            };
            tokio::select! {
                () = working => {}
                changed = snapshot.wait_for(|now| setting(&now.settings) != value) => drop(changed?),
            }
        }
    }

    /// Begins a turn. The receiver gets the notices about it, up to its reply.
    pub async fn converse(
        &self,
        channel: Channel,
        text: String,
    ) -> Result<mpsc::UnboundedReceiver<Notice>, Refusal> {
        let (mut notices, (own, receiver)) = (self.notices.subscribe(), mpsc::unbounded_channel());
        let turn = self.request(|answer| Request::Begin(channel, text, answer)).await?;
        // In a task, so that a slow reader misses none.
        tokio::spawn(async move {
            while let Ok(notice) = notices.recv().await {
                let is_last = matches!(notice, Notice::Reply(_));
                if notice.turn() == Some(turn) && (own.send(notice).is_err() || is_last) {
                    break;
                }
            }
        });
        Ok(receiver)
    }

    /// The circumstances of a call that the user makes now.
    pub fn context(&self) -> Context {
        Context::new(Local::now(), self.settings(), self.world.clone())
    }

    /// Makes a call outside any turn, as a button does.
    pub async fn call(&self, call: &Call) -> Outcome {
        self.gate.run(call, &self.context()).await
    }

    /// What `text` asks for, taken by itself.
    pub async fn read(&self, text: String) -> Reading {
        let interpreter = self.interpreter.borrow().clone();
        // If it panics, the sentence is simply not understood.
        tokio::task::spawn_blocking(move || interpreter.read(&text)).await.unwrap_or_default()
    }

    /// What `text` would do if it were said at `now`. Nothing is done.
    pub async fn explain(
        &self,
        text: String,
        now: DateTime<Local>,
    ) -> Result<Explanation, Refusal> {
        check_length(&text)?;
        let context = Context { now, ..self.context() };
        let explain = |command: Command| {
            let (name, call) = (command.name().into(), command.into_call());
            let times = call.iter().flat_map(|call| self.gate.schedule(call, &context));
            Explanation {
                command: Some(name),
                next: times.map(|time| time.to_rfc3339_opts(SecondsFormat::Secs, false)).collect(),
                arguments: call.map_or_default(|call| call.arguments),
                then: vec![],
            }
        };
        let mut all = self.read(text).await.commands.into_iter().map(explain);
        let first = all.next().unwrap_or_default();
        Ok(Explanation { then: all.collect(), ..first })
    }
}

/// Refuses a text that is blank or too long.
pub fn check_text(text: &str) -> Result<(), Refusal> {
    check_length(text)?;
    if text.trim().is_empty() { Err(Refusal::Invalid("the text is empty".into())) } else { Ok(()) }
}

/// Refuses a text that is too long.
pub fn check_length(text: impl AsRef<[u8]>) -> Result<(), Refusal> {
    if text.as_ref().len() > LONGEST_TEXT {
        Err(Refusal::Invalid(format!("the text is longer than the limit of {LONGEST_TEXT} bytes")))
    } else {
        Ok(())
    }
}
