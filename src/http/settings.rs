//! The settings that a paired device may change. None of them runs a program or widens access.

use axum::Json;
use axum::extract::{Path, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Site;
use super::error::{Error, Given, Result};
use crate::audio::{Direction, devices};
use crate::config::chat::ModelSettings;
use crate::config::edit::{self, Rung};
use crate::frontend::{Assistant, Request};

const OPEN: [&str; 8] = [
    "audio.input",
    "audio.output",
    "hearing.wake_word",
    "speaking.voice",
    "speaking.speed",
    "speaking.chime",
    "weather.city",
    "dashboard.accent",
];

pub async fn show(State(Site { assistant, .. }): State<Site>) -> Json<Value> {
    let (settings, voices) = (assistant.settings(), assistant.paths.models.join("voices"));
    let choices = tokio::task::spawn_blocking(move || {
        let named = |direction| {
            let found = devices::list(direction).1.into_iter().map(|device| device.name);
            Vec::from_iter(["default".into()].into_iter().chain(found))
        };
        let files = voices.read_dir().into_iter().flatten().flatten();
        let voice = |file: std::fs::DirEntry| {
            Some(file.file_name().to_str()?.strip_suffix(".onnx")?.to_owned())
        };
        json!({
            "audio.input": named(Direction::Capture),
            "audio.output": named(Direction::Playback),
            "speaking.voice": files.filter_map(voice).collect::<std::collections::BTreeSet<_>>(),
        })
    });
    let values = edit::entries(&settings).into_iter().filter(|(key, _)| OPEN.contains(&&**key));
    let model = |model: &ModelSettings| {
        let host =
            reqwest::Url::parse(&model.url).ok().and_then(|url| url.host_str().map(String::from));
        json!({"name": model.name, "host": host, "hosted": crate::llm::is_hosted(model)})
    };
    Json(json!({
        "values": values.map(|(key, value)| (key, json!(value))).collect::<Value>(),
        "choices": choices.await.unwrap_or_default(),
        "models": settings.models.iter().map(model).collect::<Value>(),
    }))
}

#[derive(Deserialize)]
pub struct Change {
    key: String,
    value: String,
}

pub async fn change(State(site): State<Site>, given: Given<Change>) -> Result<Json<Value>> {
    let Change { key, value } = given?.0;
    if !OPEN.contains(&&*key) {
        return Err(Error::new(403, "that setting is changed only on the machine itself"));
    }
    save(&site.assistant, edit::with_setting(&site.assistant.paths.settings, &key, &value)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewModel {
    url: String,
    name: String,
}

pub async fn add_model(State(site): State<Site>, given: Given<NewModel>) -> Result<Json<Value>> {
    let NewModel { url, name } = given?.0;
    let model = ModelSettings::new(url, name);
    save(&site.assistant, edit::with_model(&site.assistant.paths.settings, &model, Rung::Last))
        .await
}

pub async fn remove_model(
    State(site): State<Site>,
    Path(index): Path<usize>,
) -> Result<Json<Value>> {
    save(&site.assistant, edit::without_model(&site.assistant.paths.settings, index)).await
}

async fn save(assistant: &Assistant, text: anyhow::Result<String>) -> Result<Json<Value>> {
    let text = text.map_err(Error::invalid)?;
    edit::save(&assistant.paths.settings, &text).map_err(|error| Error::new(503, error))?;
    assistant.request(Request::Reload).await?;
    Ok(Json(json!({})))
}
