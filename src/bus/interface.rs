//! `org.jarvis.Assistant1`. Each member only passes a request on, or reads a snapshot.

use std::collections::BTreeMap;

use chrono::{DateTime, Local};
use serde_json::json;
use zbus::object_server::SignalEmitter;
use zbus::{ObjectPath, ObjectServer, fdo};

use super::error::{Error, call};
use super::routine::{self, Steps};
use crate::frontend::{Assistant, Notice, Request, Timing, check_length, check_text};
use crate::routines::Missed;
use crate::timers::{Countdown, Timer};
use crate::tools::{Call, Caller, Context, Gate};

/// Shorter than the 25 seconds after which a caller usually gives up.
const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_secs(20);

pub struct Interface(pub Assistant);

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

    async fn hold(&self, down: bool) -> Result<(), Error> {
        Ok(self.0.request(|answer| Request::Hold(down, answer)).await?)
    }

    #[zbus(out_args("json"))]
    async fn follow(&self, revision: u32) -> String {
        tokio::time::timeout(LONGEST_WAIT, self.0.board.changed_from(revision)).await.ok();
        json(&self.0.overview())
    }

    #[zbus(out_args("finding"))]
    async fn test(&self, part: &str) -> Result<String, Error> {
        let trial = clap::ValueEnum::from_str(part, true).map_err(Error::Invalid)?;
        Ok(self.0.try_out(trial, None).await?)
    }

    #[zbus(out_args("reply"))]
    async fn press(&self, button: &str, id: crate::store::Id) -> Result<String, Error> {
        Ok(self.0.press(button, id).await?)
    }

    async fn stop(&self) -> Result<(), Error> {
        Ok(self.0.request(Request::Stop).await?)
    }

    async fn reload(&self) -> Result<(), Error> {
        Ok(self.0.request(Request::Reload).await?)
    }

    #[zbus(out_args("json"))]
    async fn explain(&self, text: String, now: &str) -> Result<String, Error> {
        let now = match now {
            "" => Local::now(),
            _ => DateTime::parse_from_rfc3339(now)
                .map_err(|error| Error::Invalid(format!("the time is not in RFC 3339: {error}")))?
                .into(),
        };
        Ok(json(&self.0.explain(text, now).await?))
    }

    #[zbus(out_args("reply", "outcome"))]
    async fn call_tool(&self, name: String, arguments: &str) -> Result<(String, String), Error> {
        check_length(&name).and(check_length(arguments))?;
        let arguments = serde_json::from_str(arguments);
        let arguments = arguments.map_err(|error| {
            Error::Invalid(format!("the arguments are not a JSON object: {error}"))
        })?;
        let context = Context { caller: Caller::Program, ..self.0.context() };
        let outcome = self.0.gate.run(&Call { tool: name, arguments }, &context).await;
        Ok((outcome.in_full(), outcome.status.name().into()))
    }

    #[zbus(out_args("reply", "outcome"))]
    async fn confirm(&self, id: u64) -> (String, String) {
        let (_, outcome) = self.0.gate.confirm(id, self.0.context()).await;
        (outcome.in_full(), outcome.status.name().into())
    }

    fn deny(&self, id: u64) {
        self.0.gate.deny(id, &self.0.context());
    }

    #[zbus(out_args("json"))]
    async fn log(&self, count: u32) -> Result<String, Error> {
        Ok(json(
            &Gate::log(&self.0.world, count)
                .await
                .map_err(|error| Error::Failed(error.to_string()))?,
        ))
    }

    #[zbus(out_args("stages"))]
    async fn stats(&self) -> Result<Vec<Timing>, Error> {
        Ok(self.0.request(Request::Stats).await?)
    }

    #[zbus(out_args("routine"))]
    async fn add_routine(
        &self,
        #[zbus(object_server)] objects: &ObjectServer,
        name: String,
        when: String,
        steps: Steps,
    ) -> Result<ObjectPath<'static>, Error> {
        let name = (!name.is_empty()).then_some(name);
        let arguments = json!({"name": name, "when": when, "steps": routine::as_arguments(steps)});
        let id = call(&self.0, "routine.add", arguments).await?.subject["id"]
            .as_i64()
            .unwrap_or_default();
        // The caller may use the path at once.
        routine::add(objects, &self.0, id)
            .await
            .map_err(|error| Error::Failed(error.to_string()))?;
        Ok(super::routine_path(id))
    }

    fn signal(&self, name: String) -> Result<(), Error> {
        check_text(&name)?;
        self.0
            .notices
            .send(Notice::Signal(name))
            .map(drop)
            .map_err(|error| Error::Unavailable(error.to_string()))
    }

    #[zbus(out_args("json"))]
    fn describe_tools(&self) -> String {
        json(&self.0.gate.allowed(&self.0.settings()))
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
        self.0.world.timers.all().iter().map(row).collect()
    }

    #[zbus(property)]
    fn waiting(&self) -> Vec<(u64, String)> {
        self.0
            .gate
            .waiting()
            .borrow()
            .iter()
            .map(|pending| (pending.id, pending.description.clone()))
            .collect()
    }

    #[zbus(property)]
    fn missed(&self) -> Vec<(String, i64)> {
        let missed = Missed::recent(&self.0.world.missed, Missed::SHOWN_FOR, chrono::Utc::now());
        missed.into_iter().map(|missed| (missed.title, missed.due.timestamp_millis())).collect()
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

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}
