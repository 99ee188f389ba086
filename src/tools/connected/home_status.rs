//! Answers questions about the home.

use schemars::JsonSchema;
use serde::Deserialize;

use super::home::{Target, link};
use super::{given, quoted};
use crate::connections::home::State;
use crate::language::household;
use crate::language::wording::{self, series, short_line};
use crate::say;
use crate::tools::{Attempt, Context, Effect, Outcome, Tool, done, fail};

const READ_AT_ONCE: usize = 6;
const MOST_FOR_A_MODEL: usize = 200;
const LONGEST_STATE: usize = 100;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "home.status",
            Effect::Reads,
            "Tells the state of a light, a lock, a door, a thermostat or a sensor in the home.",
            status,
        ),
        Tool::new(
            "home.devices",
            Effect::Reads,
            "Lists the devices in the home or in one room, with their states.",
            devices,
        )
        .quoting(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Question {
    /// A device's name, or a kind such as "lights" or "temperature".
    name: Option<String>,
    /// The room. For a kind, the default is this one.
    room: Option<String>,
    /// Whether the whole home is meant.
    #[serde(default)]
    everywhere: bool,
    /// The state that is asked about, such as "on", "open" or "locked".
    state: Option<String>,
    /// "temperature" or "humidity", for a thermostat's reading.
    reading: Option<String>,
}

async fn status(
    Question { name, room, everywhere, state, reading }: Question,
    context: Context,
) -> Attempt {
    let (link, asked) = (link(&context).await?, given(&state));
    let kind = given(&name).and_then(|name| household::kind(name.rsplit(' ').next()?));
    let reading =
        given(&reading).or(kind).filter(|kind| ["temperature", "humidity"].contains(kind));
    let target = Target { name: name.clone(), room, everywhere };
    // A lock and a contact sensor often share a door's name.
    let suits = |now: &State| match asked {
        Some("locked" | "unlocked") => now.domain() == "lock" || now.class() == "lock",
        Some("open" | "closed") => ["cover", "binary_sensor"].contains(&now.domain()),
        _ => true,
    };
    let house = link.house.borrow();
    let things =
        target.among(&house, suits, &context).or_else(|_| target.among(&house, |_| true, &context));
    let states: Vec<State> =
        things.map_err(Outcome::into_answer)?.into_iter().map(|thing| thing.now).collect();
    let tell = |now: &State| match reading
        .and_then(|kind| Some((kind, now.number(&format!("current_{kind}"))?)))
    {
        Some((kind, value)) => {
            say!("home-measures", name = now.name(), kind = kind, value = tidy(value))
        }
        None => describe(now),
    };
    let reply = match (&states[..], asked) {
        ([only], Some(asked)) if only.is_known() && suits(only) => {
            say!("home-answer", is = only.is(asked).to_string(), state = tell(only))
        }
        ([_, _, ..], Some(asked)) => {
            let those: Vec<String> =
                states.iter().filter(|now| now.is(asked)).map(State::name).collect();
            let (count, names) = (those.len(), series(those.into_iter(), READ_AT_ONCE));
            let unknown =
                states.iter().filter(|now| !now.is_known()).take(READ_AT_ONCE).map(describe);
            let share =
                say!("home-share", count = count, all = states.len(), state = asked, names = names);
            [share].into_iter().chain(unknown).collect::<Vec<_>>().join(" ")
        }
        _ => {
            let each = states.iter().map(|now| tell(now).trim_end_matches('.').to_owned());
            wording::sentence(&series(each, READ_AT_ONCE))
        }
    };
    let outcome = target.named_in(done(reply));
    // A sensor's text and a track's title may be anybody's words.
    let has_words = |now: &State| match now.domain() {
        "sensor" => now.state.parse::<f64>().is_err(),
        domain => domain == "media_player",
    };
    Ok(if states.iter().any(has_words) { quoted(outcome) } else { outcome })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Room {
    room: Option<String>,
}

async fn devices(Room { room }: Room, context: Context) -> Attempt {
    let link = link(&context).await?;
    let house = link.house.borrow();
    let named = |room| house.room(room).ok_or_else(|| fail(say!("home-no-room", room = room)));
    let (room, mut things) = (given(&room).map(named).transpose()?, house.things());
    things.retain(|thing| room.is_none() || thing.room == room);
    let names = series(things.iter().map(|thing| thing.now.name()), READ_AT_ONCE);
    let lines = things.iter().take(MOST_FOR_A_MODEL);
    let lines = lines.map(|thing| {
        format!("{}: {}\n", thing.room.as_deref().unwrap_or("-"), describe(&thing.now))
    });
    Ok(done(say!("home-devices", count = things.len(), names = names)).with_data(lines.collect()))
}

fn tidy(value: f64) -> String {
    ((value * 10.0).round() / 10.0).to_string()
}

/// A sentence such as "Bed Light is on, at 50 percent."
pub fn describe(now: &State) -> String {
    let (name, state) = (now.name(), short_line(&now.state, LONGEST_STATE).replace('_', " "));
    let percent =
        now.percent().filter(|&percent| now.is("on") || (now.is("open") && percent < 100.0));
    match (now.domain(), now.state.parse::<f64>()) {
        _ if !now.is_known() => say!("home-is", name = name, state = state),
        ("sensor", Ok(value)) => {
            let unit =
                short_line(now.text("unit_of_measurement").unwrap_or_default(), LONGEST_STATE);
            let amount = say!("home-amount", value = tidy(value), unit = unit);
            say!("home-is", name = name, state = amount.trim_end())
        }
        ("binary_sensor", _) => {
            let sense = format!("{}-{state}", sense(now.class()));
            say!("home-is", name = name, state = say!("home-sensed", sense = sense))
        }
        ("climate", _) if !now.is("off") => match now.number("temperature") {
            Some(degrees) => say!("home-set-to", name = name, degrees = tidy(degrees)),
            None => say!("home-is", name = name, state = say!("home-sensed", sense = "plain-on")),
        },
        ("media_player", _) => match now.text("media_title").filter(|_| now.is("playing")) {
            Some(title) => {
                say!("home-playing", name = name, title = short_line(title, LONGEST_STATE))
            }
            None => say!("home-is", name = name, state = state),
        },
        _ => match percent {
            Some(percent) => say!("home-is-at", name = name, state = state, percent = percent),
            None => say!("home-is", name = name, state = state),
        },
    }
}

/// What "on" means for a binary sensor of this class.
fn sense(class: &str) -> &str {
    match class {
        "door" | "garage_door" | "window" | "opening" => "opening",
        "motion" | "occupancy" | "presence" | "smoke" | "gas" | "carbon_monoxide" => "detector",
        "lock" | "moisture" => class,
        _ => "plain",
    }
}
