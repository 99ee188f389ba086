//! An MQTT broker: how to reach it, and the topics that describe Jarvis there.

use std::time::Duration;

use rumqttc::{
    AsyncClient, ConnectReturnCode, ConnectionError, Event, MqttOptions, Packet, QoS, StateError,
    TlsConfiguration, Transport,
};
use serde_json::{Value, json};

use super::dav::unique_id;
use super::{Access, Result, Service, Trouble, transport};
use crate::config::connections::MqttSettings;
use crate::web::Failure;

const KEEP_ALIVE: Duration = Duration::from_secs(60);
const LARGEST_PACKET: usize = 1 << 20;
/// The kinds of event that Jarvis publishes.
const EVENTS: [&str; 3] = ["woke", "reply", "ringing"];

/// The options of a new client.
pub async fn options(access: &Access, settings: &MqttSettings) -> Result<MqttOptions> {
    let url = transport::url(&settings.url)?;
    let is_encrypted = url.scheme() == "mqtts";
    let port = url.port().unwrap_or(if is_encrypted { 8883 } else { 1883 });
    let id = format!("jarvis{}", &unique_id()[..16]);
    let mut options = MqttOptions::new(id, url.host_str().unwrap_or_default(), port);
    options.set_keep_alive(KEEP_ALIVE).set_max_packet_size(LARGEST_PACKET, LARGEST_PACKET);
    if is_encrypted {
        options.set_transport(Transport::Tls(TlsConfiguration::Rustls(transport::tls()?)));
    }
    if !settings.user.is_empty() {
        options.set_credentials(&settings.user, access.key(&Service::Mqtt.key()).await?);
    }
    Ok(options)
}

/// Returns once the broker has taken the message. A connection of its own ends with the call, so
/// nothing is queued to go out later.
pub async fn publish(options: MqttOptions, topic: &str, payload: &str) -> Result<()> {
    let ((client, mut events), mut is_out) = (AsyncClient::new(options, 2), false);
    client.try_publish(topic, QoS::AtLeastOnce, false, payload).map_err(|_| Trouble::UNREADABLE)?;
    loop {
        match events.poll().await {
            Ok(Event::Incoming(Packet::PubAck(_))) => return Ok(()),
            Ok(Event::Outgoing(_)) => is_out = true,
            Ok(Event::Incoming(_)) => {}
            Err(_) if is_out => return Err(Trouble::Unanswered),
            Err(error) => return Err(error.into()),
        }
    }
}

/// One of this Jarvis's own topics.
pub fn topic(settings: &MqttSettings, leaf: &str) -> String {
    format!("jarvis/{}/{leaf}", settings.name)
}

/// Whether a message to `topic` is one that `filter` asks for.
pub fn is_wanted(topic: &str, filter: &str) -> bool {
    // The library matches no topic that opens with `$`, and panics at one that opens beyond ASCII.
    let is_hidden = topic.starts_with('$') && !filter.starts_with('$');
    !is_hidden && rumqttc::matches(&format!("/{topic}"), &format!("/{filter}"))
}

/// The topics and messages from which Home Assistant makes a device.
pub fn discovery(settings: &MqttSettings) -> [(String, Value); 3] {
    let id = format!("jarvis_{}", settings.name);
    let entity = |component: &str, leaf: &str, mut config: Value| {
        config["name"] = crate::language::wording::capitalised(leaf).into();
        config["unique_id"] = format!("{id}_{leaf}").into();
        config["state_topic"] = topic(settings, leaf).into();
        config["availability_topic"] = topic(settings, "availability").into();
        config["device"] = json!({
            "identifiers": [id],
            "name": format!("Jarvis {}", settings.name),
            "sw_version": env!("CARGO_PKG_VERSION"),
        });
        (format!("homeassistant/{component}/{id}/{leaf}/config"), config)
    };
    [
        entity("sensor", "state", json!({})),
        entity("binary_sensor", "muted", json!({"payload_on": "true", "payload_off": "false"})),
        entity("event", "event", json!({"event_types": EVENTS})),
    ]
}

/// `template` with `value` in it. In JSON, the value cannot leave its string or add a field.
pub fn payload(template: &str, value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
    if template == "{value}" || !template.trim_start().starts_with(['{', '[']) {
        return template.replace("{value}", &text);
    }
    let quoted = Value::from(text).to_string();
    let (mut filled, mut is_in_string) = (String::new(), false);
    for (index, piece) in template.split("{value}").enumerate() {
        match (index, is_in_string) {
            (0, _) => {}
            (_, true) => filled += &quoted[1..quoted.len() - 1],
            (_, false) => filled += &value.to_string(),
        }
        is_in_string ^= piece.replace(r"\\", "").replace(r#"\""#, "").matches('"').count() % 2 == 1;
        filled += piece;
    }
    filled
}

impl From<ConnectionError> for Trouble {
    fn from(error: ConnectionError) -> Self {
        use ConnectReturnCode::{BadUserNamePassword, NotAuthorized};
        match error {
            ConnectionError::ConnectionRefused(BadUserNamePassword | NotAuthorized) => Self::Denied,
            ConnectionError::NetworkTimeout | ConnectionError::FlushTimeout => Self::SLOW,
            ConnectionError::Tls(_) => Self::Insecure,
            ConnectionError::MqttState(StateError::Deserialization(
                rumqttc::Error::PayloadSizeLimitExceeded(_),
            )) => Failure::TooLarge.into(),
            _ => Self::UNREACHABLE,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_value_stays_a_value_in_json(text in r#"([",:{}\\a-z\n]|\{value\}){0,12}"#) {
            let filled = payload(r#"{"said": "\"{value}!", "bare": {value}}"#, &text.clone().into());
            let expected = json!({"said": format!("\"{text}!"), "bare": text});
            prop_assert_eq!(serde_json::from_str::<Value>(&filled).unwrap(), expected);
        }
    }
}
