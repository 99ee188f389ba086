//! Publishes Jarvis's state and events, and listens on the topics that routines wait for.
//!
//! No word that the user or Jarvis says is published.

use std::collections::BTreeSet;
use std::time::Instant;

use rumqttc::{AsyncClient, Event as Traffic, EventLoop, LastWill, Packet, QoS};
use serde_json::json;
use tokio::sync::mpsc;

use super::{Backoff, Firings, RETRIES, awaited};
use crate::config::connections::MqttSettings;
use crate::connections::{Result, Service, Trouble, mqtt};
use crate::conversation::State;
use crate::frontend::{Assistant, Notice};
use crate::routines::Event;
use crate::store::changed;
use crate::tools::own_tools;

const QUEUE: usize = 64;

pub async fn keep(assistant: &Assistant, settings: Option<MqttSettings>) {
    assistant.gate.define(settings.iter().flat_map(own_tools).collect());
    let Some(settings) = settings else { return };
    let mut backoff = Backoff::new(Service::Mqtt, assistant);
    loop {
        let began = Instant::now();
        let Err(trouble) = session(assistant, &settings).await;
        // A retained message that is too large ends every session as soon as it begins.
        if began.elapsed() > RETRIES.end {
            backoff.succeeded();
        }
        backoff.failed(trouble).await;
    }
}

async fn session(assistant: &Assistant, settings: &MqttSettings) -> Result<!> {
    let mut options = mqtt::options(&assistant.world.connections.access, settings).await?;
    let availability = mqtt::topic(settings, "availability");
    options.set_last_will(LastWill::new(availability, "offline", QoS::AtLeastOnce, true));
    let (client, mut traffic) = AsyncClient::new(options, QUEUE);
    // The first packet is the broker's welcome.
    traffic.poll().await?;
    tokio::select! {
        ended = listen(assistant, &mut traffic) => ended,
        _ = speak(assistant, settings, &client, assistant.world.routines.watch()) => Err(Trouble::UNREACHABLE),
    }
}

async fn listen(assistant: &Assistant, traffic: &mut EventLoop) -> Result<!> {
    let mut firings = Firings::default();
    loop {
        // A retained message is old news, and would come again at each start.
        if let Traffic::Incoming(Packet::Publish(message)) = traffic.poll().await?
            && !message.retain
        {
            firings.fire(assistant, |event| {
                matches!(event, Event::Message { topic, payload }
                    if mqtt::is_wanted(&message.topic, topic)
                        && payload.as_ref().is_none_or(|own| own.as_bytes().eq_ignore_ascii_case(message.payload.trim_ascii())))
            });
        }
    }
}

async fn speak(
    assistant: &Assistant,
    settings: &MqttSettings,
    client: &AsyncClient,
    mut routines: mpsc::UnboundedReceiver<crate::store::Id>,
) -> anyhow::Result<()> {
    let publish = async |leaf: &str, is_kept: bool, payload: String| {
        client.publish(mqtt::topic(settings, leaf), QoS::AtLeastOnce, is_kept, payload).await
    };
    for (topic, config) in mqtt::discovery(settings) {
        client.publish(topic, QoS::AtLeastOnce, true, config.to_string()).await?;
    }
    let (mut snapshot, mut notices) = (assistant.snapshot.clone(), assistant.notices.subscribe());
    let (mut topics, mut shown) = (BTreeSet::new(), None);
    subscribe(assistant, client, &mut topics).await?;
    publish("availability", true, "online".into()).await?;
    snapshot.mark_changed();
    loop {
        let event = tokio::select! {
            () = changed(&mut routines) => {
                subscribe(assistant, client, &mut topics).await?;
                continue;
            }
            change = snapshot.changed() => {
                change?;
                let (state, muted) = { let now = snapshot.borrow(); (now.state, now.muted) };
                let before = shown.replace((state, muted));
                if before != shown {
                    publish("state", true, state.name().into()).await?;
                    publish("muted", true, muted.to_string()).await?;
                }
                if state != State::Ringing || before.is_some_and(|(old, _)| old == state) {
                    continue;
                }
                json!({"event_type": "ringing"})
            }
            notice = notices.recv() => match notice {
                Ok(Notice::Woke) => json!({"event_type": "woke"}),
                Ok(Notice::Reply(reply)) => {
                    json!({"event_type": "reply", "command": reply.command, "outcome": reply.outcome.status.name()})
                }
                _ => continue,
            },
        };
        publish("event", false, event.to_string()).await?;
    }
}

/// Makes `topics` those that the routines wait for.
async fn subscribe(
    assistant: &Assistant,
    client: &AsyncClient,
    topics: &mut BTreeSet<String>,
) -> anyhow::Result<()> {
    let topic =
        |(_, event)| if let Event::Message { topic, .. } = event { Some(topic) } else { None };
    let wanted: BTreeSet<String> = awaited(assistant).into_iter().filter_map(topic).collect();
    for topic in wanted.difference(topics) {
        client.subscribe(topic, QoS::AtMostOnce).await?;
    }
    for topic in topics.difference(&wanted) {
        client.unsubscribe(topic).await?;
    }
    *topics = wanted;
    Ok(())
}
