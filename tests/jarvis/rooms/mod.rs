//! A hub and its rooms. The tests in network namespaces are ignored, and `tests/system/engines`
//! runs them.

mod load;
mod network;

use jarvis::config::network::RoomSettings;
use jarvis::rooms::Link;
use serde_json::json;

use crate::rig::{Card, Model, Rig, Watch, calls, eventually, says};

const HUB: &str = "[http]\nenabled = true\nport = 0\nnetwork = '127.0.0.1:0'\n";

/// A link that pairs one room, and the hub's fingerprint.
fn invite(hub: &Rig) -> [String; 2] {
    let invitation = hub.ctl(&["dashboard", "pair", "--json"]).json().remove(0);
    ["link", "fingerprint"].map(|field| invitation[field].as_str().unwrap().into())
}

#[track_caller]
fn await_hub(room: &Rig, is_there: bool) {
    let is_so =
        |line: &str| line.contains("https://") && line.contains("working without") != is_there;
    eventually("the room knows where it stands", || room.ctl(&["status"]).out.lines().any(is_so));
}

/// A paired client, which a test drives as a room would.
async fn link(hub: &Rig, name: &str) -> Link {
    let [link, fingerprint] = invite(hub);
    let (address, code) = link.split_once("/#pair=").unwrap();
    let settings = RoomSettings { hub: address.into(), fingerprint };
    let token = Link::new(&settings, String::new()).unwrap().pair(code, name).await.unwrap();
    let link = Link::new(&settings, token).unwrap();
    link.set_there(true);
    link
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

#[test]
fn a_room_shares_the_hubs_memory_and_model_and_keeps_its_own_timers() {
    let (hub, room, model) = (Rig::new(), Rig::new(), Model::start());
    hub.configure(&format!(
        "{HUB}[tools]\n'list.clear' = 'ask'\n'timer.cancel' = 'deny'\n{}",
        model.settings()
    ));
    let (hub_service, _room) = (hub.start(), room.start());
    room.ask("note that this is from before");
    let [link, fingerprint] = invite(&hub);
    room.ctl(&["room", "join", "kitchen", &link, &"0".repeat(64)]).fails(1, "that fingerprint");
    room.ctl(&["room", "join", "kitchen", &link, &fingerprint]).ok();
    await_hub(&room, true);

    assert_eq!(
        room.ask("add milk and eggs to my shopping list"),
        "Added milk and eggs to your shopping list."
    );
    assert!(room.ask("clear my shopping list").starts_with("That needs your confirmation"));
    assert!(room.ask("yes").contains("now empty") && room.ask("undo").starts_with("Undone"));
    assert!(hub.ask("read my shopping list").contains("milk and eggs"));

    room.ask("set a tea timer for ten minutes");
    model.will([
        calls(&[("timer.start", json!({"minutes": 20, "name": "rice"}))]),
        says("It is timed."),
    ]);
    assert_eq!(room.ask("how long does rice take to cook properly"), "It is timed.");
    model.will([calls(&[("timer.cancel", json!({"all": true}))]), says("They are gone.")]);
    assert!(room.ctl(&["ask", "I leave it to you"]).out.contains("turned off"));
    let timers = |rig: &Rig| rig.status()["timers"].as_array().unwrap().len();
    assert_eq!((timers(&room), timers(&hub)), (2, 0));
    let at_the_hub = || hub.ctl(&["memory", "search", "tea timer"]).out;
    eventually("the room's own turn is delivered", || at_the_hub().contains("set a tea timer"));
    assert_eq!(hub.ask("read my notes"), "You have no notes.", "what is older stays in the room");

    drop(hub_service);
    assert_eq!(room.ask("read my shopping list"), "That needs the hub, and I can't reach it.");
    assert_eq!(room.ask("note that the hub is down"), "Noted: The hub is down.");
    room.ctl(&["room", "leave"]).ok();
    assert!(room.ask("read my notes").contains("from before"));
}

#[test]
fn a_parcel_that_comes_twice_is_kept_once() {
    let hub = Rig::new();
    hub.configure(HUB);
    let (_service, now) = (hub.start(), chrono::Utc::now());
    let parcels = json!([
        {"note": {"id": 7, "text": "water the ferns", "taken": now}},
        {"memory": {"kind": "message", "time": now, "speaker": "user", "text": "the walrus sang"}},
        {"memory": {"kind": "activity", "time": now, "until": now, "speaker": "Gimp", "text": "walrus.png"}},
    ]);
    block_on(async {
        let link = link(&hub, "study").await;
        for _ in 0..2 {
            link.post("room/deliver", &parcels).await.unwrap();
        }
        assert!(link.post("room/deliver", &json!([{"note": 1}])).await.is_err());
    });
    let kept = hub.ctl(&["memory", "export"]).ok();
    assert_eq!((kept.matches("walrus sang").count(), kept.matches("walrus.png").count()), (1, 1));
    assert_eq!(hub.ask("read my notes"), "Today: Water the ferns.");
}

#[test]
fn a_room_that_is_revoked_while_it_is_away_is_no_longer_missed() {
    let hub = Rig::without_models();
    hub.configure(HUB);
    let _service = hub.start();
    block_on(async { drop(link(&hub, "study").await.join().await.unwrap()) });
    let announce = || hub.ctl(&["ask", "tell everyone dinner is ready"]).out;
    assert!(announce().contains("study"));
    hub.ctl(&["dashboard", "revoke", "1"]).ok();
    assert!(!announce().contains("study"));
}

#[test]
fn of_two_rooms_that_hear_one_call_only_the_nearer_answers() {
    let (hub, room) = (Rig::new(), Rig::new());
    hub.configure(&format!("{HUB}[hearing]\nfollow_up_seconds = 0"));
    room.configure("[hearing]\nfollow_up_seconds = 0");
    let (cards, _services) = ([&hub, &room].map(Card::plug_in), [hub.start(), room.start()]);
    let [link, fingerprint] = invite(&hub);
    room.ctl(&["room", "join", "kitchen", &link, &fingerprint]).ok();
    await_hub(&room, true);
    let (watch, call) =
        (Watch::new(&room), crate::rig::dictate("Hey Jarvis, set a timer for five minutes."));
    let play = |rig: &Rig, gain: f32| {
        let sound: Vec<f32> = [0.0; 8000].iter().chain(&call).map(|sample| sample * gain).collect();
        crate::rig::write_wav(&rig.path("call.wav"), &sound, "-b 16");
        let mut player = rig.command("pw-play");
        player.args(["--target", "room", "call.wav"]);
        player
    };
    let players =
        [play(&hub, 0.3), play(&room, 1.0)].map(|mut one| crate::rig::Process::spawn(&mut one));
    assert_eq!(watch.reply(), "Timer set for 5 minutes.");
    watch.await_state("idle");
    assert_eq!(hub.status()["timers"], json!([]));

    drop(players);
    let _alone = crate::rig::Process::spawn(&mut play(&hub, 0.3));
    hub.await_status("/timers/0/label", "5 minute timer");
    let said = cards[1].overhear(|| {
        assert_eq!(hub.ask("tell everyone dinner is ready"), "Sent to the hub and kitchen.");
        watch.await_state("idle");
    });
    assert!(said.contains("is ready"), "{said}");
}
