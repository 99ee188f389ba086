//! `org.jarvis.Tasks1`, and `org.jarvis.Task1` for each task. Every change passes the gate.

use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use zbus::{ObjectPath, ObjectServer};

use super::error::{Error, call};
use super::task_path;
use crate::frontend::{Assistant, check_text};
use crate::store::Id;
use crate::tasks::Task;

pub struct Manager(pub Assistant);

pub struct Interface {
    assistant: Assistant,
    id: Id,
}

/// Puts a task's object on the bus. Returns false if it is there already.
pub async fn add(objects: &ObjectServer, assistant: &Assistant, id: Id) -> zbus::Result<bool> {
    let interface = Interface { assistant: assistant.clone(), id };
    Ok(objects.at(task_path(id), interface).await?.is_none())
}

/// Keeps the objects in step with the tasks that `changes` names.
pub async fn publish(
    objects: &ObjectServer,
    assistant: &Assistant,
    mut changes: UnboundedReceiver<Id>,
) -> zbus::Result<()> {
    while let Some(id) = changes.recv().await {
        if assistant.world.tasks.get(id).is_none() {
            // It may have come and gone unseen.
            objects.remove::<Interface, _>(task_path(id)).await.ok();
        } else if !add(objects, assistant, id).await? {
            let interface = objects.interface::<_, Interface>(task_path(id)).await?;
            let (object, emitter) = (interface.get().await, interface.signal_emitter());
            object.used_changed(emitter).await?;
            object.notes_changed(emitter).await?;
            object.report_changed(emitter).await?;
            object.activity_changed(emitter).await?;
            object.state_changed(emitter).await?;
        }
    }
    Ok(())
}

#[zbus::interface(name = "org.jarvis.Tasks1", introspection_docs = false)]
impl Manager {
    #[zbus(out_args("task"))]
    async fn start(
        &self,
        #[zbus(object_server)] objects: &ObjectServer,
        agent: String,
        request: String,
        minutes: u32,
        steps: u32,
    ) -> Result<ObjectPath<'static>, Error> {
        check_text(&request)?;
        let arguments = json!({
            "text": request,
            "agent": (!agent.is_empty()).then_some(agent),
            "seconds": (minutes > 0).then_some(u64::from(minutes) * 60),
            "steps": (steps > 0).then_some(steps),
        });
        let started = call(&self.0, "task.start", arguments).await?;
        let id = started.subject["task"].as_i64().unwrap_or_default();
        // The caller may use the path at once.
        add(objects, &self.0, id).await.map_err(|error| Error::Failed(error.to_string()))?;
        Ok(task_path(id))
    }

    #[zbus(out_args("agents"))]
    fn list_agents(&self) -> Vec<(String, String)> {
        let agents = self.0.world.agents.borrow();
        agents.iter().map(|agent| (agent.name.clone(), agent.description.clone())).collect()
    }
}

impl Interface {
    /// For the moment between a task's removal and its object's, the default stands in.
    fn task(&self) -> Task {
        self.assistant.world.tasks.get(self.id).unwrap_or_default()
    }

    async fn call(&self, verb: &str, mut arguments: Value) -> Result<String, Error> {
        arguments["task"] = self.id.into();
        Ok(call(&self.assistant, &format!("task.{verb}"), arguments).await?.reply)
    }
}

#[zbus::interface(name = "org.jarvis.Task1", introspection_docs = false)]
impl Interface {
    #[zbus(out_args("reply"))]
    async fn steer(&self, text: String) -> Result<String, Error> {
        check_text(&text)?;
        self.call("steer", json!({"text": text})).await
    }

    #[zbus(out_args("reply"))]
    async fn finish(&self) -> Result<String, Error> {
        self.call("finish", json!({})).await
    }

    #[zbus(out_args("reply"))]
    async fn cancel(&self) -> Result<String, Error> {
        self.call("cancel", json!({})).await
    }

    #[zbus(out_args("reply"))]
    async fn resume(&self) -> Result<String, Error> {
        self.call("resume", json!({})).await
    }

    #[zbus(property(emits_changed_signal = "const"))]
    fn agent(&self) -> String {
        self.task().agent
    }

    #[zbus(property(emits_changed_signal = "const"))]
    fn request(&self) -> String {
        self.task().request
    }

    #[zbus(property(emits_changed_signal = "const"))]
    fn budget(&self) -> (u32, u32) {
        let budget = self.task().budget;
        (budget.steps, budget.minutes * 60)
    }

    #[zbus(property)]
    fn used(&self) -> (u32, u32) {
        let task = self.task();
        (task.steps, task.spent.as_secs() as u32)
    }

    #[zbus(property)]
    fn state(&self) -> String {
        self.task().state.name()
    }

    #[zbus(property)]
    fn activity(&self) -> String {
        self.task().activity
    }

    #[zbus(property)]
    fn notes(&self) -> Vec<String> {
        self.task().notes
    }

    #[zbus(property)]
    fn report(&self) -> String {
        self.task().report.unwrap_or_default().to_string_lossy().into()
    }
}
