//! The ReSpeaker's controls over USB, and the serial panel.
