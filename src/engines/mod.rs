//! Recognisers and voices other than the embedded ones: Vosk, and clients of other people's servers.

pub mod live;
pub mod recognisers;
pub mod socket;
pub mod voices;
pub mod vosk;

use std::sync::{LazyLock, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use futures_util::StreamExt;
use reqwest::{RequestBuilder, Response, Url};
use tokio::runtime::{Builder, Handle};
use tokio::task::JoinHandle;

use crate::language::wording::short_line;
use crate::secrets;

/// How long a server may take to accept a connection.
pub const CONNECTING: Duration = Duration::from_secs(3);
/// How long an engine that failed is left alone, so that it does not delay every turn.
const REST: Duration = Duration::from_secs(30);
const LONGEST_JSON: usize = 1 << 20;

/// Whether an engine is to be tried, and why it failed last.
#[derive(Default)]
pub struct Health(Option<(Instant, String)>);

impl Health {
    /// Whether it failed too lately to be tried.
    pub fn is_resting(&self) -> bool {
        self.0.as_ref().is_some_and(|(failed, _)| failed.elapsed() < REST)
    }

    /// What was wrong at the last try.
    pub fn trouble(&self) -> Option<String> {
        self.0.as_ref().map(|(_, reason)| reason.clone())
    }

    /// Takes what was wrong at a try, if anything. Returns whether the engine worked until now.
    pub fn note(&mut self, trouble: Option<String>) -> bool {
        std::mem::replace(&mut self.0, trouble.map(|reason| (Instant::now(), reason))).is_none()
    }
}

/// Results from network work, for a thread that may block. Dropping it ends the work.
struct Errand<T> {
    results: mpsc::Receiver<Result<T>>,
    task: JoinHandle<()>,
}

/// Where such work sends its results.
type Results<T> = mpsc::Sender<Result<T>>;

impl<T: Send + 'static> Errand<T> {
    fn begin<Work>(work: impl FnOnce(Results<T>) -> Work) -> Self
    where
        Work: Future<Output = Result<()>> + Send + 'static,
    {
        // A thread of its own, since `jarvis replay` blocks the only other runtime while it hears.
        static RUNTIME: LazyLock<Handle> = LazyLock::new(|| {
            let runtime = Builder::new_current_thread().enable_all().build();
            let runtime = runtime.expect("a runtime can be made");
            let (handle, thread) = (runtime.handle().clone(), std::thread::Builder::new());
            let run = move || runtime.block_on(std::future::pending::<()>());
            thread.name("engines".into()).spawn(run).expect("a thread can be started");
            handle
        });
        let (sender, results) = mpsc::channel();
        let work = work(sender.clone());
        let task = RUNTIME.spawn(async move {
            if let Err(error) = work.await {
                sender.send(Err(error)).ok();
            }
        });
        Self { results, task }
    }

    /// There is none once the work is over.
    fn next(&self, patience: Duration) -> Option<Result<T>> {
        match self.results.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(mpsc::RecvTimeoutError::Disconnected) => None,
            Err(_) => Some(Err(anyhow::anyhow!("no answer in {} seconds", patience.as_secs()))),
        }
    }
}

impl<T> Drop for Errand<T> {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// It follows no redirect, which would take the user's voice to a server that they did not choose.
pub fn client(url: &Url) -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder().connect_timeout(CONNECTING);
    let builder = builder.redirect(reqwest::redirect::Policy::none());
    if crate::llm::is_outside(url.host_str().unwrap_or_default()) {
        builder
    } else {
        builder.no_proxy()
    }
}

/// The key that is kept under the server's host name.
pub async fn key(url: &Url) -> Option<String> {
    secrets::find(url.host_str()?).await
}

fn post(base: &Url, path: &[&str]) -> Result<RequestBuilder> {
    let mut url = base.clone();
    url.path_segments_mut().ok().context("it has no path")?.pop_if_empty().extend(path);
    Ok(client(base).build()?.post(url))
}

/// A request to an OpenAI-compatible server, which needs a key only if it has one.
async fn post_with_bearer(base: &Url, path: &[&str]) -> Result<RequestBuilder> {
    Ok(key(base).await.iter().fold(post(base, path)?, RequestBuilder::bearer_auth))
}

/// Sends a request, and makes an error of any answer but success.
pub async fn send(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await.map_err(reqwest::Error::without_url)?;
    let (status, host) = (response.status(), response.url().host_str().map(String::from));
    if matches!(status.as_u16(), 101 | 200..300) {
        return Ok(response);
    }
    let body = body(response, LONGEST_JSON).await.unwrap_or_default();
    let words = String::from_utf8_lossy(&body);
    match status.as_u16() {
        // ElevenLabs gives the status of a bad key for this too.
        401 if words.contains("quota_exceeded") => bail!("its quota is used up"),
        // Its own words may quote the key.
        401 | 403 => bail!("{status}; run `jarvisctl key set {}`", host.unwrap_or_default()),
        _ => bail!("{status}: {}", short_line(&words, 200)),
    }
}

/// The whole of a response, unless it has more than `most` bytes.
pub async fn body(response: Response, most: usize) -> Result<Vec<u8>> {
    let (mut chunks, mut body) = (response.bytes_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        body.extend_from_slice(&chunk.map_err(reqwest::Error::without_url)?);
        ensure!(body.len() <= most, "its answer is longer than {most} bytes");
    }
    Ok(body)
}

/// A setting that was left empty has its default.
fn or<'a>(setting: &'a str, default: &'a str) -> &'a str {
    if setting.is_empty() { default } else { setting }
}
