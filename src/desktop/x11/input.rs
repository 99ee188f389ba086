//! Keys and the pointer, through XTest.

use std::time::Duration;

use anyhow::{Context, Result};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, ConnectionExt as _};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::Display;
use crate::desktop::input::Stroke;
use crate::desktop::keys::{Keysym, SHIFT};

/// A program looks a key up when it gets to it, so a borrowed key must keep its meaning so long.
const LOOK_UP: Duration = Duration::from_millis(500);
/// Programs merge movements that come at once.
const MOVEMENT: Duration = Duration::from_millis(40);

pub fn send(Display { x, screen, .. }: &Display, strokes: &[Stroke]) -> Result<()> {
    let first = x.setup().min_keycode;
    let map = x.get_keyboard_mapping(first, x.setup().max_keycode - first + 1)?.reply()?;
    let keys: Vec<&[Keysym]> = map.keysyms.chunks(map.keysyms_per_keycode.into()).collect();
    let code = |wanted: &dyn Fn(&[Keysym]) -> bool| {
        Some(first + keys.iter().position(|key| wanted(key))? as u8)
    };
    let fake = |kind, detail, [left, top]: [i16; 2]| {
        x.xtest_fake_input(kind, detail, 0, screen.root, left, top, 0).map(drop)
    };
    let key = |code, down| {
        fake(if down { xproto::KEY_PRESS_EVENT } else { xproto::KEY_RELEASE_EVENT }, code, [0; 2])
    };
    let button = |number, down| {
        fake(
            if down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT },
            number,
            [0; 2],
        )
    };
    let wait = |time| anyhow::Ok(x.get_input_focus()?.reply().map(|_| std::thread::sleep(time))?);
    // A symbol that the layout lacks borrows a key that has none.
    let unused =
        (first..=u8::MAX).zip(&keys).filter(|(_, key)| key.iter().all(|symbol| *symbol == 0));
    let (spares, mut borrowed) = (Vec::from_iter(unused.map(|(code, _)| code)), Vec::new());
    let give_back = |borrowed: &mut Vec<Keysym>| {
        wait(if borrowed.is_empty() { Duration::ZERO } else { LOOK_UP })?;
        for (spare, _) in spares.iter().zip(borrowed.drain(..)) {
            x.change_keyboard_mapping(1, *spare, 2, &[0; 2])?;
        }
        anyhow::Ok(())
    };
    for stroke in strokes {
        match *stroke {
            Stroke::Key(symbol, down) => {
                match (code(&|key| key[0] == symbol), code(&|key| key.get(1) == Some(&symbol))) {
                    (Some(plain), _) => key(plain, down)?,
                    (_, Some(shifted)) => {
                        let shift =
                            code(&|key| key[0] == SHIFT).context("the keyboard has no Shift")?;
                        let order = if down { [shift, shifted] } else { [shifted, shift] };
                        order.into_iter().try_for_each(|code| key(code, down))?;
                    }
                    _ => {
                        if !borrowed.contains(&symbol) {
                            if borrowed.len() == spares.len() {
                                give_back(&mut borrowed)?;
                            }
                            let spare = spares
                                .get(borrowed.len())
                                .context("the keyboard has no spare key")?;
                            x.change_keyboard_mapping(1, *spare, 2, &[symbol; 2])?;
                            borrowed.push(symbol);
                        }
                        key(
                            spares[borrowed
                                .iter()
                                .position(|own| *own == symbol)
                                .unwrap_or_default()],
                            down,
                        )?;
                    }
                }
            }
            Stroke::Move([left, top]) => {
                let within = |share: f64, whole: u16| (share * f64::from(whole - 1)).round() as i16;
                fake(
                    xproto::MOTION_NOTIFY_EVENT,
                    0,
                    [within(left, screen.width_in_pixels), within(top, screen.height_in_pixels)],
                )?;
                wait(MOVEMENT)?;
            }
            Stroke::Button { right, down } => button(if right { 3 } else { 1 }, down)?,
            Stroke::Scroll { sideways, forwards } => {
                let wheel = 4 + 2 * u8::from(sideways) + u8::from(forwards);
                [true, false].into_iter().try_for_each(|down| button(wheel, down))?;
            }
        }
    }
    give_back(&mut borrowed)
}
