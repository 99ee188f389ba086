//! The time, here or anywhere, and the date.

use chrono_tz::{TZ_VARIANTS, Tz};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Outcome, Reach, Tool, done, fail, weather};
use crate::language::{self, When, fold, wording};
use crate::routines::{self, Problem};
use crate::say;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("clock.time", Effect::Reads, "Tells the time, here or in another place.", time)
            .reaching(Reach::Service),
        Tool::new("clock.date", Effect::Reads, "Tells the date of today or another day.", date),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Where {
    /// A town, a country or a time zone. The default is here.
    place: Option<String>,
}

async fn time(Where { place }: Where, context: Context) -> Attempt {
    let (now, clock) = (context.now, &context.settings.clock);
    let Some(place) = place else {
        return Ok(done(say!("time", time = wording::time(now.time(), clock))));
    };
    let (name, zone) = zone(&place, &context).await?;
    let there = now.with_timezone(&zone);
    let time = wording::time(there.time(), clock);
    Ok(done(if there.date_naive() == now.date_naive() {
        say!("time-in", time = time, place = name)
    } else {
        let day = wording::weekday(chrono::Datelike::weekday(&there));
        say!("time-on-another-day", time = time, day = day, place = name)
    }))
}

/// The name to give for `place`, and its zone. Only a small town needs the network.
async fn zone(place: &str, context: &Context) -> Result<(String, Tz), Outcome> {
    let name = language::read("chief_city", &fold(place)).unwrap_or_else(|| place.to_owned());
    let folded = fold(&name);
    let listed = language::read::<String>("zone", &folded).and_then(|zone| zone.parse().ok());
    let named = || {
        let city = |zone: &Tz| zone.name().split_once('/').and(zone.name().rsplit('/').next());
        // The zones in "Etc" have the opposite sign to the one that people mean.
        let mut zones = TZ_VARIANTS.into_iter().filter(|zone| !zone.name().starts_with("Etc/"));
        zones.find(|zone| {
            city(zone)
                .is_some_and(|city| city.replace(['_', '-'], " ").eq_ignore_ascii_case(&folded))
        })
    };
    if let Some(zone) = listed.or_else(named) {
        let short = language::ENGLISH.is("initials", &folded);
        let words: Vec<String> = name.split(' ').map(wording::capitalised).collect();
        return Ok((if short { name.to_uppercase() } else { words.join(" ") }, zone));
    }
    let town = weather::find(place, context).await?;
    let zone = town.timezone.and_then(|zone| zone.parse().ok());
    Ok((town.name, zone.ok_or_else(|| fail(say!("unknown-place", place = place)))?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Day {
    /// Such as "tomorrow", "next Friday" or "25 December". The default is today.
    when: Option<String>,
}

async fn date(Day { when }: Day, context: Context) -> Attempt {
    let today = context.now.date_naive();
    let when = when.map_or(Some(When::default()), |when| When::parse(&when));
    let found = when.ok_or(Problem::Unreadable).and_then(|when| routines::dates(&when, today));
    let date = found.and_then(|mut dates| dates.next().ok_or(Problem::NoSuchDate));
    let date = date.map_err(|problem| fail(problem.describe(today)))?;
    Ok(done(say!("the-date", date = wording::date(date, today), days = (date - today).num_days())))
}
