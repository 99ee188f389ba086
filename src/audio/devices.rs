//! Finds microphones and speakers by name.
//!
//! Where a sound server runs they are the server's, reached through its ALSA plugin.

use std::process::{Command, Stdio};

use alsa::ctl::{Ctl, PcmDeviceIter};
use alsa::device_name::HintIter;
use alsa::{Card, Direction};
use serde::Serialize;
use serde_json::Value;

use super::pcm::DeviceError;

/// ALSA names that open a card itself.
const CARD_PREFIXES: [&str; 6] = ["hw", "plughw", "sysdefault", "front", "dmix", "dsnoop"];

/// A microphone or speaker.
#[derive(Debug, Serialize)]
pub struct Device {
    /// What its maker or the sound server calls it.
    pub name: String,
    /// What ALSA opens it by. It holds no card number, so it survives replugging.
    pub alsa: String,
    /// What the sound server's own tools know it by, for as long as it is plugged in.
    #[serde(skip)]
    pub handle: String,
    /// How many channels the sound server says that it gives.
    #[serde(skip)]
    pub channels: Option<usize>,
}

/// A sound server that owns the cards.
#[derive(Clone, Copy, PartialEq)]
pub struct Server {
    /// Its name for people.
    pub name: &'static str,
    /// The Debian package with its ALSA plugin.
    pub package: &'static str,
    plugin: &'static str,
}

pub(super) const PIPEWIRE: Server =
    Server { name: "PipeWire", package: "pipewire-alsa", plugin: "pipewire" };
const PULSEAUDIO: Server =
    Server { name: "PulseAudio", package: "libasound2-plugins", plugin: "pulse" };

impl Server {
    /// Whether ALSA programs can reach it.
    pub fn has_plugin(self) -> bool {
        HintIter::new_str(None, "pcm")
            .is_ok_and(|mut hints| hints.any(|hint| hint.name.as_deref() == Some(self.plugin)))
    }
}

/// The sound server, if one runs, and the devices that can be chosen.
pub fn list(direction: Direction) -> (Option<Server>, Vec<Device>) {
    let served = pipewire(direction).map(|found| (PIPEWIRE, found));
    match served.or_else(|| pulseaudio(direction).map(|found| (PULSEAUDIO, found))) {
        Some((server, devices)) => (Some(server), devices),
        None => (
            None,
            alsa::card::Iter::new()
                .flatten()
                .flat_map(|card| on_card(card, direction))
                .flatten()
                .collect(),
        ),
    }
}

/// The ALSA name for a setting, which is part of a device's name or is already an ALSA name.
pub fn alsa_name(setting: &str, direction: Direction) -> Result<String, DeviceError> {
    if setting == "default" {
        return Ok(setting.into());
    }
    let (server, devices) = list(direction);
    choose(setting, server, &devices)
}

pub(super) fn choose(
    setting: &str,
    server: Option<Server>,
    devices: &[Device],
) -> Result<String, DeviceError> {
    let wanted = setting.to_lowercase();
    let exact = devices.iter().find(|device| device.name.to_lowercase() == wanted);
    let partial: Vec<&Device> =
        devices.iter().filter(|device| device.name.to_lowercase().contains(&wanted)).collect();
    let opens_a_card = CARD_PREFIXES.contains(&setting.split(':').next().unwrap_or_default());
    match (exact, &partial[..], server) {
        (Some(device), ..) | (None, &[device], _) => Ok(device.alsa.clone()),
        (None, [], Some(server)) if opens_a_card => Err(DeviceError::Managed(server.name)),
        (None, [], _) => Ok(setting.into()),
        _ => Err(DeviceError::Ambiguous(
            partial.iter().map(|device| &*device.name).collect::<Vec<_>>().join("; "),
        )),
    }
}

/// Absent if PipeWire is not running, or carries only video.
fn pipewire(direction: Direction) -> Option<Vec<Device>> {
    let objects = json_from("pw-dump", &["--no-colors"])?;
    let property =
        |node: &Value, name: &str| Some(node["info"]["props"][name].as_str()?.to_owned());
    let is = |node: &Value, class| {
        property(node, "media.class").is_some_and(|own| own.starts_with(class))
    };
    let audio: Vec<&Value> = objects.iter().filter(|node| is(node, "Audio/")).collect();
    let wanted = if direction == Direction::Capture { "Audio/Source" } else { "Audio/Sink" };
    let device = |node: &&Value| {
        let id = property(node, "node.name").filter(|_| is(node, wanted))?;
        Some(Device {
            alsa: format!("pipewire:NODE=\"{id}\""),
            name: property(node, "node.description").unwrap_or(id),
            handle: node["id"].to_string(),
            channels: node["info"]["n-output-ports"]
                .as_u64()
                .filter(|&count| count > 0)
                .map(|count| count as usize),
        })
    };
    (!audio.is_empty()).then(|| audio.iter().filter_map(device).collect())
}

fn pulseaudio(direction: Direction) -> Option<Vec<Device>> {
    let kind = if direction == Direction::Capture { "sources" } else { "sinks" };
    let device = |entry: &Value| {
        let id = entry["name"].as_str().filter(|id| !id.ends_with(".monitor"))?;
        Some(Device {
            name: entry["description"].as_str().unwrap_or(id).into(),
            alsa: format!("pulse:DEVICE=\"{id}\""),
            handle: id.into(),
            channels: entry["channel_map"].as_str().map(|map| map.split(',').count()),
        })
    };
    Some(json_from("pactl", &["--format=json", "list", kind])?.iter().filter_map(device).collect())
}

fn on_card(card: Card, direction: Direction) -> alsa::Result<Vec<Device>> {
    let control = Ctl::from_card(&card, false)?;
    let about = control.card_info()?;
    let (id, name) = (about.get_id()?, about.get_name()?);
    let device = |number: u32| {
        let stream = control.pcm_info(number, 0, direction).ok()?;
        let suffix = if number == 0 {
            String::new()
        } else {
            format!(", {} {number}", stream.get_name().ok()?)
        };
        let alsa = format!("hw:CARD={id},DEV={number}");
        Some(Device {
            name: format!("{name}{suffix}"),
            alsa,
            handle: String::new(),
            channels: None,
        })
    };
    Ok(PcmDeviceIter::new(&control).flatten().filter_map(device).collect())
}

/// The first JSON array that a program prints; `pw-dump` adds more if the graph changes meanwhile.
fn json_from(program: &str, arguments: &[&str]) -> Option<Vec<Value>> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok()?;
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().next()?.ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose_from_three(setting: &str, server: Option<Server>) -> Result<String, DeviceError> {
        let devices = ["USB Mic", "USB Mic 2", "Built-in Audio"].map(|name| Device {
            name: name.into(),
            alsa: format!("<{name}>"),
            handle: String::new(),
            channels: None,
        });
        choose(setting, server, &devices)
    }

    #[test]
    fn a_whole_name_beats_a_part_and_a_part_must_be_unique() {
        assert_eq!(choose_from_three("usb mic", None).unwrap(), "<USB Mic>");
        assert_eq!(choose_from_three("built", None).unwrap(), "<Built-in Audio>");
        std::assert_matches!(choose_from_three("USB", None), Err(DeviceError::Ambiguous(_)));
    }

    #[test]
    fn a_card_is_never_taken_from_a_sound_server() {
        assert_eq!(choose_from_three("hw:1,0", None).unwrap(), "hw:1,0");
        std::assert_matches!(
            choose_from_three("hw:1,0", Some(PIPEWIRE)),
            Err(DeviceError::Managed(_))
        );
    }
}
