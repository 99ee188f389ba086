//! `setup`: a short guided set-up.

use anyhow::Result;

use crate::config::paths::Paths;

pub async fn run(_paths: &Paths) -> Result<()> {
    Ok(())
}
