//! One WebSocket connection, and the copy of the house that it keeps up to date.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{broadcast, mpsc, oneshot, watch};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::house::{Device, House, Registry, State};
use crate::connections::transport::{self, PATIENCE, Stream};
use crate::connections::{Result, Trouble};

/// After this much silence the server is asked whether it is there.
const SILENCE: Duration = Duration::from_secs(60);
const EVENTS: [&str; 4] = [
    "state_changed",
    "area_registry_updated",
    "device_registry_updated",
    "entity_registry_updated",
];

type Socket = WebSocketStream<Stream>;
type Command = (Value, oneshot::Sender<Result<Value>>);

/// Dropping it closes the connection.
pub struct Link {
    commands: mpsc::UnboundedSender<Command>,
    pub house: watch::Sender<House>,
}

impl Link {
    pub async fn open(url: &str, token: &str, changes: broadcast::Sender<State>) -> Result<Self> {
        let socket = timeout(PATIENCE, log_in(url, token)).await??;
        let (commands, queue) = mpsc::unbounded_channel();
        let link = Self { commands, house: watch::Sender::default() };
        tokio::spawn(pump(socket, queue, link.house.clone(), changes));
        for event in EVENTS {
            link.ask::<Value>(json!({"type": "subscribe_events", "event_type": event})).await?;
        }
        let states: Vec<State> = link.ask(json!({"type": "get_states"})).await?;
        link.house.send_modify(|house| {
            // An event that has come meanwhile is at least as new.
            for state in states {
                house.states.entry(state.entity_id.clone()).or_insert(state);
            }
        });
        link.read_registry().await.map(|()| link)
    }

    pub fn is_open(&self) -> bool {
        !self.commands.is_closed()
    }

    pub async fn closed(&self) {
        self.commands.closed().await;
    }

    /// Learns each entity's room and other names.
    pub async fn read_registry(&self) -> Result<()> {
        self.house.send_modify(|house| house.is_stale = false);
        let ids: Vec<String> = self.house.borrow().states.keys().cloned().collect();
        let (areas, devices, entities): (_, Vec<Device>, _) = tokio::try_join!(
            self.ask(json!({"type": "config/area_registry/list"})),
            self.ask(json!({"type": "config/device_registry/list"})),
            self.ask(json!({"type": "config/entity_registry/get_entries", "entity_ids": ids})),
        )?;
        let devices = devices.into_iter().map(|device| (device.id, device.area_id)).collect();
        self.house.send_modify(|house| house.registry = Registry { areas, devices, entities });
        Ok(())
    }

    pub async fn ask<T: DeserializeOwned>(&self, command: Value) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        self.commands.send((command, answer)).map_err(|_| Trouble::UNREACHABLE)?;
        let result = timeout(PATIENCE, answered).await?.map_err(|_| Trouble::UNREACHABLE)??;
        Ok(serde_json::from_value(result)?)
    }

    /// Calls `domain.service`. What came of it shows only in the states.
    pub async fn call(&self, action: &str, data: Value) -> Result<()> {
        let (domain, service) = action.split_once('.').expect("an action has a domain");
        let command = json!({"type": "call_service", "domain": domain, "service": service, "service_data": data});
        match self.ask::<Value>(command).await {
            Err(Trouble::Failure(_)) => Err(Trouble::Unanswered),
            other => other.map(drop),
        }
    }
}

async fn log_in(address: &str, token: &str) -> Result<Socket> {
    let url = transport::below(address, "api/websocket")?;
    let mut stream = transport::connect(&url, 80).await?;
    if url.scheme() == "https" {
        stream = transport::encrypt(stream, &url).await?;
    }
    let opening = tokio_tungstenite::client_async(url.as_str().replacen("http", "ws", 1), stream);
    let (mut socket, _) = opening.await.map_err(|_| Trouble::UNREADABLE)?;
    receive(&mut socket).await?;
    send(&mut socket, json!({"type": "auth", "access_token": token})).await?;
    let is_in = receive(&mut socket).await?["type"] == "auth_ok";
    if is_in { Ok(socket) } else { Err(Trouble::Denied) }
}

async fn send(socket: &mut Socket, message: Value) -> Result<()> {
    socket.send(Message::text(message.to_string())).await.map_err(|_| Trouble::UNREACHABLE)
}

async fn receive(socket: &mut Socket) -> Result<Value> {
    while let Some(Ok(message)) = socket.next().await {
        if let Message::Text(text) = message {
            return Ok(serde_json::from_str(&text)?);
        }
    }
    Err(Trouble::UNREACHABLE)
}

/// Carries commands out, and answers and events in, until either end has gone.
async fn pump(
    mut socket: Socket,
    mut queue: mpsc::UnboundedReceiver<Command>,
    house: watch::Sender<House>,
    changes: broadcast::Sender<State>,
) -> Result<()> {
    let (mut waiting, mut last_id) = (HashMap::<u64, oneshot::Sender<_>>::new(), 0);
    // Whether the server owes a sign of life.
    let mut is_owed = false;
    loop {
        let patience = if is_owed { 2 * PATIENCE } else { SILENCE };
        let (mut command, answer) = tokio::select! {
            command = queue.recv() => command.ok_or(Trouble::Off)?,
            message = timeout(patience, receive(&mut socket)) => match message {
                Err(_) if is_owed => return Err(Trouble::SLOW),
                Err(_) => (json!({"type": "ping"}), oneshot::channel().0),
                Ok(message) => {
                    let mut message = message?;
                    is_owed = false;
                    if message["type"] == "event" {
                        follow(message["event"].take(), &house, &changes);
                        // Or a burst of changes would push the first out before routines saw them.
                        tokio::task::yield_now().await;
                    } else if let Some(answer) = message["id"].as_u64().and_then(|id| waiting.remove(&id)) {
                        answer.send(result(message)).ok();
                    }
                    continue;
                }
            },
        };
        (last_id, is_owed) = (last_id + 1, true);
        command["id"] = last_id.into();
        waiting.insert(last_id, answer);
        send(&mut socket, command).await?;
    }
}

fn result(mut message: Value) -> Result<Value> {
    match message["error"]["message"].as_str() {
        Some(reason) => Err(Trouble::Said(reason.into())),
        None => Ok(message["result"].take()),
    }
}

fn follow(mut event: Value, house: &watch::Sender<House>, changes: &broadcast::Sender<State>) {
    house.send_modify(|house| {
        if event["event_type"] != "state_changed" {
            return house.is_stale = true;
        }
        let id = event["data"]["entity_id"].as_str().unwrap_or_default().to_owned();
        let new = serde_json::from_value::<State>(event["data"]["new_state"].take()).ok();
        let old = house.states.remove(&id);
        house.is_stale |= old.as_ref().map(State::name) != new.as_ref().map(State::name);
        if let Some(new) = new {
            // Coming back after a restart is no change in the house.
            if old.is_some_and(|old| old.is_known() && old.state != new.state) {
                changes.send(new.clone()).ok();
            }
            house.states.insert(id, new);
        }
    });
}
