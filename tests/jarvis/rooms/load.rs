//! How a hub copes with twenty rooms. It prints its times, and holds only the answers to account.

use std::time::{Duration, Instant};

use futures_util::TryStreamExt;
use futures_util::future::join_all;
use jarvis::rooms::{Link, Relayed};
use serde_json::json;

use super::{HUB, block_on, link};
use crate::rig::{Model, Rig, says};

const ROOMS: usize = 20;
const ROUNDS: usize = 10;

async fn ask(link: &Link, text: &str) -> (Duration, String) {
    let began = Instant::now();
    let Relayed::Answered(report) = link.relay(text, drop).await else { panic!("{text}") };
    assert_eq!(report.outcome, "done", "{text}: {}", report.text);
    (began.elapsed(), report.text)
}

/// Each of the `rooms` makes its requests one after another, and all do so at once.
async fn measure(what: &str, rooms: &[Link], text: impl Fn(usize, usize) -> String) {
    let text = &text;
    let run = |(room, link)| async move {
        let mut times = Vec::new();
        for round in 0..ROUNDS {
            times.push(ask(link, &text(room, round)).await.0);
        }
        times
    };
    let began = Instant::now();
    let mut times = join_all(rooms.iter().enumerate().map(run)).await.concat();
    let rate = times.len() as f64 / began.elapsed().as_secs_f64();
    times.sort();
    let [median, slow] = [50, 95].map(|percent| times[times.len() * percent / 100]);
    println!(
        "{what}, {} at once: median {median:.0?}, 95% {slow:.0?}, {rate:.0} a second",
        rooms.len()
    );
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn twenty_rooms_at_once() {
    let (hub, model) = (Rig::new(), Model::start());
    model.follows(|_, _| Some(says("Because of the air.")));
    hub.configure(&format!("{HUB}{}", model.settings()));
    let service = hub.start();
    let memory = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", service.0.id())).unwrap();
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap().trim().to_owned()
    };
    block_on(async {
        let (alone, mut rooms) = (memory(), Vec::new());
        for room in 0..ROOMS {
            rooms.push(link(&hub, &format!("room {room}")).await);
        }
        let obey =
            async |link: &Link,
                   mut orders: futures_util::stream::BoxStream<'_, anyhow::Result<_>>| {
                while let Some(order) = orders.try_next().await.unwrap() {
                    let Some((number, _)) = order else { continue };
                    link.post("room/report", &json!([number, {"outcome": "done", "text": ""}]))
                        .await
                        .unwrap();
                }
            };
        let joined = join_all(rooms.iter().map(Link::join)).await;
        println!("memory: {alone} alone, {} with {ROOMS} rooms", memory());
        let obeying =
            join_all(rooms.iter().zip(joined).map(|(link, orders)| obey(link, orders.unwrap())));
        let asking = async {
            for some in [&rooms[..1], &rooms] {
                measure("a note", some, |room, round| format!("note shelf {room} box {round}"))
                    .await;
                measure("a chat", some, |_, round| format!("why is sky {round} blue")).await;
            }
            let (took, reply) = ask(&rooms[0], "tell everyone dinner is ready").await;
            assert_eq!(reply.matches("room").count(), ROOMS);
            let claims = rooms.iter().zip(1_u8..).map(|(link, power)| link.claim(power.into()));
            let (began, verdicts) = (Instant::now(), join_all(claims).await);
            assert_eq!(verdicts.iter().filter(|&&answers| answers).count(), 1);
            println!(
                "an announcement: {took:.0?}; a wake word heard by all: {:.0?}; memory: {}",
                began.elapsed(),
                memory()
            );
        };
        tokio::select! { _ = obeying => panic!("the hub hung up"), () = asking => {} }
    });
    assert_eq!(hub.ask("read all my notes").matches("Shelf").count(), (ROOMS + 1) * ROUNDS);
}
