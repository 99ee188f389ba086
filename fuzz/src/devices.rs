//! Bytes from other programs and from hardware.

use std::time::{Duration, Instant};

use jarvis::audio::file;
use jarvis::hardware::Light;
use jarvis::hardware::panel::{Press, Session};
use jarvis::wyoming::frame::Frame;

use crate::wait;

/// A frame reads back as it is written.
pub fn wyoming(mut bytes: &[u8]) {
    let mut decoder = None;
    while let Ok(Some(frame)) = wait(Frame::read(&mut bytes)) {
        let samples = frame.samples(&mut decoder, 16_000).unwrap_or_default();
        assert!(samples.iter().all(|sample| sample.is_finite()));
        let mut written = Vec::new();
        wait(frame.write(&mut written)).unwrap();
        let again = wait(Frame::read(&mut &*written)).unwrap().unwrap();
        assert_eq!((again.kind, again.payload), (frame.kind, frame.payload));
    }
}

/// Neither noise nor an echo of Jarvis's own lines confirms or unmutes.
pub fn panel(bytes: &[u8]) {
    let (mut session, now) = (Session::default(), Instant::now());
    let echo = session.show(Light::Muted, &[7], now);
    let (before, after) = bytes.split_at(bytes.len() / 2);
    let presses = session.receive(&[before, echo.as_bytes(), after].concat(), now);
    assert!(!presses.iter().any(|press| matches!(press, Press::Confirm(_) | Press::Unmute)));
}

/// Each pair of bytes is a place in a WAV file, and what to put there.
pub fn recording(changes: &[u8]) {
    let mut wav = file::wav(&[0.25; 106], 8000);
    for [place, byte] in changes.as_chunks().0 {
        wav[usize::from(*place)] = *byte;
    }
    file::from_bytes(wav, Duration::from_secs(5)).ok();
}
