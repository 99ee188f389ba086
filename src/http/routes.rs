//! The API's paths, and the handlers that only pass a request on.

use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::middleware::from_fn_with_state;
use axum::routing::{delete, get, post};
use axum::{Extension, Json, Router};
use chrono::Local;
use serde::Deserialize;
use serde_json::{Value, json};

use super::connection::Link;
use super::error::{Error, Given, Result};
use super::{Site, content, events, guard, page, settings, speech};
use crate::frontend::check_text;
use crate::frontend::trials::Trial;
use crate::machine::{Gauge, Machine};
use crate::memory::{Filter, Item};
use crate::store::Id;

const LONGEST_BODY: usize = 64 << 10;
const LONGEST_AUDIO: usize = 12 << 20;
const MOST_MEMORIES: usize = 200;

pub fn all(site: Site) -> Router {
    Router::new()
        .route("/api/health", get(health))
        .route("/api/chat", post(events::chat))
        .route("/api/events", get(events::follow))
        .route(
            "/api/transcribe",
            post(speech::transcribe).layer(DefaultBodyLimit::max(LONGEST_AUDIO)),
        )
        .route("/api/speak", post(speech::speak))
        .route("/api/press", post(press))
        .route("/api/gauges", get(gauges))
        .route("/api/memory", get(memory))
        .route("/api/reports/{task}", get(content::report))
        .route("/api/videos", get(content::videos))
        .route("/api/settings", get(settings::show).post(settings::change))
        .route("/api/models", post(settings::add_model))
        .route("/api/models/{index}", delete(settings::remove_model))
        .route("/api/test/{part}", post(test))
        .merge(super::rooms::routes())
        .route_layer(from_fn_with_state(site.clone(), guard::token))
        .route("/api/pair", post(pair))
        .route("/videos/{ticket}/{name}", get(content::video))
        .fallback(get(page::file))
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
        .layer(from_fn_with_state(site.clone(), guard::everything))
        .with_state(site)
}

#[derive(Deserialize)]
struct Pairing {
    code: String,
    name: String,
}

async fn pair(
    State(site): State<Site>,
    Extension(link): Extension<Link>,
    given: Given<Pairing>,
) -> Result<Json<Value>> {
    let Pairing { code, name } = given?.0;
    site.door.redeem(&code, &link)?;
    let token = site.door.devices.add(&name, site.assistant.settings().http.lifetime()).await?;
    Ok(Json(json!({"token": token})))
}

async fn health(State(site): State<Site>) -> Json<Value> {
    let snapshot = site.assistant.snapshot.borrow().clone();
    let parts = snapshot.parts.iter().map(|(part, condition)| {
        (part.name(), json!({"ok": condition.is_working(), "detail": condition.detail()}))
    });
    Json(json!({
        "ok": snapshot.parts.values().all(|condition| condition.is_working()),
        "version": env!("CARGO_PKG_VERSION"),
        "state": snapshot.state.name(),
        "parts": parts.collect::<Value>(),
    }))
}

#[derive(Deserialize)]
struct Press {
    button: String,
    #[serde(default)]
    id: Id,
}

async fn press(State(site): State<Site>, given: Given<Press>) -> Result<Json<Value>> {
    let Press { button, id } = given?.0;
    // In a task, so that a caller who hangs up cannot leave a confirmed call half done.
    let pressed = tokio::spawn(async move { site.assistant.press(&button, id).await });
    Ok(Json(json!({"reply": pressed.await.map_err(|panic| Error::new(500, panic))??})))
}

#[derive(Deserialize)]
struct Named {
    name: Option<String>,
}

async fn test(
    State(site): State<Site>,
    Path(trial): Path<Trial>,
    Query(Named { name }): Query<Named>,
) -> Result<Json<Value>> {
    Ok(Json(json!({"finding": site.assistant.try_out(trial, name.as_deref()).await?})))
}

async fn gauges() -> Json<Value> {
    let read = || {
        let mut machine = Machine::default();
        Gauge::ALL
            .into_iter()
            .filter_map(|gauge| Some((gauge.name(), machine.read(gauge)?)))
            .collect()
    };
    Json(tokio::task::spawn_blocking(read).await.unwrap_or_default())
}

#[derive(Deserialize)]
struct Search {
    search: Option<String>,
}

async fn memory(
    State(site): State<Site>,
    Query(Search { search }): Query<Search>,
) -> Result<Json<Vec<Item>>> {
    let memory = &site.assistant.world.memory;
    let Some(text) = search.filter(|text| !text.trim().is_empty()) else {
        let facts = memory.current();
        return Ok(Json(
            facts.iter().rev().take(MOST_MEMORIES).map(|fact| fact.item.clone()).collect(),
        ));
    };
    check_text(&text)?;
    let hits = memory.search(&text, Filter::new(30, Local::now())).await?;
    Ok(Json(hits.into_iter().map(|hit| hit.item).collect()))
}
