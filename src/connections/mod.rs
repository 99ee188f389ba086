//! Clients of the services that the user connects: the home, mail, calendars, music and chat.
//!
//! Nothing here is loaded or reached until its table is in the settings.

pub(crate) mod calendar;
pub(crate) mod contacts;
pub(crate) mod dav;
pub(crate) mod gnome;
pub(crate) mod home;
pub(crate) mod login;
pub(crate) mod mail;
pub(crate) mod mqtt;
pub(crate) mod ntfy;
pub(crate) mod recent;
pub(crate) mod slack;
pub(crate) mod spotify;
pub(crate) mod telegram;
mod transport;
mod trouble;

use tokio::sync::broadcast;

pub use self::calendar::ics::{Event, events_between};
#[doc(hidden)]
pub use self::calendar::writing::accepted;
pub(crate) use self::login::Access;
pub use self::mail::Letter;
pub(crate) use self::trouble::{Result, Service, Trouble};
use crate::store::Id;

/// What the connections keep between calls, all of it in memory.
pub(crate) struct Connections {
    pub access: Access,
    pub home: home::Home,
    pub pin: home::Attempts,
    /// The messages that may have gone out lately.
    pub sent: recent::Recent,
    /// The events in mail that the user has been offered.
    pub offered: recent::Recent,
    /// Each routine whose event has happened out there, with any words on the cause.
    pub fired: broadcast::Sender<(Id, Option<String>)>,
    /// Reminders and reports, for a user who may be away.
    pub outbox: broadcast::Sender<String>,
}

impl Connections {
    pub fn new(bus: Option<zbus::Connection>) -> Self {
        Self {
            access: Access::new(bus),
            home: home::Home::default(),
            pin: home::Attempts::default(),
            sent: recent::Recent::default(),
            offered: recent::Recent::default(),
            fired: broadcast::Sender::new(64),
            outbox: broadcast::Sender::new(64),
        }
    }
}
