//! Spotify, through its Web API and through a player on the bus.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use zbus::Variant;

use super::api::{Api, OAuth, Request};
use crate::rig::Rig;

fn item(kind: &str, name: &str) -> Value {
    let artists = if kind == "track" { json!([{"name": "Nina Simone"}]) } else { json!([]) };
    json!({"name": name, "uri": format!("spotify:{kind}:{}", name.replace(' ', "")), "artists": artists})
}

fn answer(Request { path, fields, .. }: &Request, playing: &mut Value) -> (u16, Value) {
    let body = match (&**path, fields["q"].as_str()) {
        ("/me/playlists", _) if fields["offset"] == "0" => json!({"items": [null], "next": "more"}),
        ("/me/playlists", _) => json!({"items": [item("playlist", "Sunday Baking")], "next": null}),
        ("/search", Some("zzz")) => json!({"tracks": {"items": []}}),
        ("/search", Some("lapsed")) => {
            return (403, json!("Active premium subscription required".as_bytes()));
        }
        ("/search", Some("busy")) => return (429, Value::Null),
        ("/search", Some("premium" | "stuck")) => {
            json!({"tracks": {"items": [item("track", fields["q"].as_str().unwrap())]}})
        }
        ("/search", _) => json!({
            "tracks": {"items": [item("track", "Sinnerman"), item("track", "Feeling Good")]},
            "artists": {"items": [item("artist", "Nina Simone")]},
            "playlists": {"items": [null]},
        }),
        ("/me/player/devices", _) => {
            json!({"devices": [{"id": "tv", "is_active": false}, {"id": null, "is_active": true}, {"id": "phone", "is_active": true}]})
        }
        ("/me/player/play", _) if fields["uris"][0] == "spotify:track:premium" => {
            return (
                403,
                json!({"error": {"status": 403, "message": "Player command failed: Premium required"}}),
            );
        }
        ("/me/player/play", _) => {
            *playing = json!({"is_playing": true, "item": {"uri": fields["uris"][0]}, "context": {"uri": fields["context_uri"]}});
            return (204, Value::Null);
        }
        _ if playing["item"]["uri"] == "spotify:track:stuck" => return (204, Value::Null),
        _ => playing.clone(),
    };
    (200, body)
}

/// The Spotify app's side of MPRIS.
struct Player(String);

#[zbus::interface(name = "org.mpris.MediaPlayer2.Player")]
impl Player {
    fn open_uri(&mut self, uri: &str) {
        self.0 = uri.rsplit(':').next().unwrap().into();
    }

    #[zbus(property)]
    fn playback_status(&self) -> &str {
        if self.0.is_empty() { "Stopped" } else { "Playing" }
    }

    #[zbus(property)]
    fn metadata(&self) -> HashMap<&str, Variant<'_>> {
        [("xesam:title", self.0.as_str().into())].into()
    }
}

#[tokio::test]
async fn music_by_name_with_tokens_that_expire() {
    let (rig, oauth, playing) =
        (Rig::new(), OAuth::start("first"), Arc::new(Mutex::new(Value::Null)));
    let grant = oauth.grant.clone();
    let api = Api::start(move |request| {
        let is_in =
            request.headers["authorization"] == format!("Bearer {}", grant.lock().unwrap().access);
        Some(if is_in { answer(request, &mut playing.lock().unwrap()) } else { (401, Value::Null) })
    });
    let [authorize, token] = oauth.options();
    rig.connect_visiting(
        &["spotify", "--server", &api.address, &authorize, &token],
        &["client"],
        |page| oauth.consent(page),
    );
    let _service = rig.start();
    rig.play(
        "play Feeling Good by Nina Simone on Spotify -> Playing Feeling Good, by Nina Simone.",
    );
    assert_eq!(api.requests("/play")[0].fields["device_id"], "phone");

    oauth.grant.lock().unwrap().access = "second".into();
    rig.play(
        "play Nina Simone on Spotify -> Playing Nina Simone.
        play my baking playlist on Spotify -> Playing Sunday Baking.
        play zzz on Spotify -> Spotify has nothing for zzz.
        play busy on Spotify -> Spotify has had too many requests.…
        play lapsed on Spotify -> Spotify refused: Active premium subscription required.
        play premium on Spotify -> Spotify refused: Player command failed: Premium required.
        play stuck on Spotify -> I asked Spotify for stuck, by Nina Simone, but it hasn't started.",
    );

    let bus =
        zbus::connection::Builder::address(&*format!("unix:path={}", rig.path("bus").display()));
    let bus = bus
        .name("org.mpris.MediaPlayer2.spotify")
        .serve_at("/org/mpris/MediaPlayer2", Player(String::new()));
    let (_bus, before) = (bus.build().await.unwrap(), api.requests("/play").len());
    let asking = move || {
        rig.play("play the song Sinnerman on Spotify -> Playing Sinnerman, by Nina Simone.");
        assert_eq!(api.requests("/play").len(), before);
        *oauth.grant.lock().unwrap() = Default::default();
        rig.play("play Sinnerman on Spotify -> Spotify refused my login, which may have expired.…");
    };
    tokio::task::spawn_blocking(asking).await.unwrap();
}
