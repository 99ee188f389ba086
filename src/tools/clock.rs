//! The time, here or anywhere, and the date.

use chrono::{Datelike, NaiveDate};
use chrono_tz::{TZ_VARIANTS, Tz};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Outcome, Reach, Tool, done, fail, weather};
use crate::language::{self, When, fold, wording};
use crate::routines::{self, Lean, Problem, Schedule, Trigger, local_instant};
use crate::say;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("clock.time", Effect::Reads, "Tells the time, here or in another place.", time)
            .reaching(Reach::Service),
        Tool::new("clock.date", Effect::Reads, "Tells the date of today or another day.", date)
            .reaching(Reach::Service),
        Tool::new(
            "clock.until",
            Effect::Reads,
            "Tells how long it is until a day or a time.",
            until,
        ),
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
        let day = wording::weekday(there.weekday());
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
    /// Where, if not here.
    place: Option<String>,
    /// Whether only the year is wanted.
    #[serde(default)]
    #[schemars(skip)]
    year: bool,
}

async fn date(Day { when, place, year }: Day, context: Context) -> Attempt {
    let today = match place {
        Some(place) => context.now.with_timezone(&zone(&place, &context).await?.1).date_naive(),
        None => context.now.date_naive(),
    };
    let date = day(when.as_deref(), today)?;
    let said = if year { date.year().to_string() } else { wording::date(date, today) };
    Ok(done(say!("the-date", date = said, days = (date - today).num_days())))
}

fn day(when: Option<&str>, today: NaiveDate) -> Result<NaiveDate, Outcome> {
    let when = when.map_or(Some(When::default()), When::parse);
    let found = when.ok_or(Problem::Unreadable).and_then(|when| routines::dates(&when, today));
    let date = found.and_then(|mut dates| dates.next().ok_or(Problem::NoSuchDate));
    date.map_err(|problem| fail(problem.describe(today)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Moment {
    /// Such as "5 pm", "Friday" or "25 December".
    when: String,
}

async fn until(Moment { when }: Moment, context: Context) -> Attempt {
    let (now, today) = (context.now, context.now.date_naive());
    let next = match routines::resolve(&when, Lean::Daytime, &now) {
        Ok(Trigger::Schedule(Schedule::Once(time))) => Ok(local_instant(time, &now.timezone())),
        Ok(Trigger::Schedule(Schedule::Instant(instant))) => Ok(instant),
        Ok(_) => Err(Problem::Unreadable),
        Err(problem) => Err(problem),
    };
    let (seconds, then) = match next {
        Ok(next) => {
            let then = next.with_timezone(&now.timezone()).naive_local();
            let minutes = (next - now.to_utc()).num_seconds().unsigned_abs().div_ceil(60);
            (minutes * 60, wording::moment(then, today, &context.settings.clock))
        }
        Err(Problem::NoTime) => {
            let date = day(Some(&when), today)?;
            let seconds = (date - today).num_seconds().try_into();
            (seconds.map_err(|_| fail(say!("time-past")))?, wording::day(date, today))
        }
        Err(problem) => return Err(fail(problem.describe(today))),
    };
    Ok(done(say!("until", seconds = seconds, length = wording::duration(seconds), moment = then)))
}
