//! `task`.

use anyhow::Result;

use super::exit::Exit;
use super::output::Output;
use crate::config::paths::Paths;

#[derive(clap::Subcommand)]
pub enum Command {}

pub async fn run(_: Option<Command>, _: &Paths, _: Output) -> Result<Exit> {
    Ok(Exit::Done)
}
