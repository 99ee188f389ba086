//! `key`: keeps and removes the keys of hosted models.

use anyhow::Result;

use super::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Keep a key, which is asked for or read from standard input
    Set { name: String },
}

pub async fn run(_command: Command, _output: Output) -> Result<()> {
    Ok(())
}
