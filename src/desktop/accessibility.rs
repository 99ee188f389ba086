//! The focused window's text and controls, through AT-SPI.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use zbus::{Connection, OwnedObjectPath, Proxy};

use super::{Session, proxy};
use crate::language::wording::short_line;

const MOST_NODES: usize = 2000;
const LONGEST_TEXT: i32 = 6000;
/// A program that hangs must not hold up the search.
const PATIENCE: Duration = Duration::from_secs(1);
const TIME_FOR_ALL: Duration = Duration::from_secs(6);
// From at-spi2-core's atspi-constants.h.
const ACTIVE: u32 = 1 << 1;
const SHOWING: u32 = 1 << 25;
const PASSWORD: u32 = 40;
/// Check box, check menu item, menu item, page tab, button, radio button, radio menu item, toggle,
/// link, menu button and switch.
const PRESSABLE: [u32; 11] = [7, 8, 35, 37, 43, 44, 45, 62, 88, 129, 130];

/// A program's name on the accessibility bus, and one of its objects.
type Node = (String, OwnedObjectPath);

/// Something in a window that has words.
pub struct Element {
    /// Such as "button".
    pub role: String,
    /// Its label.
    pub name: String,
    /// What it holds, if that is more than its label.
    pub text: String,
    /// Whether it can be pressed.
    pub is_control: bool,
    node: Node,
}

/// The focused window.
pub struct Page {
    /// The window comes first, and then what shows in it, in reading order.
    pub elements: Vec<Element>,
    bus: Connection,
}

pub(super) async fn connect(session: &Session) -> Result<Connection> {
    session.need_a_screen()?;
    let address = session
        .proxy(["org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus"])
        .await?
        .call("GetAddress", &())
        .await;
    let address: String = address.ok().context("at-spi2-core is not installed")?;
    Ok(zbus::connection::Builder::address(&*address).build().await?)
}

impl Page {
    /// Reads it. What is in a password field is left out.
    pub async fn read(session: &Session) -> Result<Self> {
        let mut page = Self { bus: connect(session).await?, elements: vec![] };
        let window = page.active_window().await;
        let mut waiting = vec![window.context("the focused window tells screen readers nothing")?];
        let deadline = tokio::time::Instant::now() + TIME_FOR_ALL;
        for _ in (0..MOST_NODES).take_while(|_| tokio::time::Instant::now() < deadline) {
            let Some(node) = waiting.pop() else { break };
            let (shows, children, element) =
                tokio::join!(page.has(&node, SHOWING), page.children(&node), page.element(&node));
            if shows || page.elements.is_empty() {
                waiting.extend(children.into_iter().rev());
                let is_news = |new: &Element| match page.elements.last() {
                    // A button's label is often there again as its child.
                    Some(last) => {
                        !new.text.is_empty()
                            || (!new.name.is_empty() && (new.is_control || new.name != last.name))
                    }
                    None => true,
                };
                page.elements.extend(element.filter(is_news));
            }
        }
        anyhow::ensure!(!page.elements.is_empty(), "the focused window did not answer");
        Ok(page)
    }

    /// A line for each element.
    pub fn text(&self) -> String {
        let line = |Element { role, name, text, .. }: &Element| {
            format!("{role}: {name} {text}").trim().to_owned()
        };
        self.elements.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// Does what a click on `control` would.
    pub async fn press(&self, control: &Element) -> Result<()> {
        let pressed: bool = self
            .interface(&control.node, "org.a11y.atspi.Action")
            .await?
            .call("DoAction", &0_i32)
            .await?;
        pressed.then_some(()).context("the program refused")
    }

    async fn active_window(&self) -> Option<Node> {
        let root =
            ("org.a11y.atspi.Registry".into(), "/org/a11y/atspi/accessible/root".try_into().ok()?);
        for application in self.children(&root).await.iter().rev() {
            for window in self.children(application).await {
                if self.has(&window, ACTIVE).await {
                    return Some(window);
                }
            }
        }
        None
    }

    async fn interface<'a>(
        &self,
        (owner, path): &'a Node,
        name: &'a str,
    ) -> zbus::Result<Proxy<'a>> {
        proxy(&self.bus, [owner, path.as_str(), name]).await
    }

    async fn ask<T: DeserializeOwned + zbus::Type>(&self, node: &Node, method: &str) -> Option<T> {
        let asking = async {
            self.interface(node, "org.a11y.atspi.Accessible").await?.call(method, &()).await
        };
        tokio::time::timeout(PATIENCE, asking).await.ok()?.ok()
    }

    async fn has(&self, node: &Node, state: u32) -> bool {
        self.ask::<Vec<u32>>(node, "GetState")
            .await
            .is_some_and(|states| states.first().is_some_and(|low| low & state != 0))
    }

    async fn children(&self, node: &Node) -> Vec<Node> {
        self.ask(node, "GetChildren").await.unwrap_or_default()
    }

    async fn element(&self, node: &Node) -> Option<Element> {
        let (number, role) =
            tokio::join!(self.ask::<u32>(node, "GetRole"), self.ask(node, "GetRoleName"));
        let number = number.filter(|number| *number != PASSWORD)?;
        let name: String = self
            .interface(node, "org.a11y.atspi.Accessible")
            .await
            .ok()?
            .get_property("Name")
            .await
            .ok()?;
        let text = async {
            let text = self.interface(node, "org.a11y.atspi.Text").await?;
            text.call(
                "GetText",
                &(0, text.get_property::<i32>("CharacterCount").await?.min(LONGEST_TEXT)),
            )
            .await
        };
        let text: String = text.await.unwrap_or_default();
        // This sign stands for a child, which is read by itself.
        let text = Some(text.replace('\u{fffc}', "").trim().to_owned())
            .filter(|text| *text != name)
            .unwrap_or_default();
        let is_control = PRESSABLE.contains(&number);
        Some(Element {
            // GetRoleName is optional, and programs that use AccessKit lack it.
            role: role.unwrap_or_else(|| if is_control { "control" } else { "text" }.into()),
            name: short_line(&name, 500),
            text,
            is_control,
            node: node.clone(),
        })
    }
}
