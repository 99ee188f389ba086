//! Turns a wish for one entity into an action, and the change that would show it was done.

use serde_json::{Value, json};

use super::State;

/// How much "turn up" changes a brightness, a position or a volume, in percent.
const STEP: f64 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    Power(bool),
    Open(bool),
    Lock(bool),
    Arm(bool),
    /// A scene or a script.
    Activate,
    /// A brightness, a position, a speed or a volume.
    Percent(f64),
    Degrees(f64),
    /// Degrees for a thermostat, and otherwise percent.
    Number(f64),
    /// One step up, or down.
    Step(bool),
    /// A CSS colour's name.
    Colour(String),
    Play(bool),
    /// To the next track, or the previous.
    Skip(bool),
}

type Check = Box<dyn Fn(&State) -> bool + Send + Sync>;

pub struct Order {
    /// As `domain.service`.
    pub action: String,
    pub data: Value,
    /// Whether a state shows that it was carried out.
    pub is_met: Check,
}

fn is(state: &'static str) -> Check {
    Box::new(move |now| now.is(state))
}

/// Devices round to steps of their own.
fn near(attribute: &'static str, wanted: f64, within: f64) -> Check {
    Box::new(move |now| now.number(attribute).is_some_and(|got| (got - wanted).abs() <= within))
}

fn differs(before: &State, attribute: &'static str) -> Check {
    let old = before.attributes[attribute].clone();
    Box::new(move |now| now.attributes[attribute] != old)
}

fn either<T>(which: bool, yes: T, no: T) -> T {
    if which { yes } else { no }
}

impl Wish {
    /// Whether it could let someone in, if its target is a way in.
    pub fn may_open(&self) -> bool {
        !matches!(self, Self::Open(false) | Self::Lock(true) | Self::Arm(true) | Self::Step(false))
    }

    /// Absent if this entity cannot do that.
    pub fn order(&self, now: &State) -> Option<Order> {
        let (domain, none) = (now.domain(), json!({}));
        let (service, mut data, is_met) = match (self, domain) {
            (Self::Power(true) | Self::Activate, "scene") => {
                // Its state is the time of its last use.
                let last = now.state.clone();
                ("turn_on", none, Box::new(move |now: &State| now.state != last) as Check)
            }
            (Self::Power(true) | Self::Activate, "script") => {
                ("turn_on", none, differs(now, "last_triggered"))
            }
            (
                &Self::Power(on),
                "light" | "switch" | "fan" | "input_boolean" | "humidifier" | "climate"
                | "media_player",
            ) => (either(on, "turn_on", "turn_off"), none, is(either(on, "on", "off"))),
            (&Self::Open(true), "cover") => {
                let is_open = |now: &State| {
                    now.is("open") && now.number("current_position").is_none_or(|at| at > 95.0)
                };
                ("open_cover", none, Box::new(is_open) as Check)
            }
            (&Self::Open(false), "cover") => ("close_cover", none, is("closed")),
            (&Self::Lock(lock), "lock") => {
                (either(lock, "lock", "unlock"), none, is(either(lock, "locked", "unlocked")))
            }
            (&Self::Arm(true), "alarm_control_panel") => ("alarm_arm_away", none, is("armed")),
            (&Self::Arm(false), "alarm_control_panel") => ("alarm_disarm", none, is("disarmed")),
            (&Self::Degrees(degrees) | &Self::Number(degrees), "climate") => (
                "set_temperature",
                json!({"temperature": degrees}),
                near("temperature", degrees, 0.5),
            ),
            (&Self::Percent(percent) | &Self::Number(percent), _) => level(now, percent)?,
            (&Self::Step(up), "climate") => {
                return Self::Degrees(now.number("temperature")? + either(up, 1.0, -1.0))
                    .order(now);
            }
            (&Self::Step(up), _) => {
                // Dimming does not put a light out.
                let least = either(domain == "light" && now.is("on"), 1.0, 0.0);
                let wanted = now.percent().unwrap_or(0.0) + either(up, STEP, -STEP);
                level(now, wanted.clamp(least, 100.0))?
            }
            (Self::Colour(name), "light") if now.has_colours() => {
                let (hue, saturation) = crate::language::household::colour(name)?;
                let shows = move |now: &State| {
                    let got = |index: usize| now.attributes["hs_color"][index].as_f64();
                    let apart = got(0).map(|got| 180.0 - ((got - hue).abs() - 180.0).abs());
                    let has_hue = saturation == 0.0 || apart.is_some_and(|apart| apart < 20.0);
                    has_hue && got(1).is_some_and(|got| (got - saturation).abs() < 25.0)
                };
                ("turn_on", json!({"hs_color": [hue, saturation]}), Box::new(shows) as Check)
            }
            (&Self::Play(true), "media_player") => ("media_play", none, is("playing")),
            (&Self::Play(false), "media_player") => ("media_pause", none, is("paused")),
            (&Self::Skip(forward), "media_player") => {
                let service = either(forward, "media_next_track", "media_previous_track");
                (service, none, differs(now, "media_title"))
            }
            _ => return None,
        };
        data["entity_id"] = now.entity_id.clone().into();
        Some(Order { action: format!("{domain}.{service}"), data, is_met })
    }
}

fn level(now: &State, percent: f64) -> Option<(&'static str, Value, Check)> {
    let percent = percent.round();
    let (service, data) = match now.domain() {
        "light" | "fan" if percent == 0.0 => return Some(("turn_off", json!({}), is("off"))),
        "light" if now.attributes["supported_color_modes"] != json!(["onoff"]) => {
            ("turn_on", json!({"brightness_pct": percent}))
        }
        "fan" => ("set_percentage", json!({"percentage": percent})),
        "cover" => ("set_cover_position", json!({"position": percent})),
        "media_player" => ("volume_set", json!({"volume_level": percent / 100.0})),
        _ => return None,
    };
    let within = now.number("percentage_step").unwrap_or(0.0).max(2.0);
    let is_met =
        move |now: &State| now.percent().is_some_and(|got| (got - percent).abs() <= within);
    Some((service, data, Box::new(is_met)))
}

impl State {
    /// Its brightness, speed, position or volume.
    pub fn percent(&self) -> Option<f64> {
        let (attribute, full) = match self.domain() {
            "light" => ("brightness", 255.0),
            "fan" => ("percentage", 100.0),
            "cover" => ("current_position", 100.0),
            "media_player" => ("volume_level", 1.0),
            _ => return None,
        };
        Some((self.number(attribute)? * 100.0 / full).round())
    }

    fn has_colours(&self) -> bool {
        let mut modes = self.attributes["supported_color_modes"].as_array().into_iter().flatten();
        modes.any(|mode| ["hs", "xy", "rgb", "rgbw", "rgbww"].iter().any(|own| mode == own))
    }

    /// What `scene.apply` needs to bring it back to this state.
    pub fn snapshot(&self) -> Value {
        let kept = [
            "brightness",
            "color_mode",
            "color_temp_kelvin",
            "hs_color",
            "rgb_color",
            "rgbw_color",
            "rgbww_color",
            "xy_color",
            "current_position",
            "percentage",
            "temperature",
            "volume_level",
        ];
        let kept = kept.map(|name| (name, self.attributes[name].clone())).into_iter();
        let state = [("state", self.state.clone().into())];
        kept.filter(|(_, value)| !value.is_null()).chain(state).collect()
    }
}
