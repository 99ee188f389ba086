//! Joins the ReSpeaker's controls and the serial panel to the assistant.

use anyhow::Result;
use tokio::sync::mpsc::UnboundedSender;

use super::hub::Input;
use crate::frontend::Assistant;

pub async fn run(_: Assistant, _: UnboundedSender<Input>) -> Result<()> {
    std::future::pending().await
}
