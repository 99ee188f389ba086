//! Whether working an entity could let someone in. Where that cannot be told, it could.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::house::{House, State};
use super::link::Link;
use super::script::{self, Place, Reach};
use crate::connections::{Result, Trouble};
use crate::language::{ENGLISH, plain_words};

impl State {
    /// Whether it is itself a lock, an alarm system, a door or a gate.
    pub(super) fn is_a_way_in(&self) -> bool {
        match (self.domain(), self.class()) {
            // Not every integration gives its covers a class.
            ("cover", "") => self.is_called_a_way_in(&self.name()) == Some(true),
            ("cover", class) => ["garage", "gate", "door"].contains(&class),
            (domain, _) => ["lock", "alarm_control_panel"].contains(&domain),
        }
    }

    /// The last word that tells counts: "garage door light" is a light. Absent if none tells.
    fn is_called_a_way_in(&self, name: &str) -> Option<bool> {
        plain_words(name).iter().rev().find_map(|word| {
            let is_in = |set| ENGLISH.is(set, word);
            let tells = is_in("ways_in") || (is_in("garages") && self.class() != "outlet");
            (tells || is_in("not_ways_in")).then_some(tells)
        })
    }
}

impl House {
    /// Whether it is a way in, or by its names or its device a switch or a button that works one.
    fn works_a_way_in(&self, state: &State) -> bool {
        let id = &*state.entity_id;
        // These are judged by what they hold. Philips Hue's scenes hold only a brightness.
        let holds =
            ["entity_id", "brightness"].iter().any(|key| state.attributes.get(key).is_some());
        if state.is_a_way_in() || holds || ["cover", "script"].contains(&state.domain()) {
            return state.is_a_way_in();
        }
        let is_on_its_device = || {
            let Some(device) = self.device_of(id) else { return false };
            let mut parts = self.states.values();
            parts.any(|part| {
                (part.is_a_way_in() || part.class() == "garage_door")
                    && self.device_of(&part.entity_id) == Some(device)
            })
        };
        let by_name = self.names_of(state).iter().map(|name| state.is_called_a_way_in(name)).max();
        by_name.flatten().or_else(|| state.is_called_a_way_in(id)).unwrap_or_else(is_on_its_device)
    }

    fn among(&self, domain: Option<&str>, place: &Place) -> Vec<Reach> {
        let is_there = |id: &str| match place {
            Place::Area(area) => self.area_of(id) == Some(area),
            Place::Device(device) => self.device_of(id) == Some(device),
            Place::Anywhere => true,
        };
        let all = self.states.values().filter(|state| match domain {
            Some(domain) => state.domain() == domain,
            None => !state.domain().ends_with("sensor"),
        });
        let ids = all.map(|state| &state.entity_id).filter(|id| is_there(id));
        ids.cloned().map(Reach::Entity).collect()
    }
}

impl Link {
    /// Whether any of `states`, or anything that it holds or runs, could let someone in.
    pub async fn reaches_a_way_in(&self, states: &[State]) -> Result<bool> {
        let mut pending: Vec<Reach> =
            states.iter().map(|state| Reach::Entity(state.entity_id.clone())).collect();
        let mut seen = HashSet::new();
        while let Some(reach) = pending.pop() {
            match reach {
                Reach::Anything => return Ok(true),
                Reach::Among(domain, place) => {
                    pending.extend(self.house.borrow().among(domain.as_deref(), &place));
                }
                Reach::Entity(id) if seen.insert(id.clone()) => match self.behind(&id).await {
                    // It will not say.
                    Err(Trouble::Said(_)) => return Ok(true),
                    more => pending.extend(more?),
                },
                Reach::Entity(_) => {}
            }
        }
        Ok(false)
    }

    /// What working one entity goes on to work.
    async fn behind(&self, id: &str) -> Result<Vec<Reach>> {
        let domain = domain(id);
        if script::is_harmless(domain) {
            return Ok(vec![]);
        }
        let members = {
            let house = self.house.borrow();
            let state = house.states.get(id).filter(|state| !house.works_a_way_in(state));
            let Some(state) = state else { return Ok(vec![Reach::Anything]) };
            texts(&state.attributes["entity_id"])
        };
        match domain {
            "script" => {
                let found: Value =
                    self.ask(json!({"type": "script/config", "entity_id": id})).await?;
                Ok(script::reach(&found["config"]["sequence"]))
            }
            "input_boolean" => self.automated_with(id).await,
            "automation" => Ok(vec![Reach::Anything]),
            _ => Ok(members.into_iter().map(Reach::Entity).collect()),
        }
    }

    /// A toggle does nothing but set automations off, so it may work whatever those name.
    async fn automated_with(&self, toggle: &str) -> Result<Vec<Reach>> {
        let related = async |kind: &str, id: &str, wanted: &str| {
            let search = json!({"type": "search/related", "item_type": kind, "item_id": id});
            self.ask(search).await.map(|found: Value| texts(&found[wanted]))
        };
        let mut named = Vec::new();
        for automation in related("entity", toggle, "automation").await? {
            named.extend(related("automation", &automation, "entity").await?);
        }
        // The others are most likely its triggers and conditions.
        let acts = ["alarm_control_panel", "button", "cover", "lock", "scene", "script", "switch"];
        named.retain(|id| acts.contains(&domain(id)));
        Ok(named.into_iter().map(Reach::Entity).collect())
    }
}

fn domain(id: &str) -> &str {
    id.split('.').next().unwrap_or_default()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(Into::into).collect()
}
