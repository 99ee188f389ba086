//! Finds each service's password or token, and renews tokens that expire.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use reqwest::{Method, RequestBuilder, Url};
use serde::Deserialize;

use super::transport::{self, Answer, PATIENCE};
use super::{Result, Service, Trouble, gnome};
use crate::config::connections::{Account, Login};
use crate::secrets::{self, Name};
use crate::web::Web;

/// A token is renewed this long before it would expire.
const MARGIN: Duration = Duration::from_secs(60);

/// It has no `Debug`, so it cannot be logged.
pub enum Secret {
    Password(String),
    Token(String),
}

/// The ways out to the services.
pub struct Access {
    web: Web,
    pub bus: Option<zbus::Connection>,
    /// Keys on trial, which come before the kept ones, and are not saved here.
    trial: Mutex<HashMap<String, String>>,
    /// Held through a renewal, since a refresh token may be good only once.
    tokens: tokio::sync::Mutex<HashMap<Service, Token>>,
}

struct Token {
    text: String,
    /// By the wall clock, which runs on while the machine sleeps.
    expires: SystemTime,
    /// The refresh token that goes with it.
    grant: String,
}

/// What an OAuth server gives.
#[derive(Deserialize)]
pub struct Granted {
    access_token: String,
    expires_in: Option<u32>,
    pub refresh_token: Option<String>,
}

/// What an OAuth client's own secret is kept under.
pub fn client_key(service: Service) -> String {
    format!("{}-client", service.key())
}

impl Access {
    pub fn new(bus: Option<zbus::Connection>) -> Self {
        let (web, trial, tokens) = Default::default();
        Self { web, bus, trial, tokens }
    }

    /// Uses `key` in the place of the one that is kept under `name`. An empty one stands for none.
    pub fn try_key(&self, name: String, key: String) {
        self.trial.lock().expect("nothing panics with it").insert(name, key);
    }

    pub fn keys_on_trial(&self) -> HashMap<String, String> {
        self.trial.lock().expect("nothing panics with it").clone()
    }

    pub async fn key(&self, name: &str) -> Result<String> {
        let key = match self.keys_on_trial().remove(name) {
            None => secrets::find(name).await,
            on_trial => on_trial,
        };
        key.filter(|key| !key.is_empty()).ok_or(Trouble::NoKey)
    }

    pub async fn secret(&self, service: Service, login: &Login) -> Result<Secret> {
        match login {
            Login::Key => self.key(&service.key()).await.map(Secret::Password),
            Login::Gnome { account } => {
                gnome::secret(self.bus.as_ref().ok_or(Trouble::NoKey)?, account, service).await
            }
            Login::OAuth { client_id, token_url } => {
                self.token(service, client_id, token_url).await.map(Secret::Token)
            }
        }
    }

    /// Drops a token that was refused, so that the next call gets a new one.
    pub async fn refused(&self, service: Service) -> bool {
        self.tokens.lock().await.remove(&service).is_some()
    }

    async fn token(&self, service: Service, client_id: &str, token_url: &str) -> Result<String> {
        let mut tokens = self.tokens.lock().await;
        let (mut grant, now) = (self.key(&service.key()).await?, SystemTime::now());
        let is_good = |token: &&Token| token.grant == grant && token.expires > now + MARGIN;
        if let Some(token) = tokens.get(&service).filter(is_good) {
            return Ok(token.text.clone());
        }
        let form = vec![("grant_type", "refresh_token"), ("refresh_token", &grant)];
        let granted = self.exchange(service, client_id, token_url, form).await?;
        if let Some(new) = granted.refresh_token.filter(|new| *new != grant) {
            self.replace(service, &new).await;
            grant = new;
        }
        let expires = now + Duration::from_secs(granted.expires_in.unwrap_or(3600).into());
        tokens.insert(service, Token { text: granted.access_token.clone(), expires, grant });
        Ok(granted.access_token)
    }

    async fn replace(&self, service: Service, grant: &str) {
        if self.keys_on_trial().contains_key(&service.key()) {
            return self.try_key(service.key(), grant.into());
        }
        let keep = async {
            let name = Name::new(&service.key())?;
            secrets::replace(&name, &name.key(grant.as_bytes())?).await
        };
        if let Err(error) = keep.await {
            tracing::warn!("cannot keep the new token for {}: {error:#}", service.name());
        }
    }

    /// Trades the grant in `form` for tokens.
    pub async fn exchange(
        &self,
        service: Service,
        client_id: &str,
        token_url: &str,
        form: Vec<(&str, &str)>,
    ) -> Result<Granted> {
        let secret = self.key(&client_key(service)).await.ok();
        let client = [("client_id", client_id)].into_iter();
        let client = client.chain(secret.as_deref().map(|secret| ("client_secret", secret)));
        let form: Vec<_> = form.into_iter().chain(client).collect();
        let request = self.request(Method::POST, transport::url(token_url)?)?;
        match Answer::to(request.form(&form)).await? {
            answer if answer.status == 400 => Err(Trouble::Denied),
            answer => answer.ok()?.json(),
        }
    }

    pub fn request(&self, method: Method, url: Url) -> Result<RequestBuilder> {
        Ok(self.web.client(&url)?.request(method, url).timeout(PATIENCE))
    }

    /// Sends `request` as the user. A token that has lapsed early is renewed, once.
    pub async fn send(
        &self,
        service: Service,
        account: &Account,
        request: RequestBuilder,
        acts: bool,
    ) -> Result<Answer> {
        let attempt = async || {
            let request = request.try_clone().expect("no body here is a stream");
            let request = match self.secret(service, &account.login).await? {
                Secret::Password(password) if !account.user.is_empty() => {
                    request.basic_auth(&account.user, Some(password))
                }
                Secret::Password(token) | Secret::Token(token) => request.bearer_auth(token),
            };
            if acts { Answer::to_act(request).await } else { Answer::to(request).await }
        };
        match attempt().await? {
            answer if answer.status == 401 && self.refused(service).await => attempt().await,
            answer => Ok(answer),
        }
    }
}
