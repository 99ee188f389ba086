//! Takes a routine's steps, and sees that the user is told, or else that it shows as missed.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};

use chrono::{DateTime, Local, Utc};
use notify_rust::Timeout;
use serde_json::json;
use tokio::sync::{Semaphore, oneshot};

use crate::frontend::{Assistant, Request};
use crate::language::wording::{self, sentence};
use crate::routines::{Kind, Missed, Routine, Step};
use crate::say;
use crate::service::notifications::{self, Notifications, Pressed, Subject};
use crate::store::{Draft, Id};
use crate::tasks::Order;
use crate::timers::{self, Countdown, Timer};
use crate::tools::{Call, Caller, Context, Outcome, Status};

/// So that a few slow routines hold up nothing, and thousands at once swamp nothing.
const MOST_AT_ONCE: usize = 16;
const MOST_SHOWN_AS_MISSED: usize = 3;

/// One occurrence of a routine.
pub struct Firing {
    pub routine: Routine,
    due: DateTime<Utc>,
    /// What to say first.
    cause: Option<String>,
}

impl Firing {
    /// Marks `routine` as begun. An alarm needs no mark, because its ring is saved as a timer.
    pub fn new(routine: &mut Routine, due: DateTime<Utc>, cause: Option<String>) -> Self {
        routine.unfinished = (routine.kind != Kind::Alarm).then_some(due);
        Self { routine: routine.clone(), due, cause }
    }
}

pub struct Runner {
    assistant: Assistant,
    notifications: Notifications,
    places: Semaphore,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    running: HashSet<Id>,
    /// What each routine said when it last failed.
    failures: HashMap<Id, String>,
}

impl Runner {
    pub fn new(assistant: Assistant, notifications: Notifications) -> Arc<Self> {
        Arc::new(Self {
            assistant,
            notifications,
            places: Semaphore::new(MOST_AT_ONCE),
            state: Mutex::default(),
        })
    }

    /// Saves `progress`, and sets the `firings` going.
    pub async fn begin(self: &Arc<Self>, firings: Vec<Firing>, mut progress: Draft<Routine>) {
        let (alarms, others): (Vec<_>, Vec<_>) =
            firings.into_iter().partition(|firing| firing.routine.kind == Kind::Alarm);
        self.ring(&alarms).await;
        alarms
            .iter()
            .filter(|alarm| alarm.routine.is_one_off())
            .for_each(|alarm| progress.remove(alarm.routine.id));
        progress.insist().await;
        for firing in others {
            tokio::spawn(self.clone().fire(firing));
        }
    }

    /// Takes a routine's steps for a user who is waiting for their words.
    pub fn run_now(self: &Arc<Self>, routine: Routine, answer: oneshot::Sender<Outcome>) {
        let runner = self.clone();
        tokio::spawn(async move {
            let outcome = runner.take_steps(&routine).await;
            answer.send(
                match outcome.unwrap_or_else(|| Status::Failed.saying(say!("already-running"))) {
                    outcome if outcome.reply.is_empty() => {
                        outcome.status.saying(say!("nothing-to-report"))
                    }
                    outcome => outcome,
                },
            )
        });
    }

    /// Comes before the progress is saved, so an alarm may come here again after a crash.
    async fn ring(&self, alarms: &[Firing]) {
        let table = &self.assistant.world.timers;
        let mut draft = table.draft().await;
        for Firing { routine, due, .. } in alarms {
            tracing::info!(routine_id = routine.id, "alarm {} went off", routine.id);
            let (kind, countdown) = (timers::Kind::Alarm(routine.id), Countdown::Until(*due));
            if table.select(|timer| (timer.kind, timer.countdown) == (kind, countdown)).is_empty() {
                let id = draft.new_id();
                draft.put(Timer { id, name: routine.name.clone(), seconds: 0, countdown, kind });
            }
        }
        draft.insist().await;
    }

    async fn fire(self: Arc<Self>, firing: Firing) {
        let Firing { routine, due, .. } = &firing;
        tracing::info!(routine_id = routine.id, "{} {} fired", routine.kind.name(), routine.id);
        if !self.deliver(&firing).await {
            report_missed(&self.assistant, vec![(routine.title(), *due)]).await;
        }
        let table = &self.assistant.world.routines;
        let mut draft = table.draft().await;
        match table.get(routine.id).filter(|now| now.unfinished == Some(*due)) {
            Some(now) if now.is_one_off() && now.next(&Local).is_none() => draft.remove(now.id),
            Some(now) => draft.put(Routine { unfinished: None, ..now }),
            None => {}
        }
        draft.insist().await;
    }

