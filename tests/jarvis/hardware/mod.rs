//! The ReSpeaker and the panel.
