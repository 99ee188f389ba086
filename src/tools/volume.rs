//! The speaker's volume. Each reply gives what was read back.

use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::Deserialize;

use super::undo::Reversal;
use super::{
    Attempt, Context, Detail, Effect, Nothing, Outcome, Tool, ask, blocking, done, fail, routine,
};
use crate::audio::volume::{Control, Volume};
use crate::routines::Step;
use crate::say;

const STEP: u32 = 10;
/// Some cards have only a few levels.
const TOLERANCE: u32 = 7;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("volume.status", Effect::Reads, "Tells the speaker's volume.", status),
        Tool::new("volume.set", Effect::Reversible, "Sets the speaker's volume.", set),
        Tool::new("volume.up", Effect::Reversible, "Makes the speaker louder.", up),
        Tool::new("volume.down", Effect::Reversible, "Makes the speaker quieter.", down),
        Tool::new(
            "volume.mute",
            Effect::Reversible,
            "Mutes the speaker, for good or for a while.",
            mute,
        ),
        Tool::new("volume.unmute", Effect::Reversible, "Unmutes the speaker.", unmute),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Amount {
    /// From 0 to 100.
    percent: Option<u32>,
    /// A number with no unit: out of ten if it is below 10, and otherwise a percentage.
    level: Option<u32>,
}

impl Amount {
    fn percent(&self) -> Option<u32> {
        // 10 itself is the quiet reading, so that no request is ten times louder than was meant.
        self.percent.or(self.level.map(|level| if level < 10 { level * 10 } else { level }))
    }
}

async fn status(_: Nothing, context: Context) -> Attempt {
    with_control(&context, |control| Ok(done(describe(control.read()?)))).await
}

async fn set(amount: Amount, context: Context) -> Attempt {
    match amount.percent() {
        None => Err(ask(Detail::Level, say!("ask-level"))),
        Some(101..) => Err(fail(say!("volume-range"))),
        Some(percent) => change(move |_| Volume { percent, muted: false }, &context).await,
    }
}

async fn up(amount: Amount, context: Context) -> Attempt {
    let step = amount.percent().unwrap_or(STEP);
    // A level above 100, which the desktop may allow, is not brought down.
    let raised = move |old: Volume| old.percent.saturating_add(step).min(old.percent.max(100));
    change(move |old| Volume { percent: raised(old), muted: false }, &context).await
}

async fn down(amount: Amount, context: Context) -> Attempt {
    let step = amount.percent().unwrap_or(STEP);
    change(move |old| Volume { percent: old.percent.saturating_sub(step), ..old }, &context).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Silence {
    /// For how long. The default is until it is unmuted.
    seconds: Option<u32>,
}

async fn mute(Silence { seconds }: Silence, context: Context) -> Attempt {
    let muted = change(|old| Volume { muted: true, ..old }, &context).await?;
    let Some(seconds) = seconds.filter(|_| !muted.is_failure()) else { return Ok(muted) };
    let end = (context.now + TimeDelta::seconds(seconds.into())).to_rfc3339();
    let later = routine::add_one(None, &end, Step::Request(say!("unmute-request")), context).await;
    let later = later.unwrap_or_else(|refusal| refusal);
    Ok(Outcome { reply: format!("{} {}", muted.reply, later.reply), status: later.status, ..muted })
}

async fn unmute(_: Nothing, context: Context) -> Attempt {
    change(|old| Volume { muted: false, ..old }, &context).await
}

pub async fn change(
    new: impl FnOnce(Volume) -> Volume + Send + 'static,
    context: &Context,
) -> Attempt {
    with_control(context, |control| {
        let old = control.read()?;
        let wanted = new(old);
        control.write(wanted)?;
        let now = control.read()?;
        let obeyed = now.muted == wanted.muted && now.percent.abs_diff(wanted.percent) <= TOLERANCE;
        let outcome = if obeyed {
            done(describe(now))
        } else {
            fail(say!("volume-stuck", now = describe(now)))
        };
        Ok(if now == old { outcome } else { outcome.undone_by(Reversal::Volume(old)) })
    })
    .await
}

async fn with_control(
    context: &Context,
    work: impl FnOnce(Control) -> anyhow::Result<Outcome> + Send + 'static,
) -> Attempt {
    let output = context.settings.audio.output.clone();
    blocking(move || work(Control::find(&output)?)).await.map_err(|error| {
        tracing::warn!("cannot reach the volume: {error:#}");
        fail(say!("no-volume"))
    })
}

fn describe(Volume { percent, muted }: Volume) -> String {
    if muted {
        say!("volume-muted", percent = percent)
    } else {
        say!("volume-is", percent = percent)
    }
}
