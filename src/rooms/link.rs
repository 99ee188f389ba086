//! A room's client of its hub's HTTP API.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use eventsource_stream::{Event, Eventsource};
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use reqwest::{RequestBuilder, Response};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::{HEARTBEAT, Order, Report, pinned};
use crate::config::network::RoomSettings;
use crate::engines;

/// The name that the room's token is kept under.
pub const TOKEN: &str = "hub";
const CONNECTING: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(10);
/// A model may think for this long between two pieces of its answer.
const THINKING: Duration = Duration::from_mins(2);
/// After this a room answers the wake word by itself.
const VERDICT: Duration = Duration::from_secs(1);

/// The way to a hub, and what the room knows of its conversation there.
pub struct Link {
    client: reqwest::Client,
    address: String,
    token: String,
    there: AtomicBool,
    /// Whether the last thing done was done at the hub, which is then where "undo" goes.
    pub acted_last: AtomicBool,
    /// Whether its last reply was cut off, so that a "yes" cannot be an answer to it.
    pub was_cut_off: AtomicBool,
}

/// What became of a request.
pub enum Relayed {
    /// The hub answered.
    Answered(Report),
    /// It surely never got there.
    Unsent,
    /// It may have been carried out.
    Lost,
}

impl Link {
    /// Connects to nothing yet.
    pub fn new(settings: &RoomSettings, token: String) -> Result<Self> {
        let client = (reqwest::Client::builder().no_proxy().connect_timeout(CONNECTING))
            .redirect(reqwest::redirect::Policy::none())
            .tls_backend_preconfigured(pinned::config(&settings.fingerprint)?)
            // Only on a new connection does a failure show that nothing was sent.
            .pool_max_idle_per_host(0);
        let (address, (there, acted_last, was_cut_off)) =
            (settings.hub.trim_end_matches('/').into(), Default::default());
        Ok(Self { client: client.build()?, address, token, there, acted_last, was_cut_off })
    }

    /// Whether the hub was there at the last sign.
    pub fn is_there(&self) -> bool {
        self.there.load(SeqCst)
    }

    /// Sets that.
    pub fn set_there(&self, there: bool) {
        self.there.store(there, SeqCst);
    }

    /// Trades a pairing code for a token.
    pub async fn pair(&self, code: &str, name: &str) -> Result<String> {
        let answer = self.post("pair", &json!({"code": code, "name": name})).await?;
        Ok(answer["token"].as_str().context("it gave no token")?.into())
    }

    /// Posts `body` to a path under `/api/`, and returns the answer.
    pub async fn post(&self, path: &str, body: &impl Serialize) -> Result<Value> {
        let response = send(self.request(path, body).timeout(PATIENCE)).await?;
        Ok(serde_json::from_slice(&engines::body(response, 1 << 20).await?)?)
    }

    fn request(&self, path: &str, body: &impl Serialize) -> RequestBuilder {
        self.client.post(format!("{}/api/{path}", self.address)).bearer_auth(&self.token).json(body)
    }

    /// Whether this room, which has just heard the wake word with this `power`, is to answer.
    pub async fn claim(&self, power: f32) -> bool {
        let verdict = timeout(VERDICT, self.post("room/claim", &json!({"power": power}))).await;
        !matches!(verdict, Ok(Ok(verdict)) if verdict["answer"] == false)
    }

    /// Joins the hub. Each item is an order with its number, or nothing for a heartbeat.
    pub async fn join(&self) -> Result<BoxStream<'static, Result<Option<(u64, Order)>>>> {
        let events = events(self.request("room/join", &json!({})), HEARTBEAT * 5 / 2).await?;
        let read =
            |event: Event| (event.event == "order").then(|| serde_json::from_str(&event.data));
        Ok(events.map(move |event| Ok(read(event?).transpose()?)).boxed())
    }

    /// Has the hub take a turn. `words` gets each piece of a model's answer as it comes.
    pub async fn relay(&self, text: &str, mut words: impl FnMut(String)) -> Relayed {
        let turn = async {
            let mut events = events(self.request("chat", &json!({"text": text})), THINKING).await?;
            while let Some(Event { event, data, .. }) = events.try_next().await? {
                let data: Value = serde_json::from_str(&data)?;
                match (&*event, data["text"].as_str()) {
                    ("words", Some(piece)) => words(piece.replace('\0', "")),
                    ("reply", _) => return Ok(serde_json::from_value(data)?),
                    _ => {}
                }
            }
            bail!("it hung up")
        };
        let gone = async {
            while self.is_there() {
                tokio::time::sleep(HEARTBEAT / 4).await;
            }
        };
        let was_unsent = |error: &anyhow::Error| {
            error.is::<Refused>() || error.downcast_ref().is_some_and(reqwest::Error::is_connect)
        };
        tokio::select! {
            turn = turn => match turn {
                Ok(report) => Relayed::Answered(report),
                Err(error) if was_unsent(&error) => Relayed::Unsent,
                Err(_) => Relayed::Lost,
            },
            // Not before a connection can have failed, which is the surer sign.
            _ = futures_util::future::join(gone, tokio::time::sleep(CONNECTING * 2)) => Relayed::Lost,
        }
    }
}

/// The hub's own reason for doing nothing.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refused(String);

async fn send(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await.map_err(reqwest::Error::without_url)?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let body: Value =
        serde_json::from_slice(&engines::body(response, 1 << 16).await?).unwrap_or_default();
    Err(Refused(body["error"].as_str().map_or(status.to_string(), String::from)).into())
}

/// The events that answer `request`, each of which must come within `patience`.
async fn events(
    request: RequestBuilder,
    patience: Duration,
) -> Result<BoxStream<'static, Result<Event>>> {
    let response = timeout(PATIENCE, send(request)).await.context("it does not answer")??;
    let events = futures_util::stream::try_unfold(
        response.bytes_stream().eventsource().boxed(),
        move |mut events| async move {
            let event =
                timeout(patience, events.try_next()).await.ok().context("it has gone silent")?;
            Ok(event.ok().context("the connection broke")?.map(|event| (event, events)))
        },
    );
    Ok(events.boxed())
}
