//! The address rule: which places may be fetched.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use reqwest::Url;

use super::Problem;

/// The blocks that are not on the public internet, each with the length of its prefix.
const SPECIAL_V4: [(Ipv4Addr, u32); 14] = [
    (Ipv4Addr::new(0, 0, 0, 0), 8),       // this network
    (Ipv4Addr::new(10, 0, 0, 0), 8),      // private
    (Ipv4Addr::new(100, 64, 0, 0), 10),   // carriers' NAT
    (Ipv4Addr::new(127, 0, 0, 0), 8),     // loopback
    (Ipv4Addr::new(169, 254, 0, 0), 16),  // link-local
    (Ipv4Addr::new(172, 16, 0, 0), 12),   // private
    (Ipv4Addr::new(192, 0, 0, 0), 24),    // protocol assignments
    (Ipv4Addr::new(192, 0, 2, 0), 24),    // documentation
    (Ipv4Addr::new(192, 88, 99, 0), 24),  // 6to4 relays
    (Ipv4Addr::new(192, 168, 0, 0), 16),  // private
    (Ipv4Addr::new(198, 18, 0, 0), 15),   // benchmarking
    (Ipv4Addr::new(198, 51, 100, 0), 24), // documentation
    (Ipv4Addr::new(203, 0, 113, 0), 24),  // documentation
    (Ipv4Addr::new(224, 0, 0, 0), 3),     // multicast, reserved and broadcast
];

/// `text` as an address that may be fetched. Every spelling of an IP address becomes the usual one.
pub fn parse(text: &str) -> Result<Url, Problem> {
    well_formed(Url::parse(text).map_err(|_| Problem::NotWeb)?)
}

/// `url`, if it is HTTP or HTTPS and holds no credentials.
pub fn well_formed(url: Url) -> Result<Url, Problem> {
    if !matches!(url.scheme(), "http" | "https") {
        Err(Problem::NotWeb)
    } else if !url.username().is_empty() || url.password().is_some() {
        Err(Problem::Credentials)
    } else {
        Ok(url)
    }
}

/// Where `url` leads, as `host:port`.
pub fn host_and_port(url: &Url) -> String {
    let port = url.port_or_known_default().unwrap_or_default();
    format!("{}:{port}", url.host_str().unwrap_or_default())
}

/// Whether `url`, whose host has `addresses`, may be fetched. `listed` hosts always may.
pub fn permit(url: &Url, addresses: &[IpAddr], listed: &[String]) -> Result<(), Problem> {
    if addresses.iter().copied().all(is_public) || listed.iter().any(|entry| names(entry, url)) {
        Ok(())
    } else {
        Err(Problem::Private(host_and_port(url)))
    }
}

/// Whether `entry`, a `host` or a `host:port`, covers `url`.
fn names(entry: &str, url: &Url) -> bool {
    let entry = entry.trim();
    let entry = entry.parse::<Ipv6Addr>().map_or(entry.into(), |bare| format!("[{bare}]"));
    // An entry with no port is tried with the port of `url`.
    [
        format!("http://{entry}"),
        format!("http://{entry}:{}", url.port_or_known_default().unwrap_or(0)),
    ]
    .iter()
    .filter_map(|text| parse(text).ok())
    .next_back()
    .is_some_and(|listed| listed.path() == "/" && host_and_port(&listed) == host_and_port(url))
}

/// Whether `address` is on the public internet.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !SPECIAL_V4.iter().any(|(block, length)| {
            (address.to_bits() ^ block.to_bits()).leading_zeros() >= *length
        }),
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 lead to the IPv4 address inside them.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)).into())
            }
            // Protocol assignments, which include Teredo, and documentation.
            [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::web::bare_host;

    fn permitted(url: &str, addresses: &[&str], listed: &str) -> bool {
        let addresses: Vec<IpAddr> = addresses.iter().map(|text| text.parse().unwrap()).collect();
        permit(&parse(url).unwrap(), &addresses, &[listed.into()]).is_ok()
    }

    #[test]
    fn only_the_public_internet_is_public() {
        let special = "0.0.0.0 0.1.2.3 10.255.255.255 100.64.0.0 100.127.255.255 127.8.8.8
            169.254.0.1 172.16.0.0 172.31.255.255 192.0.0.8 192.0.2.1 192.88.99.1 192.168.1.1
            198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
            :: ::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::192.168.0.1 64:ff9b:1::1
            100::1 2001::1 2001:db8::1 2002:a00:1:: 3fff::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        let public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255
            172.32.0.0 198.20.0.0 223.255.255.255 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2002:b00:1::
            2001:200::1 2a00::1";
        for (addresses, expected) in [(special, false), (public, true)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn odd_spellings_of_an_address_are_seen_through() {
        for host in "2130706433 0x7f000001 0177.0.0.1 127.1 127.0.0.1. %31%32%37.1 １２７。１ [::ffff:7f00:1]".split(' ') {
            let url = parse(&format!("http://{host}/")).unwrap();
            let address: IpAddr = bare_host(&url).parse().unwrap();
            assert_eq!(address.to_canonical(), Ipv4Addr::LOCALHOST, "{host}");
        }
    }

    #[test]
    fn only_web_addresses_without_credentials_parse() {
        for text in ["file:///notes.txt", "ftp://a.example/", "data:,hello", "a.example", ""] {
            assert_eq!(parse(text), Err(Problem::NotWeb), "{text}");
        }
        for text in ["http://me@a.example/", "https://:word@a.example/"] {
            assert_eq!(parse(text), Err(Problem::Credentials), "{text}");
        }
    }

    #[test]
    fn one_private_address_among_public_ones_is_enough_to_refuse() {
        assert!(permitted("http://a.example", &["11.0.0.1", "2a00::1"], ""));
        assert!(!permitted("http://a.example", &["11.0.0.1", "fd00::1"], ""));
    }

    #[test]
    fn a_listed_host_covers_itself_and_no_more() {
        for (url, listed, expected) in [
            ("http://nas.lan:5000/a", "NAS.lan", true),
            ("https://nas.lan", "nas.lan:443", true),
            ("http://nas.lan", "nas.lan:80", true),
            ("http://nas.lan:81", "nas.lan:80", false),
            ("https://nas.lan", "nas.lan:80", false),
            ("http://files.nas.lan", "nas.lan", false),
            ("http://nas.lan", "10.0.0.2", false),
            ("http://nas.lan", "nas.lan/public", false),
            ("http://[fd00::2]:81", "fd00:0::2", true),
            ("http://[fd00::2]:81", "[fd00::2]:81", true),
            ("http://[fd00::2]:82", "[fd00::2]:81", false),
        ] {
            assert_eq!(permitted(url, &["10.0.0.2"], listed), expected, "{url} by {listed}");
        }
    }
}
