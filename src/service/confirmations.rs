//! Gives each call that waits for a person a notification with buttons, until it is settled or lapses.

use std::collections::HashSet;

use chrono::Utc;

use super::alarm::Alarm;
use super::chat;
use super::notifications::{Notifications, Pressed, Subject};
use crate::frontend::Assistant;
use crate::say;

/// Ends only if the wall clock cannot be waited on.
pub async fn run(assistant: Assistant, notifications: Notifications) -> anyhow::Result<()> {
    let (alarm, mut waiting, mut shown) = (Alarm::new()?, assistant.gate.waiting(), HashSet::new());
    loop {
        let calls = waiting.borrow_and_update().clone();
        for id in shown.extract_if(|id| calls.iter().all(|pending| pending.id != *id)) {
            notifications.withdraw(Subject::Confirmation(id));
        }
        for pending in calls.iter().filter(|pending| shown.insert(pending.id)) {
            let (assistant, id) = (assistant.clone(), pending.id);
            let pressed = move |button| match button {
                Pressed::Confirm => drop(tokio::spawn(async move {
                    chat::tell(&assistant, assistant.gate.confirm(id, assistant.context()).await.1)
                        .await
                })),
                _ => drop(assistant.gate.deny(id, &assistant.context())),
            };
            notifications.ask(
                Subject::Confirmation(id),
                &say!("confirm-title"),
                &pending.description,
                pressed,
            );
        }
        tokio::select! {
            changed = waiting.changed() => changed?,
            woken = alarm.wait(calls.iter().map(|pending| pending.expires).min()) => {
                woken.map(|_| assistant.gate.expire(Utc::now(), &assistant.context()))?
            }
        }
    }
}
