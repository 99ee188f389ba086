//! The HTTP front end: the API and the command centre. `docs/http.md` is its contract.

mod connection;
mod content;
mod devices;
mod door;
mod error;
mod events;
mod guard;
mod page;
mod rooms;
mod routes;
mod settings;
mod speech;
mod tls;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::TcpListener;

pub use self::devices::Listed;
pub use self::door::Door;
use self::door::{Addresses, Network};
use crate::config::Settings;
use crate::config::http::HttpSettings;
use crate::frontend::Assistant;
use crate::worker::Condition;

const RETRY: Duration = Duration::from_secs(10);

/// What every handler may use.
#[derive(Clone)]
struct Site {
    assistant: Assistant,
    door: Arc<Door>,
}

/// Listens wherever the settings say, for as long as the service runs.
pub async fn run(
    assistant: &Assistant,
    door: Arc<Door>,
    report: impl Fn(Option<Condition>),
) -> Result<()> {
    let site = Site { assistant: assistant.clone(), door };
    let serve = async |settings: HttpSettings| {
        site.door.addresses.send_replace(None);
        if !settings.enabled {
            return report(None);
        }
        loop {
            let Err(error) = listen(&site, &settings, &report).await;
            site.door.addresses.send_replace(Some(Err(format!("{error:#}"))));
            report(Some(Condition::Broken(format!("{error:#}"))));
            tokio::time::sleep(RETRY).await;
        }
    };
    assistant.with_setting(|settings: &Settings| settings.http.clone(), &serve).await
}

async fn listen(
    site: &Site,
    settings: &HttpSettings,
    report: &impl Fn(Option<Condition>),
) -> Result<!> {
    let local = TcpListener::bind((Ipv4Addr::LOCALHOST, settings.port)).await;
    let local =
        local.with_context(|| format!("cannot listen on port {}; set http.port", settings.port))?;
    let mut addresses = Addresses { local: local.local_addr()?, network: None };
    let mut detail = format!("http://{}", addresses.local);
    let mut remote = None;
    if !settings.network.is_empty() {
        let (acceptor, fingerprint) = tls::acceptor(settings, &site.assistant.paths.data)?;
        let listener = TcpListener::bind(&settings.network).await;
        let listener =
            listener.with_context(|| format!("cannot listen on {}", settings.network))?;
        let address = listener.local_addr()?;
        detail += &format!(" and https://{address}");
        addresses.network =
            Some(Network { address, fingerprint, name: settings.names.first().cloned() });
        remote = Some((listener, acceptor));
    }
    site.door.addresses.send_replace(Some(Ok(addresses)));
    report(Some(Condition::Working(detail)));
    let router = routes::all(site.clone());
    let remote = async {
        let Some((listener, acceptor)) = remote else { return std::future::pending().await };
        connection::accept(listener, Some(acceptor), &router, &site.door).await
    };
    tokio::select! {
        never = connection::accept(local, None, &router, &site.door) => Ok(never),
        never = remote => Ok(never),
    }
}
