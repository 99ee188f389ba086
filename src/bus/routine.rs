//! `org.jarvis.Routine1`: an object for each routine. Every change passes the gate.

use chrono::{DateTime, Local};
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use zbus::{ObjectPath, ObjectServer, fdo};

use super::error::{Error, call};
use super::routine_path;
use crate::frontend::Assistant;
use crate::routines::{Routine, Step};
use crate::store::Id;

/// Each is "say", "request" or "task", and a text.
pub type Steps = Vec<(String, String)>;

pub struct Interface {
    assistant: Assistant,
    id: Id,
}

/// The steps as a tool takes them, which also checks their kinds.
pub fn as_arguments(steps: Steps) -> Value {
    steps.into_iter().map(|(kind, text)| json!({kind: text})).collect()
}

/// Puts a routine's object on the bus. Returns false if it is there already.
pub async fn add(objects: &ObjectServer, assistant: &Assistant, id: Id) -> zbus::Result<bool> {
    Ok(objects
        .at(routine_path(id), Interface { assistant: assistant.clone(), id })
        .await?
        .is_none())
}

/// Keeps the objects in step with the routines that `changes` names.
pub async fn publish(
    objects: &ObjectServer,
    assistant: &Assistant,
    mut changes: UnboundedReceiver<Id>,
) -> zbus::Result<()> {
    while let Some(id) = changes.recv().await {
        let path: ObjectPath = routine_path(id);
        if assistant.world.routines.get(id).is_none() {
            // It may have come and gone unseen.
            objects.remove::<Interface, _>(path).await.ok();
        } else if !add(objects, assistant, id).await? {
            let interface = objects.interface::<_, Interface>(path).await?;
            let (object, emitter) = (interface.get().await, interface.signal_emitter());
            object.name_changed(emitter).await?;
            object.when_changed(emitter).await?;
            object.steps_changed(emitter).await?;
            object.enabled_changed(emitter).await?;
            object.next_changed(emitter).await?;
        }
    }
    Ok(())
}

impl Interface {
    /// For the moment between a routine's removal and its object's, the default stands in.
    fn read<T: Default>(&self, read: impl FnOnce(Routine) -> T) -> T {
        self.assistant.world.routines.get(self.id).map_or_default(read)
    }

    async fn call(&self, verb: &str, mut arguments: Value) -> Result<String, Error> {
        arguments["id"] = self.id.into();
        Ok(call(&self.assistant, &format!("routine.{verb}"), arguments).await?.reply)
    }
}

#[zbus::interface(name = "org.jarvis.Routine1", introspection_docs = false)]
impl Interface {
    #[zbus(out_args("reply"))]
    async fn change(&self, name: String, when: String, steps: Steps) -> Result<String, Error> {
        let given = |text: String| (!text.is_empty()).then_some(text);
        let steps = (!steps.is_empty()).then(|| as_arguments(steps));
        self.call("change", json!({"rename": given(name), "to": given(when), "steps": steps})).await
    }

    #[zbus(out_args("reply"))]
    async fn run(&self) -> Result<String, Error> {
        self.call("run", json!({})).await
    }

    async fn remove(&self) -> Result<(), Error> {
        self.call("cancel", json!({})).await.map(drop)
    }

    #[zbus(property(emits_changed_signal = "const"))]
    fn kind(&self) -> &str {
        self.read(|routine| routine.kind.name())
    }

    #[zbus(property)]
    fn name(&self) -> String {
        self.read(|routine| routine.title())
    }

    #[zbus(property)]
    fn when(&self) -> String {
        // Seen from long ago, no date is "tomorrow", which would go stale.
        let long_ago = DateTime::UNIX_EPOCH.with_timezone(&Local);
        self.read(|routine| routine.trigger.describe(long_ago, &self.assistant.settings().clock))
    }

    #[zbus(property)]
    fn steps(&self) -> Steps {
        let pair = |step| match step {
            Step::Say(text) => ("say".into(), text),
            Step::Request(text) => ("request".into(), text),
            Step::Task(text) => ("task".into(), text),
        };
        self.read(|routine| routine.steps.into_iter().map(pair).collect())
    }

    #[zbus(property)]
    fn enabled(&self) -> bool {
        self.read(|routine| routine.enabled)
    }

    #[zbus(property)]
    async fn set_enabled(&self, enabled: bool) -> fdo::Result<()> {
        let set = self.call(if enabled { "resume" } else { "pause" }, json!({})).await;
        set.map(drop).map_err(|error| fdo::Error::Failed(error.into_message()))
    }

    #[zbus(property)]
    fn next(&self) -> i64 {
        self.read(|routine| {
            routine
                .next(&Local)
                .filter(|_| routine.enabled)
                .map_or(0, |next| next.timestamp_millis())
        })
    }
}
