//! The one way to a tool: it checks whether a call may run, runs it, and keeps its undo.

pub(super) mod audit;
mod rules;
mod waiting;

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock, RwLock};
use std::time::Duration;

use chrono::{DateTime, Local, Utc};
use futures_util::FutureExt;
use serde::Serialize;
use serde_json::Value;
use tokio::sync::watch;

pub use self::audit::Entry;
pub use self::rules::Exposure;
use self::rules::Verdict;
pub use self::waiting::Pending;
use self::waiting::Waiting;
use super::Assent;
use super::outcome::CONFIRMATION;
use super::{
    Call, Caller, Context, Detail, Effect, Outcome, Reach, Status, Tool, World, ask, done, fail,
    undo,
};
use crate::config::Settings;
use crate::config::chat::Policy;
use crate::say;

/// A longer call is not read aloud, and so cannot be confirmed by a "yes".
const LONGEST_SPOKEN_CALL: usize = 400;
/// Nor can one with an address or markup in it, of which the voice leaves parts out.
const UNSPOKEN: [&str; 4] = ["://", "www.", "<", "]("];
/// Shorter than D-Bus's usual 25 seconds, so that a caller gets a reply rather than a timeout.
const DEADLINE: Duration = Duration::from_secs(20);

/// The tools, and the rules for calling them.
pub struct Gate {
    own: BTreeMap<String, Arc<Tool>>,
    /// Those of other programs, which come and go.
    foreign: RwLock<BTreeMap<String, Arc<Tool>>>,
    /// Those that the user has defined in the settings.
    defined: RwLock<BTreeMap<String, Arc<Tool>>>,
    waiting: Waiting,
    observer: OnceLock<Box<dyn Fn(Passed) + Send + Sync>>,
}

/// A call that has come to an end, or has begun to wait.
pub struct Passed {
    /// The turn that made it.
    pub turn: Option<u64>,
    /// The tool's name.
    pub tool: String,
    /// What came of it.
    pub outcome: Outcome,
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
    pub schema: Value,
}

