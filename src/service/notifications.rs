//! Desktop notifications. With no notification server, there are simply none.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use notify_rust::{CloseReason, Notification, NotificationResponse, Timeout, Urgency};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::language::wording::capitalised;
use crate::say;
use crate::store::Id;

/// Each one with buttons holds a connection to the bus. Beyond this, the oldest loses its buttons' use.
const MOST_AWAITED: usize = 32;
const PATIENCE: Duration = Duration::from_secs(5);

/// What a notification with buttons is about. A newer one replaces an older one.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Ringing(Id),
    Reminder(Id),
    Confirmation(u64),
    /// The report of this task.
    Report(Id),
}

/// What the user did with one.
pub enum Pressed {
    Snooze,
    /// Or Open.
    Confirm,
    /// Or Deny, or it was dismissed.
    Done,
}

struct Awaited {
    subject: Subject,
    withdraw: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

#[derive(Clone, Default)]
pub struct Notifications(Arc<Mutex<VecDeque<Awaited>>>);

impl Notifications {
    /// Shows one with the buttons that suit its subject. The receiver tells whether it appeared.
    pub fn ask(
        &self,
        subject: Subject,
        summary: &str,
        body: &str,
        pressed: impl FnOnce(Pressed) + Send + 'static,
    ) -> oneshot::Receiver<()> {
        let mut notification = notification(summary, body);
        match subject {
            // A click on its body must not be what confirms.
            Subject::Confirmation(_) => notification
                .action("confirm", &say!("button-confirm"))
                .action("deny", &say!("button-deny")),
            Subject::Report(_) => notification
                .icon("text-x-generic")
                .action("default", &say!("button-open"))
                .action("confirm", &say!("button-open")),
            _ => notification
                .action("snooze", &say!("button-snooze"))
                .action("done", &say!("button-done")),
        };
        if matches!(subject, Subject::Ringing(_)) {
            notification.action("default", &say!("button-done")).urgency(Urgency::Critical);
        }
        let ((withdraw, withdrawn), (shown, appeared)) = (oneshot::channel(), oneshot::channel());
        let task = tokio::spawn(async move {
            let Some(handle) = show(notification.timeout(Timeout::Never)).await else { return };
            shown.send(()).ok();
            let respond = |response: &NotificationResponse| match response {
                NotificationResponse::Action(action) if action == "snooze" => {
                    pressed(Pressed::Snooze)
                }
                NotificationResponse::Action(action)
                    if action == "confirm" || matches!(subject, Subject::Report(_)) =>
                {
                    pressed(Pressed::Confirm)
                }
                NotificationResponse::Closed(reason)
                    if !matches!(reason, CloseReason::Dismissed) => {}
                _ => pressed(Pressed::Done),
            };
            tokio::select! {
                () = handle.wait_for_action_async(respond) => {}
                withdrawn = withdrawn => if withdrawn.is_err() { return },
            }
            handle.close_async().await;
        });
        self.withdraw(subject);
        let mut awaited = self.awaited();
        awaited.push_back(Awaited { subject, withdraw, task });
        if awaited.len() > MOST_AWAITED {
            awaited.pop_front();
        }
        appeared
    }

    pub fn withdraw(&self, subject: Subject) {
        self.take(|old| old == subject);
    }

    /// Takes down those that mean nothing once Jarvis has stopped. A reminder's or a report's words still do.
    pub async fn withdraw_passing(&self) {
        let tasks =
            self.take(|subject| !matches!(subject, Subject::Reminder(_) | Subject::Report(_)));
        tokio::time::timeout(Duration::from_secs(1), futures_util::future::join_all(tasks))
            .await
            .ok();
    }

    fn take(&self, wanted: impl Fn(Subject) -> bool) -> Vec<JoinHandle<()>> {
        let mut awaited = self.awaited();
        let (taken, kept) = awaited.drain(..).partition(|old| wanted(old.subject));
        *awaited = kept;
        let withdraw = |Awaited { withdraw, task, .. }| {
            withdraw.send(()).ok();
            task
        };
        VecDeque::into_iter(taken).map(withdraw).collect()
    }

    fn awaited(&self) -> MutexGuard<'_, VecDeque<Awaited>> {
        self.0.lock().expect("nothing panics with it")
    }
}

/// Shows one with no buttons, and returns whether it appeared.
pub async fn tell(summary: &str, body: &str, timeout: Timeout) -> bool {
    show(notification(summary, body).timeout(timeout)).await.is_some()
}

/// Servers read the body as markup, but never the summary.
fn notification(summary: &str, body: &str) -> Notification {
    Notification::new()
        .appname("Jarvis")
        .icon("alarm-symbolic")
        .summary(&capitalised(summary))
        .body(&html_escape::encode_text(body))
        .finalize()
}

async fn show(notification: &Notification) -> Option<notify_rust::NotificationHandle> {
    let shown = tokio::time::timeout(PATIENCE, notification.show_async()).await.ok()?;
    shown.inspect_err(|error| tracing::debug!("no notification: {error}")).ok()
}
