//! The streams of server-sent events. Each is made only as fast as its client reads.

use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::response::sse::{Event, Sse};
use futures_util::{Stream, StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Site;
use super::error::{Given, Result};
use super::guard::Caller;
use crate::conversation::Channel;
use crate::frontend::{Assistant, Notice};

const LEVEL_INTERVAL: Duration = Duration::from_millis(50);
/// Something is sent this often, by which each end can tell that the other has gone.
const HEARTBEAT: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
pub struct Text {
    pub text: String,
}

fn event(name: &str, data: impl Serialize) -> Event {
    Event::default().event(name).json_data(data).expect("every key is a string")
}

type Sent = std::result::Result<Event, !>;

pub async fn chat(
    State(site): State<Site>,
    Extension(Caller(device)): Extension<Caller>,
    given: Given<Text>,
) -> Result<Sse<impl Stream<Item = Sent>>> {
    let mut notices = site.assistant.converse(Channel::Remote(device), given?.0.text).await?;
    let notices = stream::poll_fn(move |context| notices.poll_recv(context));
    Ok(Sse::new(notices.filter_map(async |notice| of_a_turn(notice).map(Ok))))
}

fn of_a_turn(notice: Notice) -> Option<Event> {
    Some(match notice {
        Notice::Heard(turn, _, text) => event("heard", json!({"turn": turn, "text": text})),
        Notice::Words(_, text) => event("words", json!({"text": text})),
        Notice::Called(passed) => {
            event("call", json!({"tool": passed.tool, "outcome": passed.outcome.status.name()}))
        }
        Notice::Reply(reply) => {
            let (text, outcome) = (reply.outcome.reply, reply.outcome.status.name());
            event("reply", json!({"text": text, "outcome": outcome, "command": reply.command}))
        }
        _ => return None,
    })
}

pub async fn follow(State(Site { assistant, .. }): State<Site>) -> Sse<impl Stream<Item = Sent>> {
    let overviews = stream::unfold((assistant.clone(), 0), async |(assistant, seen)| {
        tokio::time::timeout(HEARTBEAT, assistant.board.changed_from(seen)).await.ok();
        let overview = assistant.overview();
        Some((event("overview", &overview), (assistant, overview.shown.revision)))
    });
    let levels = stream::unfold((assistant, [0; 2]), async |(assistant, sent)| {
        loop {
            tokio::time::sleep(LEVEL_INTERVAL).await;
            let now @ [microphone, speaker] = levels(&assistant);
            if now != sent {
                let data = json!({"microphone": microphone, "speaker": speaker});
                return Some((event("level", data), (assistant, now)));
            }
        }
    });
    Sse::new(stream::select(overviews, levels).map(Ok))
}

fn levels(assistant: &Assistant) -> [u8; 2] {
    [&assistant.meter, &assistant.speaker_meter].map(|meter| (meter.level() * 100.0) as u8)
}
