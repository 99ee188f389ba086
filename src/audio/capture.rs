//! The microphone's thread: keeps the device open and feeds 16 kHz mono to hearing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::thread::Thread;

use super::pcm::{DeviceError, Pcm};
use super::resample::Resampler;
use super::{Direction, HEARING_RATE, RETRY, priority};
use crate::worker::{Condition, Mailbox, Pulse, Workers};

/// A working microphone hisses. One that gives a single value for this long is reopened.
const FLAT_SECONDS: u32 = 20;
const FLAT: &str =
    "it gives only silence; check its mute switch and its level in the sound settings";

/// The device to keep open, or none while muted.
pub type Choice = Option<String>;

/// Where the microphone's samples go.
pub struct Feed {
    samples: rtrb::Producer<f32>,
    reader: Thread,
    meter: Meter,
}

impl Feed {
    /// `reader` is woken whenever there are new samples.
    pub fn new(samples: rtrb::Producer<f32>, reader: Thread) -> Self {
        Self { samples, reader, meter: Meter::default() }
    }

    /// The microphone's level from now on.
    pub fn meter(&self) -> Meter {
        self.meter.clone()
    }

    fn send(&mut self, block: &[f32]) {
        // Falling slowly lets a client that reads ten times a second see every peak.
        self.meter.set(super::level(block).max(self.meter.level() - 0.015));
        // What does not fit is lost: this thread must not wait.
        let _ = self.samples.push_partial_slice(block);
        self.reader.unpark();
    }
}

/// The microphone's level, from 0 to 1, readable from any thread.
#[derive(Clone, Default)]
pub struct Meter(Arc<AtomicU32>);

impl Meter {
    /// See [`super::level`].
    pub fn level(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, level: f32) {
        self.0.store(level.to_bits(), Relaxed);
    }
}

/// Starts the thread, with the device closed until it is sent a [`Choice`].
pub fn spawn(
    workers: &mut Workers,
    feed: Feed,
    report: impl Fn(Condition) + Send + 'static,
) -> Mailbox<Choice> {
    let (runtime, mut capture) =
        (tokio::runtime::Handle::current(), Capture { feed, report, choice: None, flat: false });
    workers.spawn("capture", move |choices, pulse| {
        priority::raise(&runtime);
        capture.run(choices, pulse);
    })
}

struct Capture<R> {
    feed: Feed,
    report: R,
    choice: Choice,
    /// Whether the device was last seen giving only silence.
    flat: bool,
}

impl<R: Fn(Condition)> Capture<R> {
    fn run(&mut self, choices: &Receiver<Choice>, pulse: &Pulse) -> Option<()> {
        loop {
            let next = match self.choice.clone() {
                None => Some(pulse.rest(|| choices.recv()).ok()?),
                Some(device) => self.stream(&device, choices, pulse).unwrap_or_else(|error| {
                    self.feed.meter.set(0.0);
                    (self.report)(Condition::Broken(format!("\"{device}\": {error}")));
                    pulse.rest(|| choices.recv_timeout(RETRY)).ok()
                }),
            };
            if let Some(choice) = next {
                (self.choice, self.flat) = (choice, false);
                if self.choice.is_none() {
                    self.feed.meter.set(0.0);
                    (self.report)(Condition::Working("closed, because Jarvis is muted".into()));
                }
            }
        }
    }

    /// Runs until there is a new choice, or the device should be reopened.
    fn stream(
        &mut self,
        device: &str,
        choices: &Receiver<Choice>,
        pulse: &Pulse,
    ) -> Result<Option<Choice>, DeviceError> {
        let mut pcm = Pcm::open(device, Direction::Capture)?;
        let mut resampler = Resampler::new(pcm.rate, HEARING_RATE)?;
        // Reported once, at the first audio, because a device may open and then give none.
        let mut working = Some(format!("\"{device}\" at {}", pcm.describe()));
        let (mut last, mut unchanged) = (None, 0);
        while unchanged < FLAT_SECONDS * pcm.rate {
            if let Some(choice) = choices.try_recv().ok().filter(|choice| *choice != self.choice) {
                return Ok(Some(choice));
            }
            for sample in pcm.read()? {
                let changed = last.replace(sample).is_some_and(|last| last != sample);
                unchanged = if changed { 0 } else { unchanged + 1 };
                self.flat &= !changed;
                if let Some(block) = resampler.push(sample) {
                    self.feed.send(block);
                }
            }
            if let Some(description) = working.take_if(|_| !self.flat) {
                (self.report)(Condition::Working(description));
            }
            pulse.beat();
        }
        self.flat = true;
        (self.report)(Condition::Impaired(format!("\"{device}\": {FLAT}")));
        Ok(None)
    }
}
