//! Snoozes or silences what is ringing. Both work on a full disk.

use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::Deserialize;

use super::length;
use crate::language::wording::duration;
use crate::say;
use crate::store::Id;
use crate::timers::{Countdown, Timer};
use crate::tools::{Attempt, Context, Nothing, done, fail, routine};

const SNOOZE_SECONDS: u64 = 10 * 60;
/// For how long after a reminder "snooze" still means it.
const REMINDER_IN_MIND: TimeDelta = TimeDelta::minutes(30);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Snooze {
    /// For how long. The default is 10 minutes.
    seconds: Option<u64>,
    /// The timer, or the words of the reminder, whose Snooze button was pressed.
    #[schemars(skip)]
    id: Option<Id>,
    #[schemars(skip)]
    reminder: Option<String>,
}

pub async fn snooze(snooze: Snooze, context: Context) -> Attempt {
    let (world, now) = (&context.world, context.now.to_utc());
    let seconds = length(Some(snooze.seconds.unwrap_or(SNOOZE_SECONDS)))?;
    let due = now + TimeDelta::seconds(seconds.into());
    if let Some(text) = snooze.reminder {
        return routine::remind_again(text, due, context).await;
    }
    let mut draft = world.timers.draft().await;
    let meant = |timer: &Timer| snooze.id.map_or(timer.is_ringing(now), |id| id == timer.id);
    let ringing = world.timers.select(meant);
    if ringing.is_empty() {
        let last = world.last_reminder.lock().expect("nothing panics with it").take();
        let recent =
            last.filter(|(_, fired)| now - *fired < REMINDER_IN_MIND && snooze.id.is_none());
        let (text, _) = recent.ok_or_else(|| fail(say!("nothing-ringing")))?;
        return routine::remind_again(text, due, context).await;
    }
    let subject = (ringing.len() == 1).then(|| ringing[0].id);
    ringing
        .into_iter()
        .for_each(|timer| draft.put(Timer { countdown: Countdown::Until(due), ..timer }));
    draft.insist().await;
    Ok(done(say!("snoozed", length = duration(seconds.into()))).about("id", subject))
}

pub async fn stop(_: Nothing, context: Context) -> Attempt {
    silence_alarms(&context)
        .await
        .then(|| done(say!("stopped")))
        .ok_or_else(|| fail(say!("nothing-ringing")))
}

/// Stops whatever rings, or failing that any snoozed alarm. Returns whether there was any.
pub async fn silence_alarms(context: &Context) -> bool {
    let (timers, now) = (&context.world.timers, context.now.to_utc());
    let mut draft = timers.draft().await;
    let ringing = timers.select(|timer| timer.is_ringing(now));
    let meant = if ringing.is_empty() { timers.select(Timer::is_alarm) } else { ringing };
    meant.iter().for_each(|timer| draft.remove(timer.id));
    draft.insist().await;
    !meant.is_empty()
}
