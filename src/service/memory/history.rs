//! Stores each turn, unless it is off the record.

use std::sync::Arc;

use chrono::{DateTime, Utc};

use crate::conversation::{CHAT, Channel};
use crate::frontend::{Assistant, Reply};
use crate::memory::{Item, JARVIS, Kind, Memory, Origin, USER};

/// A turn that has begun.
pub struct Entry {
    memory: Arc<Memory>,
    request: String,
    began: DateTime<Utc>,
    epoch: u64,
    off_the_record: bool,
}

/// Whether a request for this command names what must not be kept.
pub fn forgets(command: &str) -> bool {
    ["memory.forget", "memory.erase"].contains(&command)
}

impl Entry {
    /// A routine's turns are not the user's, and have none.
    pub fn open(channel: Channel, text: &str, assistant: &Assistant) -> Option<Self> {
        let memory = assistant.world.memory.clone();
        (channel != Channel::Routine).then(|| Self {
            request: text.into(),
            began: Utc::now(),
            epoch: memory.epoch(),
            off_the_record: assistant.context().of_request(text, false).off_the_record,
            memory,
        })
    }

    /// Stores the turn in the background. Returns whether it is one to be kept.
    pub fn close(&self, Reply { command, outcome, .. }: &Reply) -> bool {
        let (memory, epoch, command) =
            (self.memory.clone(), self.epoch, command.as_deref().unwrap_or_default());
        let is_kept = !(self.off_the_record || memory.is_off_the_record() || forgets(command))
            && memory.epoch() == epoch;
        memory.set_skipped_a_turn(!is_kept);
        if !is_kept {
            return false;
        }
        let origin = match command {
            CHAT => Origin::Chat,
            _ if command.starts_with("memory.") => Origin::Memory,
            _ => Origin::Command,
        };
        let request = Item::new(Kind::Message, origin, USER, self.began, &self.request);
        let reply =
            Item::new(Kind::Message, origin, JARVIS, Utc::now().max(self.began), &outcome.reply);
        let turn = vec![request, Item { outside: outcome.quotes, ..reply }];
        tokio::spawn(async move {
            memory
                .record(turn, epoch)
                .await
                .inspect_err(|error| tracing::warn!("cannot store a turn: {error}"))
        });
        true
    }
}
