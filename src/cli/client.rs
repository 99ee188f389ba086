//! Reaches the service.

use anyhow::Result;

use super::exit::Exit;
use crate::bus::{self, memory_proxy::MemoryProxy, proxy::AssistantProxy};

pub const NOT_RUNNING: &str =
    "Jarvis is not running; start it with `systemctl --user start jarvis`";

pub type Client = AssistantProxy<'static>;

/// The service, which the bus starts at the first call if it can.
pub async fn connect() -> Result<Client> {
    let connection = bus::connect().await.map_err(|error| Exit::NotRunning.because(error))?;
    Ok(AssistantProxy::new(&connection).await?)
}

/// The service, only if it is running already.
pub async fn running() -> Result<Client> {
    let client = connect().await?;
    let running = bus::is_running(client.inner().connection(), bus::NAME).await?;
    running.then_some(client).ok_or_else(|| Exit::NotRunning.because(NOT_RUNNING))
}

/// The memory of the service that `client` reaches.
pub async fn memory(client: &Client) -> Result<MemoryProxy<'static>> {
    Ok(MemoryProxy::new(client.inner().connection()).await?)
}

/// `path` as the service, which has another working folder, must be given it.
pub fn full_path(path: &std::path::Path) -> Result<String> {
    let full = std::path::absolute(path)?.into_os_string().into_string();
    full.map_err(|_| Exit::Invalid.because("the path is not in UTF-8"))
}

/// The microphone's level. Polling it must not start a service that has been stopped.
pub async fn level(client: &Client) -> Result<f64> {
    if !bus::is_running(client.inner().connection(), bus::NAME).await? {
        return Err(Exit::NotRunning.because("Jarvis has stopped"));
    }
    Ok(client.level().await?)
}

/// Has a service that is running take up a change to its files.
pub async fn reload_if_running() -> Result<()> {
    match running().await {
        Ok(service) => Ok(service.reload().await?),
        Err(_) => Ok(()),
    }
}
