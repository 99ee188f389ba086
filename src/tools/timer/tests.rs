use std::sync::Arc;

use chrono::{Local, TimeDelta, TimeZone};
use serde_json::{Value, json};

use crate::store::Store;
use crate::timers::Timers;
use crate::tools::{Call, Context, built_in};

struct Kitchen {
    store: Store,
    timers: Timers,
}

impl Kitchen {
    async fn with(timers: &[(Option<&str>, u32)]) -> Self {
        let store = Store::in_memory().unwrap();
        let kitchen = Self { timers: Timers::load(store.clone()).await.unwrap(), store };
        for (name, seconds) in timers {
            kitchen.at(0, "start", json!({"name": name, "seconds": seconds})).await;
        }
        kitchen
    }

    /// The status and reply of a call that comes `seconds` after noon.
    async fn at(&self, seconds: i64, verb: &str, arguments: Value) -> String {
        let now =
            Local.with_ymd_and_hms(2027, 1, 4, 12, 0, 0).unwrap() + TimeDelta::seconds(seconds);
        let call = Call {
            tool: format!("timer.{verb}"),
            arguments: arguments.as_object().unwrap().clone(),
        };
        let outcome =
            built_in(&self.timers).run(&call, &Context { now, settings: Arc::default() }).await;
        format!("{}: {}", outcome.status.name(), outcome.reply)
    }

    async fn restart(&mut self) {
        self.timers = Timers::load(self.store.clone()).await.unwrap();
    }
}

#[tokio::test]
async fn a_paused_timer_keeps_its_time_across_a_restart() {
    let mut kitchen = Kitchen::with(&[(Some("pasta"), 600)]).await;
    assert_eq!(
        kitchen.at(90, "pause", json!({})).await,
        "done: Pasta timer paused with 8 minutes and 30 seconds left."
    );
    kitchen.restart().await;
    assert!(
        kitchen
            .at(95, "pause", json!({}))
            .await
            .starts_with("failed: That can't be paused. The pasta timer is paused")
    );
    assert_eq!(
        kitchen.at(5000, "resume", json!({})).await,
        "done: Pasta timer resumed with 8 minutes and 30 seconds left."
    );
    kitchen.restart().await;
    assert_eq!(
        kitchen.at(5030, "status", json!({})).await,
        "done: The pasta timer has 8 minutes left."
    );
}

#[tokio::test]
async fn doubt_gets_a_question_and_changes_nothing() {
    let kitchen = Kitchen::with(&[(Some("pasta"), 300), (None, 300)]).await;
    assert_eq!(
        kitchen.at(0, "cancel", json!({})).await,
        "ask: Which one: the 5 minute timer or the pasta timer?"
    );
    assert_eq!(kitchen.at(0, "start", json!({})).await, "ask: For how long?");
    assert_eq!(
        kitchen.at(0, "cancel", json!({"seconds": 300})).await,
        "done: 5 minute timer cancelled."
    );
    assert_eq!(kitchen.at(0, "cancel", json!({})).await, "done: Pasta timer cancelled.");
    assert_eq!(kitchen.at(0, "cancel", json!({"all": true})).await, "failed: You have no timers.");
}

#[tokio::test]
async fn the_ringing_timer_is_the_one_meant() {
    let kitchen = Kitchen::with(&[(Some("tea"), 60), (Some("roast"), 3600)]).await;
    assert_eq!(kitchen.at(61, "cancel", json!({})).await, "done: Tea timer stopped.");
    assert_eq!(kitchen.timers.all().len(), 1);
}

#[tokio::test]
async fn only_a_long_name_may_be_slightly_wrong() {
    let kitchen = Kitchen::with(&[
        (Some("tea"), 60),
        (Some("eggs"), 60),
        (Some("laundry"), 60),
        (Some("batch 1"), 60),
    ])
    .await;
    assert_eq!(
        kitchen.at(0, "cancel", json!({"name": "pea"})).await,
        "failed: You have no pea timer."
    );
    assert_eq!(
        kitchen.at(0, "cancel", json!({"name": "batch 2"})).await,
        "failed: You have no batch 2 timer."
    );
    assert_eq!(
        kitchen.at(0, "cancel", json!({"name": "egg"})).await,
        "done: Eggs timer cancelled."
    );
    assert_eq!(
        kitchen.at(0, "cancel", json!({"name": "landry"})).await,
        "done: Laundry timer cancelled."
    );
}

#[tokio::test]
async fn limits_are_stated() {
    let kitchen = Kitchen::with(&[(None, 60); 100]).await;
    for seconds in [0, 7 * 86_400 + 1, u64::MAX] {
        assert_eq!(
            kitchen.at(0, "start", json!({"seconds": seconds})).await,
            "failed: A timer can run from 1 second to 7 days."
        );
    }
    assert_eq!(
        kitchen.at(0, "start", json!({"seconds": 1})).await,
        "failed: You have 100 timers, which is the limit."
    );
    assert_eq!(kitchen.at(0, "cancel", json!({"all": true})).await, "done: 100 timers cancelled.");
}

#[tokio::test]
async fn a_failed_write_changes_nothing_but_a_ring_still_stops() {
    let kitchen = Kitchen::with(&[(Some("tea"), 60)]).await;
    let before = kitchen.timers.all();
    kitchen.store.break_writes().await;
    for (verb, arguments) in
        [("start", json!({"seconds": 5})), ("pause", json!({})), ("cancel", json!({}))]
    {
        assert!(
            kitchen
                .at(0, verb, arguments)
                .await
                .starts_with("failed: I couldn't save that, because the disk is read-only")
        );
    }
    assert_eq!(kitchen.timers.all(), before);
    assert_eq!(kitchen.at(60, "cancel", json!({})).await, "done: Tea timer stopped.");
    assert_eq!(kitchen.timers.all(), []);
}
