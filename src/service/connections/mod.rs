//! Keeps up the links that the user has connected, and fires the routines that wait on them.

mod forwarding;
mod home;
mod meetings;
mod mqtt;
mod telegram;
mod voice_note;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use clap::ValueEnum;

use crate::connections::{Service, Trouble};
use crate::frontend::{Assistant, Notice};
use crate::language::household;
use crate::routines::{Event, Trigger};
use crate::store::Id;

const RETRIES: std::ops::Range<Duration> = Duration::from_secs(1)..Duration::from_secs(60);
/// A routine does not fire again so soon, which also ends a loop in which it sets itself off.
const REST: Duration = Duration::from_secs(3);

/// Runs for as long as the service does.
pub async fn run(assistant: &Assistant) -> anyhow::Result<()> {
    let provide = async |connected| {
        for service in Service::value_variants() {
            household::provide(&service.name(), service.is_in(&connected));
        }
        let chats = [Service::Telegram, Service::Slack, Service::Ntfy];
        household::provide("messages", chats.iter().any(|service| service.is_in(&connected)));
    };
    // Boxed, so that a connection takes no memory until it is used.
    tokio::try_join!(
        assistant.with_setting(|now| now.connections.clone(), provide),
        assistant.with_setting(
            |now| now.connections.home.clone(),
            |own| Box::pin(home::keep(assistant, own))
        ),
        assistant.with_setting(
            |now| now.connections.mqtt.clone(),
            |own| Box::pin(mqtt::keep(assistant, own))
        ),
        assistant.with_setting(
            |now| now.connections.calendar.clone(),
            |own| Box::pin(meetings::watch(assistant, own))
        ),
        assistant.with_setting(
            |now| now.connections.telegram.clone(),
            |own| Box::pin(telegram::serve(assistant, own))
        ),
    )
    .map(drop)
}

/// Waits longer after each failure in a row, and logs each new reason once.
struct Backoff {
    service: Service,
    wait: Duration,
    last: Option<Trouble>,
    notices: tokio::sync::broadcast::Sender<Notice>,
}

impl Backoff {
    fn new(service: Service, assistant: &Assistant) -> Self {
        Self { service, wait: RETRIES.start, last: None, notices: assistant.notices.clone() }
    }

    fn succeeded(&mut self) {
        (self.wait, self.last) = (RETRIES.start, None);
    }

    fn log(&mut self, trouble: &Trouble) {
        if self.last.replace(trouble.clone()).as_ref() != Some(trouble) {
            tracing::warn!("{}", trouble.describe(self.service));
        }
    }

    async fn failed(&mut self, trouble: Trouble) {
        self.log(&trouble);
        let wait = match trouble {
            Trouble::Busy(Some(asked)) => asked.clamp(self.wait, Duration::from_hours(1)),
            // Home Assistant can be set to ban an address for a few wrong logins.
            Trouble::Denied => Duration::from_mins(15),
            _ => self.wait,
        };
        self.wait = (self.wait * 2).min(RETRIES.end);
        // `jarvisctl connect` reloads the settings, and may have brought a new key.
        let mut notices = self.notices.subscribe();
        let reloaded = async { while !matches!(notices.recv().await, Ok(Notice::Reloaded)) {} };
        tokio::time::timeout(wait, reloaded).await.ok();
    }
}

/// The event of each routine that is on and waits for one.
fn awaited(assistant: &Assistant) -> Vec<(Id, Event)> {
    let waits =
        |routine: &crate::routines::Routine| routine.enabled && routine.schedule().is_none();
    let event = |routine: crate::routines::Routine| match routine.trigger {
        Trigger::Event(event) => Some((routine.id, event)),
        Trigger::Schedule(_) => None,
    };
    assistant.world.routines.select(waits).into_iter().filter_map(event).collect()
}

/// When each routine last fired.
#[derive(Default)]
struct Firings(HashMap<Id, Instant>);

impl Firings {
    /// Fires the routines whose event `has_happened`.
    fn fire(&mut self, assistant: &Assistant, has_happened: impl Fn(&Event) -> bool) {
        self.0.retain(|_, last| last.elapsed() < REST);
        for (id, event) in awaited(assistant) {
            if !self.0.contains_key(&id) && has_happened(&event) {
                self.0.insert(id, Instant::now());
                assistant.world.connections.fired.send((id, None)).ok();
            }
        }
    }
}
