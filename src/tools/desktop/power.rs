//! Locking the screen, sleeping, restarting and shutting down.

use super::{PATIENCE, cannot};
use crate::desktop::abilities::Ability;
use crate::desktop::{eventually, power};
use crate::say;
use crate::tools::outcome::done;
use crate::tools::{Assent, Attempt, Context, Effect, Nothing, Status, Tool};

pub fn tools() -> Vec<Tool> {
    let tool = |name, purpose, method| {
        Tool::new(name, Effect::Irreversible, purpose, move |_: Nothing, context| {
            go(method, context)
        })
        .asking_first()
    };
    let all = [
        Tool::new("power.lock", Effect::Reversible, "Locks this computer's screen.", lock),
        tool("power.suspend", "Puts this computer to sleep.", "Suspend"),
        tool("power.restart", "Restarts this computer.", "Reboot"),
        tool("power.off", "Shuts this computer down.", "PowerOff"),
    ];
    all.map(|tool| tool.needing(Ability::Power)).into()
}

async fn lock(_: Nothing, context: Context) -> Attempt {
    power::lock().await.map_err(cannot)?;
    let locked =
        eventually(2 * PATIENCE, || async { context.world.screen.is_locked().await.then_some(()) })
            .await;
    Ok(locked
        .map_or_else(|| Status::Unverified.saying(say!("lock-unseen")), |()| done(say!("locked"))))
}

async fn go(method: &'static str, context: Context) -> Attempt {
    power::may(method).await.map_err(cannot)?;
    context.confirm(say!("confirm-power", method = method), Assent::Word)?;
    power::ask(method).await.map_err(cannot)?;
    Ok(Status::Started.saying(say!("power-started", method = method)))
}
