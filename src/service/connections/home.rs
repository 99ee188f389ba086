//! Stays linked to Home Assistant, to know its names and to notice its changes.

use std::time::Duration;

use super::{Backoff, Firings};
use crate::config::connections::HomeSettings;
use crate::connections::home::{House, Link, State, Thing};
use crate::connections::{Result, Service, Trouble};
use crate::frontend::Assistant;
use crate::language::household;
use crate::routines::Event;

/// Entities come by the hundred while Home Assistant starts.
const SETTLE: Duration = Duration::from_millis(500);

pub async fn keep(assistant: &Assistant, settings: Option<HomeSettings>) {
    let connections = &assistant.world.connections;
    connections.home.close().await;
    household::provide("thermometer", false);
    let Some(settings) = settings else { return household::learn(&[], &[]) };
    let mut backoff = Backoff::new(Service::Home, assistant);
    loop {
        let trouble = match connections.home.link(&connections.access, &settings).await {
            Err(trouble) => trouble,
            Ok(link) => {
                backoff.succeeded();
                tokio::select! {
                    () = link.closed() => Trouble::UNREACHABLE,
                    () = fire_routines(assistant, &link, &settings) => Trouble::UNREACHABLE,
                    Err(trouble) = learn_names(&link, &settings) => trouble,
                }
            }
        };
        backoff.failed(trouble).await;
    }
}

async fn learn_names(link: &Link, settings: &HomeSettings) -> Result<()> {
    let mut changes = link.house.subscribe();
    loop {
        learn(&link.house.borrow(), &settings.room);
        changes.wait_for(|house| house.is_stale).await.ok();
        tokio::time::sleep(SETTLE).await;
        link.read_registry().await?;
    }
}

fn learn(house: &House, room: &str) {
    let named =
        |Thing { now, names, .. }| names.into_iter().map(move |name| (name, now.domain().into()));
    let names: Vec<_> = house.things().into_iter().flat_map(named).collect();
    household::learn(&names, &house.room_names());
    let here = house.find("temperature", Some(room), (room, false), |_| true);
    household::provide("thermometer", here.is_ok());
}

async fn fire_routines(assistant: &Assistant, link: &Link, settings: &HomeSettings) {
    let (mut changes, mut firings) =
        (assistant.world.connections.home.changes.subscribe(), Firings::default());
    loop {
        let Ok(now) = changes.recv().await else { continue };
        let is_meant = |name: &str| {
            let is_alike = |other: &State| other.domain() == now.domain();
            let found = link.house.borrow().find(name, None, (&settings.room, false), is_alike);
            found.is_ok_and(|(things, _)| {
                things.iter().any(|one| one.now.entity_id == now.entity_id)
            })
        };
        firings.fire(assistant, |event| {
            matches!(event, Event::Change { thing, state } if now.is(state) && is_meant(thing))
        });
    }
}
