//! OAuth's authorization code flow, with PKCE and a redirect to this machine (RFC 8252).

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use reqwest::Url;
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::{Setup, ask, text};
use crate::config::connections::Login;
use crate::connections::dav::unique_id;
use crate::connections::login::client_key;

const PATIENCE: Duration = Duration::from_mins(5);
/// A browser may open a connection in advance, and send nothing on it.
const VISIT: Duration = Duration::from_secs(2);
const LONGEST_REQUEST: u64 = 16 << 10;
/// It is fixed, since some providers want the whole address registered.
const PORT: u16 = 7468;

pub struct Provider {
    authorize_url: &'static str,
    token_url: &'static str,
    has_a_client_secret: bool,
    /// What makes it give a refresh token.
    extras: &'static [(&'static str, &'static str)],
}

pub const GOOGLE: Provider = Provider {
    authorize_url: "https://accounts.google.com/o/oauth2/v2/auth",
    token_url: "https://oauth2.googleapis.com/token",
    has_a_client_secret: true,
    extras: &[("access_type", "offline"), ("prompt", "consent")],
};

pub const SPOTIFY: Provider = Provider {
    authorize_url: "https://accounts.spotify.com/authorize",
    token_url: "https://accounts.spotify.com/api/token",
    has_a_client_secret: false,
    extras: &[],
};

impl Setup<'_> {
    /// Has the user give consent, and puts the refresh token on trial.
    pub(super) async fn authorize(&self, provider: &Provider, scope: &str) -> Result<Login> {
        let listener = match TcpListener::bind(("127.0.0.1", PORT)).await {
            Err(_) => TcpListener::bind(("127.0.0.1", 0)).await?,
            Ok(listener) => listener,
        };
        let redirect = format!("http://{}/callback", listener.local_addr()?);
        ask::say(format!(
            "Register an app of your own with the provider, which redirects to {redirect}"
        ))?;
        let client_id = text("Its client ID", "")?;
        ensure!(!client_id.is_empty(), "it needs a client ID; nothing was changed");
        if provider.has_a_client_secret {
            self.key("Its client secret", client_key(self.service))?;
        }

        let (state, verifier) = (unique_id(), unique_id() + &unique_id());
        let query = [
            ("response_type", "code"),
            ("client_id", &client_id),
            ("redirect_uri", &redirect),
            ("scope", self.options.scope.as_deref().unwrap_or(scope)),
            ("state", &state),
            ("code_challenge_method", "S256"),
            ("code_challenge", &URL_SAFE_NO_PAD.encode(Sha256::digest(&verifier))),
        ];
        let page = self.options.authorize_url.as_deref().unwrap_or(provider.authorize_url);
        let page = Url::parse_with_params(page, query.iter().chain(provider.extras))?;
        ask::say(format!("Open this page in a browser on this machine:\n{page}"))?;
        let code = tokio::time::timeout(PATIENCE, code(&listener, &state)).await;
        let code = code.context("no consent came; nothing was changed")??;

        let token_url = self.options.token_url.as_deref().unwrap_or(provider.token_url);
        let form = vec![
            ("grant_type", "authorization_code"),
            ("code", &code),
            ("redirect_uri", &redirect),
            ("code_verifier", &verifier),
        ];
        let granted =
            self.reached(self.access.exchange(self.service, &client_id, token_url, form).await)?;
        let grant = granted.refresh_token.context("the provider gave no refresh token")?;
        self.access.try_key(self.service.key(), grant);
        Ok(Login::OAuth { client_id, token_url: token_url.into() })
    }
}

/// The code in the first visit that has this `state`.
async fn code(listener: &TcpListener, state: &str) -> Result<String> {
    loop {
        let (mut visitor, _) = listener.accept().await?;
        let query = tokio::time::timeout(VISIT, query(&mut visitor)).await.ok().flatten();
        let mut query = query.filter(|query| query.get("state").is_some_and(|own| own == state));
        let (status, page) = if query.is_some() {
            ("200 OK", "You can close this page.")
        } else {
            ("404 Not Found", "")
        };
        let head = format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close");
        visitor.write_all(format!("{head}\r\n\r\n{page}").as_bytes()).await.ok();
        match query.as_mut().map(|query| query.remove("code")) {
            Some(Some(code)) => return Ok(code),
            Some(None) => bail!("consent was refused; nothing was changed"),
            None => {}
        }
    }
}

async fn query(visitor: &mut TcpStream) -> Option<HashMap<String, String>> {
    let mut lines = BufReader::new(visitor.take(LONGEST_REQUEST)).lines();
    let request = lines.next_line().await.ok()??;
    while !lines.next_line().await.ok()??.is_empty() {}
    let url = Url::parse("http://127.0.0.1").ok()?.join(request.split(' ').nth(1)?).ok()?;
    Some(url.query_pairs().into_owned().collect())
}
