//! Finds towns by name, with Open-Meteo's geocoder.

use std::collections::HashMap;
use std::sync::Mutex;

use serde::Deserialize;

use super::fetch;
use crate::language::{self, fold};
use crate::say;
use crate::tools::{Context, Outcome, fail};

const MOST_REMEMBERED: usize = 100;
/// As in "Newark New Jersey".
const MOST_WORDS_IN_A_REGION: usize = 2;

#[derive(Clone, Deserialize)]
pub struct Town {
    pub name: String,
    pub latitude: f64,
    pub longitude: f64,
    pub timezone: Option<String>,
    country: Option<String>,
    country_code: Option<String>,
    admin1: Option<String>,
}

/// The service leaves out whatever is empty.
#[derive(Deserialize)]
struct Found {
    #[serde(default)]
    results: Vec<Town>,
}

/// The towns that have been looked up.
#[derive(Default)]
pub struct Atlas(Mutex<HashMap<String, Town>>);

/// The town that "Paris", "Paris, Texas" or "paris tx" means.
pub async fn find(place: &str, context: &Context) -> Result<Town, Outcome> {
    let known = || context.world.atlas.0.lock().expect("nothing panics with it");
    if let Some(town) = known().get(place) {
        return Ok(town.clone());
    }
    let words: Vec<&str> = place.split_whitespace().collect();
    let split = |count| {
        let (name, region) = words.split_at_checked(words.len().checked_sub(count)?)?;
        (!name.is_empty()).then(|| (name.join(" "), region.join(" ")))
    };
    // The service matches names alone, so a region is looked for among its results.
    let readings: Vec<(String, String)> = match place.split_once(',') {
        Some((name, regions)) => vec![(name.trim().into(), regions.into())],
        None => (0..=MOST_WORDS_IN_A_REGION).filter_map(split).collect(),
    };
    for (name, regions) in readings {
        let query = [("name", &*name), ("count", "20"), ("language", "en")];
        let found: Found =
            fetch(&context.settings.weather.geocoder, "search", &query, context).await?;
        let regions: Vec<&str> =
            regions.split(',').map(str::trim).filter(|region| !region.is_empty()).collect();
        let within = |town: Town| {
            let names: Vec<String> =
                regions.iter().map(|region| town.region(region)).collect::<Option<_>>()?;
            Some(Town { name: [vec![town.name.clone()], names].concat().join(", "), ..town })
        };
        if let Some(town) = found.results.into_iter().find_map(within) {
            let mut known = known();
            if known.len() >= MOST_REMEMBERED {
                known.clear();
            }
            return Ok(known.entry(place.into()).or_insert(town).clone());
        }
    }
    Err(fail(say!("unknown-place", place = place)))
}

impl Town {
    /// The name of its state or country, if that is what `said` means.
    fn region(&self, said: &str) -> Option<String> {
        let meant = [Some(said.into()), language::read::<String>("region", said)];
        let is_meant =
            |name: &String| meant.iter().flatten().any(|meant| fold(meant) == fold(name));
        let by_code =
            self.country_code.as_ref().filter(|code| is_meant(code)).and(self.country.as_ref());
        [&self.admin1, &self.country]
            .into_iter()
            .flatten()
            .find(|name| is_meant(name))
            .or(by_code)
            .cloned()
    }
}
