//! Sends requests to one model's server, with its key.

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::{HeaderValue, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Response, Url, redirect};
use serde_json::Value;
use tokio::time::timeout;

use super::protocol::{self, Protocol};
use super::{Fault, address, frames, key_name};
use crate::config::chat::{Api, ModelSettings};

const CONNECTING: Duration = Duration::from_secs(5);
/// For anything but an answer: a key, a list of models, a server's properties.
const LOOKING_UP: Duration = Duration::from_secs(10);

/// Connections, kept between answers. Unlike [`crate::web::Web`] they follow no redirect, which
/// would carry the conversation, and a key in any header but Authorization, to another host.
#[derive(Default)]
pub struct Clients {
    proxied: OnceLock<Client>,
    direct: OnceLock<Client>,
}

impl Clients {
    fn get(&self, hosted: bool) -> Result<Client, Fault> {
        let slot = if hosted { &self.proxied } else { &self.direct };
        if let Some(client) = slot.get() {
            return Ok(client.clone());
        }
        let builder = Client::builder()
            .user_agent(concat!("Jarvis/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECTING);
        let client = if hosted { builder } else { builder.no_proxy() }.build();
        client.map(|client| slot.get_or_init(|| client).clone()).map_err(|_| Fault::Unreachable)
    }
}

/// The key for `model`. A local server has none unless its settings name one.
pub async fn key(model: &ModelSettings) -> Option<String> {
    if model.key_name.is_none() && !address::is_hosted(model) {
        return None;
    }
    timeout(LOOKING_UP, crate::secrets::find(&key_name(model))).await.ok().flatten()
}

/// A model and the means to call it.
pub struct Server<'a> {
    pub model: &'a ModelSettings,
    pub api: Api,
    pub protocol: &'static dyn Protocol,
    base: Url,
    client: Client,
    key: Option<String>,
}

impl<'a> Server<'a> {
    /// Sends nothing yet.
    pub fn reach(
        model: &'a ModelSettings,
        clients: &Clients,
        key: Option<String>,
    ) -> Result<Self, Fault> {
        let base = Url::parse(&model.url).map_err(|_| Fault::Unreachable)?;
        let api = model.api.unwrap_or_else(|| address::usual_api(&base));
        let client = clients.get(address::is_hosted(model))?;
        Ok(Self { model, api, protocol: protocol::of(api), base, client, key })
    }

    /// The path of the model's address, with no slash at its end.
    pub fn path(&self) -> &str {
        self.base.path().trim_end_matches('/')
    }

    /// The JSON at `target`, which is a path and perhaps a query.
    pub async fn get(&self, target: &str) -> Result<Value, Fault> {
        let get =
            async { frames::whole(self.send(self.client.get(self.url(target))).await?).await };
        let body = timeout(LOOKING_UP, get).await.map_err(|_| Fault::Slow)??;
        serde_json::from_str(&body).map_err(|_| Fault::Unreadable)
    }

    /// Asks for an answer, and returns as soon as it starts.
    pub async fn chat(&self, body: &Value) -> Result<Response, Fault> {
        let target = self.protocol.chat_path(self.path(), &self.model.name);
        self.send(self.client.post(self.url(&target)).json(body)).await
    }

    fn url(&self, target: &str) -> Url {
        let (path, query) = target.split_once('?').unzip();
        let mut url = self.base.clone();
        url.set_path(path.unwrap_or(target));
        url.set_query(query.or(self.base.query()));
        url
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Fault> {
        let mut request = self.protocol.prepare(request);
        if let Some(key) = &self.key {
            let (header, scheme) = self.protocol.key_header();
            let value = HeaderValue::try_from(format!("{scheme}{}", key.trim()));
            let mut value = value.map_err(|_| Fault::KeyRefused)?;
            value.set_sensitive(true);
            request = request.header(header, value);
        }
        let response = request.send().await.map_err(|_| Fault::Unreachable)?;
        if response.status().is_success() {
            return Ok(response);
        }
        let status = response.status().as_u16();
        let retry_after = response.headers().get(RETRY_AFTER).cloned();
        let retry_after = retry_after.as_ref().and_then(|value| value.to_str().ok());
        let body = frames::whole(response).await.unwrap_or_default();
        Err(match Fault::of_status(status, &body, retry_after) {
            Fault::KeyRefused if self.key.is_none() => Fault::KeyMissing,
            fault => fault,
        })
    }
}
