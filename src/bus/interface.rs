//! `org.jarvis.Assistant1`. Each member only passes a request on, or reads a snapshot.

use std::collections::BTreeMap;

use chrono::{DateTime, Local};
use zbus::fdo;
use zbus::object_server::SignalEmitter;

use crate::frontend::{Assistant, Refusal, Request};
use crate::timers::{Countdown, Timer};

pub struct Interface(pub Assistant);

#[derive(Debug, zbus::DBusError)]
#[zbus(prefix = "org.jarvis.Error")]
pub enum Error {
    Invalid(String),
    Unavailable(String),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(reason) => Self::Invalid(reason),
            Refusal::Unavailable(reason) => Self::Unavailable(reason),
        }
    }
}

#[zbus::interface(name = "org.jarvis.Assistant1", introspection_docs = false)]
impl Interface {
    #[zbus(out_args("reply"))]
    async fn ask(&self, text: String) -> Result<String, Error> {
        Ok(self.turn(text).await?.0)
    }

    #[zbus(out_args("reply", "outcome", "command"))]
    async fn turn(&self, text: String) -> Result<(String, String, String), Error> {
        let reply = self.0.request(|answer| Request::Ask(text, answer)).await?;
        Ok((
            reply.outcome.reply,
            reply.outcome.status.name().into(),
            reply.command.unwrap_or_default(),
        ))
    }

    async fn say(&self, text: String) -> Result<(), Error> {
        Ok(self.0.request(|answer| Request::Say(text, answer)).await?)
    }

    async fn listen(&self) -> Result<(), Error> {
        Ok(self.0.request(Request::Listen).await?)
    }

    async fn stop(&self) -> Result<(), Error> {
        Ok(self.0.request(Request::Stop).await?)
    }

    async fn reload(&self) -> Result<(), Error> {
        Ok(self.0.request(Request::Reload).await?)
    }

    #[zbus(out_args("json"))]
    fn explain(&self, text: &str, now: &str) -> Result<String, Error> {
        let now = match now {
            "" => Local::now(),
            _ => DateTime::parse_from_rfc3339(now)
                .map_err(|error| Error::Invalid(format!("the time is not in RFC 3339: {error}")))?
                .into(),
        };
        Ok(json(&self.0.explain(text, now)?))
    }

    #[zbus(out_args("json"))]
    fn describe_tools(&self) -> String {
        json(&self.0.gate.describe())
    }

    #[zbus(property)]
    fn state(&self) -> &str {
        self.0.snapshot.borrow().state.name()
    }

    #[zbus(property)]
    fn muted(&self) -> bool {
        self.0.snapshot.borrow().muted
    }

    #[zbus(property)]
    async fn set_muted(&self, muted: bool) -> fdo::Result<()> {
        self.0
            .request(|answer| Request::Mute(muted, answer))
            .await
            .map_err(|refusal| fdo::Error::Failed(refusal.to_string()))
    }

    #[zbus(property(emits_changed_signal = "false"))]
    fn level(&self) -> f64 {
        self.0.meter.level().into()
    }

    #[zbus(property)]
    fn parts(&self) -> Vec<(String, bool, String)> {
        let parts = self.0.snapshot.borrow().parts.clone();
        parts
            .into_iter()
            .map(|(part, condition)| {
                (part.name(), condition.is_working(), condition.detail().into())
            })
            .collect()
    }

    #[zbus(property)]
    fn timers(&self) -> Vec<(String, bool, i64)> {
        let row = |timer: &Timer| match timer.countdown {
            Countdown::Until(due) => (timer.label(), false, due.timestamp_millis()),
            Countdown::Paused(left) => (timer.label(), true, left.num_milliseconds()),
        };
        self.0.timers.all().iter().map(row).collect()
    }

    #[zbus(signal)]
    async fn draft(emitter: &SignalEmitter<'_>, text: &str) -> zbus::Result<()>;

    #[zbus(signal)]
    async fn heard(
        emitter: &SignalEmitter<'_>,
        turn: u64,
        text: &str,
        channel: &str,
    ) -> zbus::Result<()>;

    #[zbus(signal)]
    async fn reply(
        emitter: &SignalEmitter<'_>,
        turn: u64,
        text: &str,
        outcome: &str,
    ) -> zbus::Result<()>;

    #[zbus(signal)]
    async fn turn_timings(
        emitter: &SignalEmitter<'_>,
        turn: u64,
        milliseconds: BTreeMap<&str, f64>,
    ) -> zbus::Result<()>;
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}
