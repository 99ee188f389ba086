//! The entities and rooms of a home, and which of them some words mean.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value;

use crate::language::fold;
use crate::language::household::{self, distance};
use crate::language::wording::short_line;

/// The domains that Jarvis can read or work.
const DOMAINS: [&str; 14] = [
    "alarm_control_panel",
    "binary_sensor",
    "climate",
    "cover",
    "fan",
    "humidifier",
    "input_boolean",
    "light",
    "lock",
    "media_player",
    "scene",
    "script",
    "sensor",
    "switch",
];
/// The kinds that many rooms have their own of.
const IN_EACH_ROOM: [&str; 7] =
    ["light", "switch", "fan", "blind", "climate", "temperature", "humidity"];
const LONGEST_NAME: usize = 80;

/// An entity as it is now.
#[derive(Clone, Debug, Deserialize)]
pub struct State {
    pub entity_id: String,
    pub state: String,
    #[serde(default)]
    pub attributes: Value,
}

#[derive(Default)]
pub struct House {
    pub states: BTreeMap<String, State>,
    pub(super) registry: Registry,
    /// Whether names or rooms have changed since the registry was read.
    pub is_stale: bool,
}

#[derive(Default)]
pub(super) struct Registry {
    pub areas: Vec<Area>,
    /// The area of each device.
    pub devices: HashMap<String, Option<String>>,
    /// An entity with no unique id has no entry.
    pub entities: HashMap<String, Option<Entry>>,
}

#[derive(Deserialize)]
pub(super) struct Area {
    area_id: String,
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Device {
    pub id: String,
    pub area_id: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Entry {
    area_id: Option<String>,
    device_id: Option<String>,
    #[serde(default)]
    aliases: Vec<Option<String>>,
    hidden_by: Option<String>,
    entity_category: Option<String>,
}

/// An entity that the user may speak of.
#[derive(Clone)]
pub struct Thing {
    pub now: State,
    /// Its own name, and then its aliases.
    pub names: Vec<String>,
    pub room: Option<String>,
}

/// Why some words mean nothing, or too much.
pub enum Miss {
    NoSuchRoom(String),
    /// There is no such thing, or none in this room.
    NoSuchThing(Option<String>),
    WhichRoom,
}

impl State {
    pub fn domain(&self) -> &str {
        self.entity_id.split('.').next().unwrap_or_default()
    }

    pub fn name(&self) -> String {
        short_line(self.text("friendly_name").unwrap_or(&self.entity_id), LONGEST_NAME)
    }

    pub fn text(&self, attribute: &str) -> Option<&str> {
        self.attributes[attribute].as_str()
    }

    pub fn number(&self, attribute: &str) -> Option<f64> {
        self.attributes[attribute].as_f64()
    }

    pub fn class(&self) -> &str {
        self.text("device_class").unwrap_or_default()
    }

    pub fn is_known(&self) -> bool {
        !["unavailable", "unknown"].contains(&&*self.state)
    }

    /// Whether it is in a `state` of `household.toml`.
    pub fn is(&self, state: &str) -> bool {
        match (self.domain(), state) {
            ("binary_sensor", "open" | "unlocked" | "detected") => self.state == "on",
            ("binary_sensor", "closed" | "locked" | "clear") => self.state == "off",
            ("climate" | "media_player", "on") => self.is_known() && self.state != "off",
            (_, "armed") => self.state.starts_with("armed"),
            _ => self.state == state,
        }
    }

    /// Whether it is of a `kind` of `household.toml`.
    fn is_a(&self, kind: &str) -> bool {
        match (kind, self.domain()) {
            ("blind", "cover") => !self.is_a_way_in() && self.class() != "window",
            ("garage", "cover") => self.class() == kind,
            ("door", "lock") => true,
            ("door", "cover" | "binary_sensor") => self.class() == kind,
            ("tv", "media_player") => self.class() == kind,
            ("temperature" | "humidity", "sensor") => self.class() == kind,
            ("temperature" | "humidity", "climate") => {
                self.number(&format!("current_{kind}")).is_some()
            }
            (kind, domain) => kind == domain,
        }
    }
}

/// Those of `all` with a name that is nearest to `wanted`, if it is within `most` slips.
fn nearest<'a, T>(
    all: impl IntoIterator<Item = &'a T>,
    names: impl Fn(&T) -> Vec<String>,
    wanted: &str,
    most: usize,
) -> Vec<&'a T> {
    let measure = |one: &'a T| {
        let slips = names(one).iter().filter_map(|name| distance(wanted, &fold(name))).min();
        slips.filter(|&slips| slips <= most).map(|slips| (slips, one))
    };
    let near: Vec<_> = all.into_iter().filter_map(measure).collect();
    let least = near.iter().map(|(slips, _)| *slips).min();
    near.into_iter().filter(|(slips, _)| Some(*slips) == least).map(|(_, one)| one).collect()
}

