//! Desktop notifications for timers. With no notification server, there are simply none.

use std::collections::HashMap;
use std::time::Duration;

use chrono::Local;
use notify_rust::{
    CloseReason, Notification, NotificationHandle, NotificationResponse, Timeout, Urgency,
};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::config::Settings;
use crate::english;
use crate::timers::{Timer, TimerId};

#[derive(Default)]
pub struct Notifications {
    /// Dropping a sender takes its notification down.
    shown: HashMap<TimerId, (oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Notifications {
    /// Shows a ringing timer. `stopped` is called if the user presses Stop or dismisses it.
    pub fn ringing(&mut self, timer: &Timer, stopped: impl FnOnce() + Send + 'static) {
        let mut notification =
            notification(&format!("{} is done", english::capitalised(&timer.label())));
        notification
            .action("default", "Stop")
            .action("stop", "Stop")
            .urgency(Urgency::Critical)
            .timeout(Timeout::Never);
        let (keep, withdrawn) = oneshot::channel();
        let task = tokio::spawn(async move {
            let Some(handle) = show(&notification).await else { return };
            let respond = |response: &NotificationResponse| match response {
                NotificationResponse::Closed(reason)
                    if !matches!(reason, CloseReason::Dismissed) => {}
                _ => stopped(),
            };
            tokio::select! {
                () = handle.wait_for_action_async(respond) => {}
                _ = withdrawn => {}
            }
            handle.close_async().await;
        });
        self.shown.insert(timer.id, (keep, task));
    }

    pub fn withdraw(&mut self, timer: TimerId) {
        self.shown.remove(&timer);
    }

    /// Takes every notification down, since nothing will be there to hear its button.
    pub async fn withdraw_all(&mut self) {
        let tasks: Vec<_> = self.shown.drain().map(|(_, (_, task))| task).collect();
        tokio::time::timeout(Duration::from_secs(1), futures_util::future::join_all(tasks))
            .await
            .ok();
    }

    pub fn missed(&self, timer: &Timer, settings: &Settings) {
        let mut notification = notification(&format!("Missed {}", timer.label()));
        if let Some(due) = timer.due().map(|due| due.with_timezone(&Local)) {
            notification.body(&format!(
                "It ended at {} on {}.",
                due.format(settings.clock.time_format()),
                due.format("%A")
            ));
        }
        tokio::spawn(async move { show(notification.timeout(Timeout::Never)).await });
    }
}

/// The user's words go in the summary, which servers never read as markup.
fn notification(summary: &str) -> Notification {
    Notification::new().appname("Jarvis").icon("alarm-symbolic").summary(summary).finalize()
}

async fn show(notification: &Notification) -> Option<NotificationHandle> {
    notification
        .show_async()
        .await
        .inspect_err(|error| tracing::debug!("no notification: {error}"))
        .ok()
}
