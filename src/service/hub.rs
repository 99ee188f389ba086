//! The loop that turns every report and request into an event for the conversation.

use std::sync::Arc;

use anyhow::{Context, Result};
use chrono::Utc;
use tokio::sync::{broadcast, mpsc, watch};

use super::alarm::Alarm;
use super::notifications::Notifications;
use super::parts::Parts;
use super::requests::MUTED;
use super::turns::Turns;
use crate::config::paths::Paths;
use crate::conversation::{Channel, Conversation, Event, State};
use crate::frontend::{Assistant, Part, Request, Snapshot};
use crate::hearing::thread::Order;
use crate::store::Store;
use crate::timers::{TimerId, Timers};
use crate::tools::{self, Gate};
use crate::worker::{Condition, Workers};
use crate::{hearing, speaking};

/// Something from a thread or a task of the service's own.
pub enum Input {
    Event(Event),
    Hearing(hearing::thread::Report),
    Speaking(speaking::thread::Report),
    Condition(Part, Condition),
    /// The user stopped this timer from its notification.
    Dismissed(TimerId),
}

pub struct Hub {
    pub(super) paths: Paths,
    pub(super) store: Store,
    pub(super) timers: Timers,
    pub(super) gate: Arc<Gate>,
    pub(super) conversation: Conversation,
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
        workers: &mut Workers,
    ) -> Result<(Self, Assistant)> {
        let timers = Timers::load(store.clone()).await.context("cannot read the saved timers")?;
        let muted = store.recall(MUTED).await?.is_some_and(|muted| muted == "true");
        let ((inputs, inbox), (requester, requests)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let (snapshot, notices) = (
            watch::Sender::new(Snapshot { muted, ..Snapshot::default() }),
            broadcast::Sender::new(1024),
        );
        let (gate, parts) =
            (Arc::new(tools::built_in(&timers)), Parts::start(workers, &paths.models, &inputs));
        let assistant = Assistant {
            requests: requester,
            notices: notices.clone(),
            snapshot: snapshot.subscribe(),
            meter: parts.meter.clone(),
            timers: timers.clone(),
            gate: gate.clone(),
        };
        let (conversation, notifications, turns) =
            (Conversation::default(), Notifications::default(), Turns::new(notices));
        Ok((
            Self {
                paths,
                store,
                timers,
                gate,
                conversation,
                parts,
                turns,
                notifications,
                snapshot,
                inputs,
                inbox,
                requests,
            },
            assistant,
        ))
    }

    pub async fn run(&mut self) -> Result<()> {
        let (alarm, mut timers) = (Alarm::new()?, self.timers.watch());
        timers.mark_changed();
        loop {
            tokio::select! {
                Some(input) = self.inbox.recv() => self.take(input),
                Some(request) = self.requests.recv() => self.serve(request).await,
                Ok(()) = timers.changed() => self.handle(Event::Timers(self.timers.all())),
                rang = alarm.wait(self.conversation.next_tick()) => rang.map(|()| self.handle(Event::Tick))?,
            }
        }
    }

    pub async fn stop(&mut self) {
        self.notifications.withdraw_all().await;
        // Work on the database runs in order, so this waits for any that is under way.
        self.store.with(|_| Ok(())).await.ok();
        tracing::info!("stopped");
    }

    pub(super) fn handle(&mut self, event: Event) {
        for effect in self.conversation.handle(event, Utc::now()) {
            self.perform(effect);
        }
        let state = self.conversation.state();
        if self
            .snapshot
            .send_if_modified(|snapshot| std::mem::replace(&mut snapshot.state, state) != state)
        {
            self.parts
                .hearing
                .send(Order::AllowStop(matches!(state, State::Speaking | State::Ringing)));
            if state == State::Listening {
                self.parts.output.wake();
            }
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
            Input::Event(event) => self.handle(event),
            Input::Dismissed(timer) => self.remove_timer(timer),
            Input::Condition(part, condition) => self.set_condition(part, condition),
            Input::Hearing(hearing::thread::Report::Condition(condition)) => {
                self.set_condition(Part::Recogniser, condition)
            }
            Input::Hearing(hearing::thread::Report::Event(event)) => self.hear(event),
            Input::Speaking(speaking::thread::Report::Condition(condition)) => {
                self.set_condition(Part::Voice, condition)
            }
            Input::Speaking(Sentence(speech, sentence)) => {
                self.parts.hearing.send(Order::OwnSpeech(sentence));
                self.turns.spoke(speech, true);
            }
            Input::Speaking(Finished(speech)) => {
                self.parts.hearing.send(Order::OwnSpeech(String::new()));
                self.turns.spoke(speech, false);
                self.handle(Event::Spoke(speech));
            }
        }
    }

    fn hear(&mut self, event: hearing::Event) {
        let event = match event {
            // It was on its way when the microphone was muted.
            _ if self.snapshot.borrow().muted => return,
            hearing::Event::Speech => return,
            hearing::Event::Draft(text) => return self.turns.draft(text),
            hearing::Event::Wake => Event::Woke,
            hearing::Event::Waiting => Event::Waiting,
            hearing::Event::GaveUp => Event::GaveUp,
            hearing::Event::Stop => Event::Stop,
            hearing::Event::Heard(request) => {
                Event::Request(self.turns.begin_spoken(&request), Channel::Voice, request.text)
            }
        };
        self.handle(event);
    }
}
