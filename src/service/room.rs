//! This machine as a room: it keeps in touch with its hub, obeys it, and passes requests to it.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::{Context as _, Result};
use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use tokio::sync::Notify;

use crate::agent::{self, Words};
use crate::commands::{self, Command, Reading};
use crate::config::Settings;
use crate::config::network::RoomSettings;
use crate::conversation::Channel;
use crate::frontend::{Assistant, Request};
use crate::rooms::{HERE, Link, Order, Place, Relayed, Report, TOKEN};
use crate::tools::{Call, Caller, Context, Outcome, Status, outbox};
use crate::worker::Condition;
use crate::{say, secrets};

const RETRY: Duration = Duration::from_secs(2);
/// A token lapses unless it is used.
const RENEWAL: Duration = Duration::from_hours(1);
const UNDO: &str = "assistant.undo";

/// Runs for as long as the service does.
pub async fn run(assistant: &Assistant, report: impl Fn(Option<Condition>)) -> Result<()> {
    let rooms = &assistant.world.rooms;
    let follow = async |settings: RoomSettings| {
        rooms.set_hub(None);
        match outbox::since(&assistant.world, (!settings.hub.is_empty()).then(Utc::now)).await {
            Ok(Some(since)) => keep_in_touch(assistant, &settings, since, &report).await,
            Ok(None) => report(None),
            Err(error) => report(Some(Condition::Broken(format!("{error:#}")))),
        }
    };
    let as_a_hub = async {
        let mut orders = rooms.join(HERE, String::new());
        while let Some((number, order)) = orders.recv().await {
            rooms.report(HERE, number, obey(assistant, order).await);
        }
    };
    let setting = |settings: &Settings| settings.room.clone();
    tokio::join!(assistant.with_setting(setting, &follow), as_a_hub).0
}

async fn keep_in_touch(
    assistant: &Assistant,
    settings: &RoomSettings,
    since: DateTime<Utc>,
    report: &impl Fn(Option<Condition>),
) {
    loop {
        // Afresh each time, since the room may have been paired again.
        let link = match Link::new(settings, secrets::find(TOKEN).await.unwrap_or_default()) {
            Ok(link) => Arc::new(link),
            Err(error) => return report(Some(Condition::Broken(format!("{error:#}")))),
        };
        assistant.world.rooms.set_hub(Some(link.clone()));
        let (beat, hub) = (Notify::new(), &settings.hub);
        let deliver = async {
            loop {
                beat.notified().await;
                report(Some(match empty_outbox(assistant, &link, since).await {
                    Ok(()) => Condition::Working(hub.clone()),
                    Err(error) => Condition::Impaired(format!("the outbox is waiting: {error:#}")),
                }));
            }
        };
        let renew = async {
            loop {
                tokio::time::sleep(RENEWAL).await;
                link.post("room/deliver", &[(); 0]).await.ok();
            }
        };
        let Err(error) = tokio::select! {
            never = renew => never,
            ended = take_orders(assistant, &link, &beat) => ended,
            never = deliver => never,
        };
        link.set_there(false);
        report(Some(Condition::Impaired(format!("working without {hub}: {}", error.root_cause()))));
        tokio::time::sleep(RETRY).await;
    }
}

async fn take_orders(assistant: &Assistant, link: &Arc<Link>, beat: &Notify) -> Result<!> {
    let mut orders = link.join().await?;
    loop {
        let next = orders.try_next().await?.context("it hung up")?;
        link.set_there(true);
        beat.notify_one();
        let Some((number, order)) = next else { continue };
        link.acted_last.fetch_and(matches!(order, Order::Say(_)), SeqCst);
        let (assistant, link) = (assistant.clone(), link.clone());
        tokio::spawn(async move {
            link.post("room/report", &(number, obey(&assistant, order).await)).await
        });
    }
}

