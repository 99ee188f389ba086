//! A chat server on loopback that plays a script, and keeps the requests that it gets.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

/// What is sent for one request.
#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    /// Each ends with CRLF.
    pub headers: String,
    pub body: String,
    /// Whether the stream then stays open until the client leaves.
    pub hangs: bool,
}

impl Reply {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: String::new(), body: body.to_string(), hangs: false }
    }

    pub fn events(events: &[Value]) -> Self {
        Self::new(
            200,
            events.iter().map(|event| format!("data: {event}\r\n\r\n")).collect::<String>(),
        )
    }

    /// An OpenAI stream of these deltas, which has not finished.
    pub fn unfinished(deltas: &[Value]) -> Self {
        let chunk = |delta| json!({ "choices": [{ "delta": delta, "finish_reason": null }] });
        Self::events(&deltas.iter().map(chunk).collect::<Vec<_>>())
    }

    pub fn deltas(deltas: &[Value]) -> Self {
        let stop = Self::events(&[json!({ "choices": [{ "finish_reason": "stop" }] })]);
        Self::new(200, Self::unfinished(deltas).body + &stop.body + "data: [DONE]\n\n")
    }

    /// An OpenAI stream of `text`, three characters at a time.
    pub fn words(text: &str) -> Self {
        let signs: Vec<char> = text.chars().collect();
        let delta = |chunk| json!({ "content": String::from_iter(chunk) });
        Self::deltas(&signs.chunks(3).map(delta).collect::<Vec<_>>())
    }
}

pub struct Request {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
}

pub struct Script {
    pub address: String,
    /// Told when the client leaves a stream that hangs.
    pub left: Arc<Notify>,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Script {
    /// Gives each of `replies` in turn, and the last again, cut at places that `seed` decides.
    pub async fn play(seed: u64, replies: &[Reply]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let script = Self { address, left: Arc::default(), requests: Arc::default() };
        let (requests, left, replies) =
            (script.requests.clone(), script.left.clone(), replies.to_vec());
        tokio::spawn(async move {
            for reply in replies.iter().chain(replies.last().into_iter().cycle()) {
                let mut stream = BufReader::new(listener.accept().await.unwrap().0);
                let request = read(&mut stream).await;
                requests.lock().unwrap().push(request);
                stream.write_all(&chunked(reply, seed)).await.ok();
                if reply.hangs {
                    stream.read_to_end(&mut vec![]).await.ok();
                    left.notify_one();
                }
            }
        });
        script
    }

    /// Those that have come since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

async fn read(stream: &mut BufReader<TcpStream>) -> Request {
    let mut head = String::new();
    while stream.read_line(&mut head).await.unwrap() > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body).await.unwrap();
    Request { head, body: serde_json::from_slice(&body).unwrap_or_default() }
}

/// HTTP's chunks reach the client one by one, however the kernel joins them.
fn chunked(Reply { status, headers, body, hangs }: &Reply, seed: u64) -> Vec<u8> {
    let framing = "Connection: close\r\nTransfer-Encoding: chunked";
    let mut sent = format!("HTTP/1.1 {status} Status\r\n{headers}{framing}\r\n\r\n").into_bytes();
    let (mut random, mut rest) = (fastrand::Rng::with_seed(seed), body.as_bytes());
    while !rest.is_empty() {
        let size = random.usize(1..=1 << (seed % 10)).min(rest.len());
        sent.extend([format!("{size:x}\r\n").as_bytes(), &rest[..size], b"\r\n"].concat());
        rest = &rest[size..];
    }
    sent.extend(if *hangs { "" } else { "0\r\n\r\n" }.bytes());
    sent
}
