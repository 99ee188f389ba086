//! Spotify's Web API.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Access, Result, Service, Trouble, transport};
use crate::config::connections::Account;

pub const URL: &str = "https://api.spotify.com/v1";
const PAGE: usize = 50;
const MOST_PAGES: usize = 10;

pub struct Spotify<'a>(pub &'a Access, pub &'a Account);

/// A track, an album, an artist or a playlist.
#[derive(Clone, Deserialize)]
pub struct Item {
    pub name: String,
    pub uri: String,
    #[serde(default)]
    pub artists: Vec<Artist>,
}

#[derive(Clone, Deserialize)]
pub struct Artist {
    pub name: String,
}

/// A page may have nulls among its items.
fn items(page: &Value) -> impl Iterator<Item = Item> {
    let all = page["items"].as_array().into_iter().flatten();
    all.filter_map(|item| Item::deserialize(item).ok())
        .filter(|item| item.uri.starts_with("spotify:"))
}

impl Spotify<'_> {
    /// The best few of each of `kinds`, in that order.
    pub async fn search(&self, words: &str, kinds: &[&str]) -> Result<Vec<Item>> {
        let found =
            self.get("search", json!({"q": words, "type": kinds.join(","), "limit": 5})).await?;
        Ok(kinds.iter().flat_map(|kind| items(&found[format!("{kind}s")])).collect())
    }

    /// The user's own, which a search would not find.
    pub async fn playlists(&self) -> Result<Vec<Item>> {
        let mut all = Vec::new();
        for index in 0..MOST_PAGES {
            let page =
                self.get("me/playlists", json!({"limit": PAGE, "offset": index * PAGE})).await?;
            all.extend(items(&page));
            if page["next"].is_null() {
                break;
            }
        }
        Ok(all)
    }

    /// The id of the device that is active, or else of any that can be controlled.
    pub async fn device(&self) -> Result<Option<String>> {
        let found = self.get("me/player/devices", json!({})).await?;
        let devices = found["devices"].as_array().into_iter().flatten();
        let usable =
            devices.filter(|device| device["is_restricted"] != true && device["id"].is_string());
        let best = usable.min_by_key(|device| device["is_active"] != true);
        Ok(best.and_then(|device| device["id"].as_str()).map(Into::into))
    }

    pub async fn play(&self, item: &Item, device: &str) -> Result<()> {
        let body = match item.uri.starts_with("spotify:track:") {
            true => json!({"uris": [item.uri]}),
            false => json!({"context_uri": item.uri}),
        };
        self.call("me/player/play", json!({"device_id": device}), Some(body)).await.map(drop)
    }

    pub async fn is_playing(&self, item: &Item) -> Result<bool> {
        let player = self.get("me/player", json!({})).await?;
        let loaded = [&player["item"], &player["item"]["linked_from"], &player["context"]];
        Ok(player["is_playing"] == true && loaded.iter().any(|one| one["uri"] == *item.uri))
    }

    async fn get(&self, path: &str, query: Value) -> Result<Value> {
        self.call(path, query, None).await
    }

    async fn call(&self, path: &str, query: Value, body: Option<Value>) -> Result<Value> {
        let (Self(access, account), url) = (self, transport::below(&self.1.url, path)?);
        let request = match &body {
            Some(body) => access.request(Method::PUT, url)?.json(body),
            None => access.request(Method::GET, url)?,
        };
        let answer =
            access.send(Service::Spotify, account, request.query(&query), body.is_some()).await?;
        let json = answer.json::<Value>();
        // Such as that playing needs Premium. What concerns the whole app may come as plain text.
        let text = answer.text();
        let reason = match &json {
            Ok(json) => json["error"]["message"].as_str(),
            Err(_) => Some(text.trim()).filter(|text| text.starts_with(char::is_alphabetic)),
        };
        match (answer.status.as_u16(), reason) {
            (403 | 404, Some(reason)) => Err(Trouble::Said(reason.into())),
            (status, _) if status == 204 || body.is_some() => answer.ok().map(|_| Value::Null),
            _ => answer.ok().and(json),
        }
    }
}
