//! A SOCKS 5 proxy (RFC 1928) that makes all the connections of Jarvis's own browser.
//!
//! DevTools does not show a WebSocket before it opens, and Chromium would look a host up again after
//! Jarvis had. Here every connection is checked, and goes to the very addresses that passed.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use reqwest::Url;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::places;
use super::watchman::Watched;

/// Each takes two descriptors, of the 1,024 that a service may have.
const MOST_CONNECTIONS: usize = 200;
const PATIENCE: Duration = Duration::from_secs(20);
/// How long one of a host's addresses has before the next is tried as well (RFC 8305).
const HEAD_START: Duration = Duration::from_millis(250);

const VERSION: u8 = 5;
const NO_AUTHENTICATION: u8 = 0;
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const NAME: u8 = 3;
const SUCCEEDED: u8 = 0;
const NOT_ALLOWED: u8 = 2;

/// It closes, with all its connections, when this is dropped.
pub struct Relay {
    pub address: SocketAddr,
    _serving: JoinSet<()>,
}

impl Relay {
    /// `watched` has the settings in force.
    pub async fn open(watched: watch::Receiver<Watched>) -> io::Result<Self> {
        let (listener, mut serving) =
            (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?, JoinSet::new());
        let address = listener.local_addr()?;
        serving.spawn(accept(listener, watched));
        Ok(Self { address, _serving: serving })
    }
}

async fn accept(listener: TcpListener, watched: watch::Receiver<Watched>) {
    let mut open = JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept(), if open.len() < MOST_CONNECTIONS => match accepted {
                Ok((client, _)) => drop(open.spawn(serve(client, watched.clone()))),
                // As when descriptors have run out.
                Err(_) => sleep(HEAD_START).await,
            },
            Some(_) = open.join_next() => {}
        }
    }
}

async fn serve(mut client: TcpStream, watched: watch::Receiver<Watched>) -> io::Result<()> {
    client.set_nodelay(true)?;
    let place = timeout(PATIENCE, destination(&mut client)).await??;
    let settings = watched.borrow().settings.clone();
    let reaching = async { connect(places::permit(&place, &settings).await.ok()?).await };
    let server = timeout(PATIENCE, reaching).await.ok().flatten();
    let status = if server.is_some() { SUCCEEDED } else { NOT_ALLOWED };
    client.write_all(&[VERSION, status, 0, IPV4, 0, 0, 0, 0, 0, 0]).await?;
    if let Some(mut server) = server {
        server.set_nodelay(true)?;
        tokio::io::copy_bidirectional(&mut client, &mut server).await?;
    }
    Ok(())
}

/// The host and port that `client` asks for. Chromium sends even an IP address as a name.
async fn destination(client: &mut TcpStream) -> io::Result<Url> {
    expect(client, &[VERSION]).await?;
    let _methods = counted(client).await?;
    client.write_all(&[VERSION, NO_AUTHENTICATION]).await?;
    expect(client, &[VERSION, CONNECT, 0, NAME]).await?;
    let host = String::from_utf8_lossy_owned(counted(client).await?);
    let host = if host.parse::<Ipv6Addr>().is_ok() { format!("[{host}]") } else { host };
    Url::parse(&format!("http://{host}:{}", client.read_u16().await?)).map_err(io::Error::other)
}

async fn expect(client: &mut TcpStream, bytes: &[u8]) -> io::Result<()> {
    for &byte in bytes {
        if client.read_u8().await? != byte {
            return Err(io::ErrorKind::Unsupported.into());
        }
    }
    Ok(())
}

/// A length, and then so many bytes.
async fn counted(client: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut bytes).await.map(|_| bytes)
}

async fn connect(sockets: Vec<SocketAddr>) -> Option<TcpStream> {
    let (mut untried, mut attempts) = (sockets.into_iter(), FuturesUnordered::new());
    loop {
        attempts.extend(untried.next().map(TcpStream::connect));
        if let Ok(ended) = timeout(HEAD_START, attempts.next()).await
            && let Ok(server) = ended?
        {
            return Some(server);
        }
    }
}
