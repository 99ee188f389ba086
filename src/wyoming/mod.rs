//! The Wyoming protocol, which Home Assistant's speech services use: its frames, and both ends.

pub mod client;
mod discovery;
#[doc(hidden)]
pub mod frame;
pub mod server;
mod session;
