//! Takes what is not a command to a chat model, and lets it use the tools through the gate.

mod asking;
mod calls;
mod history;
mod live;
mod prompt;
mod recollection;
mod selection;
mod summary;
mod turn;
mod voice;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex as PlainMutex};

use serde_json::Value;
use tokio::sync::{Mutex, OwnedMutexGuard, mpsc, oneshot};

use self::asking::{Asking, Next};
use self::calls::{Calls, Ran};
use self::history::{Exchange, History};
use self::prompt::{Opening, Sources};
use self::recollection::Recollection;
use self::selection::Selector;
use self::turn::Turn;
use self::voice::Voice;
pub use self::voice::{Sounds, Words};
use crate::config::chat::{ModelSettings, Work};
use crate::config::language::Language;
use crate::conversation::{Channel, State, TurnId};
use crate::engines::live::Session;
use crate::extensions::skills::Skill;
use crate::frontend::{Assistant, Part};
use crate::llm::{self, Answer, Message, Progress, ToolCall};
use crate::say;
use crate::tools::{Call, Caller, Context, Outcome, Status};

/// What a model is to answer.
pub struct Request {
    /// The turn's number.
    pub turn: TurnId,
    /// Whose conversation it belongs to.
    pub channel: Channel,
    /// The user's words.
    pub text: String,
    /// A call that those words confirmed, and what came of it.
    pub confirmed: Option<(Call, Outcome)>,
}

/// What only a spoken request has.
pub struct Spoken {
    /// The language that its answer will be said in.
    pub language: Language,
    /// Its sound, if Gemini Live is to hear it.
    pub sound: Option<Arc<[f32]>>,
    /// Where Gemini Live's voice goes.
    pub sounds: Sounds,
}

/// The conversations that are under way.
pub struct Agent {
    assistant: Assistant,
    folder: PathBuf,
    histories: PlainMutex<HashMap<Channel, Arc<Mutex<History>>>>,
    selector: Selector,
    skills: PlainMutex<Arc<[Skill]>>,
    /// A request that was sent at a pause, before the user was known to have finished.
    early: PlainMutex<Option<Asking>>,
    summarising: Mutex<()>,
    /// The one with Gemini Live, between its turns.
    session: PlainMutex<Option<Session>>,
    late: mpsc::UnboundedSender<Outcome>,
}

impl Agent {
    /// The persona is in `folder`. The receiver gets the outcome of each call that outlasts its turn.
    pub fn new(
        assistant: Assistant,
        folder: PathBuf,
    ) -> (Arc<Self>, mpsc::UnboundedReceiver<Outcome>) {
        let (late, outcomes) = mpsc::unbounded_channel();
        let agent = Self {
            assistant,
            folder,
            histories: PlainMutex::default(),
            selector: Selector::default(),
            skills: PlainMutex::default(),
            early: PlainMutex::default(),
            summarising: Mutex::default(),
            session: PlainMutex::default(),
            late,
        };
        (Arc::new(agent), outcomes)
    }

    /// Takes the user's skills, and does now whatever would slow the first request.
    pub async fn prepare(self: &Arc<Self>, skills: Vec<Skill>) {
        *self.skills.lock().expect("nothing panics with it") = skills.into();
        if !self.assistant.settings().models.is_empty() {
            self.open(Channel::Routine, String::new()).await;
        }
    }

