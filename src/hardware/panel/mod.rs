//! A panel of buttons and a status light on a serial port. `docs/hardware.md` has its protocol.

mod lines;
mod port;
mod session;

pub use self::port::{Port, PortError};
pub use self::session::{Press, Session};
