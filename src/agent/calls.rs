//! Runs the calls in a model's answer, each through the gate.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::mpsc::UnboundedSender;

use crate::config::chat::Policy;
use crate::llm::ToolCall;
use crate::say;
use crate::tasks::agents::Agent;
use crate::tools::{Call, Context, Effect, Gate, Outcome, Status};

/// How long a change may take before it is answered as started. Another program's tool may only be
/// reading, with a result that the answer needs, so it gets longer.
const PATIENCE: Duration = Duration::from_secs(2);
const FOREIGN_PATIENCE: Duration = Duration::from_secs(8);
const MOST_AT_ONCE: usize = 8;

/// What came of one call.
#[derive(Clone)]
pub struct Ran {
    pub outcome: Outcome,
    /// Whether it was meant to change something.
    pub changes: bool,
    /// Whether the same call had already been made in this turn, and was not made again.
    pub repeated: bool,
}

/// The calls of one turn.
pub struct Calls {
    pub gate: Arc<Gate>,
    pub context: Context,
    /// The device that asked, which may be a room with timers and a speaker of its own.
    pub room: Option<crate::store::Id>,
    /// Where the outcome of a call goes if it comes after the turn has moved on.
    pub late: UnboundedSender<Outcome>,
    pub made: Vec<(Call, Ran)>,
}

impl Calls {
    /// For the rest of the turn, only the agent's model answers, and the gate passes only its tools.
    pub fn hand_to(&mut self, agent: &Agent) {
        let settings = Arc::make_mut(&mut self.context.settings);
        settings.models = agent.models(&settings.models);
        let all = self.gate.describe().into_iter().map(|tool| tool.name);
        let others = all.filter(|name| !agent.tools.contains(name));
        settings.tools.extend(others.map(|name| (name, Policy::Deny)));
    }

    /// One result for each. Reads that follow each other run together, and changes one by one.
    pub async fn run(&mut self, wanted: &[ToolCall]) -> Vec<Ran> {
        let calls: Vec<Call> = wanted.iter().take(MOST_AT_ONCE).map(Call::from).collect();
        let reads = |call: &Call| self.gate.check(call) == Ok(Effect::Reads);
        let groups: Vec<&[Call]> =
            calls.chunk_by(|one, next| one != next && reads(one) && reads(next)).collect();
        let mut results: Vec<Ran> = Vec::new();
        for group in groups {
            // Whatever comes after may depend on the person's answer.
            if results.iter().any(|ran| ran.outcome.waits_for_a_person()) {
                break;
            }
            let ran = join_all(group.iter().map(|call| self.one(call))).await;
            self.made.extend(group.iter().cloned().zip(ran.iter().cloned()));
            results.extend(ran);
        }
        let skipped = Ran {
            outcome: Status::Failed.saying(say!("prompt-not-run")),
            changes: false,
            repeated: false,
        };
        results.resize(wanted.len(), skipped);
        results
    }

    async fn one(&self, call: &Call) -> Ran {
        // After a change, the same read may rightly give another answer.
        let changed = |(other, ran): &&(Call, Ran)| other != call && ran.changes && !ran.repeated;
        let since = self.made.iter().rev().take_while(|made| !changed(made));
        let earlier = self
            .made
            .iter()
            .filter(|(_, ran)| ran.changes)
            .chain(since)
            .find(|(other, _)| other == call);
        if let Some((_, ran)) = earlier {
            return Ran { repeated: true, ..ran.clone() };
        }
        let effect = self.gate.effect(&call.tool);
        let changes = effect.is_some_and(|effect| effect != Effect::Reads);
        let outcome = match changes {
            true if effect == Some(Effect::Unknown) => self.change(call, FOREIGN_PATIENCE).await,
            true => self.change(call, PATIENCE).await,
            false => self.gate.run_for(self.room, call, &self.context).await,
        };
        Ran { outcome, changes, repeated: false }
    }

    /// In a task of its own, so that an interruption cannot leave it half done or unreported.
    async fn change(&self, call: &Call, patience: Duration) -> Outcome {
        let (gate, call, context, late) =
            (self.gate.clone(), call.clone(), self.context.clone(), self.late.clone());
        let (answer, answered) = tokio::sync::oneshot::channel();
        let room = self.room;
        tokio::spawn(async move {
            let Outcome { status, reply, .. } =
                answer.send(gate.run_for(room, &call, &context).await).err()?;
            late.send(status.saying(say!("late-outcome", tool = &call.tool, reply = reply))).ok()
        });
        let outcome = tokio::time::timeout(patience, answered).await.ok().and_then(Result::ok);
        outcome.unwrap_or_else(|| Status::Started.saying(say!("started")))
    }
}
