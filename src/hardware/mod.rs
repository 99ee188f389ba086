//! The ReSpeaker's controls over USB, and the serial panel.

pub mod panel;
pub mod plugs;
pub mod respeaker;

/// What a ring or a status light tells the room.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Light {
    Asleep,
    Listening,
    Thinking,
    Speaking,
    Ringing,
    Muted,
}
