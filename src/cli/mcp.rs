//! `mcp`: serves Jarvis's tools to another program.

use anyhow::Result;

pub async fn serve() -> Result<()> {
    Ok(())
}