impl FromIterator<Tool> for Gate {
    fn from_iter<Tools: IntoIterator<Item = Tool>>(tools: Tools) -> Self {
        Self {
            own: by_name(tools),
            foreign: RwLock::default(),
            defined: RwLock::default(),
            waiting: Waiting::default(),
            observer: OnceLock::new(),
        }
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

    /// Replaces all the tools that the user has defined. They hide another program's of the same name.
    pub fn define(&self, tools: Vec<Tool>) {
        *self.defined.write().expect("nothing panics with it") = by_name(tools);
    }

    fn others(&self) -> BTreeMap<String, Arc<Tool>> {
        let all =
            |tools: &RwLock<BTreeMap<_, _>>| tools.read().expect("nothing panics with it").clone();
        all(&self.foreign).into_iter().chain(all(&self.defined)).collect()
    }

    /// Has `observer` told of each call from now on. There is only one.
    pub fn observe(&self, observer: impl Fn(Passed) + Send + Sync + 'static) {
        self.observer.get_or_init(|| Box::new(observer));
    }

    fn told(&self, call: &Call, context: &Context, outcome: Outcome) -> Outcome {
        if let Some(observer) = self.observer.get().filter(|_| context.caller != Caller::Task) {
            observer(Passed {
                turn: context.turn,
                tool: call.tool.clone(),
                outcome: outcome.clone(),
            });
        }
        outcome
    }

    /// Every tool: Jarvis's own by name, and then the others.
    pub fn describe(&self) -> Vec<Description> {
        let describe = |tool: &Arc<Tool>| Description {
            name: tool.name.clone(),
            purpose: tool.purpose.clone(),
            effect: tool.effect,
            schema: (tool.schema)(),
        };
        self.own.values().chain(self.others().values()).map(describe).collect()
    }

    fn find(&self, name: &str) -> Result<Arc<Tool>, String> {
        let among = |tools: &RwLock<BTreeMap<String, Arc<Tool>>>| {
            tools.read().expect("nothing panics with it").get(name).cloned()
        };
        let other = || among(&self.defined).or_else(|| among(&self.foreign));
        self.own.get(name).cloned().or_else(other).ok_or_else(|| say!("no-tool", name = name))
    }

    /// Those that can work, and that the user has not turned off.
    pub fn allowed(&self, settings: &Settings) -> Vec<Description> {
        let mut tools = self.describe();
        tools.retain(|tool| rules::policy(&tool.name, settings) != Some(Policy::Deny));
        tools.retain(|tool| self.find(&tool.name).is_ok_and(|tool| (tool.is_on_offer)(settings)));
        tools
    }

    /// The effect of the tool with this name.
    pub fn effect(&self, name: &str) -> Option<Effect> {
        self.find(name).ok().map(|tool| tool.effect)
    }

    /// Whether it runs code with no question asked, so that its caller may choose what it gives.
    pub fn is_scripted(&self, name: &str) -> bool {
        let is_a_skill = |tool: Arc<Tool>| tool.effect == Effect::Unknown && tool.asks;
        name == "code.run" || self.find(name).is_ok_and(is_a_skill)
    }

    /// The effect of a call, or what is wrong with it. Nothing is run.
    pub fn check(&self, call: &Call) -> Result<Effect, String> {
        self.checked(call).map(|tool| tool.effect)
    }

    fn checked(&self, call: &Call) -> Result<Arc<Tool>, String> {
        let tool = self.find(&call.tool)?;
        // Once stored, it could not be shown over D-Bus.
        if call.arguments.values().any(has_a_zero_byte) {
            return Err(say!("zero-byte"));
        }
        (tool.check)(&call.arguments)
            .map_err(|error| say!("malformed", error = error.to_string()))?;
        Ok(tool)
    }

    /// Runs a call if it is allowed, or else has it wait for a person. There is always an outcome.
    pub async fn run(&self, call: &Call, context: &Context) -> Outcome {
        self.told(call, context, self.pass(call, context).await)
    }

    /// Runs a call that was waiting, and gives it back if it still was. Only for a person's own act.
    pub async fn confirm(&self, id: u64, context: Context) -> (Option<Call>, Outcome) {
        self.expire(context.now.to_utc(), &context);
        if context.is_locked_out().await {
            return (None, fail(say!("screen-locked")));
        }
        let Some(pending) = self.waiting.take(id) else {
            return (None, fail(say!("not-waiting")));
        };
        let (context, Pending { call, caller, description, .. }) =
            (pending.within(&context), pending);
        audit::record(&context, &call, Caller::User, "confirmed");
        let context = Context { caller, confirmed: Some(description), ..context };
        let outcome = self.told(&call, &context, self.pass(&call, &context).await);
        (Some(call), outcome)
    }

    /// Undoes what a turn did that began at `context.now` and ended with `reply`.
    pub async fn take_back(&self, reply: &str, context: &Context) -> Result<(), Outcome> {
        undo::take_back(reply, context).await
    }

    /// Drops a call that was waiting.
    pub fn deny(&self, id: u64, context: &Context) -> Outcome {
        let Some(pending) = self.waiting.take(id) else { return fail(say!("not-waiting")) };
        let context = pending.within(context);
        audit::record(&context, &pending.call, Caller::User, "denied");
        self.told(&pending.call, &context, fail(say!("denied")));
        done(say!("denied"))
    }

    /// Drops the calls that have waited too long. A clock that was set back does not prolong them.
    pub fn expire(&self, now: DateTime<Utc>, context: &Context) {
        let calls = self.waiting.calls.borrow().clone();
        let lapsed = |pending: &&Pending| {
            pending.expires <= now || pending.expires - now > waiting::EXPIRES_AFTER
        };
        for pending in
            calls.iter().filter(lapsed).filter_map(|pending| self.waiting.take(pending.id))
        {
            audit::record(&pending.within(context), &pending.call, pending.caller, "expired");
        }
    }

    /// The calls that wait for a person, oldest first.
    pub fn waiting(&self) -> watch::Receiver<Vec<Pending>> {
        self.waiting.calls.subscribe()
    }

    /// The latest entries in the log, oldest first.
    pub async fn log(world: &World, count: u32) -> rusqlite::Result<Vec<Entry>> {
        audit::latest(&world.store, count).await
    }

    async fn pass(&self, call: &Call, context: &Context) -> Outcome {
        let log = |outcome| audit::record(context, call, context.caller, outcome);
        let refuse = |reason| {
            log("refused");
            fail(reason)
        };
        let wait = |description, assent| {
            log("waiting");
            question(
                &self.waiting.add(call.clone(), description, context, Utc::now()),
                assent,
                context,
            )
        };
        let tool = match self.checked(call) {
            Ok(tool) => tool,
            Err(mistake) => return refuse(mistake),
        };
        if !rules::is_open_to_anyone(&tool, &context.settings) && context.is_locked_out().await {
            return refuse(say!("screen-locked"));
        }
        // Or Jarvis's own hand could press Confirm.
        if tool.name.starts_with("input.")
            && self.waiting.calls.borrow().iter().any(|other| other.call != *call)
        {
            return refuse(say!("input-while-waiting"));
        }
        match rules::verdict(&tool, call, &context.exposure, &context.settings) {
            Verdict::TurnedOff => refuse(say!("turned-off", tool = &call.tool)),
            Verdict::UnknownAddress => refuse(say!("unknown-address")),
            Verdict::AskAPerson if context.confirmed.is_none() => {
                wait(waiting::describe(call), Assent::Word)
            }
            Verdict::AskAPerson | Verdict::Run => {
                let mut outcome = execute(&tool, call, context).await;
                if let Some(proposal) = outcome.proposal.take() {
                    return Outcome {
                        quotes: outcome.quotes,
                        ..wait(proposal.description, proposal.assent)
                    };
                }
                // The user's own questions are nobody's business, and not worth a write to the disk.
                let asked_at_home = tool.effect == Effect::Reads
                    && (tool.reach == Reach::Home || call.arguments.is_empty());
                if !(asked_at_home && matches!(context.caller, Caller::User | Caller::Routine)) {
                    log(outcome.status.name());
                }
                outcome
            }
        }
    }

    /// When what a call would schedule would fire. Nothing is run.
    pub fn schedule(&self, call: &Call, context: &Context) -> Vec<DateTime<Local>> {
        self.find(&call.tool).map_or_default(|tool| (tool.plan)(&call.arguments, context))
    }
}

fn has_a_zero_byte(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\0'),
        Value::Array(values) => values.iter().any(has_a_zero_byte),
        Value::Object(fields) => fields.values().any(has_a_zero_byte),
        _ => false,
    }
}

