//! Cuts the body of a response into events, wherever the network cut it.

use eventsource_stream::{EventStreamError, Eventsource};
use futures_util::stream::{self, Stream, StreamExt, TryStreamExt};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;

use super::Fault;

/// Each token comes in some hundred bytes of JSON, and reasoning counts too.
const MOST_BYTES: usize = 16 << 20;

/// How a protocol marks off its events.
#[derive(Clone, Copy)]
pub enum Framing {
    ServerSentEvents,
    Lines,
}

/// The data of each event.
pub fn events(
    response: Response,
    framing: Framing,
) -> std::pin::Pin<Box<dyn Stream<Item = Result<String, Fault>> + Send>> {
    let kind = response.headers().get(CONTENT_TYPE);
    let unstreamed = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    match framing {
        Framing::Lines => Box::pin(lines(response)),
        Framing::ServerSentEvents if unstreamed => Box::pin(stream::once(whole(response))),
        Framing::ServerSentEvents => {
            // Some servers leave out the blank line after their last event.
            let lines = lines(response).chain(stream::iter([Ok("\n\n".into())]));
            Box::pin(lines.eventsource().map_ok(|event| event.data).map_err(|error| match error {
                EventStreamError::Transport(fault) => fault,
                _ => Fault::Unreadable,
            }))
        }
    }
}

/// All of the body.
pub async fn whole(response: Response) -> Result<String, Fault> {
    lines(response).try_collect().await
}

/// Each line with its ending. Only whole lines are decoded, so no character is ever cut in two.
fn lines(response: Response) -> impl Stream<Item = Result<String, Fault>> + Send {
    let start = (response, Vec::new(), 0);
    stream::try_unfold(start, |(mut response, mut held, mut size)| async move {
        let mut searched = 0;
        let end = loop {
            if let Some(at) = held[searched..].iter().position(|byte| *byte == b'\n') {
                break searched + at + 1;
            }
            searched = held.len();
            match response.chunk().await.map_err(|_| Fault::Outage)? {
                Some(chunk) if size + chunk.len() > MOST_BYTES => return Err(Fault::AnswerTooLong),
                Some(chunk) => {
                    size += chunk.len();
                    held.extend_from_slice(&chunk);
                }
                None if held.is_empty() => return Ok(None),
                None => break held.len(),
            }
        };
        // eventsource-stream panics at a byte order mark.
        let line = String::from_utf8_lossy(&held[..end]).trim_start_matches('\u{feff}').to_owned();
        held.drain(..end);
        Ok(Some((line, (response, held, size))))
    })
}
