//! Speaking in every room, and running a call in the room that it is about.

pub mod outbox;

use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use super::outcome::{ask, done, fail};
use super::{Attempt, Call, Context, Detail, Effect, Gate, Outcome, Status, Tool};
use crate::config::chat::Policy;
use crate::language::wording;
use crate::rooms::{Order, Place, Report};
use crate::say;
use crate::store::Id;

pub fn tools() -> Vec<Tool> {
    let purpose = "Says something aloud in every room of the home.";
    let announce = Tool::new("room.announce", Effect::Reversible, purpose, announce);
    vec![announce.offered_if(|settings| settings.http.enabled)]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Announcement {
    /// What everyone is to hear.
    text: Option<String>,
}

async fn announce(Announcement { text }: Announcement, context: Context) -> Attempt {
    let (rooms, members) = (&context.world.rooms, context.world.rooms.members());
    if !members.iter().any(|(room, _)| rooms.is_remote(*room)) {
        return Err(fail(say!("no-rooms")));
    }
    let text = text.filter(|text| !text.trim().is_empty());
    let order = Order::Say(wording::sentence(
        &text.ok_or_else(|| ask(Detail::Text, say!("ask-announcement")))?,
    ));
    let reports = join_all(members.iter().map(|(room, _)| rooms.order(*room, order.clone()))).await;
    let (mut reached, mut missed) = (Vec::new(), Vec::new());
    for ((room, name), report) in members.into_iter().zip(reports) {
        let name = if rooms.is_remote(room) { name } else { say!("the-hub") };
        match report.is_some_and(|report| report.outcome == Status::Done.name()) {
            true => reached.push(name),
            // A hub need not have a speaker.
            false => missed.extend(rooms.is_remote(room).then_some(name)),
        }
    }
    let reached =
        (!reached.is_empty()).then(|| done(say!("announced", rooms = wording::all_of(&reached))));
    let missed = (!missed.is_empty()).then(|| {
        Status::Unverified.saying(say!("not-announced", rooms = wording::one_of(&missed)))
    });
    Ok(Outcome::together(reached.into_iter().chain(missed).collect()))
}

impl Gate {
    /// Like [`Self::run`], but if the `device` is a room, a call about its own things passes its own gate.
    pub async fn run_for(&self, device: Option<Id>, call: &Call, context: &Context) -> Outcome {
        let rooms = &context.world.rooms;
        let is_away = |room: &Id| Place::of(&call.tool) == Place::Room && rooms.is_remote(*room);
        // The room knows nothing of the hub's policy, or of what a specialist is kept from.
        let is_off = Policy::of(&call.tool, &context.settings.tools) == Some(Policy::Deny);
        let Some(room) = device.filter(|room| is_away(room) && !is_off) else {
            return self.run(call, context).await;
        };
        let Call { tool, arguments } = call.clone();
        let report = rooms
            .order(room, Order::Call { tool, arguments, exposed: context.exposure.outside_text })
            .await;
        report.map_or_else(|| Status::Unverified.saying(say!("room-silent")), Outcome::from)
    }
}

impl From<Report> for Outcome {
    fn from(Report { outcome, text, quotes }: Report) -> Self {
        // Whatever a question is about, it is the other machine that knows.
        let known = [Status::Done, Status::Failed, Status::Started, Status::Ask(Detail::Text)];
        let status = known.into_iter().find(|status| status.name() == outcome);
        Self { quotes, ..status.unwrap_or(Status::Unverified).saying(text) }
    }
}

impl From<Outcome> for Report {
    fn from(Outcome { status, reply, quotes, .. }: Outcome) -> Self {
        Self { outcome: status.name().into(), text: reply, quotes }
    }
}
