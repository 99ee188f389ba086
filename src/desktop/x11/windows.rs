//! Windows under X11, as EWMH and ICCCM define them.

use anyhow::{Context, Result};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, Screen};
use x11rb::rust_connection::RustConnection;

use crate::desktop::windows::{Act, Request, Window};

/// Says that a request is the user's own wish, which a window manager does not put off.
const FROM_A_PAGER: u32 = 2;
const ICONIC: u32 = 3;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_CHANGE_STATE, _NET_ACTIVE_WINDOW, _NET_CLIENT_LIST_STACKING, _NET_CLOSE_WINDOW, _NET_FRAME_EXTENTS,
        _NET_MOVERESIZE_WINDOW, _NET_WM_NAME, _NET_WM_STATE, _NET_WM_STATE_HIDDEN, _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT, _NET_WM_STATE_SKIP_TASKBAR, _NET_WM_WINDOW_TYPE, _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DOCK, _NET_WORKAREA, _GTK_FRAME_EXTENTS,
    }
}

/// A connection to the display that the environment names.
pub struct Display {
    /// The connection.
    pub x: RustConnection,
    /// Its screen.
    pub screen: Screen,
    atoms: Atoms,
}

impl Display {
    /// Connects.
    pub fn open() -> Result<Self> {
        let (x, number) = x11rb::connect(None).context("the display cannot be reached")?;
        let (screen, atoms) = (x.setup().roots[number].clone(), Atoms::new(&x)?.reply()?);
        Ok(Self { x, screen, atoms })
    }

    /// The window that has the focus.
    pub fn focused(&self) -> Option<u32> {
        self.numbers(self.screen.root, self.atoms._NET_ACTIVE_WINDOW).pop()
    }

    /// A window's class and its title.
    pub fn names(&self, window: u32) -> (String, String) {
        let text = |name| String::from_utf8_lossy_owned(self.bytes(window, name));
        // It is the name of the instance and then that of the class, each ending in a zero.
        let class =
            text(AtomEnum::WM_CLASS.into()).trim_end_matches('\0').rsplit('\0').take(1).collect();
        let title = Some(text(self.atoms._NET_WM_NAME)).filter(|title| !title.is_empty());
        (class, title.unwrap_or_else(|| text(AtomEnum::WM_NAME.into())))
    }

    pub(super) fn serve(&self, Request { act, id }: &Request) -> Result<Vec<Window>> {
        let all = self.numbers(self.screen.root, self.atoms._NET_CLIENT_LIST_STACKING);
        // A window may close at any point.
        let windows: Vec<Window> =
            all.into_iter().filter_map(|window| self.describe(window)).collect();
        if let Some(window) = windows.iter().find(|window| window.id == *id) {
            self.perform(*act, id.parse()?, window.minimised)?;
        }
        Ok(windows)
    }

    fn bytes(&self, window: u32, name: u32) -> Vec<u8> {
        let asked = self.x.get_property(false, window, name, AtomEnum::ANY, 0, 4096).ok();
        asked.and_then(|asked| asked.reply().ok()).map_or_default(|reply| reply.value)
    }

    fn numbers(&self, window: u32, name: u32) -> Vec<u32> {
        self.bytes(window, name).as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
    }

    fn four(&self, window: u32, name: u32) -> Option<[i32; 4]> {
        self.numbers(window, name).first_chunk().map(|four| four.map(u32::cast_signed))
    }

    /// Left, right, top and bottom: the manager's frame, less any shadow that the window draws itself.
    fn border(&self, window: u32) -> [i32; 4] {
        let [frame, shadow] = [self.atoms._NET_FRAME_EXTENTS, self.atoms._GTK_FRAME_EXTENTS]
            .map(|name| self.four(window, name).unwrap_or_default());
        std::array::from_fn(|side| frame[side] - shadow[side])
    }

    fn describe(&self, window: u32) -> Option<Window> {
        let (atoms, root) = (&self.atoms, self.screen.root);
        let marks = [atoms._NET_WM_STATE, atoms._NET_WM_WINDOW_TYPE]
            .map(|name| self.numbers(window, name))
            .concat();
        let special = [
            atoms._NET_WM_STATE_SKIP_TASKBAR,
            atoms._NET_WM_WINDOW_TYPE_DESKTOP,
            atoms._NET_WM_WINDOW_TYPE_DOCK,
        ];
        if special.iter().any(|mark| marks.contains(mark)) {
            return None;
        }
        let size = self.x.get_geometry(window).ok()?.reply().ok()?;
        let place = self.x.translate_coordinates(window, root, 0, 0).ok()?.reply().ok()?;
        let ([left, right, top, bottom], (application, title)) =
            (self.border(window), self.names(window));
        let (width, height) =
            (i32::from(size.width) + left + right, i32::from(size.height) + top + bottom);
        let whole = [0, 0, self.screen.width_in_pixels.into(), self.screen.height_in_pixels.into()];
        Some(Window {
            id: window.to_string(),
            title,
            application,
            focused: self.focused() == Some(window),
            minimised: marks.contains(&atoms._NET_WM_STATE_HIDDEN),
            maximised: marks.contains(&atoms._NET_WM_STATE_MAXIMIZED_HORZ),
            area: [i32::from(place.dst_x) - left, i32::from(place.dst_y) - top, width, height],
            room: self.four(root, atoms._NET_WORKAREA).unwrap_or(whole),
        })
    }

    fn perform(&self, act: Act, window: u32, is_minimised: bool) -> Result<()> {
        let atoms = &self.atoms;
        let send = |kind, data: [u32; 5]| {
            let to_the_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            self.x
                .send_event(
                    false,
                    self.screen.root,
                    to_the_manager,
                    ClientMessageEvent::new(32, window, kind, data),
                )
                .map(drop)
        };
        match act {
            Act::List => return Ok(()),
            Act::Close => return Ok(send(atoms._NET_CLOSE_WINDOW, [0, FROM_A_PAGER, 0, 0, 0])?),
            Act::Minimise => return Ok(send(atoms.WM_CHANGE_STATE, [ICONIC, 0, 0, 0, 0])?),
            _ if act == Act::Focus || is_minimised => {
                send(atoms._NET_ACTIVE_WINDOW, [FROM_A_PAGER, 0, 0, 0, 0])?
            }
            _ => {}
        }
        if act != Act::Focus {
            let (wide, tall) =
                (atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT);
            send(
                atoms._NET_WM_STATE,
                [(act == Act::Maximise).into(), wide, tall, FROM_A_PAGER, 0],
            )?;
        }
        if let Act::Place { area: [x, y, width, height] } = act {
            // Static gravity, with all four values given, which are then those inside the frame.
            let (flags, [left, right, top, bottom]) =
                (10 | 0xf << 8 | FROM_A_PAGER << 12, self.border(window));
            let [x, y, width, height] =
                [x + left, y + top, width - left - right, height - top - bottom]
                    .map(i32::cast_unsigned);
            send(atoms._NET_MOVERESIZE_WINDOW, [flags, x, y, width, height])?;
        }
        Ok(())
    }
}