async fn empty_outbox(assistant: &Assistant, link: &Link, since: DateTime<Utc>) -> Result<()> {
    loop {
        let parcels = outbox::next(&assistant.world, since).await?;
        if parcels.is_empty() {
            return Ok(());
        }
        link.post("room/deliver", &parcels).await?;
        outbox::remove(&assistant.world, parcels).await?;
    }
}

async fn obey(assistant: &Assistant, order: Order) -> Report {
    Report::from(match order {
        Order::Say(text) => match assistant.request(|answer| Request::Say(text, answer)).await {
            Ok(()) => Status::Done.saying(""),
            Err(refusal) => Status::Failed.saying(refusal.to_string()),
        },
        Order::Call { tool, arguments, exposed } if Place::of(&tool) == Place::Room => {
            let mut context = Context { caller: Caller::Program, ..assistant.context() };
            context.exposure.outside_text = exposed;
            assistant.gate.run(&Call { tool, arguments }, &context).await
        }
        Order::Call { tool, .. } => Status::Failed.saying(say!("no-tool", name = tool)),
    })
}

/// Takes the commands out of a `reading` that is the hub's business, so that it goes the way of a chat.
pub fn leave_to_the_hub(reading: &mut Reading, link: &Link) {
    let furthest = if link.is_there() { Place::Anywhere } else { Place::HubIfThere };
    let is_the_hubs = |command: &Command| {
        Place::of(command.name()) > furthest
            || (command.name() == UNDO && link.acted_last.load(SeqCst))
    };
    if reading.commands.iter().any(is_the_hubs) {
        reading.commands.clear();
    }
}

/// Has the hub take a turn, or does what can be done without it. With no outcome, a model here may try.
pub async fn relay(
    link: &Link,
    assistant: &Assistant,
    request: &agent::Request,
    words: &Words,
    was_relayed: &impl Fn(),
) -> Option<Outcome> {
    let context = assistant.context().of_request(&request.text, request.channel == Channel::Voice);
    let (reading, mut has_spoken) = (assistant.read(request.text.clone()).await, false);
    let is_a_yes = commands::consent(&reading) == Some(true);
    let outcome = if context.is_locked_out().await {
        Status::Failed.saying(say!("screen-locked"))
    } else if link.was_cut_off.fetch_and(is_a_yes, SeqCst) && is_a_yes {
        Status::Failed.saying(say!("not-waiting"))
    } else {
        link.acted_last.store(link.is_there(), SeqCst);
        let pass_on = |piece| {
            has_spoken = true;
            words(piece);
        };
        let relayed = if link.is_there() {
            link.relay(&request.text, pass_on).await
        } else {
            Relayed::Unsent
        };
        if !matches!(relayed, Relayed::Unsent) {
            was_relayed();
        }
        match relayed {
            Relayed::Answered(report) if has_spoken => return Some(report.into()),
            Relayed::Answered(report) => report.into(),
            Relayed::Lost => Status::Unverified.saying(say!("hub-lost")),
            Relayed::Unsent => {
                link.acted_last.store(false, SeqCst);
                without_the_hub(assistant, reading, &context).await?
            }
        }
    };
    words(outcome.reply.clone());
    Some(outcome)
}

async fn without_the_hub(
    assistant: &Assistant,
    reading: Reading,
    context: &Context,
) -> Option<Outcome> {
    let calls: Vec<Call> = reading.commands.into_iter().filter_map(Command::into_call).collect();
    let needs_the_hub = |call: &Call| Place::of(&call.tool) == Place::Hub || call.tool == UNDO;
    if calls.is_empty() && (!context.settings.models.is_empty() || context.settings.live.enabled) {
        return None;
    } else if calls.is_empty() || calls.iter().any(needs_the_hub) {
        return Some(Status::Failed.saying(say!("hub-away")));
    }
    let mut outcomes = Vec::new();
    for call in &calls {
        outcomes.push(assistant.gate.run(call, context).await);
    }
    Some(Outcome::together(outcomes))
}
