//! Changes how long a timer has left.

use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::Deserialize;

use super::choice::Choice;
use super::{concerning, length, progress};
use crate::language::wording::duration;
use crate::say;
use crate::timers::{Countdown, Kind, Timer};
use crate::tools::undo::Reversal;
use crate::tools::{Attempt, Context, fail};

/// With no change given, the timer starts again from its full length.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    #[serde(flatten)]
    choice: Choice,
    /// Seconds to add.
    add: Option<u32>,
    /// Seconds to take off.
    subtract: Option<u32>,
    /// A new length in seconds, from now.
    to: Option<u64>,
    /// A new length in the unit that the timer was set in, as in "make that ten".
    #[schemars(skip)]
    count: Option<f64>,
}

pub async fn adjust(change: Adjustment, context: Context) -> Attempt {
    let (mut draft, now) = (context.world.timers.draft().await, context.now.to_utc());
    let chosen =
        change.choice.settle(change.choice.among(&context)?, |timer| timer.is_ringing(now))?;
    let mut changed = Vec::new();
    for timer in chosen {
        let unit = [86_400, 3600, 60, 1]
            .into_iter()
            .find(|&unit| timer.seconds >= unit && timer.seconds % unit.min(3600) == 0);
        let counted =
            change.count.map(|count| (count * f64::from(unit.unwrap_or(1))).round() as u64);
        let step = i64::from(change.add.unwrap_or(0)) - i64::from(change.subtract.unwrap_or(0));
        let (seconds, left) = if change.add.is_some() || change.subtract.is_some() {
            (timer.seconds, timer.left(now) + TimeDelta::seconds(step))
        } else {
            let seconds = length(change.to.or(counted).or(Some(timer.seconds.into())))?;
            (seconds, TimeDelta::seconds(seconds.into()))
        };
        if left <= TimeDelta::zero() {
            return Err(fail(say!(
                "timer-has-only",
                label = timer.label(),
                left = duration(timer.seconds_left(now))
            )));
        }
        length(Some(left.num_seconds().max(1) as u64))?;
        let countdown = if timer.due().is_some() {
            Countdown::Until(now + left)
        } else {
            Countdown::Paused(left)
        };
        // A pomodoro's later rounds keep their length.
        let seconds = if timer.kind == Kind::Timer { seconds } else { timer.seconds };
        changed.push(Timer { seconds, countdown, ..timer });
    }
    let reply = changed.iter().map(|timer| progress(timer, now)).collect::<Vec<_>>().join(" ");
    let outcome = concerning(&changed, reply);
    changed.into_iter().for_each(|timer| draft.put(timer));
    Ok(outcome.undone_by(Reversal::Timers(draft.commit().await?)))
}
