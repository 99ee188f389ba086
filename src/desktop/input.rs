//! Keys and the pointer, through the RemoteDesktop portal on Wayland and XTest on X11.

use std::time::Duration;

use anyhow::{Context, Result};
use ashpd::desktop::PersistMode;
use ashpd::desktop::remote_desktop::{
    Axis, DeviceType, KeyState, RemoteDesktop, SelectDevicesOptions,
};
use ashpd::desktop::screencast::{Screencast, SelectSourcesOptions, SourceType};
use serde::{Deserialize, Serialize};

use super::keys::{self, Chord, Keysym};
use super::{Session, portal, x11};
use crate::store::Store;

/// Linux's code for the left button. The right one's is the next.
const BUTTON_LEFT: i32 = 0x110;
/// How long the user has to allow it, the first time.
const PATIENCE: Duration = Duration::from_secs(15);
/// The compositor makes its virtual devices at the first event, and drops what is queued at the end.
const SETTLE: Duration = Duration::from_millis(150);

/// The smallest act of a hand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Stroke {
    /// It goes down if true.
    Key(Keysym, bool),
    /// To these shares of the screen's width and height.
    Move([f64; 2]),
    Button {
        right: bool,
        down: bool,
    },
    Scroll {
        sideways: bool,
        forwards: bool,
    },
}

/// The strokes that type `text`.
pub fn typing(text: &str) -> Vec<Stroke> {
    text.chars()
        .flat_map(|sign| [true, false].map(|down| Stroke::Key(keys::keysym(sign), down)))
        .collect()
}

/// The strokes that press `chord` so many `times`.
pub fn pressing(Chord { modifiers, key }: &Chord, times: usize) -> Vec<Stroke> {
    let held = |down| modifiers.iter().map(move |key| Stroke::Key(*key, down));
    held(true)
        .chain([true, false].map(|down| Stroke::Key(*key, down)).repeat(times))
        .chain(held(false).rev())
        .collect()
}

pub(super) async fn means(session: &Session) -> Result<String> {
    session.need_a_screen()?;
    if !session.is_wayland() {
        return Ok("XTest".into());
    }
    portal("RemoteDesktop").await.map(|_| "the RemoteDesktop portal".into())
}

/// The user's leave is kept in `store`, so that the desktop asks only once.
pub async fn send(session: &Session, store: &Store, strokes: Vec<Stroke>) -> Result<()> {
    session.need_a_screen()?;
    if !session.is_wayland() {
        return x11::ask(session, x11::Request::Input(strokes)).await;
    }
    // Dropping the connection ends the portal's session.
    let bus = portal("RemoteDesktop").await?;
    let portal = RemoteDesktop::with_connection(bus.clone()).await?;
    // Only the pointer's place needs leave to see the screen.
    let points = strokes.iter().any(|stroke| matches!(stroke, Stroke::Move(_)));
    let key = if points { "portal_pointer" } else { "portal_keyboard" };
    let (remote, leave) =
        (portal.create_session(Default::default()).await?, store.recall(key).await?);
    let devices =
        SelectDevicesOptions::default().set_devices(DeviceType::KEYBOARD | DeviceType::POINTER);
    let devices = devices
        .set_persist_mode(PersistMode::ExplicitlyRevoked)
        .set_restore_token(leave.as_deref());
    portal.select_devices(&remote, devices).await?;
    if points {
        let screen = SelectSourcesOptions::default().set_sources(SourceType::MONITOR);
        Screencast::with_connection(bus).await?.select_sources(&remote, screen).await?;
    }
    let started =
        tokio::time::timeout(PATIENCE, portal.start(&remote, None, Default::default())).await;
    let granted = started.ok().and_then(|started| started.ok()?.response().ok());
    let granted = granted.filter(|granted| granted.devices().contains(DeviceType::KEYBOARD));
    let granted = granted
        .context("the desktop asks you to allow remote interaction, and that was not given")?;
    if let Some(leave) = granted.restore_token() {
        store.remember(key, leave.into()).await.ok();
    }
    let state = |down| if down { KeyState::Pressed } else { KeyState::Released };
    for down in [true, false] {
        portal
            .notify_keyboard_keysym(
                &remote,
                keys::SHIFT.cast_signed(),
                state(down),
                Default::default(),
            )
            .await?;
    }
    tokio::time::sleep(SETTLE).await;
    for stroke in strokes {
        match stroke {
            Stroke::Key(key, down) => {
                portal
                    .notify_keyboard_keysym(
                        &remote,
                        key.cast_signed(),
                        state(down),
                        Default::default(),
                    )
                    .await?
            }
            Stroke::Move([left, top]) => {
                let screen = granted
                    .streams()
                    .first()
                    .and_then(|it| Some((it.pipe_wire_node_id(), it.size()?)));
                let (screen, (width, height)) = screen.context("no screen was shared")?;
                let (left, top) = (left * f64::from(width - 1), top * f64::from(height - 1));
                portal
                    .notify_pointer_motion_absolute(&remote, screen, left, top, Default::default())
                    .await?;
                tokio::time::sleep(SETTLE).await;
            }
            Stroke::Button { right, down } => {
                portal
                    .notify_pointer_button(
                        &remote,
                        BUTTON_LEFT + i32::from(right),
                        state(down),
                        Default::default(),
                    )
                    .await?
            }
            Stroke::Scroll { sideways, forwards } => {
                let (axis, step) = (
                    if sideways { Axis::Horizontal } else { Axis::Vertical },
                    if forwards { 1 } else { -1 },
                );
                portal.notify_pointer_axis_discrete(&remote, axis, step, Default::default()).await?
            }
        }
    }
    tokio::time::sleep(SETTLE).await;
    Ok(remote.close().await?)
}
