//! Keeps up with what the desktop allows, which changes as the user logs in and out.

use std::time::Duration;

use crate::desktop::{Session, abilities};
use crate::frontend::{Assistant, Notice};

const GOOD_FOR: Duration = Duration::from_secs(30);

/// It looks at the start, and again after a request, so it costs nothing at idle.
pub async fn run(assistant: &Assistant, bus: &zbus::Connection) -> anyhow::Result<()> {
    let mut notices = assistant.notices.subscribe();
    loop {
        abilities::survey(&Session::find(bus.clone()).await, &assistant.settings()).await;
        let surveyed = std::time::Instant::now();
        loop {
            match notices.recv().await {
                Ok(Notice::Reloaded) => break,
                // After a turn rather than before it, where it would delay the answer.
                Ok(Notice::Timings(..)) if surveyed.elapsed() > GOOD_FOR => break,
                _ => {}
            }
        }
    }
}
