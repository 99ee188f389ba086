//! The one way to a tool: it checks a call's arguments and whether the call may run.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use chrono::{DateTime, Local};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Serialize;

use super::{Call, Context, Effect, Outcome, Status, Tool};

/// Shorter than D-Bus's usual 25 seconds, so that a caller gets a reply rather than a timeout.
const DEADLINE: Duration = Duration::from_secs(20);

/// The tools, and the rules for calling them.
#[derive(Default)]
pub struct Gate {
    tools: BTreeMap<&'static str, Box<dyn AnyTool>>,
}

/// What a caller needs to know of a tool.
#[derive(Serialize)]
pub struct Description {
    /// Its name, as `area.verb`.
    pub name: &'static str,
    /// What it does.
    pub purpose: &'static str,
    /// What it does to the world.
    pub effect: Effect,
    /// The JSON Schema of its arguments.
    pub schema: schemars::Schema,
}

impl Gate {
    /// Adds a tool.
    pub fn with<T: Tool>(mut self, tool: T) -> Self {
        self.tools.insert(T::NAME, Box::new(tool));
        self
    }

    /// Every tool, by name.
    pub fn describe(&self) -> Vec<Description> {
        self.tools.values().map(|tool| tool.describe()).collect()
    }

    /// Runs a call if it is allowed. Whatever the tool does, there is an outcome.
    pub async fn run(&self, call: &Call, context: &Context) -> Outcome {
        let Some(tool) = self.tools.get(call.tool.as_str()) else {
            return Status::Failed.saying(format!("I have no tool called {}.", call.tool));
        };
        if needs_a_person(tool.effect()) {
            return Status::Failed
                .saying("That needs your confirmation, which I have no way to take.");
        }
        match tokio::time::timeout(
            DEADLINE,
            AssertUnwindSafe(tool.call(call, context)).catch_unwind(),
        )
        .await
        {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_panic)) => Status::Unverified
                .saying("Something went wrong, so I don't know whether that worked."),
            Err(_late) => Status::Unverified
                .saying("That is taking too long, so I don't know whether it worked."),
        }
    }

    /// When what a call would schedule would fire. Nothing is run.
    pub fn schedule(&self, call: &Call, context: &Context) -> Vec<DateTime<Local>> {
        self.tools.get(call.tool.as_str()).map(|tool| tool.plan(call, context)).unwrap_or_default()
    }
}

fn needs_a_person(effect: Effect) -> bool {
    match effect {
        Effect::Reads | Effect::Reversible => false,
        Effect::Irreversible | Effect::SendsData => true,
    }
}

/// A [`Tool`] with its argument type hidden, so that tools can share a table.
trait AnyTool: Send + Sync {
    fn effect(&self) -> Effect;
    fn describe(&self) -> Description;
    fn call<'a>(&'a self, call: &'a Call, context: &'a Context) -> BoxFuture<'a, Outcome>;
    fn plan(&self, call: &Call, context: &Context) -> Vec<DateTime<Local>>;
}

impl<T: Tool> AnyTool for T {
    fn effect(&self) -> Effect {
        T::EFFECT
    }

    fn describe(&self) -> Description {
        Description {
            name: T::NAME,
            purpose: T::PURPOSE,
            effect: T::EFFECT,
            schema: schemars::schema_for!(T::Arguments),
        }
    }

    fn call<'a>(&'a self, call: &'a Call, context: &'a Context) -> BoxFuture<'a, Outcome> {
        Box::pin(async move {
            match arguments::<T>(call) {
                Ok(arguments) => self.run(arguments, context).await,
                Err(error) => Status::Failed.saying(format!("That request is malformed: {error}.")),
            }
        })
    }

    fn plan(&self, call: &Call, context: &Context) -> Vec<DateTime<Local>> {
        arguments::<T>(call).map(|arguments| self.schedule(&arguments, context)).unwrap_or_default()
    }
}

fn arguments<T: Tool>(call: &Call) -> serde_json::Result<T::Arguments> {
    serde_json::from_value(call.arguments.clone().into())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use serde_json::json;

    use super::*;

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Divisor {
        by: u32,
    }

    struct Divide<const FOR_GOOD: bool>(Arc<AtomicBool>);

    impl<const FOR_GOOD: bool> Tool for Divide<FOR_GOOD> {
        const NAME: &'static str = if FOR_GOOD { "test.shred" } else { "test.divide" };
        const PURPOSE: &'static str = "Divides six.";
        const EFFECT: Effect = if FOR_GOOD { Effect::Irreversible } else { Effect::Reads };
        type Arguments = Divisor;

        async fn run(&self, divisor: Divisor, _: &Context) -> Outcome {
            self.0.store(true, SeqCst);
            Status::Done.saying((6 / divisor.by).to_string())
        }
    }

    /// The status of a call, and whether the tool ran.
    async fn run(tool: &str, arguments: serde_json::Value) -> (Status, bool) {
        let ran = Arc::new(AtomicBool::new(false));
        let gate =
            Gate::default().with(Divide::<false>(ran.clone())).with(Divide::<true>(ran.clone()));
        let call = Call { tool: tool.into(), arguments: arguments.as_object().unwrap().clone() };
        let outcome =
            gate.run(&call, &Context { now: Local::now(), settings: Arc::default() }).await;
        (outcome.status, ran.load(SeqCst))
    }

    #[tokio::test]
    async fn only_a_well_formed_call_of_a_known_tool_runs() {
        assert_eq!(run("test.divide", json!({"by": 2})).await, (Status::Done, true));
        assert_eq!(run("test.divide", json!({"by": "two"})).await, (Status::Failed, false));
        assert_eq!(run("test.unknown", json!({"by": 2})).await, (Status::Failed, false));
    }

    #[tokio::test]
    async fn what_cannot_be_undone_does_not_run_on_a_callers_word() {
        assert_eq!(run("test.shred", json!({"by": 2})).await, (Status::Failed, false));
        assert_eq!(
            run("test.shred", json!({"by": 2, "confirmed": true})).await,
            (Status::Failed, false)
        );
    }

    #[tokio::test]
    async fn a_tool_that_panics_is_not_reported_as_done_or_as_not_done() {
        assert_eq!(run("test.divide", json!({"by": 0})).await, (Status::Unverified, true));
    }
}
