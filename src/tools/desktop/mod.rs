//! The desktop's tools. Each checks its own effect, and says so when the session cannot do it.

mod apps;
pub mod clipboard;
mod input;
mod player;
mod power;
pub mod settings;
mod sight;
pub mod windows;

use std::time::Duration;

use super::outcome::fail;
use super::{Context, Outcome, Tool};
use crate::desktop::Session;
use crate::desktop::abilities::Ability;
use crate::say;

/// How long the desktop has to show that it has acted.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn tools() -> Vec<Tool> {
    let families = [
        apps::tools,
        clipboard::tools,
        input::tools,
        player::tools,
        power::tools,
        settings::tools,
        sight::tools,
        windows::tools,
    ];
    families.into_iter().flat_map(|tools| tools()).collect()
}

impl Tool {
    fn needing(self, ability: Ability) -> Self {
        self.offered_if(move |_| ability.is_there())
    }
}

async fn session(context: &Context) -> Result<Session, Outcome> {
    let bus =
        context.world.bus.clone().ok_or_else(|| cannot(anyhow::anyhow!("there is no desktop")))?;
    Ok(Session::find(bus).await)
}

fn cannot(error: anyhow::Error) -> Outcome {
    fail(say!("cannot-here", reason = error.to_string()))
}
