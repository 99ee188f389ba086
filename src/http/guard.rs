//! What every request must pass: its Host, its Origin, a time limit and, for the API, a token.

use std::net::IpAddr;
use std::time::Duration;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use chrono::Utc;

use super::Site;
use super::connection::Link;
use super::error::{Error, Result};
use crate::store::Id;

/// Until the response begins, which takes in reading the body.
const PATIENCE: Duration = Duration::from_mins(2);

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'self'; media-src 'self' blob:; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
];

/// The number of the device that a request is from.
#[derive(Clone, Copy)]
pub struct Caller(pub Id);

pub async fn everything(
    State(site): State<Site>,
    Extension(link): Extension<Link>,
    request: Request,
    next: Next,
) -> Response {
    let (host, origin) = (header(&request, HOST), request.headers().get(ORIGIN));
    let own_origin = format!("{}://{host}", if link.is_tls { "https" } else { "http" });
    let mut response = if !is_own_host(host, link.local.ip(), &site.assistant.settings().http.names)
    {
        Error::new(403, "that is not a name of this machine's; add it to http.names")
            .into_response()
    } else if origin.is_some_and(|origin| origin != own_origin.as_str()) {
        Error::new(403, "other sites may not use this API").into_response()
    } else {
        let answered = tokio::time::timeout(PATIENCE, next.run(request)).await;
        answered.unwrap_or_else(|_| Error::new(408, "it took too long").into_response())
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub async fn token(
    State(site): State<Site>,
    Extension(link): Extension<Link>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let given = header(&request, AUTHORIZATION).split_once(' ');
    let token = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let lifetime = site.assistant.settings().http.lifetime();
    let device =
        token.and_then(|(_, token)| site.door.devices.admit(token.trim(), lifetime, Utc::now()));
    let device =
        device.ok_or_else(|| Error::new(401, "the token is missing, wrong or has lapsed"))?;
    link.carries(device);
    request.extensions_mut().insert(Caller(device));
    Ok(next.run(request).await)
}

impl Link {
    pub fn carries(&self, device: Id) {
        if !self.devices.borrow().contains(&device) {
            self.devices.send_modify(|devices| devices.push(device));
        }
    }
}

fn header(request: &Request, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// Any other name may be one that a stranger's site has pointed here.
fn is_own_host(host: &str, local: IpAddr, names: &[String]) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
        return false;
    };
    match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical() == local.to_canonical(),
        Err(_) => {
            own_names().iter().chain(names).any(|name| name.eq_ignore_ascii_case(authority.host()))
        }
    }
}

pub fn own_names() -> [String; 3] {
    let machine = sysinfo::System::host_name().unwrap_or("localhost".into());
    [format!("{machine}.local"), machine, "localhost".into()]
}
