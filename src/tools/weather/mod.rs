//! The weather, from Open-Meteo.

mod atlas;
mod forecast;

use chrono::{DateTime, FixedOffset, NaiveDate};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use self::atlas::{Atlas, find};
use self::forecast::Forecast;
use super::{Attempt, Context, Detail, Effect, Outcome, Reach, Tool, ask, done, fail};
use crate::config::settings::Units;
use crate::language::{When, wording};
use crate::routines::{self, Lean, Problem, Schedule, Trigger};
use crate::say;
use crate::web::Failure;

pub fn tools() -> Vec<Tool> {
    let purpose = "Tells the weather, rain and temperature outside, now or in the next 16 days.";
    vec![Tool::new("weather.forecast", Effect::Reads, purpose, report).reaching(Reach::Service)]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Question {
    /// A town. The default is the user's own.
    place: Option<String>,
    /// Such as "tomorrow", "tonight" or "this weekend". The default is now.
    when: Option<String>,
    /// The default is the sky, the temperature and the chance of rain.
    about: Option<About>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum About {
    Wind,
    Humidity,
    Sun,
}

async fn fetch<T: DeserializeOwned>(
    server: &str,
    endpoint: &str,
    query: &[(&str, &str)],
    context: &Context,
) -> Result<T, Outcome> {
    let address = format!("{}/v1/{endpoint}", server.trim_end_matches('/'));
    let body = context.world.web.get(&address, query).await;
    let read = body.and_then(|body| serde_json::from_slice(&body).map_err(|_| Failure::Unreadable));
    read.map_err(|failure| fail(failure.describe(&say!("the-service", endpoint = endpoint))))
}

async fn report(mut question: Question, context: Context) -> Attempt {
    // Small models write an empty text for what they mean to leave out.
    for argument in [&mut question.place, &mut question.when] {
        argument.take_if(|text| text.trim().is_empty());
    }
    let settings = &context.settings.weather;
    let town = match (&question.place, settings.city.trim()) {
        (Some(place), _) => find(place, &context).await?,
        (None, "") if context.unprompted => return Err(fail(say!("no-city"))),
        (None, "") => return Err(ask(Detail::Place, say!("ask-city"))),
        (None, home) => find(home, &context).await?,
    };
    let (latitude, longitude) = (town.latitude.to_string(), town.longitude.to_string());
    let mut query =
        [&[("latitude", &*latitude), ("longitude", &*longitude)], &forecast::FIELDS[..]].concat();
    if settings.units == Units::Imperial {
        query.extend([("temperature_unit", "fahrenheit"), ("wind_speed_unit", "mph")]);
    }
    let forecast: Forecast = fetch(&settings.server, "forecast", &query, &context).await?;
    let there = FixedOffset::east_opt(forecast.utc_offset_seconds).unwrap_or(*context.now.offset());
    let now = context.now.with_timezone(&there);
    let parts = describe(&forecast, &question, now, &context);
    let parts = parts.map_err(|problem| fail(problem.describe(now.date_naive())))?;
    let mut sentences = parts.iter().enumerate().map(|(index, (when, weather))| {
        wording::capitalised(&match index {
            0 => say!("weather-in", when = when, place = &town.name, weather = weather),
            _ => say!("weather-then", when = when, weather = weather),
        })
    });
    let first = sentences.next().ok_or_else(|| fail(say!("no-forecast")))?;
    let reply = [first].into_iter().chain(sentences).collect::<Vec<_>>().join(" ");
    Ok(done(reply).about("place", question.place).about("when", question.when))
}

/// Each time that the question is about and that the forecast covers, with its weather.
fn describe(
    forecast: &Forecast,
    Question { when: text, about, .. }: &Question,
    now: DateTime<FixedOffset>,
    Context { settings, .. }: &Context,
) -> Result<Vec<(String, String)>, Problem> {
    let today = now.date_naive();
    let at_present = |weather: Option<String>| weather.map(|weather| (say!("now"), weather));
    let on = |date: NaiveDate| {
        let weather = match about {
            None => forecast.day(date),
            Some(About::Wind) => forecast.wind(Some(date), settings),
            Some(About::Sun) => forecast.sun(date, settings),
            Some(About::Humidity) => forecast.humidity().filter(|_| date == today),
        };
        Some((wording::day(date, today), weather?))
    };
    let Some(text) = text else {
        return Ok(match about {
            None => at_present(forecast.now()).into_iter().chain(on(today)).collect(),
            Some(About::Wind) => at_present(forecast.wind(None, settings)).into_iter().collect(),
            Some(About::Humidity) => at_present(forecast.humidity()).into_iter().collect(),
            Some(About::Sun) => on(today).into_iter().collect(),
        });
    };
    let when = When::parse(text).ok_or(Problem::Unreadable)?;
    let hour = match routines::resolve(text, Lean::Daytime, &now) {
        Ok(Trigger::Schedule(Schedule::Once(time))) => Some(time),
        Ok(Trigger::Schedule(Schedule::Instant(time))) if when.after < Some(86_400) => {
            Some(time.with_timezone(now.offset()).naive_local())
        }
        _ => None,
    };
    if let Some(time) = hour.filter(|_| about.is_none()) {
        let moment = wording::moment(time, today, &settings.clock);
        return Ok(forecast.hour(time).map(|weather| (moment, weather)).into_iter().collect());
    }

    // On a Sunday, "this weekend" does not reach next Saturday.
    let dates: Vec<NaiveDate> = routines::dates(&when, today)?.take(when.span()).collect();
    let week = dates.first().map(chrono::Datelike::iso_week);
    Ok(dates
        .into_iter()
        .filter(|date| Some(chrono::Datelike::iso_week(date)) == week)
        .filter_map(on)
        .collect())
}
