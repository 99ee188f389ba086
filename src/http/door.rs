//! Pairing: codes that are good once, and a limit on wrong guesses.

use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::connection::Link;
use super::devices::{Devices, hash, secret};
use super::error::Error;
use crate::frontend::Refusal;
use crate::store::{Id, Store};

const CODE_LASTS: Duration = Duration::from_mins(5);
const MOST_CODES: usize = 10;
/// So many wrong guesses from one address, or ten times as many in all, close the door for a while.
const MOST_GUESSES: usize = 5;
const GUESSES_COUNT_FOR: Duration = Duration::from_mins(1);

/// Who may come in, and where.
pub struct Door {
    /// Those that have a token.
    pub devices: Devices,
    /// Absent while it is off.
    pub(super) addresses: watch::Sender<Option<Result<Addresses, String>>>,
    codes: Mutex<VecDeque<Code>>,
    guesses: Mutex<Vec<(IpAddr, Instant)>>,
    /// A video element cannot send a token, so it is given one of these, which opens only videos.
    tickets: Mutex<HashMap<Id, String>>,
}

#[derive(Clone)]
pub(super) struct Addresses {
    pub local: SocketAddr,
    pub network: Option<Network>,
}

#[derive(Clone)]
pub(super) struct Network {
    pub address: SocketAddr,
    pub name: Option<String>,
    pub fingerprint: String,
}

struct Code {
    hash: String,
    made: Instant,
    is_remote: bool,
}

impl Door {
    /// Reads the saved devices.
    pub async fn open(store: Store) -> rusqlite::Result<Self> {
        let (addresses, codes, guesses, tickets) = Default::default();
        Ok(Self { devices: Devices::load(store).await?, addresses, codes, guesses, tickets })
    }

    /// A link that pairs one browser, and the fingerprint of the certificate that it will meet.
    pub async fn invite(&self, is_remote: bool) -> Result<(String, String), Refusal> {
        // The setting may have been changed only just now.
        let mut addresses = self.addresses.subscribe();
        let is_ready = |now: &Option<Result<Addresses, String>>| match now {
            Some(Ok(now)) => !is_remote || now.network.is_some(),
            _ => false,
        };
        tokio::time::timeout(Duration::from_secs(2), addresses.wait_for(is_ready)).await.ok();
        let addresses = self.addresses.borrow().clone();
        let addresses = addresses.unwrap_or(Err("the HTTP API is off; set http.enabled".into()));
        let (site, fingerprint) = match addresses.map_err(Refusal::Unavailable)? {
            Addresses { local, .. } if !is_remote => (format!("http://{local}"), String::new()),
            Addresses { network: Some(network), .. } => (network.site(), network.fingerprint),
            _ => {
                let remedy = "Jarvis is closed to other devices; to open it, run \
                              `jarvisctl config set http.network 0.0.0.0:7467`";
                return Err(Refusal::Unavailable(remedy.into()));
            }
        };
        let (code, mut codes) =
            (secret()[..32].to_owned(), self.codes.lock().expect("nothing panics with it"));
        codes.push_front(Code { hash: hash(&code), made: Instant::now(), is_remote });
        codes.truncate(MOST_CODES);
        Ok((format!("{site}/#pair={code}"), fingerprint))
    }

    /// Uses a code up.
    pub(super) fn redeem(&self, code: &str, link: &Link) -> Result<(), Error> {
        let (peer, mut guesses) =
            (link.peer.ip(), self.guesses.lock().expect("nothing panics with it"));
        guesses.retain(|(_, made)| made.elapsed() < GUESSES_COUNT_FOR);
        let own = guesses.iter().filter(|(from, _)| *from == peer).count();
        if own >= MOST_GUESSES || guesses.len() >= 10 * MOST_GUESSES {
            return Err(Error::new(429, "there have been too many wrong codes; wait a minute"));
        }
        let (hash, mut codes) = (hash(code), self.codes.lock().expect("nothing panics with it"));
        // A link for this machine passes through a command line, which its other users can read.
        let fits = |code: &Code| {
            code.hash == hash
                && code.made.elapsed() < CODE_LASTS
                && (code.is_remote || is_own_user(link))
        };
        let Some(found) = codes.iter().position(fits) else {
            guesses.push((peer, Instant::now()));
            return Err(Error::new(401, "that code is wrong, used or too old"));
        };
        codes.remove(found);
        Ok(())
    }

    pub(super) fn ticket(&self, device: Id) -> String {
        self.tickets
            .lock()
            .expect("nothing panics with it")
            .entry(device)
            .or_insert_with(secret)
            .clone()
    }

    pub(super) fn ticket_holder(&self, ticket: &str) -> Option<Id> {
        let tickets = self.tickets.lock().expect("nothing panics with it");
        let holder = tickets.iter().find(|(_, own)| hash(own) == hash(ticket));
        holder.map(|(device, _)| *device).filter(|device| self.devices.is_paired(*device))
    }
}

impl Network {
    fn site(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            let mut own = if_addrs::get_if_addrs().unwrap_or_default();
            // A container's or a virtual machine's bridge leads to no phone.
            let is_wired_or_wireless = |name: &str| name.starts_with(['e', 'w']);
            own.sort_by_key(|it| {
                (it.is_loopback(), !it.ip().is_ipv4(), !is_wired_or_wireless(&it.name))
            });
            address.set_ip(own.first().map_or(address.ip(), |first| first.ip()));
        }
        match &self.name {
            Some(name) => format!("https://{name}:{}", address.port()),
            None => format!("https://{address}"),
        }
    }
}

/// Whether the other end of a loopback connection is this user's, by the kernel's table of sockets.
fn is_own_user(link: &Link) -> bool {
    let written = |address: SocketAddr| match address.ip() {
        IpAddr::V4(ip) => format!("{:08X}:{:04X}", u32::from_ne_bytes(ip.octets()), address.port()),
        IpAddr::V6(_) => String::new(),
    };
    let (from, to) = (written(link.peer), written(link.local));
    let user = rustix::process::getuid().as_raw().to_string();
    let table = std::fs::read_to_string("/proc/net/tcp").unwrap_or_default();
    // Only while it is established, since a closed one has no owner, which reads as root.
    table.lines().any(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local, remote, "01", _, _, _, owner, ..] => {
            local == from && remote == to && owner == user
        }
        _ => false,
    })
}
