//! The loop that turns every report and request into an event for the conversation.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use chrono::Utc;
use notify_rust::Timeout;
use tokio::sync::{Mutex, broadcast, mpsc, oneshot, watch};

use super::alarm::Alarm;
use super::notifications::Notifications;
use super::parts::Parts;
use super::requests::MUTED;
use super::turns::{Spoken, Turns};
use crate::agent::Agent;
use crate::audio::sounds;
use crate::commands::Interpreter;
use crate::config::language::Language;
use crate::config::paths::Paths;
use crate::conversation::{Channel, Conversation, Effect, Event, SpeechId, State, Ticket, TurnId};
use crate::extensions::Extensions;
use crate::frontend::{Answer, Assistant, Board, Notice, Part, Request, Snapshot};
use crate::hearing::thread::Order;
use crate::store::{Store, changed};
use crate::studio::Studio;
use crate::tools::{self, Context, World};
use crate::worker::{Condition, Workers};
use crate::{hearing, language, say, speaking};

/// Something from a thread or a task of the service's own.
pub enum Input {
    Event(Event),
    Hearing(hearing::thread::Report),
    Speaking(speaking::thread::Report),
    Condition(Part, Condition),
    /// A part that need not be there is not.
    Absent(Part),
    /// How often the microphone has lost sound.
    Gaps(u32),
    /// A sound card has come or gone.
    Cards,
    /// Whether this room is the one to answer the wake word.
    Nearest(bool),
    /// This turn went to the hub of this room, which stores it.
    Relayed(TurnId),
}

impl Input {
    /// How a part is that need not be there.
    pub fn of(part: Part, condition: Option<Condition>) -> Self {
        condition.map_or(Self::Absent(part), |condition| Self::Condition(part, condition))
    }
}

pub struct Hub {
    pub(super) paths: Paths,
    pub(super) store: Store,
    pub(super) assistant: Assistant,
    pub(super) interpreter: watch::Sender<Interpreter>,
    /// Who waits to hear of each announcement, and the last number given out.
    pub(super) tickets: (HashMap<Ticket, Answer<bool>>, Ticket),
    pub(super) conversation: Conversation,
    pub(super) agent: Arc<Agent>,
    /// The turns that a model has. Dropping a sender stops its turn.
    pub(super) chats: HashMap<TurnId, oneshot::Sender<()>>,
    pub(super) extensions: Arc<Mutex<Extensions>>,
    /// The language that replies are spoken in.
    pub(super) language: Language,
    /// The sound of the last spoken request, until Gemini Live takes it.
    pub(super) sound: Option<(TurnId, Arc<[f32]>)>,
    /// What has been heard since a wake word that another room may be nearer to.
    pub(super) held: Option<Vec<hearing::Event>>,
    /// The speech that the speaker began last.
    playing: SpeechId,
    pub(super) parts: Parts,
    pub(super) turns: Turns,
    pub(super) notifications: Notifications,
    pub(super) snapshot: watch::Sender<Snapshot>,
    pub(super) inputs: mpsc::UnboundedSender<Input>,
    inbox: mpsc::UnboundedReceiver<Input>,
    requests: mpsc::UnboundedReceiver<Request>,
}

