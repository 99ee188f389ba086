//! The tools of the services that the user connects. Each is offered only while its service is.

pub(super) mod agenda;
mod contacts;
mod events;
mod home;
mod home_status;
mod invitations;
mod mail;
mod message;
mod mqtt;
mod outbox;
mod spotify;
pub(super) mod todo;

use serde::{Deserialize, Serialize};

pub use self::mqtt::own_tools;
use super::undo::Reversal;
use super::{Attempt, Context, Outcome, Status, Tool};
use crate::connections::{Access, Service, Trouble};

/// How to take back what was done at a service. This is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Back {
    /// The state that each entity had.
    Home(serde_json::Map<String, serde_json::Value>),
    Calendar(Vec<events::Rewrite>),
}

pub fn tools() -> Vec<Tool> {
    let families = [
        (Service::Home, home::tools()),
        (Service::Home, home_status::tools()),
        (Service::Mail, mail::tools()),
        (Service::Mail, outbox::tools()),
        (Service::Contacts, contacts::tools()),
        (Service::Calendar, agenda::tools()),
        (Service::Spotify, spotify::tools()),
    ];
    let offered = |(service, tools): (Service, Vec<Tool>)| {
        let only_then =
            move |tool: Tool| tool.offered_if(move |now| service.is_in(&now.connections));
        tools.into_iter().map(only_then)
    };
    let of_several = [events::tools(), invitations::tools(), message::tools()];
    families.into_iter().flat_map(offered).chain(of_several.into_iter().flatten()).collect()
}

/// Absent if it has changed since.
pub async fn take_back(back: Back, context: &Context) -> Option<Attempt> {
    match back {
        Back::Home(states) => Some(home::restore(states, context).await),
        Back::Calendar(rewrites) => events::restore(rewrites, context).await,
    }
}

impl From<Back> for Reversal {
    fn from(back: Back) -> Self {
        Self::Connected(back)
    }
}

impl From<(Service, Trouble)> for Outcome {
    fn from((service, trouble): (Service, Trouble)) -> Self {
        let status =
            if trouble == Trouble::Unanswered { Status::Unverified } else { Status::Failed };
        let quotes = matches!(trouble, Trouble::Said(_));
        Self { quotes, ..status.saying(trouble.describe(service)) }
    }
}

/// The settings of `service`, if it is connected.
fn connected<T>(service: Service, settings: &Option<T>) -> Result<&T, Outcome> {
    settings.as_ref().ok_or_else(|| (service, Trouble::Off).into())
}

/// The same outcome, marked as holding text from outside.
fn quoted(outcome: Outcome) -> Outcome {
    Outcome { quotes: true, ..outcome }
}

/// An argument, unless it is absent or blank.
fn given(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

impl Context {
    fn access(&self) -> &Access {
        &self.world.connections.access
    }
}
