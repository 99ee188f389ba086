//! The settings for serving other machines over Wyoming, and for being a room of a hub.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::checks::{checked, one_or_more, switch};

/// Jarvis as a Wyoming server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct WyomingSettings {
    /// Whether it listens at all.
    #[serde(deserialize_with = "switch")]
    pub enabled: bool,
    /// Where.
    #[serde(deserialize_with = "socket")]
    pub address: SocketAddr,
    /// The addresses and networks that may connect, besides loopback.
    #[serde(deserialize_with = "peers")]
    pub peers: Vec<String>,
}

impl Default for WyomingSettings {
    fn default() -> Self {
        Self { enabled: false, address: (Ipv4Addr::LOCALHOST, 10_800).into(), peers: vec![] }
    }
}

impl WyomingSettings {
    /// Whether `peer` may connect.
    pub fn admits(&self, peer: IpAddr) -> bool {
        let peer = peer.to_canonical();
        let holds = |(network, spare): (IpAddr, u32)| {
            let differing = bits(network) ^ bits(peer);
            network.is_ipv4() == peer.is_ipv4() && differing.checked_shr(spare).unwrap_or(0) == 0
        };
        peer.is_loopback() || self.peers.iter().filter_map(|text| network(text)).any(holds)
    }
}

fn bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// An address, and how many of its last bits may differ.
fn network(text: &str) -> Option<(IpAddr, u32)> {
    let Some((address, prefix)) = text.split_once('/') else {
        return Some((text.parse().ok()?, 0));
    };
    let address: IpAddr = address.parse().ok()?;
    let width: u32 = if address.is_ipv4() { 32 } else { 128 };
    Some((address, width.checked_sub(prefix.parse().ok()?)?))
}

fn socket<'de, D: Deserializer<'de>>(input: D) -> Result<SocketAddr, D::Error> {
    checked(input, |_| true, "an address and a port such as \"0.0.0.0:10800\"")
}

fn peers<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let peers = one_or_more(input).ok().filter(|all| all.iter().all(|one| network(one).is_some()));
    peers.ok_or_else(|| {
        D::Error::custom("expected addresses or networks such as \"192.168.1.0/24\"")
    })
}

/// The hub that this Jarvis is a room of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct RoomSettings {
    /// The address of its HTTP API, or empty for none.
    #[serde(deserialize_with = "hub")]
    pub hub: String,
    /// The SHA-256 of its certificate, which is the only one that is accepted.
    pub fingerprint: String,
}

/// Without TLS, the token and every request could be read on the way.
fn hub<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let is_safe = |url: reqwest::Url| {
        url.scheme() == "https" || (url.scheme() == "http" && url.host_str() == Some("127.0.0.1"))
    };
    let valid = |text: &String| text.is_empty() || text.parse().is_ok_and(is_safe);
    checked(input, valid, "an address that starts with https://, or \"\" for none")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_the_listed_peers_are_admitted() {
        let peers = ["192.168.1.0/24", "10.0.0.7", "fd00::/8"].map(String::from).into();
        let settings = WyomingSettings { peers, ..Default::default() };
        let admits = |peer: &str| settings.admits(peer.parse().unwrap());
        assert!(["::1", "192.168.1.255", "::ffff:10.0.0.7", "fd12::1"].into_iter().all(admits));
        assert!(!["192.168.2.1", "10.0.0.6", "::10.0.0.7", "fe80::1"].into_iter().any(admits));
    }
}
