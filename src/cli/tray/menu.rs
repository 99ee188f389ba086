//! The tray icon's menu, as `com.canonical.dbusmenu`.

use std::collections::HashMap;

use zbus::Variant;
use zbus::object_server::{InterfaceRef, SignalEmitter};

use super::Look;
use crate::cli::client::Client;
use crate::say;

const HEADLINE: i32 = 1;
const TALK: i32 = 2;
const STOP: i32 = 3;
const MUTE: i32 = 4;
const DASHBOARD: i32 = 5;

type Properties = HashMap<&'static str, Variant<'static>>;
/// An item's number, its properties and its children.
type Layout = (i32, Properties, Vec<Variant<'static>>);

pub struct Menu {
    client: Client,
    look: Look,
    revision: u32,
}

impl Menu {
    pub fn new(client: Client, look: Look) -> Self {
        Self { client, look, revision: 1 }
    }

    pub async fn show(interface: &InterfaceRef<Self>, look: Look) -> zbus::Result<()> {
        let mut menu = interface.get_mut().await;
        (menu.look, menu.revision) = (look, menu.revision + 1);
        interface.layout_updated(menu.revision, 0).await
    }

    fn properties(&self, item: i32) -> Properties {
        let label = match item {
            // One underscore marks a mnemonic.
            HEADLINE => self.look.headline.replace('_', "__"),
            TALK => say!("tray-talk"),
            STOP => say!("tray-stop"),
            MUTE => say!("tray-mute"),
            DASHBOARD => say!("tray-dashboard"),
            _ => return [("children-display", "submenu".into())].into(),
        };
        let mut properties =
            Properties::from([("label", label.into()), ("enabled", (item != HEADLINE).into())]);
        if item == MUTE {
            properties.insert("toggle-type", "checkmark".into());
            properties.insert("toggle-state", i32::from(self.look.muted).into());
        }
        properties
    }
}

#[zbus::interface(name = "com.canonical.dbusmenu")]
impl Menu {
    fn get_layout(&self, parent: i32, _depth: i32, _names: Vec<String>) -> (u32, Layout) {
        let child = |item| Variant::from((item, self.properties(item), Vec::<Variant>::new()));
        let children = (HEADLINE..=DASHBOARD).filter(|_| parent == 0).map(child);
        (self.revision, (parent, self.properties(parent), children.collect()))
    }

    fn get_group_properties(&self, items: Vec<i32>, _names: Vec<String>) -> Vec<(i32, Properties)> {
        let wanted = (0..=DASHBOARD).filter(|item| items.is_empty() || items.contains(item));
        wanted.map(|item| (item, self.properties(item))).collect()
    }

    fn about_to_show(&self, _item: i32) -> bool {
        false
    }

    async fn event(&self, item: i32, event: &str, _data: Variant<'_>, _time: u32) {
        let button = match (event, item) {
            ("clicked", TALK) => "talk",
            ("clicked", STOP) => "stop",
            ("clicked", MUTE) if self.look.muted => "unmute",
            ("clicked", MUTE) => "mute",
            ("clicked", DASHBOARD) => {
                return drop(
                    tokio::process::Command::new("/proc/self/exe").arg("dashboard").spawn(),
                );
            }
            _ => return,
        };
        self.client.press(button, 0).await.ok();
    }

    /// Returns the items that are unknown.
    async fn event_group(&self, events: Vec<(i32, String, Variant<'_>, u32)>) -> Vec<i32> {
        for (item, event, data, time) in events {
            self.event(item, &event, data, time).await;
        }
        vec![]
    }

    #[zbus(property)]
    fn version(&self) -> u32 {
        3
    }

    #[zbus(property)]
    fn status(&self) -> &str {
        "normal"
    }

    #[zbus(signal)]
    async fn layout_updated(
        emitter: &SignalEmitter<'_>,
        revision: u32,
        parent: i32,
    ) -> zbus::Result<()>;
}
