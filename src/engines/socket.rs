//! A WebSocket with JSON messages. It is opened by reqwest, for the system's certificates and proxy.

use anyhow::{Context, Result, bail, ensure};
use futures_util::{SinkExt, StreamExt};
use reqwest::header::{self, HeaderValue};
use reqwest::{StatusCode, Upgraded, Url};
use serde_json::Value;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use crate::language::wording::short_line;

const LONGEST_MESSAGE: usize = 4 << 20;

/// An open connection.
pub struct Socket(WebSocketStream<Upgraded>);

impl Socket {
    /// `secret` is the name and the value of a header.
    pub async fn open(url: &Url, secret: Option<(&str, String)>) -> Result<Self> {
        let mut url = url.clone();
        url.set_scheme(&url.scheme().replace("ws", "http")).ok();
        let mut request = (super::client(&url).http1_only().build()?.get(url))
            .header(header::CONNECTION, "Upgrade")
            .header(header::UPGRADE, "websocket")
            .header(header::SEC_WEBSOCKET_VERSION, "13")
            .header(header::SEC_WEBSOCKET_KEY, generate_key());
        if let Some((name, value)) = secret {
            let mut value = HeaderValue::try_from(value)?;
            value.set_sensitive(true);
            request = request.header(name, value);
        }
        let response = super::send(request).await?;
        ensure!(response.status() == StatusCode::SWITCHING_PROTOCOLS, "it is not a WebSocket");
        let most = Some(LONGEST_MESSAGE);
        let limits = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
        let stream = response.upgrade().await?;
        Ok(Self(WebSocketStream::from_raw_socket(stream, Role::Client, Some(limits)).await))
    }

    /// Sends a text frame.
    pub async fn send(&mut self, message: &Value) -> Result<()> {
        Ok(self.0.send(Message::text(message.to_string())).await?)
    }

    /// Sends a binary frame.
    pub async fn send_bytes(&mut self, bytes: Vec<u8>) -> Result<()> {
        Ok(self.0.send(Message::binary(bytes)).await?)
    }

    /// The next message, in either kind of frame. It can be cancelled without loss.
    pub async fn receive(&mut self) -> Result<Value> {
        loop {
            match self.0.next().await.context("it hung up")?? {
                Message::Close(Some(frame)) if !frame.reason.is_empty() => {
                    bail!("it hung up: {}", short_line(&frame.reason, 200))
                }
                Message::Close(_) => bail!("it hung up"),
                data @ (Message::Text(_) | Message::Binary(_)) => {
                    return serde_json::from_slice(&data.into_data()).context("it sent no JSON");
                }
                _ => {}
            }
        }
    }
}
