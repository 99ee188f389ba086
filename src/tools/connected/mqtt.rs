//! The user's own tools, each of which publishes one MQTT message.

use serde_json::{Value, json};

use crate::config::connections::{MqttSettings, MqttTool};
use crate::connections::{Service, Trouble, mqtt};
use crate::say;
use crate::tools::{Arguments, Attempt, Context, Status, Tool, fail};

const LONGEST_VALUE: usize = 1000;

/// Like an extension's, each waits for a person until the user allows it.
pub fn own_tools(settings: &MqttSettings) -> Vec<Tool> {
    let tool = |own: &MqttTool| {
        let schema = match own.payload.contains("{value}") {
            true => {
                json!({"type": "object", "properties": {"value": {"type": "string"}}, "required": ["value"]})
            }
            false => json!({"type": "object"}),
        };
        let (name, shared) = (format!("mqtt.{}", own.name), own.clone());
        let run = move |arguments, context| publish(shared.clone(), arguments, context);
        Tool { quotes: false, ..Tool::foreign(name, own.purpose.clone(), schema, run) }
    };
    settings.tools.iter().map(tool).collect()
}

async fn publish(tool: MqttTool, arguments: Arguments, context: Context) -> Attempt {
    let settings = super::connected(Service::Mqtt, &context.settings.connections.mqtt)?;
    let value = arguments.get("value").unwrap_or(&Value::Null);
    let is_plain = (value.is_string() || value.is_number() || value.is_boolean())
        && value.to_string().len() <= LONGEST_VALUE;
    if tool.payload.contains("{value}") && !is_plain {
        return Err(fail(say!("mqtt-needs-value", bytes = LONGEST_VALUE)));
    }
    let payload = mqtt::payload(&tool.payload, value);
    let options = Service::Mqtt.attempt(mqtt::options(context.access(), settings)).await?;
    match Service::Mqtt.attempt(mqtt::publish(options, &tool.topic, &payload)).await {
        Err((service, Trouble::SLOW)) => Err((service, Trouble::Unanswered).into()),
        // What the device made of it cannot be seen.
        published => Ok(published.map(|()| Status::Unverified.saying(say!("mqtt-published")))?),
    }
}
