//! Runs the background tasks.

use anyhow::Result;
use tokio::sync::mpsc::UnboundedSender;

use super::hub::Input;
use super::notifications::Notifications;
use crate::config::paths::Paths;
use crate::frontend::Assistant;

pub async fn run(
    _: Assistant,
    _: &Paths,
    _: Notifications,
    _: UnboundedSender<Input>,
) -> Result<()> {
    std::future::pending().await
}
