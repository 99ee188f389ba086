//! A client of the DevTools protocol, on a child's pipes or a WebSocket.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{Sink, SinkExt, Stream, StreamExt, future, sink, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;

use crate::say;

/// The session of the browser itself.
pub const ROOT: &str = "";
const PATIENCE: Duration = Duration::from_secs(30);

/// Absent once the connection has ended.
type Callers = Arc<Mutex<Option<HashMap<u64, oneshot::Sender<Incoming>>>>>;
pub type Events = mpsc::UnboundedReceiver<Incoming>;

/// The connection ends when this is dropped.
pub struct Devtools {
    outgoing: mpsc::UnboundedSender<String>,
    callers: Callers,
    last_id: AtomicU64,
}

/// An answer, or an event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Incoming {
    id: Option<u64>,
    result: Value,
    error: Value,
    pub method: String,
    pub params: Value,
    pub session_id: String,
}

impl Devtools {
    /// On pipes, each message ends with a zero byte.
    pub fn on_pipes(input: ChildStdin, output: ChildStdout) -> (Self, Events) {
        let sink = sink::unfold(input, |mut input, text: String| async move {
            input.write_all((text + "\0").as_bytes()).await.map(|()| input)
        });
        let stream = stream::unfold(BufReader::new(output).split(0), |mut output| async move {
            Some((output.next_segment().await.ok()??, output))
        });
        Self::on(sink, stream)
    }

    /// The browser may hold the handshake until the user has allowed it there.
    pub async fn on_loopback(port: u16, path: &str) -> anyhow::Result<(Self, Events)> {
        let socket = tokio::net::TcpStream::connect(("127.0.0.1", port)).await?;
        socket.set_nodelay(true)?;
        let greeting =
            tokio_tungstenite::client_async(format!("ws://127.0.0.1:{port}{path}"), socket);
        let (sink, stream) = tokio::time::timeout(PATIENCE * 2, greeting).await??.0.split();
        let sink = sink.with(|text: String| future::ok::<_, anyhow::Error>(Message::text(text)));
        let stream = stream.scan((), |_, message| {
            future::ready(message.ok().map(|message| message.into_data().to_vec()))
        });
        Ok(Self::on(sink, stream))
    }

    fn on(
        sink: impl Sink<String> + Send + 'static,
        stream: impl Stream<Item = Vec<u8>> + Send + 'static,
    ) -> (Self, Events) {
        let (outgoing, mut queued) = mpsc::unbounded_channel();
        let (events, received) = mpsc::unbounded_channel();
        let callers = Callers::new(Mutex::new(Some(HashMap::new())));
        let devtools = Self { outgoing, callers: callers.clone(), last_id: AtomicU64::new(0) };
        tokio::spawn(async move {
            let write = async {
                let mut sink = std::pin::pin!(sink);
                while let Some(text) = queued.recv().await
                    && sink.send(text).await.is_ok()
                {}
            };
            let read = stream.for_each(|bytes| {
                let incoming: Incoming = serde_json::from_slice(&bytes).unwrap_or_default();
                match incoming.id {
                    Some(id) => drop(take(&callers, id).map(|caller| caller.send(incoming).ok())),
                    None => drop(events.send(incoming)),
                }
                future::ready(())
            });
            tokio::select! { () = write => {} () = read => {} }
            callers.lock().expect("nothing panics with it").take();
        });
        (devtools, received)
    }

    pub fn is_open(&self) -> bool {
        !self.outgoing.is_closed()
    }

    /// Sends a command whose answer does not matter.
    pub fn tell(&self, session: &str, method: &str, params: Value) {
        self.send(self.last_id.fetch_add(1, Ordering::Relaxed), session, method, params);
    }

    /// A command's result, or a sentence on why there is none.
    pub async fn ask(&self, session: &str, method: &str, params: Value) -> Result<Value, String> {
        let (id, (caller, answer)) =
            (self.last_id.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        let register = |callers: &mut HashMap<_, _>| callers.insert(id, caller);
        self.callers.lock().expect("nothing panics with it").as_mut().map(register);
        self.send(id, session, method, params);
        let answer = tokio::time::timeout(PATIENCE, answer).await;
        if take(&self.callers, id).is_some() {
            tracing::warn!("the browser did not answer {method}");
        }
        let answer =
            answer.map_err(|_| say!("browser-slow"))?.map_err(|_| say!("browser-closed"))?;
        match answer.error["message"].as_str() {
            Some(error) => Err(say!("browser-error", error = error)),
            None => Ok(answer.result),
        }
    }

    fn send(&self, id: u64, session: &str, method: &str, params: Value) {
        let mut command = json!({"id": id, "method": method, "params": params});
        if session != ROOT {
            command["sessionId"] = session.into();
        }
        self.outgoing.send(command.to_string()).ok();
    }
}

fn take(callers: &Callers, id: u64) -> Option<oneshot::Sender<Incoming>> {
    callers.lock().expect("nothing panics with it").as_mut()?.remove(&id)
}

/// The string in `value`, or an empty one.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
