//! `read`: the text that Jarvis would read from a file or a page.

use anyhow::Result;

use super::output::Output;
use crate::config::paths::Paths;

pub async fn run(_source: &str, _paths: &Paths, _output: Output) -> Result<()> {
    Ok(())
}
