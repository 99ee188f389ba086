//! Requests that keep to the address rule, after DNS and after every redirect.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use reqwest::header::LOCATION;
use reqwest::redirect::Policy;
use reqwest::{Client, Response, Url};
use tokio::time::{Instant, timeout_at};

use super::{Failure, Problem, address, bare_host, builder};

/// For look-ups, redirects and the body together. Parsing has the rest of a tool's deadline.
const PATIENCE: Duration = Duration::from_secs(12);
const MOST_REDIRECTS: usize = 8;

/// The successful answer that `url` leads to. A `form` is posted to the first address only.
pub async fn fetch(
    mut url: Url,
    mut form: Option<&[(&str, &str)]>,
    private_hosts: &[String],
) -> Result<Response, Problem> {
    let deadline = Instant::now() + PATIENCE;
    for _ in 0..=MOST_REDIRECTS {
        url = address::well_formed(url)?;
        let client = timeout_at(deadline, pinned_client(&url, private_hosts)).await??;
        let request = match form.take() {
            Some(form) => client.post(url.clone()).form(form),
            None => client.get(url.clone()),
        };
        let response = request.timeout(deadline - Instant::now()).send().await?;
        let status = response.status();
        match response.headers().get(LOCATION) {
            _ if status.is_success() => return Ok(response),
            Some(location) if status.is_redirection() => {
                let next = url.join(&String::from_utf8_lossy(location.as_bytes()));
                url = next.map_err(|_| Failure::Unreadable)?;
            }
            _ => return Err(Failure::Refused(status.as_u16()).into()),
        }
    }
    Err(Problem::Redirects)
}

/// A client that knows only the addresses that were checked, so that DNS cannot change its answer.
async fn pinned_client(url: &Url, private_hosts: &[String]) -> Result<Client, Problem> {
    let (host, sockets) = (bare_host(url), permitted_sockets(url, private_hosts).await?);
    let builder = builder().redirect(Policy::none()).resolve_to_addrs(host, &sockets);
    // To a proxy, a private address would mean some other machine.
    let public = sockets.iter().map(SocketAddr::ip).all(address::is_public);
    let builder = if public { builder } else { builder.no_proxy() };
    // Building reads the system's certificates from disk.
    let client = tokio::task::spawn_blocking(|| builder.build()).await;
    Ok(client.map_err(|_| Failure::Unreachable)??)
}

/// Where the host of `url` is, if the address rule allows all of those places.
pub async fn permitted_sockets(
    url: &Url,
    private_hosts: &[String],
) -> Result<Vec<SocketAddr>, Problem> {
    let port = url.port_or_known_default().unwrap_or(0);
    let found = tokio::net::lookup_host((bare_host(url), port)).await;
    let sockets: Vec<SocketAddr> = found.map_err(|_| Failure::Unreachable)?.collect();
    let addresses: Vec<IpAddr> = sockets.iter().map(SocketAddr::ip).collect();
    address::permit(url, &addresses, private_hosts).map(|()| sockets)
}
