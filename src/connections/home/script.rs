//! Reads a Home Assistant script for what it may act on.
//!
//! Home Assistant's own search would do, but it passes over loops and templates, and cannot tell
//! locking a door from unlocking it.

use serde_json::Value;

/// The domains whose actions let nobody in.
const HARMLESS: [&str; 28] = [
    "assist_satellite",
    "calendar",
    "camera",
    "climate",
    "counter",
    "fan",
    "hue",
    "humidifier",
    "input_datetime",
    "input_number",
    "input_select",
    "input_text",
    "light",
    "logbook",
    "media_player",
    "music_assistant",
    "notify",
    "persistent_notification",
    "remote",
    "siren",
    "sonos",
    "system_log",
    "timer",
    "todo",
    "tts",
    "vacuum",
    "water_heater",
    "weather",
];
/// The domains in which it depends on the entity.
const BY_ENTITY: [&str; 11] = [
    "alarm_control_panel",
    "button",
    "cover",
    "group",
    "input_boolean",
    "lock",
    "number",
    "scene",
    "script",
    "select",
    "switch",
];
/// The keys under which a step holds other steps.
const NESTS: [&str; 7] = ["sequence", "choose", "default", "then", "else", "repeat", "parallel"];
/// The keys of steps that act on nothing.
const IDLE: [&str; 10] = [
    "and",
    "condition",
    "delay",
    "not",
    "or",
    "set_conversation_response",
    "stop",
    "variables",
    "wait_for_trigger",
    "wait_template",
];

/// What a step may open.
#[derive(Debug, PartialEq)]
pub enum Reach {
    Entity(String),
    /// The entities of a domain, or of any, in a place.
    Among(Option<String>, Place),
    /// There is no telling, as with a web request.
    Anything,
}

#[derive(Debug, PartialEq)]
pub enum Place {
    Area(String),
    Device(String),
    Anywhere,
}

pub fn is_harmless(domain: &str) -> bool {
    HARMLESS.contains(&domain)
}

/// What a script, a step or a list of steps may open.
pub fn reach(step: &Value) -> Vec<Reach> {
    if let Value::Array(steps) = step {
        return steps.iter().flat_map(reach).collect();
    }
    let text = |key: &str| step[key].as_str();
    let nested: Vec<&Value> = NESTS.iter().filter_map(|key| step.get(key)).collect();
    if let Some(action) = text("action").or(text("service")) {
        let (domain, service) = action.split_once('.').unwrap_or_default();
        call(domain, service, || targets(step, domain))
    } else if step.get("condition").is_some() {
        vec![]
    } else if let (Some(device), Some(domain)) = (text("device_id"), text("domain")) {
        let own = || vec![Reach::Among(Some(domain.into()), Place::Device(device.into()))];
        call(domain, text("type").unwrap_or_default(), own)
    } else if let Some(scene) = text("scene") {
        vec![Reach::Entity(scene.into())]
    } else if !nested.is_empty() {
        nested.into_iter().flat_map(reach).collect()
    } else if IDLE.iter().any(|key| step.get(key).is_some()) {
        vec![]
    } else {
        vec![Reach::Anything]
    }
}

/// A device's own actions have shorter names for the same services.
fn call(domain: &str, service: &str, targets: impl Fn() -> Vec<Reach>) -> Vec<Reach> {
    let is_a_switching = ["turn_on", "turn_off", "toggle"].contains(&service);
    match (domain, service) {
        // A radio remote can stand in for a garage's.
        ("remote", "send_command") => vec![Reach::Anything],
        _ if is_harmless(domain) || domain == "mobile_app" => vec![],
        _ if service.contains('{') => vec![Reach::Anything],
        ("lock", "lock") | ("cover", "close_cover" | "close") | ("scene", "create") => vec![],
        ("alarm_control_panel", _) if service.trim_start_matches("alarm_").starts_with("arm_") => {
            vec![]
        }
        ("script", name) if !is_a_switching => vec![Reach::Entity(format!("script.{name}"))],
        ("homeassistant", _) if is_a_switching => targets(),
        _ if BY_ENTITY.contains(&domain) => targets(),
        _ => vec![Reach::Anything],
    }
}

fn targets(step: &Value, domain: &str) -> Vec<Reach> {
    let among = |place| Reach::Among((domain != "homeassistant").then(|| domain.into()), place);
    let mut all = Vec::new();
    for fields in [step, &step["target"], &step["data"], &step["data_template"]] {
        // A template may stand for all the fields.
        all.extend(fields.is_string().then(|| among(Place::Anywhere)));
        for key in ["entity_id", "area_id", "device_id", "floor_id", "label_id"] {
            let Some(given) = fields.get(key) else { continue };
            let ids = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
            let ids = ids.iter().flat_map(|ids| ids.as_str().unwrap_or("all").split(','));
            all.extend(ids.map(str::trim).map(|id| match key {
                _ if id.contains(['{', '}']) => among(Place::Anywhere),
                "entity_id" if id.contains('.') => Reach::Entity(id.to_lowercase()),
                "area_id" => among(Place::Area(id.into())),
                "device_id" => among(Place::Device(id.into())),
                _ => among(Place::Anywhere),
            }));
        }
    }
    // Such as `scene.apply`, which names its entities in a way of its own.
    if all.is_empty() { vec![Reach::Anything] } else { all }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_step_reaches_all_that_it_might_open() {
        let on_device = |domain, kind| json!({"device_id": "d", "domain": domain, "type": kind});
        let locks = |place| Some(Reach::Among(Some("lock".into()), place));
        for (step, expected) in [
            (on_device("lock", "unlock"), locks(Place::Device("d".into()))),
            (on_device("lock", "lock"), None),
            (on_device("alarm_control_panel", "arm_night"), None),
            (json!({"action": "lock.open", "target": "{{ all }}"}), locks(Place::Anywhere)),
            (json!({"action": "lock.open", "target": {"label_id": "a"}}), locks(Place::Anywhere)),
            (json!({"action": "lock.{{ how }}", "entity_id": "lock.a"}), Some(Reach::Anything)),
            (json!({"action": "remote.send_command"}), Some(Reach::Anything)),
            (json!({"action": "scene.apply"}), Some(Reach::Anything)),
            (json!({"event": "open"}), Some(Reach::Anything)),
            (Value::Null, Some(Reach::Anything)),
        ] {
            assert_eq!(reach(&step), Vec::from_iter(expected), "{step}");
        }
    }
}