    /// Whether the user was told all that there was to tell.
    async fn deliver(&self, Firing { routine, due, cause }: &Firing) -> bool {
        let place = self.places.acquire().await;
        let Some(outcome) = self.take_steps(routine).await else { return false };
        if (outcome.reply.is_empty() && cause.is_none()) || self.is_old_news(routine, &outcome) {
            return true;
        }
        let words = cause.iter().chain([&outcome.reply]).cloned().collect::<Vec<_>>().join(" ");
        let (shown, spoken) = if routine.kind == Kind::Reminder {
            let (clock, due) = (&self.assistant.settings().clock, due.with_timezone(&Local));
            let spoken = match (Local::now() - due).num_minutes() {
                0 => say!("reminder", text = words),
                _ => say!("late-reminder", time = wording::time(due.time(), clock), text = words),
            };
            self.assistant.world.connections.outbox.send(spoken.clone()).ok();
            (self.remind(routine).await, spoken)
        } else {
            (notifications::tell(&routine.title(), &words, Timeout::Default).await, words)
        };
        drop(place);
        let heard = self.assistant.request(|answer| Request::Announce(spoken, answer)).await;
        shown || heard.unwrap_or(false)
    }

    async fn remind(&self, routine: &Routine) -> bool {
        let (assistant, text) = (self.assistant.clone(), routine.title());
        *assistant.world.last_reminder.lock().expect("nothing panics with it") =
            Some((text.clone(), Utc::now()));
        let snooze = Call::new("alarm.snooze", json!({"reminder": text}));
        let pressed = move |button| {
            if let Pressed::Snooze = button {
                tokio::spawn(async move { assistant.call(&snooze).await });
            }
        };
        self.notifications.ask(Subject::Reminder(routine.id), &text, "", pressed).await.is_ok()
    }

    /// An hourly routine says that the network is down once, not every hour.
    fn is_old_news(&self, routine: &Routine, outcome: &Outcome) -> bool {
        let failures = &mut self.state().failures;
        let old = match outcome.is_failure() && !routine.was_asked_for() {
            true => failures.insert(routine.id, outcome.reply.clone()),
            false => failures.remove(&routine.id),
        };
        outcome.is_failure() && old.is_some_and(|old| old == outcome.reply)
    }

    /// Absent if its last run is not over. A step that fails does not stop the next.
    async fn take_steps(&self, routine: &Routine) -> Option<Outcome> {
        self.state().running.insert(routine.id).then_some(())?;
        let mut outcomes = Vec::new();
        for step in &routine.steps {
            outcomes.push(match step {
                Step::Say(text) => Status::Done.saying(sentence(text)),
                Step::Request(text) => self.request(text).await,
                Step::Task(text) => self.start_task(text).await,
            });
        }
        self.state().running.remove(&routine.id);
        Some(Outcome::together(outcomes))
    }

    /// Only a failure is told, since the task announces its own end.
    async fn start_task(&self, order: &str) -> Outcome {
        let context =
            Context { caller: Caller::Routine, unprompted: true, ..self.assistant.context() };
        let call = Call::new("task.start", json!(Order::parse(order)));
        let outcome = self.assistant.gate.run(&call, &context).await;
        if outcome.status == Status::Done { Status::Done.saying("") } else { outcome }
    }

    async fn request(&self, text: &str) -> Outcome {
        let reply = self.assistant.request(|answer| Request::Step(text.into(), answer)).await;
        Status::Failed.saying(match reply {
            Ok(reply) if reply.outcome.waits_for_a_person() => reply.outcome.reply,
            Ok(reply) if matches!(reply.outcome.status, Status::Ask(_)) => {
                say!("step-unclear", request = text)
            }
            Ok(reply) if reply.command.is_some() => return reply.outcome,
            Ok(reply) => say!("step-failed", request = text, reason = reply.outcome.reply),
            Err(refusal) => {
                say!("step-failed", request = text, reason = sentence(&refusal.to_string()))
            }
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics with it")
    }
}

/// Saves and shows what was missed, each with its title and when it was due.
pub async fn report_missed(assistant: &Assistant, missed: Vec<(String, DateTime<Utc>)>) {
    if missed.is_empty() {
        return;
    }
    tracing::warn!(
        missed = missed.len(),
        "{} missed; `jarvisctl status` shows which",
        missed.len()
    );
    let (settings, today) = (assistant.settings(), Local::now().date_naive());
    let one = |(title, due): &(String, DateTime<Utc>)| {
        let when = wording::moment(due.with_timezone(&Local).naive_local(), today, &settings.clock);
        (say!("missed", title = title), say!("missed-when", when = when))
    };
    let more = missed.len().checked_sub(MOST_SHOWN_AS_MISSED).filter(|&more| more > 0);
    let more = more.map(|count| (say!("missed-more", count = count), say!("missed-more-hint")));
    let notices: Vec<_> = missed.iter().take(MOST_SHOWN_AS_MISSED).map(one).chain(more).collect();
    Missed::record(&assistant.world.missed, missed, Utc::now()).await;
    tokio::spawn(async move {
        for (summary, body) in notices {
            notifications::tell(&summary, &body, Timeout::Never).await;
        }
    });
}
