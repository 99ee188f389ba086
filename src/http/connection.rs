//! Takes connections within their limits, and ends each when a device that used it is revoked.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use super::Door;
use crate::store::Id;

const MOST_CONNECTIONS: usize = 256;
/// So that one machine cannot shut the others out.
const MOST_FROM_ONE_ADDRESS: usize = 100;
/// For a handshake, for a request's headers, and between requests.
const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_HEAD: usize = 16 << 10;

/// The connection that a request came by.
#[derive(Clone)]
pub struct Link {
    pub peer: SocketAddr,
    pub local: SocketAddr,
    pub is_tls: bool,
    /// The devices whose tokens it has carried.
    pub devices: watch::Sender<Vec<Id>>,
}

/// Dropping it closes every connection.
pub async fn accept(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    router: &Router,
    door: &Arc<Door>,
) -> ! {
    let (mut open, mut peers) = (JoinSet::new(), HashMap::<_, IpAddr>::new());
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // As when descriptors have run out.
            tokio::time::sleep(Duration::from_millis(200)).await;
            continue;
        };
        while let Some(ended) = open.try_join_next_with_id() {
            peers.remove(&ended.map_or_else(|panic| panic.id(), |(id, _)| id));
        }
        let from_there = peers.values().filter(|other| **other == peer.ip()).count();
        if open.len() < MOST_CONNECTIONS && from_there < MOST_FROM_ONE_ADDRESS {
            let task = open.spawn(serve(stream, tls.clone(), router.clone(), door.clone()));
            peers.insert(task.id(), peer.ip());
        }
    }
}

async fn serve(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    router: Router,
    door: Arc<Door>,
) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let (peer, local) = (stream.peer_addr().ok()?, stream.local_addr().ok()?);
    let link = Link { peer, local, is_tls: tls.is_some(), devices: watch::Sender::default() };
    let used = link.devices.subscribe();
    let serving = async {
        match tls {
            None => answer(stream, router, link).await,
            Some(tls) => {
                let stream = tokio::time::timeout(PATIENCE, tls.accept(stream)).await.ok()?.ok()?;
                answer(stream, router, link).await
            }
        }
    };
    tokio::select! {
        served = serving => served,
        () = door.devices.until_one_ends(used) => None,
    }
}

async fn answer(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    router: Router,
    link: Link,
) -> Option<()> {
    let service = TowerToHyperService::new(router.layer(Extension(link)));
    let mut server = http1::Builder::new();
    server.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(LONGEST_HEAD);
    server.serve_connection(TokioIo::new(stream), service).await.ok()
}
