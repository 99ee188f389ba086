//! Asks another program's Wyoming server for a transcript, or for speech.

use anyhow::{Context, Result, bail};
use reqwest::Url;
use serde_json::json;
use tokio::io::BufReader;
use tokio::net::TcpStream;

use super::frame::Frame;
use crate::audio::{HEARING_RATE, MIXING_RATE};
use crate::config::language::Language;
use crate::engines::CONNECTING;
use crate::language::wording::short_line;

type Connection = BufReader<TcpStream>;

/// The words in 16 kHz `speech`. An empty `model` leaves the choice to the server.
pub async fn transcribe(
    url: &Url,
    model: &str,
    speech: &[f32],
    language: Language,
) -> Result<String> {
    let mut request = Frame::new("transcribe", json!({"language": language}));
    if !model.is_empty() {
        request.data["name"] = model.into();
    }
    let mut server = connect(url).await?;
    for frame in [request].into_iter().chain(Frame::of_audio(speech, HEARING_RATE)) {
        frame.write(&mut server).await?;
    }
    loop {
        let frame = receive(&mut server).await?;
        if frame.kind == "transcript" {
            return Ok(frame.data["text"].as_str().context("its transcript has no text")?.into());
        }
    }
}

/// Gives `take` the sound of `text` as it comes. An empty `voice` leaves the choice to the server.
pub async fn synthesise(
    url: &Url,
    voice: &str,
    text: &str,
    mut take: impl FnMut(Vec<f32>) -> Result<()>,
) -> Result<()> {
    let mut request = Frame::new("synthesize", json!({"text": text}));
    if !voice.is_empty() {
        request.data["voice"] = json!({"name": voice});
    }
    let (mut server, mut decoder) = (connect(url).await?, None);
    request.write(&mut server).await?;
    loop {
        let frame = receive(&mut server).await?;
        match &*frame.kind {
            "audio-chunk" => take(frame.samples(&mut decoder, MIXING_RATE)?)?,
            "audio-stop" => return Ok(()),
            _ => {}
        }
    }
}

async fn connect(url: &Url) -> Result<Connection> {
    let connecting = tokio::time::timeout(CONNECTING, TcpStream::connect(url.authority()));
    let stream = connecting.await.ok().context("it cannot be reached")??;
    stream.set_nodelay(true)?;
    Ok(BufReader::new(stream))
}

async fn receive(server: &mut Connection) -> Result<Frame> {
    let frame = Frame::read(server).await?.context("it hung up")?;
    if frame.kind == "error" {
        bail!("{}", short_line(frame.data["text"].as_str().unwrap_or("it reported an error"), 200));
    }
    Ok(frame)
}
