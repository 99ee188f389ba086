//! `tray`: a StatusNotifierItem, for panels that have no applet.

mod icon;
mod menu;

use anyhow::Result;
use futures_util::StreamExt;
use zbus::fdo::DBusProxy;
use zbus::object_server::SignalEmitter;

use self::menu::Menu;
use super::client::{self, Client};
use crate::frontend::Overview;
use crate::{bus, desktop, say};

const ITEM: &str = "/StatusNotifierItem";
const MENU: &str = "/Menu";
const WATCHER: &str = "org.kde.StatusNotifierWatcher";

/// What the icon and its menu show.
#[derive(Clone, PartialEq)]
struct Look {
    /// A state, "muted" or "stopped".
    state: String,
    headline: String,
    muted: bool,
    reply: String,
}

impl Look {
    fn of(overview: Option<&Overview>) -> Self {
        let Some(Overview { state, headline, muted, shown, .. }) = overview else {
            let (state, headline) = ("stopped".into(), say!("tray-stopped"));
            return Self { state, headline, muted: false, reply: String::new() };
        };
        Self {
            state: if *muted && state == "idle" { "muted".into() } else { state.clone() },
            headline: headline.clone(),
            muted: *muted,
            reply: shown.turns.back().map_or_default(|turn| turn.reply.clone()),
        }
    }
}

struct Item {
    client: Client,
    look: Look,
}

#[zbus::interface(name = "org.kde.StatusNotifierItem")]
impl Item {
    async fn activate(&self, _x: i32, _y: i32) {
        let is_busy = !["idle", "muted", "stopped"].contains(&&*self.look.state);
        self.client.press(if is_busy { "stop" } else { "talk" }, 0).await.ok();
    }

    async fn secondary_activate(&self, _x: i32, _y: i32) {
        self.client.set_muted(!self.look.muted).await.ok();
    }

    #[zbus(property)]
    fn category(&self) -> &str {
        "ApplicationStatus"
    }

    #[zbus(property)]
    fn id(&self) -> &str {
        desktop::APP_ID
    }

    #[zbus(property)]
    fn title(&self) -> &str {
        "Jarvis"
    }

    #[zbus(property)]
    fn status(&self) -> &str {
        "Active"
    }

    #[zbus(property)]
    fn item_is_menu(&self) -> bool {
        false
    }

    #[zbus(property)]
    fn icon_name(&self) -> &str {
        ""
    }

    #[zbus(property)]
    fn icon_pixmap(&self) -> icon::Pixmaps {
        icon::draw(&self.look.state)
    }

    /// Its last part is read as markup.
    #[zbus(property)]
    fn tool_tip(&self) -> (String, icon::Pixmaps, String, String) {
        let reply = html_escape::encode_text(&self.look.reply).into();
        (String::new(), vec![], self.look.headline.clone(), reply)
    }

    #[zbus(property)]
    fn menu(&self) -> zbus::ObjectPath<'static> {
        MENU.try_into().expect("it is a path")
    }

    #[zbus(signal)]
    async fn new_icon(emitter: &SignalEmitter<'_>) -> zbus::Result<()>;

    #[zbus(signal)]
    async fn new_tool_tip(emitter: &SignalEmitter<'_>) -> zbus::Result<()>;
}

/// Runs until the bus goes. Both Jarvis and the panel may stop and start meanwhile.
pub async fn run() -> Result<()> {
    let client = client::connect().await?;
    let (connection, look) = (client.inner().connection(), Look::of(None));
    connection.object_server().at(MENU, Menu::new(client.clone(), look.clone())).await?;
    connection.object_server().at(ITEM, Item { client: client.clone(), look }).await?;
    let daemon = DBusProxy::new(connection).await?;
    let register = async {
        let mut panels = daemon.receive_name_owner_changed_with_args(&[(0, WATCHER)]).await?;
        let own = connection.unique_name().map_or_default(|name| name.to_string());
        loop {
            let (path, method) = ("/StatusNotifierWatcher", "RegisterStatusNotifierItem");
            connection.call_method(Some(WATCHER), path, Some(WATCHER), method, &own).await.ok();
            if panels.next().await.is_none() {
                return Ok(());
            }
        }
    };
    let follow = async {
        let mut starts = daemon.receive_name_owner_changed_with_args(&[(0, bus::NAME)]).await?;
        let mut revision = 0;
        loop {
            let answer = client.follow(revision).await.ok();
            let overview: Option<Overview> =
                answer.and_then(|json| serde_json::from_str(&json).ok());
            show(connection, Look::of(overview.as_ref())).await?;
            revision = overview.as_ref().map_or(0, |overview| overview.shown.revision);
            if overview.is_none() && starts.next().await.is_none() {
                return Ok(());
            }
        }
    };
    tokio::select! {
        ended = register => ended,
        ended = follow => ended,
    }
}

async fn show(connection: &zbus::Connection, look: Look) -> Result<()> {
    let item = connection.object_server().interface::<_, Item>(ITEM).await?;
    if std::mem::replace(&mut item.get_mut().await.look, look.clone()) != look {
        item.new_icon().await?;
        item.new_tool_tip().await?;
        Menu::show(&connection.object_server().interface(MENU).await?, look).await?;
    }
    Ok(())
}