impl House {
    /// Neither what the user has hidden, nor a device's own settings and diagnostics.
    pub fn things(&self) -> Vec<Thing> {
        let is_shown = |state: &&State| {
            let is_plain = |own: &Entry| own.hidden_by.is_none() && own.entity_category.is_none();
            DOMAINS.contains(&state.domain()) && self.entry(&state.entity_id).is_none_or(is_plain)
        };
        let rooms: HashMap<_, _> =
            self.registry.areas.iter().map(|area| (&area.area_id, &area.name)).collect();
        let thing = |state: &State| {
            let room =
                self.area_of(&state.entity_id).and_then(|id| rooms.get(id).copied().cloned());
            Thing { now: state.clone(), names: self.names_of(state), room }
        };
        self.states.values().filter(is_shown).map(thing).collect()
    }

    fn entry(&self, entity: &str) -> Option<&Entry> {
        self.registry.entities.get(entity)?.as_ref()
    }

    /// Its own name, and then its aliases.
    pub(super) fn names_of(&self, state: &State) -> Vec<String> {
        let aliases = self.entry(&state.entity_id).into_iter().flat_map(|entry| &entry.aliases);
        [state.name()].into_iter().chain(aliases.flatten().cloned()).collect()
    }

    pub(super) fn device_of(&self, entity: &str) -> Option<&String> {
        self.entry(entity)?.device_id.as_ref()
    }

    pub(super) fn area_of(&self, entity: &str) -> Option<&String> {
        let of_device = || self.registry.devices.get(self.device_of(entity)?)?.as_ref();
        self.entry(entity)?.area_id.as_ref().or_else(of_device)
    }

    /// Every name and alias of a room.
    pub fn room_names(&self) -> Vec<String> {
        self.registry.areas.iter().flat_map(Area::names).collect()
    }

    /// The proper name of the room that `words` mean.
    pub fn room(&self, words: &str) -> Option<String> {
        let found = nearest(&self.registry.areas, Area::names, &fold(words), usize::MAX);
        found.first().map(|area| area.name.clone())
    }

    /// The things that `name` means, of those that `suit`, and whether it means them all at once.
    ///
    /// A kind such as "lights" means those in `room`, or else those `here`, unless `everywhere`.
    pub fn find(
        &self,
        name: &str,
        room: Option<&str>,
        (here, everywhere): (&str, bool),
        suit: impl Fn(&State) -> bool,
    ) -> Result<(Vec<Thing>, bool), Miss> {
        let named = |room: &str| self.room(room).ok_or_else(|| Miss::NoSuchRoom(room.into()));
        let (mut room, here) = (room.map(named).transpose()?, self.room(here));
        let own = self.things();
        let (mut things, mut name) = (Vec::from_iter(&own), fold(name));
        let copied = |things: Vec<&Thing>| Vec::from_iter(things.into_iter().cloned());
        things.retain(|thing| suit(&thing.now) && (room.is_none() || thing.room == room));
        let called = |things: &[&Thing], name: &str, slips| {
            let mut found =
                nearest(things.iter().copied(), |thing| thing.names.clone(), name, slips);
            if here.is_some() && found.iter().any(|thing| thing.room == here) {
                found.retain(|thing| thing.room == here);
            }
            (!found.is_empty()).then(|| (copied(found), false))
        };
        let (exact, kind) = (called(&things, &name, 0), household::kind(&name));
        // A lamp that is called "Lights" must not take the word from the others.
        if let Some(found) =
            exact.clone().filter(|_| !kind.is_some_and(|kind| IN_EACH_ROOM.contains(&kind)))
        {
            return Ok(found);
        }
        let (whole, all) = (name.clone(), things.clone());
        let mut splits =
            whole.rmatch_indices(' ').filter(|_| kind.is_none()).map(|(at, _)| whole.split_at(at));
        if let Some((own, rest)) = splits.find_map(|(first, rest)| Some((self.room(first)?, rest)))
        {
            (room, name) = (Some(own), rest.trim().into());
            things.retain(|thing| thing.room == room);
        }
        let mut of_kind = things.clone();
        of_kind.retain(|thing| household::kind(&name).is_some_and(|kind| thing.now.is_a(kind)));
        if room.is_none() && !everywhere && of_kind.len() > 1 {
            of_kind.retain(|thing| here.is_some() && thing.room == here);
            return if of_kind.is_empty() {
                exact.ok_or(Miss::WhichRoom)
            } else {
                Ok((copied(of_kind), true))
            };
        } else if !of_kind.is_empty() {
            return Ok((copied(of_kind), true));
        }
        let found = called(&things, &name, usize::MAX).or_else(|| called(&all, &whole, usize::MAX));
        let ends_so = |own: &String| fold(own).ends_with(&format!(" {name}"));
        things.retain(|thing| thing.names.iter().any(ends_so));
        found
            .or((!things.is_empty()).then(|| (copied(things), false)))
            .ok_or(Miss::NoSuchThing(room))
    }
}

impl Area {
    fn names(&self) -> Vec<String> {
        [&self.name].into_iter().chain(&self.aliases).cloned().collect()
    }
}
