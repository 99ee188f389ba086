//! Loads what may take a while, away from the hub's loop: the router, extensions and skills.

use std::sync::Arc;

use tokio::task::spawn_blocking;

use super::hub::{Hub, Input};
use crate::commands;
use crate::config::{Settings, chat::Policy};
use crate::embedding::Embedder;
use crate::extensions::skills;
use crate::frontend::Part;
use crate::tools::{Description, Effect};
use crate::worker::Condition;

impl Hub {
    /// Brings those in line with the settings, and reports how each is.
    pub(super) fn load_the_rest(&self) -> impl Future<Output = ()> + use<> {
        let (paths, interpreter, inputs) =
            (self.paths.clone(), self.interpreter.clone(), self.inputs.clone());
        let (assistant, agent, extensions) =
            (self.assistant.clone(), self.agent.clone(), self.extensions.clone());
        let report = move |part, condition| drop(inputs.send(Input::Condition(part, condition)));
        async move {
            if interpreter.borrow().embedder.is_none() {
                let models = paths.models.clone();
                let load = move || {
                    commands::warm_up();
                    Embedder::load(&models).map(Arc::new)
                };
                let loaded = spawn_blocking(load).await.unwrap_or_else(|panic| Err(panic.into()));
                interpreter.send_modify(|interpreter| {
                    interpreter.embedder = loaded.as_ref().ok().cloned()
                });
                if let Ok(embedder) = &loaded {
                    assistant.world.memory.embedder.get_or_init(|| embedder.clone());
                    assistant.world.memory.used.notify_one();
                }
                report(
                    Part::Router,
                    match loaded {
                        Ok(_) => Condition::Working("MiniLM, for paraphrases".into()),
                        Err(error) => Condition::Broken(format!(
                            "{error:#}; until then, only exact commands are understood"
                        )),
                    },
                );
            }
            let (mut extensions, folder) = (extensions.lock().await, paths.config().to_owned());
            let mut problems =
                extensions.configure(&assistant.settings(), &folder, &assistant.gate).await;
            let (skills, unread) =
                spawn_blocking(move || skills::load(&folder)).await.unwrap_or_default();
            problems.extend(unread);
            let tools = assistant.gate.describe();
            problems.extend(idle_policies(&assistant.settings(), &tools));
            let tools = tools.iter().filter(|tool| tool.effect == Effect::Unknown);
            report(
                Part::Extensions,
                match problems.is_empty() {
                    true => Condition::Working(format!(
                        "tools: {}; skills: {}",
                        tools.count(),
                        skills.len()
                    )),
                    false => Condition::Impaired(problems.join(" ")),
                },
            );
            agent.prepare(skills).await;
        }
    }
}

/// A mistyped name would otherwise leave a tool on that the user believes to be off.
fn idle_policies(settings: &Settings, tools: &[Description]) -> Vec<String> {
    // The user's MQTT tools are defined later.
    let is_used = |key: &&String| {
        key.starts_with("mqtt") || tools.iter().any(|tool| Policy::keys(&tool.name).contains(key))
    };
    let idle = settings.tools.keys().filter(|key| !is_used(key));
    idle.map(|key| format!("[tools] has {key:?}, which is no tool or area; see `jarvisctl tools`."))
        .collect()
}
