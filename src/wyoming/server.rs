//! Listens for the peers that the settings allow.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::discovery::Advertisement;
use super::session;
use crate::config::Settings;
use crate::config::network::WyomingSettings;
use crate::frontend::Assistant;
use crate::worker::Condition;

const RETRY: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 32;
/// Each stream that waits for the wake word has a listener of its own.
const MOST_SENTRIES: usize = 8;

/// Serves whenever the settings say so, for as long as the service runs.
pub async fn run(assistant: &Assistant, report: impl Fn(Option<Condition>)) -> Result<()> {
    let serve = async |settings: WyomingSettings| {
        if !settings.enabled {
            return report(None);
        }
        loop {
            let Err(error) = listen(assistant, &settings, &report).await;
            report(Some(Condition::Broken(format!("{error:#}"))));
            tokio::time::sleep(RETRY).await;
        }
    };
    assistant.with_setting(|all: &Settings| all.wyoming.clone(), &serve).await
}

async fn listen(
    assistant: &Assistant,
    settings: &WyomingSettings,
    report: &impl Fn(Option<Condition>),
) -> Result<!> {
    let (address, is_local) = (settings.address, settings.address.ip().is_loopback());
    ensure!(
        is_local || !settings.peers.is_empty(),
        "Wyoming has no passwords, so name the machines that may use {address} in wyoming.peers"
    );
    let listener = TcpListener::bind(address).await;
    let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
    let address = listener.local_addr()?;
    let advertisement = (!is_local).then(|| Advertisement::new(address));
    report(Some(match &advertisement {
        Some(Err(error)) => Condition::Impaired(format!("tcp://{address}, without mDNS: {error}")),
        _ => Condition::Working(format!("tcp://{address}")),
    }));
    let (mut open, sentries) = (JoinSet::new(), Arc::new(Semaphore::new(MOST_SENTRIES)));
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // As when descriptors have run out.
            tokio::time::sleep(Duration::from_millis(200)).await;
            continue;
        };
        while open.try_join_next().is_some() {}
        if settings.admits(peer.ip()) && open.len() < MOST_CONNECTIONS {
            open.spawn(session::serve(stream, assistant.clone(), sentries.clone()));
        }
    }
}
