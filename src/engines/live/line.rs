//! One connection to Gemini Live, which is read between turns too, and closed when it is not used.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::Url;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout};

use crate::engines::socket::Socket;

const PATH: &str = "ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent";
/// For each message.
const PATIENCE: Duration = Duration::from_secs(10);
const KEPT_OPEN: Duration = Duration::from_mins(5);

pub struct Line {
    outgoing: mpsc::UnboundedSender<Value>,
    incoming: mpsc::Receiver<Result<Value>>,
    task: JoinHandle<()>,
    /// When the sound that has come will have been played. Google ends a turn only then.
    pub busy_until: Instant,
    /// Whether Google has said that it is about to hang up.
    pub is_ending: bool,
}

impl Line {
    pub async fn open(server: &str) -> Result<Self> {
        let url = Url::parse(&format!("{}/{PATH}", server.trim_end_matches('/')))?;
        let key = crate::engines::key(&url).await.with_context(|| {
            format!("it has no key; run `jarvisctl key set {}`", url.host_str().unwrap_or_default())
        })?;
        let opening = timeout(PATIENCE, Socket::open(&url, Some(("x-goog-api-key", key))));
        let socket = opening.await.ok().context("it does not answer")??;
        let ((outgoing, to_send), (received, incoming)) =
            (mpsc::unbounded_channel(), mpsc::channel(64));
        let task = tokio::spawn(async move {
            if let Err(error) = carry(socket, to_send, &received).await {
                received.send(Err(error)).await.ok();
            }
        });
        Ok(Self { outgoing, incoming, task, busy_until: Instant::now(), is_ending: false })
    }

    /// A failure shows in what is received.
    pub fn send(&self, message: Value) {
        self.outgoing.send(message).ok();
    }

    pub async fn receive(&mut self) -> Result<Value> {
        let deadline = self.busy_until.max(Instant::now()) + PATIENCE;
        let message = tokio::time::timeout_at(deadline, self.incoming.recv()).await;
        message.ok().context("it has stopped answering")?.context("it hung up")?
    }

    /// A message that came between turns.
    pub fn waiting(&mut self) -> Option<Value> {
        self.incoming.try_recv().ok()?.ok()
    }

    pub fn is_usable(&self) -> bool {
        !self.is_ending && !self.task.is_finished()
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn carry(
    mut socket: Socket,
    mut to_send: mpsc::UnboundedReceiver<Value>,
    received: &mpsc::Sender<Result<Value>>,
) -> Result<()> {
    let mut last_used = Instant::now();
    loop {
        tokio::select! {
            Some(message) = to_send.recv() => {
                last_used = Instant::now();
                socket.send(&message).await?;
            }
            message = socket.receive() => drop(received.send(Ok(message?)).await),
            () = sleep_until(last_used + KEPT_OPEN) => return Ok(()),
        }
    }
}
