//! Remembers a call that lacked a detail, so that the user's answer can complete it.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};

use super::Channel;
use crate::commands::{self, Command};
use crate::tools::{Call, Detail};

const EXPIRES_AFTER: TimeDelta = TimeDelta::seconds(30);

/// At most one open question for each channel. An answer counts only where it was asked for.
#[derive(Default)]
pub struct Questions(HashMap<Channel, (Call, Detail, DateTime<Utc>)>);

impl Questions {
    pub fn open(&mut self, channel: Channel, call: Call, detail: Detail, now: DateTime<Utc>) {
        self.0.insert(channel, (call, detail, now + EXPIRES_AFTER));
    }

    pub fn close_all(&mut self) {
        self.0.clear();
    }

    /// What `text` means on `channel`. Whatever it is, it closes the question there.
    pub fn understand(
        &mut self,
        channel: Channel,
        text: &str,
        now: DateTime<Utc>,
    ) -> Option<Command> {
        let question = self.0.remove(&channel).filter(|(.., expires)| now < *expires);
        match (commands::understand(text), question) {
            // "The 5 minute timer" starts one, unless Jarvis has just asked which.
            (Some(Command::Call(new)), Some((call, Detail::Timer, _)))
                if new.tool == "timer.start" =>
            {
                commands::complete(call, Detail::Timer, text).or(Some(Command::Call(new)))
            }
            (None, Some((call, detail, _))) => commands::complete(call, detail, text),
            (command, _) => command,
        }
    }
}
