//! What Jarvis can do. Every action is a [`Tool`], and is reached only through the [`Gate`].

mod activity;
mod browser;
mod calculate;
mod chance;
mod clock;
mod code;
mod connected;
mod desktop;
mod document;
mod file;
mod gate;
mod list;
mod machine;
mod media;
mod memory;
mod names;
mod news;
mod note;
mod outcome;
mod room;
mod routine;
mod skill;
mod specs;
mod task;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod timer;
mod tool;
mod translate;
mod undo;
mod volume;
mod weather;
mod web;
mod world;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::connected::own_tools;
pub use self::gate::{Description, Entry as LogEntry, Exposure, Gate, Passed, Pending};
pub use self::outcome::{Assent, Attempt, CHANGED, Detail, FILE, Outcome, Status};
use self::outcome::{ask, done, fail};
pub use self::room::outbox;
pub use self::specs::{brief, named};
pub use self::tool::{Effect, Reach, Tool, schema};
pub use self::world::{Caller, Context, RunNow, World};
use crate::llm::ToolCall;

/// A call's arguments, by name.
pub type Arguments = serde_json::Map<String, Value>;

/// A request to run a tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The tool's name.
    #[serde(rename = "command")]
    pub tool: String,
    /// Its arguments.
    pub arguments: Arguments,
}

impl Call {
    /// `arguments` is a JSON object.
    pub fn new(tool: &str, arguments: Value) -> Self {
        Self { tool: tool.into(), arguments: serde_json::from_value(arguments).unwrap_or_default() }
    }
}

impl From<&ToolCall> for Call {
    fn from(ToolCall { name, arguments, .. }: &ToolCall) -> Self {
        let arguments = match arguments {
            Value::Object(arguments) => arguments.clone(),
            Value::Null => Default::default(),
            // No tool has such an argument, so the model is told what was wrong.
            other => [("not a JSON object".into(), other.clone())].into_iter().collect(),
        };
        Self { tool: name.clone(), arguments }
    }
}

/// The arguments of a tool that takes none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

/// A gate in front of every tool that Jarvis has.
pub fn built_in() -> Gate {
    let families = [
        activity::tools,
        browser::tools,
        calculate::tools,
        chance::tools,
        clock::tools,
        desktop::tools,
        connected::tools,
        code::tools,
        document::tools,
        file::tools,
        list::tools,
        machine::tools,
        media::tools,
        memory::tools,
        news::tools,
        note::tools,
        room::tools,
        routine::tools,
        skill::tools,
        task::tools,
        timer::tools,
        translate::tools,
        undo::tools,
        volume::tools,
        weather::tools,
        web::tools,
    ];
    families.into_iter().flat_map(|tools| tools()).collect()
}

/// Runs `work` where it may block.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.expect("the gate reports a tool that panics")
}
