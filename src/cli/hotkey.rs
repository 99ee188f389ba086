//! `hotkey`: hold-to-talk, through the GlobalShortcuts portal, or X11 where there is none.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use ashpd::desktop::global_shortcuts::{GlobalShortcuts, NewShortcut};
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc::{self, UnboundedSender};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, GrabMode, ModMask};

use super::output::Output;
use super::{client, exit};
use crate::config::file;
use crate::config::paths::Paths;
use crate::desktop::keys::Chord;
use crate::{desktop, say};

/// Runs until the desktop goes.
pub async fn run(paths: &Paths, output: Output) -> Result<()> {
    let keys = file::load(&paths.settings)?.desktop.hotkey;
    let Some(chord) = Chord::parse(&keys) else {
        return Ok(output.note("desktop.hotkey is empty, so there is no key to hold.")?);
    };
    let (client, (presses, mut pressed)) = (client::connect().await?, mpsc::unbounded_channel());
    let pass_on = async {
        let mut was_down = false;
        while let Some(down) = pressed.recv().await {
            // Some portals repeat a key that is held, and GNOME loses its release if a modifier goes up first.
            let is_a_repeat = std::mem::replace(&mut was_down, down)
                && down
                && client.state().await.is_ok_and(|state| state == "listening");
            if !is_a_repeat && let Err(error) = client.hold(down).await {
                exit::report("jarvisctl", &error.into());
            }
        }
    };
    let listen = async {
        match desktop::portal("GlobalShortcuts").await {
            Ok(bus) => {
                through_portal(
                    &GlobalShortcuts::with_connection(bus).await?,
                    &chord,
                    presses,
                    output,
                )
                .await
            }
            Err(_) if std::env::var_os("WAYLAND_DISPLAY").is_some() => bail!(
                "this desktop has no GlobalShortcuts portal; bind a key to `jarvisctl listen` in its settings"
            ),
            Err(_) => {
                tokio::task::spawn_blocking(move || through_x11(&chord, &keys, &presses, output))
                    .await?
            }
        }
    };
    tokio::join!(listen, pass_on).0
}

async fn through_portal(
    portal: &GlobalShortcuts,
    chord: &Chord,
    presses: UnboundedSender<bool>,
    output: Output,
) -> Result<()> {
    let downs = portal.receive_activated().await?.map(|_| true);
    let ups = portal.receive_deactivated().await?.map(|_| false);
    let session = portal.create_session(Default::default()).await?;
    let wanted =
        [NewShortcut::new("talk", say!("hotkey-purpose")).preferred_trigger(&*chord.trigger())];
    // GNOME 48.0 reports a failure although it has bound the keys, so they are asked for instead.
    portal.bind_shortcuts(&session, &wanted, None, Default::default()).await?;
    let bound = portal.list_shortcuts(&session, Default::default()).await?.response()?;
    let keys = bound
        .shortcuts()
        .first()
        .context("the desktop did not grant the shortcut")?
        .trigger_description();
    output.note(format!("Hold to talk: {keys}"))?;
    // When both are waiting, the key went down first.
    let changes = stream::select_with_strategy(downs, ups, |(): &mut ()| stream::PollNext::Left);
    let mut changes =
        std::pin::pin!(changes.take_until(session.receive_closed().await?.into_future()));
    while let Some(down) = changes.next().await {
        presses.send(down)?;
    }
    Ok(())
}

fn through_x11(
    chord: &Chord,
    keys: &str,
    presses: &UnboundedSender<bool>,
    output: Output,
) -> Result<()> {
    let (x, screen) =
        x11rb::connect(None).context("there is no GlobalShortcuts portal, and no X11 display")?;
    let (root, (first, last)) =
        (x.setup().roots[screen].root, (x.setup().min_keycode, x.setup().max_keycode));
    let map = x.get_keyboard_mapping(first, last - first + 1)?.reply()?;
    let place =
        map.keysyms.chunks(map.keysyms_per_keycode.into()).position(|key| key.contains(&chord.key));
    let code = first + place.with_context(|| format!("this keyboard has no {keys}"))? as u8;
    // With and without Caps Lock and Num Lock.
    for locks in [0, 2, 16, 18] {
        let modifiers = ModMask::from(chord.mask() | locks);
        let grab = x.grab_key(false, root, modifiers, code, GrabMode::ASYNC, GrabMode::ASYNC)?;
        grab.check()
            .ok()
            .with_context(|| format!("another program has {keys}; set desktop.hotkey"))?;
    }
    output.note(format!("Hold to talk: {keys}"))?;
    while let Ok(event) = x.wait_for_event() {
        if let Event::KeyPress(_) = event {
            presses.send(true)?;
            // A held key repeats, with a release each time, so its true state is asked for.
            while x.query_keymap()?.reply()?.keys[usize::from(code / 8)] & (1 << (code % 8)) != 0 {
                std::thread::sleep(Duration::from_millis(20));
            }
            while x.poll_for_event()?.is_some() {}
            presses.send(false)?;
        }
    }
    Ok(())
}