fn question(
    Pending { id, description, call, .. }: &Pending,
    assent: Assent,
    context: &Context,
) -> Outcome {
    let read_in_full = description.len() <= LONGEST_SPOKEN_CALL
        && !UNSPOKEN.iter().any(|mark| description.contains(mark));
    if !read_in_full
        || assent == Assent::Button
        || context.unprompted
        || context.caller == Caller::Program
    {
        return ask(Detail::Confirmation, say!("ask-button", tool = &call.tool, id = *id));
    }
    ask(Detail::Confirmation, say!("ask-confirmation", call = description)).about(CONFIRMATION, *id)
}

async fn execute(tool: &Tool, call: &Call, context: &Context) -> Outcome {
    let running = (tool.run)(&call.arguments, context.clone());
    match tokio::time::timeout(DEADLINE, AssertUnwindSafe(running).catch_unwind()).await {
        Ok(Ok(Ok(mut outcome) | Err(mut outcome))) => {
            // "Undo" is for what the user asked for, whatever a routine has done since.
            if let Some(reversal) = outcome.reversal.take().filter(|_| !context.unprompted) {
                undo::record(&reversal, &outcome.reply, context).await;
            }
            outcome.quotes |= tool.quotes;
            outcome
        }
        Ok(Err(_panic)) => Status::Unverified.saying(say!("tool-crashed")),
        Err(_late) => Status::Unverified.saying(say!("tool-late")),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    use serde_json::json;

    use super::*;

    use crate::tools::testing::Home;

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Divisor {
        by: u32,
    }

    /// A gate, and how many times its tools have run.
    fn gate() -> (Gate, Arc<AtomicU32>) {
        let runs = Arc::new(AtomicU32::new(0));
        let divide = |(name, effect)| {
            let runs = runs.clone();
            Tool::new(name, effect, "Divides six.", move |divisor: Divisor, _| {
                runs.fetch_add(1, SeqCst);
                async move { Ok(done((6 / divisor.by).to_string())) }
            })
        };
        let tools = [("test.divide", Effect::Reads), ("test.shred", Effect::Irreversible)];
        (tools.into_iter().map(divide).collect(), runs)
    }

    /// The status of a call, and whether the tool ran.
    async fn run(tool: &str, arguments: serde_json::Value) -> (Status, bool) {
        let (gate, runs) = gate();
        let outcome = gate.run(&Call::new(tool, arguments), &Home::new().await.context).await;
        (outcome.status, runs.load(SeqCst) > 0)
    }

    #[tokio::test]
    async fn a_confirmation_covers_one_exact_call_once_and_lapses() {
        let ((gate, runs), context) =
            (gate(), Context { now: Local::now(), ..Home::new().await.context });
        let after = |seconds| Context {
            now: Local::now() + chrono::TimeDelta::seconds(seconds),
            ..context.clone()
        };
        let wait =
            async |by: u32| gate.run(&Call::new("test.shred", json!({"by": by})), &context).await;
        let (first, second, third) = (wait(2).await, wait(3).await, wait(6).await);
        assert_eq!(
            first.reply,
            "That needs your confirmation: test.shred, with by 2. Shall I go ahead?"
        );
        let [first, second, third] =
            [first, second, third].map(|outcome| outcome.confirmation().unwrap());
        assert_eq!(gate.confirm(second, after(1)).await.1.reply, "2");
        gate.deny(third, &context);
        for (id, seconds) in [(second, 1), (third, 1), (first, 121)] {
            assert!(gate.confirm(id, after(seconds)).await.1.is_failure());
        }
        assert_eq!(runs.load(SeqCst), 1);
        let log = Gate::log(&context.world, 4).await.unwrap();
        assert_eq!(
            log.iter().map(|entry| &*entry.outcome).collect::<Vec<_>>(),
            ["confirmed", "done", "denied", "expired"]
        );
    }

    #[tokio::test]
    async fn only_a_well_formed_call_of_a_known_tool_runs() {
        assert_eq!(run("test.divide", json!({"by": 2})).await, (Status::Done, true));
        assert_eq!(run("test.divide", json!({"by": "two"})).await, (Status::Failed, false));
        assert_eq!(run("test.unknown", json!({"by": 2})).await, (Status::Failed, false));
    }

    #[tokio::test]
    async fn what_cannot_be_undone_does_not_run_on_a_callers_word() {
        assert_eq!(
            run("test.shred", json!({"by": 2})).await,
            (Status::Ask(Detail::Confirmation), false)
        );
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
