//! `backup` and `restore`: through the service if it is running, and else on the files themselves.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::StreamExt;
use serde_json::json;

use super::client;
use super::exit::Exit;
use super::output::Output;
use crate::config::paths::Paths;
use crate::store::{self, Store};

const RESTART_PATIENCE: Duration = Duration::from_mins(2);

pub async fn save(file: &Path, paths: &Paths, output: Output) -> Result<()> {
    let path = client::full_path(file)?;
    match client::running().await {
        Ok(client) => client::memory(&client).await?.back_up(&path).await?,
        Err(_) => {
            let database = paths.data.join(store::NAME);
            anyhow::ensure!(database.exists(), "there is no {} to back up", database.display());
            let store = Store::open(&paths.data)?;
            if let Some(aside) = &store.damaged {
                anyhow::bail!(
                    "the database is damaged, and has been set aside as {}",
                    aside.display()
                );
            }
            store
                .back_up(path.clone().into())
                .await
                .map_err(|error| Exit::Invalid.because(error))?;
        }
    }
    Ok(output.line(json!({"file": path}), format!("Backed up to {path}."))?)
}

pub async fn restore(file: &Path, paths: &Paths, output: Output) -> Result<()> {
    let path = client::full_path(file)?;
    match client::running().await {
        Ok(client) => {
            let mut owners = client.inner().receive_owner_changed().await?;
            client::memory(&client).await?.restore(&path).await?;
            let back = async { while let Some(None) = owners.next().await {} };
            let back = tokio::time::timeout(RESTART_PATIENCE, back).await;
            back.context("Jarvis did not start again; see `journalctl --user -u jarvis`")?;
        }
        Err(_) => {
            store::stage(file, &paths.data).map_err(|error| Exit::Invalid.because(error))?;
            Store::open(&paths.data)?;
        }
    }
    let text = format!(
        "Restored {path}. The database that it replaced is kept in {}.",
        paths.data.display()
    );
    Ok(output.line(json!({"file": path}), text)?)
}
