//! Memory's work in the background: embedding, reading the folders, reflecting, and the timeline.

pub mod focus;
mod folders;
pub(super) mod history;
mod reflection;

use std::time::Duration;

use anyhow::Result;
use notify_rust::Timeout;
use tokio::sync::mpsc::UnboundedSender;

use super::hub::Input;
use super::{heap, notifications};
use crate::config::Settings;
use crate::conversation::State;
use crate::frontend::{Assistant, Part};
use crate::say;
use crate::worker::Condition;

/// After so long with nothing to embed or find, the model and the database give their memory back.
const UNUSED: Duration = Duration::from_secs(2);

/// Runs until the wall clock cannot be waited on.
pub(super) async fn run(assistant: Assistant, inputs: UnboundedSender<Input>) -> Result<()> {
    let report = |part, condition| drop(inputs.send(Input::of(part, condition)));
    if let Some(path) = &assistant.world.memory.store().damaged {
        let detail = say!("database-set-aside", path = path.to_string_lossy());
        report(Part::Database, Some(Condition::Impaired(detail.clone())));
        tokio::spawn(async move {
            notifications::tell(&say!("database-damaged"), &detail, Timeout::Never).await
        });
    }
    let folders = |settings: &Settings| settings.memory.roots();
    let read =
        |roots| folders::follow(&assistant, roots, |condition| report(Part::Documents, condition));
    let watch =
        |enabled| focus::follow(&assistant, enabled, |condition| report(Part::Activity, condition));
    tokio::select! {
        failure = embed(&assistant) => failure,
        failure = reflection::run(&assistant) => failure,
        failure = assistant.with_setting(folders, read) => failure,
        failure = assistant.with_setting(|settings| settings.activity.enabled, watch) => failure,
    }
}

/// Embeds whatever is new, while nobody is talking to Jarvis.
async fn embed(assistant: &Assistant) -> Result<()> {
    let (memory, mut snapshot) = (&assistant.world.memory, assistant.snapshot.clone());
    loop {
        snapshot.wait_for(|now| now.state == State::Idle).await?;
        match memory.embed_some().await {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => tracing::warn!("cannot embed memories: {error}"),
        }
        if tokio::time::timeout(UNUSED, memory.used.notified()).await.is_err() {
            memory.embedder.get().inspect(|embedder| embedder.release());
            memory.store().with(|db| db.release_memory()).await.ok();
            heap::trim();
            memory.used.notified().await;
        }
    }
}