impl Hub {
    pub async fn start(
        paths: Paths,
        store: Store,
        world: Arc<World>,
        workers: &mut Workers,
    ) -> Result<Self> {
        let muted = store.recall(MUTED).await?.is_some_and(|muted| muted == "true");
        let ((inputs, inbox), (requester, requests)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let snapshot = watch::Sender::new(Snapshot { muted, ..Snapshot::default() });
        let interpreter = Interpreter { memory: Some(world.memory.clone()), ..Default::default() };
        let (interpreter, notices) =
            (watch::Sender::new(interpreter), broadcast::Sender::new(1024));
        let parts = Parts::start(workers, &paths.models, &inputs);
        let assistant = Assistant {
            requests: requester,
            notices,
            snapshot: snapshot.subscribe(),
            meter: parts.meter.clone(),
            speaker_meter: parts.output.meter(),
            board: Board::default(),
            studio: Arc::new(Studio::new(paths.models.clone())),
            paths: paths.clone(),
            interpreter: interpreter.subscribe(),
            world,
            gate: Arc::new(tools::built_in()),
        };
        let notices = assistant.notices.clone();
        assistant.gate.observe(move |passed| drop(notices.send(Notice::Called(passed.into()))));
        let (agent, late) = Agent::new(assistant.clone(), paths.config().into());
        tokio::spawn(super::chat::report_late(assistant.clone(), late));
        Ok(Self {
            agent,
            chats: HashMap::new(),
            language: Language::default(),
            sound: None,
            held: None,
            playing: 0,
            extensions: Arc::default(),
            paths,
            store,
            turns: Turns::new(assistant.clone()),
            assistant,
            interpreter,
            tickets: Default::default(),
            conversation: Conversation::default(),
            parts,
            notifications: Notifications::default(),
            snapshot,
            inputs,
            inbox,
            requests,
        })
    }

    pub async fn run(&mut self) -> Result<()> {
        let (alarm, timers) = (Alarm::new()?, self.assistant.world.timers.clone());
        let mut changes = timers.watch();
        self.handle(Event::Timers(timers.all()));
        loop {
            tokio::select! {
                Some(input) = self.inbox.recv() => self.take(input),
                Some(request) = self.requests.recv() => self.serve(request).await,
                () = changed(&mut changes) => self.handle(Event::Timers(timers.all())),
                rang = alarm.wait(self.conversation.next_tick()) => rang.map(|_| self.handle(Event::Tick))?,
            }
        }
    }

    pub async fn stop(&mut self) {
        self.notifications.withdraw_passing().await;
        // Work on the database runs in order, so this waits for any that is under way.
        self.store.with(|_| Ok(())).await.ok();
        tracing::info!("stopped");
    }

    /// Reads a turn's words off this thread, and then passes them to the conversation.
    ///
    /// What a `mistaken` turn did, which had only the first of these words, is undone first.
    pub(super) fn interpret(
        &self,
        turn: TurnId,
        channel: Channel,
        text: String,
        expected: Language,
        mistaken: Option<Spoken>,
    ) {
        let (assistant, inputs) = (self.assistant.clone(), self.inputs.clone());
        tokio::spawn(async move {
            if let Some(Spoken { began: now, reply: Some(reply), .. }) = mistaken
                && let Err(failure) =
                    assistant.gate.take_back(&reply, &Context { now, ..assistant.context() }).await
            {
                tracing::warn!("the first part of turn {turn} could not be taken back");
                let assistant = assistant.clone();
                tokio::spawn(async move { super::chat::tell(&assistant, failure).await });
            }
            let interpreter = assistant.interpreter.borrow().clone();
            // If it panics, the sentence is simply not understood.
            let reading = tokio::task::spawn_blocking(move || interpreter.read_in(&text, expected));
            let mut reading = reading.await.unwrap_or_default();
            if let Some(hub) = assistant.world.rooms.hub().filter(|_| channel != Channel::Routine) {
                super::room::leave_to_the_hub(&mut reading, &hub);
            }
            inputs.send(Input::Event(Event::Request(turn, channel, reading))).ok();
        });
    }

    pub(super) fn handle(&mut self, event: Event) {
        if matches!(event, Event::Woke | Event::Listen) {
            self.turns.publish(Notice::Woke);
        }
        if let Event::Words(turn, piece) | Event::Sound(turn, _, piece) = &event
            && !piece.is_empty()
        {
            self.turns.publish(Notice::Words(*turn, piece.clone()));
        }
        let was_busy = self.conversation.busy();
        let was_dictating = self.conversation.is_dictating();
        language::with(self.language_of(&event), || {
            // With only English, any voice in the settings speaks it.
            let has_others = self.assistant.settings().hearing.languages != [Language::ENGLISH];
            let mut voice = has_others.then_some(self.language);
            for effect in self.conversation.handle(event, Utc::now()) {
                // A program's or a routine's text is for the voice in the settings.
                voice.take_if(|_| matches!(effect, Effect::Announced(_, true)));
                self.perform(effect, voice);
            }
        });
        let (state, busy) = (self.conversation.state(), self.conversation.busy());
        if self.conversation.is_dictating() != was_dictating {
            self.parts.hearing.send(Order::Dictate(!was_dictating));
        }
        if busy != was_busy {
            self.parts.hearing.send(Order::SetBusy(busy));
        }
        if self
            .snapshot
            .send_if_modified(|snapshot| std::mem::replace(&mut snapshot.state, state) != state)
        {
            match state {
                State::Listening => self.parts.output.wake(),
                State::Idle => {
                    self.agent.abandon();
                    self.snapshot.send_if_modified(|snapshot| snapshot.direction.take().is_some());
                }
                _ => {}
            }
        }
    }

    /// The language of whatever is worded in answer to `event`.
    fn language_of(&mut self, event: &Event) -> Language {
        match event {
            Event::Request(turn, channel, reading) => {
                let mut language = reading.language;
                if *channel == Channel::Voice {
                    self.follow_language(language);
                    language = self.language;
                }
                self.turns.set_language(*turn, language);
                language
            }
            Event::Answered(turn, _) => self.turns.language(*turn),
            _ => self.language,
        }
    }

    pub(super) fn set_condition(&mut self, part: Part, condition: Condition) {
        if self.snapshot.borrow().parts.get(&part) == Some(&condition) {
            return;
        }
        let (name, detail) = (part.name(), condition.detail());
        if condition.is_working() {
            tracing::info!(part = name, "{name}: {detail}");
        } else {
            tracing::warn!(part = name, "{name}: {detail}");
        }
        let deaf = part == Part::Microphone && matches!(condition, Condition::Broken(_));
        self.snapshot.send_modify(|snapshot| drop(snapshot.parts.insert(part, condition)));
        if deaf {
            self.stop_listening();
        }
    }

    /// Ends any spoken request, since no more of it will be heard.
    pub(super) fn stop_listening(&mut self) {
        self.parts.hearing.send(Order::Sleep);
        self.handle(Event::GaveUp);
    }

    fn take(&mut self, input: Input) {
        use speaking::thread::Report::{Finished, Sentence};
        match input {
            Input::Event(event @ Event::Request(_, Channel::Voice, _)) => {
                // Whatever was held for this request is about to be cut off, if it has not ended.
                self.parts.speaker.stop();
                self.handle(event);
            }
            Input::Event(event) => self.handle(event),
            Input::Condition(part, condition) => self.set_condition(part, condition),
            Input::Gaps(count) => tracing::warn!(
                "the microphone has lost sound, since the machine was too busy; times: {count}"
            ),
            Input::Cards => self.parts.choose_microphone(&self.snapshot.borrow()),
            Input::Absent(part) => {
                self.snapshot.send_if_modified(|snapshot| snapshot.parts.remove(&part).is_some());
            }
            Input::Hearing(report) => self.take_from_hearing(report),
            Input::Relayed(turn) => self.turns.leave_unstored(turn),
            Input::Nearest(is_nearest) => self.settle_claim(is_nearest),
            Input::Speaking(speaking::thread::Report::Failed(reason)) => {
                tracing::error!("cannot speak: {reason}");
                self.parts.alert(&sounds::chime());
                tokio::spawn(async move {
                    super::notifications::tell(&say!("cannot-speak"), &reason, Timeout::Default)
                        .await
                });
            }
            Input::Speaking(speaking::thread::Report::Condition(condition)) => {
                self.set_condition(Part::Voice, condition)
            }
            Input::Speaking(Sentence(speech, sentence)) => {
                self.playing = speech;
                self.parts.hearing.send(Order::OwnSpeech(sentence));
                self.turns.spoke(speech, true);
            }
            Input::Speaking(Finished(speech)) => {
                // The next piece of an answer begins before this one has died away.
                if speech >= self.playing {
                    self.parts.hearing.send(Order::OwnSpeech(String::new()));
                }
                self.turns.spoke(speech, false);
                self.handle(Event::Spoke(speech));
            }
        }
    }
}