    /// Answers, giving `words` each piece as soon as it can be spoken. It ends early when `stop` does.
    pub async fn answer(
        self: Arc<Self>,
        request: Request,
        words: Words,
        spoken: Option<Spoken>,
        stop: oneshot::Receiver<()>,
    ) -> Outcome {
        let Request { turn: id, channel, text, confirmed } = request;
        let (voice, context) =
            (Voice::new(words), Context { turn: Some(id), ..self.context(channel, &text) });
        let (mut history, opening) = self.open(channel, text.clone()).await;
        let early = self
            .early
            .lock()
            .expect("nothing panics with it")
            .take_if(|_| channel == Channel::Voice);
        let start = opening.prompt.messages.len() - 1;
        let calls = Calls {
            room: channel.device(),
            gate: self.assistant.gate.clone(),
            context: context.clone(),
            late: self.late.clone(),
            made: vec![],
        };
        let mut turn = Turn::new(opening, calls, work(channel), voice, history.hosted);
        if let Some(Spoken { language, sound, sounds }) = spoken {
            if let Message::User(request) = &mut turn.prompt.messages[start]
                && language != Language::ENGLISH
            {
                *request += &format!("\n{}", say!("prompt-language", code = language.code()));
            }
            turn.voice.sounds = Some(sounds);
            if let Some(sound) = sound.filter(|_| confirmed.is_none()) {
                self.go_live(&mut turn, text.clone(), sound);
            }
        }
        if let Some((Call { tool, arguments }, outcome)) = confirmed {
            let call = ToolCall {
                id: format!("confirmed{id}"),
                name: tool,
                arguments: arguments.into(),
                extra: Value::Null,
            };
            turn.take_results(
                Answer { text: String::new(), calls: vec![call] },
                &[Ran { outcome, changes: true, repeated: false }],
            );
        }
        let mut outcome = tokio::select! {
            outcome = turn.run(early) => outcome,
            _ = stop => Status::Failed.saying(""),
        };
        outcome.reply = Some(turn.voice.said.trim())
            .filter(|said| !said.is_empty())
            .map_or_else(|| say!("stopped"), String::from);
        outcome.quotes |= !turn.outside.is_empty();

        self.leave_live(&mut turn, start);
        let mut messages = turn.prompt.messages.split_off(start);
        if !matches!(messages.last(), Some(Message::Model(_))) {
            messages.push(Message::Model(Answer { text: outcome.reply.clone(), calls: vec![] }));
        }
        if !is_aside(&context) {
            let outside = turn.outside.iter().map(|place| place - start).collect();
            history.add(text, Exchange { turn: id, messages, outside });
        }
        history.scrub();
        (history.tools, history.hosted) =
            (turn.prompt.tools.into_iter().map(|tool| tool.name).collect(), turn.hosted);
        let history = OwnedMutexGuard::mutex(&history).clone();
        tokio::spawn(async move {
            let _one_at_a_time = self.summarising.lock().await;
            summary::condense(&history, &context).await;
        });
        outcome
    }

    /// Has a local model read the conversation so far, while the user is still speaking.
    pub async fn warm_up(self: Arc<Self>) {
        let Some(model) = self.local_model() else { return };
        let prompt = self.open(Channel::Voice, String::new()).await.1.prompt;
        let world = self.assistant.world.clone();
        let mut asking = Asking::begin(prompt, vec![model], Work::Conversation, world);
        // By its first word it has read everything, and dropping the request ends it.
        let read =
            async { while let Next::Progress(Progress::Trying { .. }) = asking.next().await {} };
        // After that it would only take the processor from the reply.
        let mut snapshot = self.assistant.snapshot.clone();
        tokio::select! {
            () = read => {}
            _ = snapshot.wait_for(|now| now.state != State::Listening) => {}
        }
    }

    /// The first model for conversation, unless it is hosted. Only it gets a request on a guess.
    fn local_model(&self) -> Option<ModelSettings> {
        let settings = self.assistant.settings();
        let first = settings.models.iter().find(|model| model.does(Work::Conversation));
        first.filter(|model| !llm::is_hosted(model) && !settings.live.enabled).cloned()
    }

    /// Sends a spoken request at a pause, if the first model is local. Nothing is said or done yet.
    pub async fn anticipate(self: Arc<Self>, text: String) {
        let (Some(model), world) = (self.local_model(), self.assistant.world.clone()) else {
            return;
        };
        if self.assistant.read(text.clone()).await.commands.is_empty() {
            // The history stays locked until this is in place, where the real request will look.
            let (_history, Opening { prompt, .. }) = self.open(Channel::Voice, text).await;
            let mut early = self.early.lock().expect("nothing panics with it");
            if early.as_ref().is_none_or(|early| early.prompt != prompt) {
                *early = Some(Asking::begin(prompt, vec![model], Work::Conversation, world));
            }
        }
    }

