//! What the user was doing, from the activity timeline.

use chrono::{Local, TimeDelta};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Outcome, Tool, done, fail, memory};
use crate::language::{Period, wording};
use crate::memory::activity::{self, Stretch};
use crate::memory::{Item, Span};
use crate::say;

const APPLICATIONS_READ: usize = 3;
/// A stretch in one application that lasts this long counts as focused work.
const FOCUSED: TimeDelta = TimeDelta::minutes(15);

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "activity.show",
            Effect::Reads,
            "Tells which applications and windows the user worked in.",
            show,
        )
        .quoting(),
        Tool::new("activity.focus", Effect::Reads, "Tells how focused the user's work was.", focus)
            .quoting(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Time {
    /// Such as "this morning". The default is today.
    when: Option<String>,
}

async fn timeline(Time { when }: Time, context: &Context) -> Result<Vec<Item>, Outcome> {
    let today = || Span::around(context.now.date_naive(), Period::Day);
    let span = memory::span(when.as_deref(), context)?.or_else(today).unwrap_or(Span::ALWAYS);
    let items = context.world.store.with(move |db| activity::during(db, &span)).await?;
    match (items.is_empty(), context.settings.activity.enabled) {
        (false, _) => Ok(items),
        (true, true) => Err(done(say!("no-activity"))),
        (true, false) => Err(fail(say!("activity-off"))),
    }
}

/// To the minute, once it is over one.
fn length(time: TimeDelta) -> String {
    let seconds = time.num_seconds().unsigned_abs();
    wording::duration(if seconds < 60 { seconds } else { (seconds + 30) / 60 * 60 })
}

async fn show(time: Time, context: Context) -> Attempt {
    let items = timeline(time, &context).await?;
    let part = |(application, time): (&str, TimeDelta)| {
        let titles =
            activity::totals(items.iter().filter(|item| item.speaker == application), |item| {
                &item.text
            });
        let title = wording::short_line(titles[0].0, 80);
        say!(
            "spent-in",
            time = length(time),
            application = application,
            titled = usize::from(!title.is_empty()),
            title = title
        )
    };
    let parts = activity::totals(&items, |item| &item.speaker).into_iter().map(part);
    let line = |Stretch { application, began, length: time }: Stretch| {
        format!("{} {application}, {}", began.with_timezone(&Local).format("%a %R"), length(time))
    };
    let stretches =
        activity::fold(&items).into_iter().filter(|stretch| stretch.length.num_minutes() > 0);
    let reply = say!("you-spent", parts = wording::series(parts, APPLICATIONS_READ));
    Ok(done(reply).with_data(stretches.take(100).map(line).collect::<Vec<_>>().join("\n")))
}

async fn focus(time: Time, context: Context) -> Attempt {
    let stretches = activity::fold(&timeline(time, &context).await?);
    let lengths = stretches.iter().map(|stretch| stretch.length);
    let (all, focused): (TimeDelta, TimeDelta) =
        (lengths.clone().sum(), lengths.filter(|length| *length >= FOCUSED).sum());
    let longest =
        stretches.iter().max_by_key(|stretch| stretch.length).expect("there is some activity");
    let switches =
        stretches.array_windows().filter(|[one, next]| one.application != next.application).count();
    Ok(done(say!(
        "focus",
        all = length(all),
        percent = focused.num_milliseconds() * 100 / all.num_milliseconds().max(1),
        least = length(FOCUSED),
        longest = length(longest.length),
        application = &longest.application,
        switches = switches,
    )))
}
