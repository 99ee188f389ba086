//! What a hub offers its rooms, and a way to show Gemini Live a picture.

use std::time::Instant;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::response::Sse;
use axum::response::sse::Event;
use axum::routing::post;
use axum::{Extension, Json, Router};
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Site;
use super::error::{Error, Given, Result};
use super::guard::Caller;
use crate::rooms::{HEARTBEAT, Report};
use crate::tools::outbox::{self, Parcel};

const LONGEST_BODY: usize = 2 << 20;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/api/room/join", post(join))
        .route("/api/room/report", post(report))
        .route("/api/room/claim", post(claim))
        .route("/api/room/deliver", post(deliver))
        .route("/api/picture", post(picture))
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
}

async fn join(
    State(site): State<Site>,
    Extension(Caller(room)): Extension<Caller>,
) -> Result<Sse<impl Stream<Item = std::result::Result<Event, !>>>> {
    if !site.assistant.settings().room.hub.is_empty() {
        return Err(Error::new(409, "this Jarvis is itself a room of another"));
    }
    let device = site.door.devices.list().into_iter().find(|device| device.id == room);
    let orders = site.assistant.world.rooms.join(room, device.map_or_default(|it| it.name));
    let beat = || Event::default().event("beat").data("{}");
    let events = stream::unfold(orders, move |mut orders| async move {
        let event = match tokio::time::timeout(HEARTBEAT, orders.recv()).await {
            Ok(order) => Event::default().event("order").json_data(order?).ok()?,
            Err(_) => beat(),
        };
        Some((event, orders))
    });
    Ok(Sse::new(stream::iter([beat()]).chain(events).map(Ok)))
}

async fn report(
    State(site): State<Site>,
    Extension(Caller(room)): Extension<Caller>,
    given: Given<(u64, Report)>,
) -> Result<Json<Value>> {
    let (number, report) = given?.0;
    site.assistant.world.rooms.report(room, number, report);
    Ok(Json(json!({})))
}

#[derive(Deserialize)]
struct Claim {
    power: f32,
}

async fn claim(
    State(site): State<Site>,
    Extension(Caller(room)): Extension<Caller>,
    given: Given<Claim>,
) -> Result<Json<Value>> {
    Ok(Json(json!({"answer": site.assistant.world.rooms.claim(room, given?.power).await})))
}

async fn deliver(State(site): State<Site>, given: Given<Vec<Parcel>>) -> Result<Json<Value>> {
    for parcel in given?.0 {
        outbox::take_in(&site.assistant.world, parcel)
            .await
            .map_err(|error| Error::new(503, error))?;
    }
    Ok(Json(json!({})))
}

async fn picture(
    State(Site { assistant, .. }): State<Site>,
    body: std::result::Result<Bytes, BytesRejection>,
) -> Result<Json<Value>> {
    let jpeg = Vec::from(body?);
    if !assistant.settings().live.enabled {
        return Err(Error::new(503, "only Gemini Live can see a picture; set live.enabled"));
    } else if image::guess_format(&jpeg).ok() != Some(image::ImageFormat::Jpeg) {
        return Err(Error::invalid("it is not a JPEG"));
    }
    *assistant.studio.picture.lock().expect("nothing panics with it") =
        Some((Instant::now(), jpeg));
    Ok(Json(json!({})))
}
