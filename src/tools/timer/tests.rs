use serde_json::json;

use crate::tools::testing::Home;
use crate::tools::{Call, built_in};

#[tokio::test]
async fn a_paused_timer_keeps_its_time_across_a_restart() {
    let mut home = Home::new().await;
    home.say("set a pasta timer for 10 minutes").await;
    home.wait(90);
    home.play("pause the timer -> Pasta timer paused with 8 minutes and 30 seconds left.").await;
    home.restart().await;
    home.wait(5000);
    home.play(
        "pause the timer -> failed: That can't be paused. The pasta timer is paused with 8 minutes and 30 seconds left.
         resume the timer -> Pasta timer resumed with 8 minutes and 30 seconds left.",
    )
    .await;
    home.restart().await;
    home.wait(30);
    home.play("timer status -> The pasta timer has 8 minutes left.").await;
}

#[tokio::test]
async fn doubt_gets_a_question_and_changes_nothing() {
    let script = "
        set a pasta timer for 5 minutes and set a timer -> ask: Pasta timer set for 5 minutes. For how long?
        five minutes -> Timer set for 5 minutes.
        cancel the timer -> ask: Which one: the 5 minute timer or the pasta timer?
        the 5 minute timer -> 5 minute timer cancelled.
        cancel it -> Very well.
        cancel the timer -> Pasta timer cancelled.
        cancel all timers -> failed: You have no timers.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn adjusting() {
    let script = "
        set a timer for 5 minutes -> Timer set for 5 minutes.
        make that ten -> The 10 minute timer has 10 minutes left.
        no, make it an hour -> The 1 hour timer has 1 hour left.
        add 5 minutes -> The 1 hour timer has 1 hour and 5 minutes left.
        take half an hour off the timer -> The 1 hour timer has 35 minutes left.
        take two hours off the timer -> failed: The 1 hour timer has only 35 minutes left.
        restart the timer -> The 1 hour timer has 1 hour left.
        undo -> Undone: The 1 hour timer has 1 hour left.
        how long is left -> The 1 hour timer has 35 minutes left.
        repeat that -> The 1 hour timer has 35 minutes left.
        cancel it -> 1 hour timer cancelled.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn the_ringing_timer_is_the_one_meant() {
    let mut home = Home::new().await;
    home.say("set a tea timer for a minute and set a roast timer for an hour").await;
    home.play("snooze -> failed: Nothing is ringing.").await;
    home.wait(200);
    home.play("snooze for two minutes -> Snoozed for 2 minutes.").await;
    home.wait(121);
    home.play("cancel the timer -> Tea timer stopped.").await;
    assert_eq!(home.context.world.timers.count(), 1);
}

#[tokio::test]
async fn only_a_long_name_may_be_slightly_wrong() {
    let mut home = Home::new().await;
    for name in ["tea", "eggs", "laundry"] {
        home.say(&format!("set a {name} timer for a minute")).await;
    }
    let script = "
        cancel the pea timer -> failed: You have no pea timer.
        cancel the egg timer -> Eggs timer cancelled.
        cancel the landry timer -> Laundry timer cancelled.";
    home.play(script).await;
}

#[tokio::test]
async fn limits_are_stated() {
    let mut home = Home::new().await;
    for seconds in [0, 7 * 86_400 + 1, u64::MAX] {
        let outcome = built_in()
            .run(&Call::new("timer.start", json!({"seconds": seconds})), &home.context)
            .await;
        assert_eq!(outcome.reply, "A timer can run from 1 second to 7 days.");
    }
    for _ in 0..100 {
        home.say("set a timer for a minute").await;
    }
    let script = "
        set a timer for a minute -> failed: You have 100 timers, which is the limit.
        cancel all timers -> 100 timers cancelled.";
    home.play(script).await;
}

#[tokio::test]
async fn a_failed_write_changes_nothing_but_a_ring_still_stops() {
    let mut home = Home::new().await;
    home.say("set a tea timer for a minute").await;
    let before = home.context.world.timers.all();
    home.store.break_writes().await;
    for request in ["set a timer for 5 seconds", "pause the timer", "cancel the timer", "undo"] {
        let refusal =
            "failed: I couldn't save that, because the disk is read-only. Nothing has changed.";
        assert_eq!(home.say(request).await, refusal);
    }
    assert_eq!(home.context.world.timers.all(), before);
    home.wait(60);
    home.play("cancel the timer -> Tea timer stopped.").await;
    assert_eq!(home.context.world.timers.all(), []);
}
