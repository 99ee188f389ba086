//! The one way to a tool: it checks whether a call may run, runs it, and keeps its undo.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, RwLock};
use std::time::Duration;

use chrono::{DateTime, Local};
use futures_util::FutureExt;
use serde::Serialize;

use super::{Call, Context, Effect, Outcome, Status, Tool, fail, undo};
use crate::say;

/// Shorter than D-Bus's usual 25 seconds, so that a caller gets a reply rather than a timeout.
const DEADLINE: Duration = Duration::from_secs(20);

/// The tools, and the rules for calling them.
pub struct Gate {
    own: BTreeMap<String, Arc<Tool>>,
    /// Those of other programs, which come and go.
    foreign: RwLock<BTreeMap<String, Arc<Tool>>>,
}

/// What a caller needs to know of a tool.
#[derive(Serialize)]
pub struct Description {
    /// Its name, as `area.verb`.
    pub name: String,
    /// What it does.
    pub purpose: String,
    /// What it does to the world.
    pub effect: Effect,
    /// The JSON Schema of its arguments.
    pub schema: serde_json::Value,
}

impl FromIterator<Tool> for Gate {
    fn from_iter<Tools: IntoIterator<Item = Tool>>(tools: Tools) -> Self {
        Self { own: by_name(tools), foreign: RwLock::default() }
    }
}

fn by_name(tools: impl IntoIterator<Item = Tool>) -> BTreeMap<String, Arc<Tool>> {
    tools.into_iter().map(|tool| (tool.name.clone(), tool.into())).collect()
}

impl Gate {
    /// Replaces all the tools of other programs. None can take the name of one of Jarvis's own.
    pub fn offer(&self, mut tools: Vec<Tool>) {
        tools.retain(|tool| !self.own.contains_key(&tool.name));
        *self.foreign.write().expect("nothing panics with it") = by_name(tools);
    }

    /// Every tool: Jarvis's own by name, and then the others.
    pub fn describe(&self) -> Vec<Description> {
        let describe = |tool: &Arc<Tool>| Description {
            name: tool.name.clone(),
            purpose: tool.purpose.clone(),
            effect: tool.effect,
            schema: (tool.schema)(),
        };
        self.own
            .values()
            .chain(self.foreign.read().expect("nothing panics with it").values())
            .map(describe)
            .collect()
    }

    fn find(&self, name: &str) -> Result<Arc<Tool>, String> {
        let foreign = || self.foreign.read().expect("nothing panics with it").get(name).cloned();
        self.own.get(name).cloned().or_else(foreign).ok_or_else(|| say!("no-tool", name = name))
    }

    /// The effect of a call, or what is wrong with it. Nothing is run.
    pub fn check(&self, call: &Call) -> Result<Effect, String> {
        let tool = self.find(&call.tool)?;
        (tool.check)(&call.arguments)
            .map_err(|error| say!("malformed", error = error.to_string()))?;
        Ok(tool.effect)
    }

    /// Runs a call if it is allowed. Whatever the tool does, there is an outcome.
    pub async fn run(&self, call: &Call, context: &Context) -> Outcome {
        match self.check(call) {
            Err(mistake) => return fail(mistake),
            Ok(Effect::Irreversible | Effect::SendsData) => return fail(say!("needs-a-person")),
            Ok(Effect::Unknown)
                if context.settings.tools.get(&call.tool)
                    != Some(&crate::config::chat::Policy::Allow) =>
            {
                return fail(say!("needs-a-person"));
            }
            Ok(_) => {}
        }
        let running = (self.find(&call.tool).unwrap().run)(&call.arguments, context.clone());
        match tokio::time::timeout(DEADLINE, AssertUnwindSafe(running).catch_unwind()).await {
            Ok(Ok(Ok(mut outcome) | Err(mut outcome))) => {
                // "Undo" is for what the user did, whatever a routine has done since.
                if let Some(reversal) = outcome.reversal.take().filter(|_| !context.unprompted) {
                    undo::record(&reversal, &outcome.reply, context).await;
                }
                outcome
            }
            Ok(Err(_panic)) => Status::Unverified.saying(say!("tool-crashed")),
            Err(_late) => Status::Unverified.saying(say!("tool-late")),
        }
    }

    /// When what a call would schedule would fire. Nothing is run.
    pub fn schedule(&self, call: &Call, context: &Context) -> Vec<DateTime<Local>> {
        self.find(&call.tool).map(|tool| (tool.plan)(&call.arguments, context)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use serde_json::json;

    use super::*;
    use crate::tools::done;
    use crate::tools::testing::Home;

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Divisor {
        by: u32,
    }

    /// The status of a call, and whether the tool ran.
    async fn run(tool: &str, arguments: serde_json::Value) -> (Status, bool) {
        let ran = Arc::new(AtomicBool::new(false));
        let divide = |(name, effect)| {
            let ran = ran.clone();
            Tool::new(name, effect, "Divides six.", move |divisor: Divisor, _| {
                ran.store(true, SeqCst);
                async move { Ok(done((6 / divisor.by).to_string())) }
            })
        };
        let tools = [("test.divide", Effect::Reads), ("test.shred", Effect::Irreversible)];
        let gate: Gate = tools.into_iter().map(divide).collect();
        let outcome = gate.run(&Call::new(tool, arguments), &Home::new().await.context).await;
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