    /// Drops a request that was sent early, since the user went on or gave up.
    pub fn abandon(&self) {
        self.early.lock().expect("nothing panics with it").take();
    }

    /// Adds a turn that Jarvis handled without a model, so that the next may refer to it.
    pub async fn overhear(
        self: Arc<Self>,
        Request { turn, channel, text, .. }: Request,
        outcome: Outcome,
    ) {
        if is_aside(&self.context(channel, &text)) {
            return;
        }
        let mut history = self.history(channel).await;
        let reply = if outcome.quotes { prompt::marked(&outcome.reply) } else { outcome.reply };
        let messages = vec![
            Message::User(text.clone()),
            Message::Model(Answer { text: reply, calls: vec![] }),
        ];
        history.scrub();
        history.add(
            text,
            Exchange { turn, messages, outside: Vec::from_iter(outcome.quotes.then_some(1)) },
        );
    }

    /// Keeps of a spoken answer only what was `said` before the user cut it off.
    pub async fn cut(self: Arc<Self>, turn: TurnId, said: String) {
        self.history(Channel::Voice).await.cut(turn, &said);
    }

    /// A routine's request stands alone.
    async fn history(&self, channel: Channel) -> OwnedMutexGuard<History> {
        let history = match channel {
            Channel::Routine => Arc::default(),
            _ => self
                .histories
                .lock()
                .expect("nothing panics with it")
                .entry(channel)
                .or_default()
                .clone(),
        };
        let mut history = history.lock_owned().await;
        history.forget_if_lapsed(chrono::Utc::now(), self.assistant.world.memory.epoch());
        history
    }

    fn context(&self, channel: Channel, text: &str) -> Context {
        Context {
            caller: Caller::Model,
            unprompted: channel == Channel::Routine,
            ..self.assistant.context().of_request(text, channel == Channel::Voice)
        }
    }

    /// Waits for the channel's last turn to end, and builds the prompt for its next.
    async fn open(
        self: &Arc<Self>,
        channel: Channel,
        text: String,
    ) -> (OwnedMutexGuard<History>, Opening) {
        let (agent, history) = (self.clone(), self.history(channel).await);
        let recollection =
            Recollection::gather(&text, history.began, &self.context(channel, &text)).await;
        let build = move || {
            let (assistant, skills) =
                (&agent.assistant, agent.skills.lock().expect("nothing panics with it").clone());
            let (snapshot, embedder) = (
                assistant.snapshot.borrow().clone(),
                assistant.interpreter.borrow().embedder.clone(),
            );
            let faulty = |part: &Part| {
                snapshot.parts.get(part).is_some_and(|condition| !condition.is_working())
            };
            let sources = Sources {
                settings: &snapshot.settings,
                work: work(channel),
                folder: &agent.folder,
                tools: assistant.gate.allowed(&snapshot.settings),
                skills: &skills,
                faults: [Part::Microphone, Part::Speaker]
                    .into_iter()
                    .filter(faulty)
                    .map(Part::name)
                    .collect(),
                embedder: embedder.as_deref(),
                selector: &agent.selector,
                recollection,
                now: chrono::Local::now(),
            };
            let opening = prompt::build(sources, &history, &text);
            (history, opening)
        };
        tokio::task::spawn_blocking(build).await.expect("a turn that panics is reported")
    }
}

/// Whether only this turn is off the record, so that a later reply, which is stored, must not know it.
fn is_aside(context: &Context) -> bool {
    context.off_the_record && !context.world.memory.is_off_the_record()
}

/// The kind of work that a turn on `channel` is.
pub fn work(channel: Channel) -> Work {
    if channel == Channel::Routine { Work::Background } else { Work::Conversation }
}
