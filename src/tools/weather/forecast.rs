//! Open-Meteo's forecast, and its figures in words. Its times are the town's own.
//!
//! The service writes all 16 days with today's offset from UTC, even after the clocks change.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta, TimeZone};
use chrono_tz::Tz;
use serde::Deserialize;

use crate::config::Settings;
use crate::config::settings::Units;
use crate::language::wording;
use crate::say;

pub const FIELDS: [(&str, &str); 5] = [
    ("current", "temperature_2m,relative_humidity_2m,weather_code,wind_speed_10m"),
    ("hourly", "temperature_2m,precipitation_probability,weather_code"),
    (
        "daily",
        "weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max,\
         wind_speed_10m_max,sunrise,sunset",
    ),
    ("forecast_days", "16"),
    ("timezone", "auto"),
];

/// Any figure may be null, where no weather model reaches.
type Series = Vec<Option<f64>>;

#[derive(Deserialize)]
pub struct Forecast {
    pub utc_offset_seconds: i32,
    timezone: Option<String>,
    current: Current,
    hourly: Hourly,
    daily: Daily,
}

#[derive(Deserialize)]
struct Current {
    temperature_2m: Option<f64>,
    relative_humidity_2m: Option<f64>,
    weather_code: Option<f64>,
    wind_speed_10m: Option<f64>,
}

#[derive(Deserialize)]
struct Hourly {
    time: Vec<String>,
    temperature_2m: Series,
    precipitation_probability: Series,
    weather_code: Series,
}

#[derive(Deserialize)]
struct Daily {
    time: Vec<NaiveDate>,
    weather_code: Series,
    temperature_2m_max: Series,
    temperature_2m_min: Series,
    precipitation_probability_max: Series,
    wind_speed_10m_max: Series,
    sunrise: Vec<Option<String>>,
    sunset: Vec<Option<String>>,
}

const TIME: &str = "%Y-%m-%dT%H:%M";

/// A whole number, and never "-0".
fn whole(figure: Option<f64>) -> Option<i64> {
    figure.map(|figure| figure.round() as i64)
}

fn at(series: &Series, index: usize) -> Option<i64> {
    whole(*series.get(index)?)
}

/// Adds the chance of rain, or of snow for a WMO code that means snow.
fn with_chance(text: String, code: i64, chance: Option<i64>) -> String {
    let kind = if matches!(code, 71..=77 | 85 | 86) { "snow" } else { "rain" };
    let Some(chance) = chance else { return text };
    say!("with-chance", weather = text, chance = chance, kind = kind)
}

impl Forecast {
    pub fn now(&self) -> Option<String> {
        let sky = say!("sky", code = whole(self.current.weather_code)?);
        Some(say!("weather-at", degrees = whole(self.current.temperature_2m)?, sky = sky))
    }

    pub fn hour(&self, time: NaiveDateTime) -> Option<String> {
        let hourly = &self.hourly;
        let covers = |start: NaiveDateTime| (start..start + TimeDelta::hours(1)).contains(&time);
        let index =
            hourly.time.iter().position(|start| self.on_the_clock(start).is_some_and(covers))?;
        let code = at(&hourly.weather_code, index)?;
        let text = say!(
            "weather-at",
            degrees = at(&hourly.temperature_2m, index)?,
            sky = say!("sky", code = code)
        );
        Some(with_chance(text, code, at(&hourly.precipitation_probability, index)))
    }

    pub fn day(&self, date: NaiveDate) -> Option<String> {
        let (daily, index) = (&self.daily, self.index(date)?);
        let (high, low) =
            (at(&daily.temperature_2m_max, index)?, at(&daily.temperature_2m_min, index)?);
        let code = at(&daily.weather_code, index)?;
        let text = say!("weather-on", sky = say!("sky", code = code), high = high, low = low);
        Some(with_chance(text, code, at(&daily.precipitation_probability_max, index)))
    }

    /// The wind now, or its strongest on a `date`.
    pub fn wind(&self, date: Option<NaiveDate>, settings: &Settings) -> Option<String> {
        let unit = if settings.weather.units == Units::Imperial { "mph" } else { "kmh" };
        Some(match date {
            None => say!("wind-now", speed = whole(self.current.wind_speed_10m)?, unit = unit),
            Some(date) => {
                say!(
                    "wind-on",
                    speed = at(&self.daily.wind_speed_10m_max, self.index(date)?)?,
                    unit = unit
                )
            }
        })
    }

    pub fn humidity(&self) -> Option<String> {
        Some(say!("humidity", percent = whole(self.current.relative_humidity_2m)?))
    }

    pub fn sun(&self, date: NaiveDate, settings: &Settings) -> Option<String> {
        let time =
            |times: &[Option<String>]| self.on_the_clock(times.get(self.index(date)?)?.as_ref()?);
        let (rise, set) = (time(&self.daily.sunrise)?.time(), time(&self.daily.sunset)?.time());
        // In a polar day or night, both are midnight.
        let [rise, set] =
            (rise != set).then_some([rise, set])?.map(|time| wording::time(time, &settings.clock));
        Some(say!("sun", rise = rise, set = set))
    }

    /// What the town's clocks will show at a time that the service wrote.
    fn on_the_clock(&self, written: &str) -> Option<NaiveDateTime> {
        let time = NaiveDateTime::parse_from_str(written, TIME).ok()?;
        let utc = time.checked_sub_signed(TimeDelta::seconds(self.utc_offset_seconds.into()))?;
        let zone = self.timezone.as_ref().and_then(|name| name.parse::<Tz>().ok());
        Some(zone.map_or(time, |zone| zone.from_utc_datetime(&utc).naive_local()))
    }

    fn index(&self, date: NaiveDate) -> Option<usize> {
        self.daily.time.iter().position(|&day| day == date)
    }
}
