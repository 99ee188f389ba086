//! The latest turns, and a number that changes whenever anything that a panel shows does.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::watch;

use super::{Assistant, Notice};
use crate::conversation::{Channel, State, TurnId};
use crate::store::changed;
use crate::tools::{Outcome, Passed};

const MOST_TURNS: usize = 20;
const LONGEST_CONTENT: usize = 20_000;
/// Changes come in bursts, such as a model's words, and one answer can cover a burst.
const SETTLE: Duration = Duration::from_millis(30);

/// It is kept only in memory.
#[derive(Clone)]
pub struct Board {
    shown: watch::Sender<Shown>,
    /// When an applet last reported the focused window.
    focus_report: Arc<Mutex<Option<Instant>>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shown {
    pub revision: u32,
    /// The words so far of a spoken request.
    pub draft: String,
    pub turns: VecDeque<Turn>,
    pub content: Option<Content>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Turn {
    pub id: TurnId,
    pub channel: String,
    pub text: String,
    pub reply: String,
    /// Absent while it is under way.
    pub outcome: Option<String>,
    /// Each tool, and how its call ended.
    pub calls: Vec<(String, String)>,
    /// Each stage, and its milliseconds.
    pub timings: Vec<(String, u64)>,
}

/// What the latest call found that is too long to say.
#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    pub turn: TurnId,
    pub title: String,
    pub text: String,
    pub links: Vec<String>,
}

impl Default for Board {
    fn default() -> Self {
        // So that a number from before a restart is out of date.
        let revision = fastrand::u32(1..1 << 30);
        Self {
            shown: watch::Sender::new(Shown { revision, ..Shown::default() }),
            focus_report: Arc::default(),
        }
    }
}

impl Board {
    pub(super) fn shown(&self) -> Shown {
        self.shown.borrow().clone()
    }

    /// Notes that an applet has reported the focused window.
    pub fn told_the_focus(&self) {
        *self.focus_report.lock().expect("nothing panics with it") = Some(Instant::now());
    }

    /// Whether one does so, which it does every minute.
    pub fn is_told_the_focus(&self) -> bool {
        self.focus_report
            .lock()
            .expect("nothing panics with it")
            .is_some_and(|last| last.elapsed().as_secs() < 90)
    }

    /// Waits until the revision is another than `seen`.
    pub async fn changed_from(&self, seen: u32) {
        self.shown.subscribe().wait_for(|shown| shown.revision != seen).await.ok();
        tokio::time::sleep(SETTLE).await;
    }

    /// Keeps itself up to date, for as long as the service runs.
    pub async fn follow(&self, assistant: &Assistant) -> anyhow::Result<()> {
        let (world, mut notices) = (&assistant.world, assistant.notices.subscribe());
        let (mut snapshot, mut waiting) = (assistant.snapshot.clone(), assistant.gate.waiting());
        let (mut timers, mut routines) = (world.timers.watch(), world.routines.watch());
        let (mut tasks, mut epoch) = (world.tasks.watch(), world.memory.epoch());
        loop {
            let mut notice = None;
            tokio::select! {
                biased;
                received = notices.recv() => match received {
                    Err(RecvError::Closed) => return Ok(()),
                    received => notice = received.ok(),
                },
                now = snapshot.changed() => now?,
                now = waiting.changed() => now?,
                () = changed(&mut timers) => {}
                () = changed(&mut routines) => {}
                () = changed(&mut tasks) => {}
            }
            // It may hold a PIN, and anyone in the room can see a panel.
            if let Some(Notice::Heard(_, _, text)) = &mut notice
                && !world.memory.is_off_the_record()
                && assistant.context().of_request(text, false).off_the_record
            {
                *text = crate::say!("request-withheld");
            }
            let has_forgotten = std::mem::replace(&mut epoch, world.memory.epoch()) != epoch;
            let is_listening = snapshot.borrow().state == State::Listening;
            self.shown.send_modify(|shown| {
                shown.revision += 1;
                if has_forgotten {
                    shown.turns.retain(|turn| turn.outcome.is_none());
                    shown.content = None;
                }
                notice.into_iter().for_each(|notice| shown.take(notice));
                if !is_listening {
                    shown.draft.clear();
                }
            });
        }
    }
}

impl Shown {
    fn take(&mut self, notice: Notice) {
        let turn = self.turns.iter_mut().rfind(|turn| Some(turn.id) == notice.turn());
        match (notice, turn) {
            (Notice::Draft(text), _) => self.draft = text,
            (Notice::Heard(id, channel, text), _) if channel != Channel::Routine => {
                let channel = channel.name().into();
                self.turns.push_back(Turn { id, channel, text, ..Turn::default() });
                self.turns.retain_back(MOST_TURNS);
            }
            (Notice::Words(_, piece), Some(turn)) => turn.reply += &piece,
            (Notice::Reply(reply), Some(turn)) => turn.end(&reply.outcome),
            (Notice::Timings(_, stages), Some(turn)) => {
                let millis =
                    |(stage, time): (&str, Duration)| (stage.into(), time.as_millis() as u64);
                turn.timings = stages.into_iter().map(millis).collect();
            }
            (Notice::Called(passed), Some(turn)) => {
                let Passed { tool, outcome, .. } = &*passed;
                // A button has answered the question that the turn ended with.
                if turn.outcome.is_some() && turn.calls.pop_if(|(_, end)| end == "ask").is_some() {
                    turn.end(outcome);
                }
                turn.calls.push((tool.clone(), outcome.status.name().into()));
                self.content = Content::of(turn.id, outcome).or(self.content.take());
            }
            _ => {}
        }
    }
}

impl Turn {
    fn end(&mut self, outcome: &Outcome) {
        (self.reply, self.outcome) = (outcome.reply.clone(), Some(outcome.status.name().into()));
    }
}

impl Content {
    fn of(turn: TurnId, outcome: &Outcome) -> Option<Self> {
        let text = outcome.data.as_ref()?;
        let links = outcome.subject.get("addresses").cloned().unwrap_or_default();
        Some(Self {
            turn,
            title: outcome.reply.clone(),
            text: text[..text.floor_char_boundary(LONGEST_CONTENT)].into(),
            links: serde_json::from_value(links).unwrap_or_default(),
        })
    }
}
