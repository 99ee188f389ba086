//! The speaker's thread: plays the mixer while there is something in it, and otherwise lets go of
//! the device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::Receiver;
use std::thread::{self, Thread};
use std::time::Duration;

use rodio::Source;
use rodio::mixer::MixerSource;

use super::capture::Meter;
use super::lane::{Lane, Progress};
use super::pcm::{DeviceError, Pcm};
use super::resample::Resampler;
use super::{Direction, HEARING_RATE, MIXING_RATE, RETRY, priority};
use crate::worker::{Condition, Mailbox, Pulse, Workers};

/// Silence played after opening, because amplifiers and HDMI swallow the first moments.
const LEAD_IN: u32 = MIXING_RATE * 3 / 10;
/// How long the device stays open after the last sound.
const LINGER: u32 = MIXING_RATE * 15;

/// The ways into the speaker.
pub struct Playback {
    /// Takes the name of the device to use.
    pub device: Mailbox<String>,
    /// For the voice.
    pub speech: Lane,
    /// For chimes and rings, which mix with the voice.
    pub alerts: Lane,
    /// Opens the device.
    pub output: Output,
}

/// What other threads may ask of the output device.
#[derive(Clone)]
pub struct Output {
    shared: Arc<Shared>,
    thread: Thread,
}

#[derive(Default)]
struct Shared {
    wanted: AtomicBool,
    delay_micros: AtomicU64,
    meter: Meter,
}

impl Output {
    /// Opens the device or keeps it open: after queueing sound, or early so that it starts at once.
    pub fn wake(&self) {
        self.shared.wanted.store(true, SeqCst);
        self.thread.unpark();
    }

    /// The level of what is being played.
    pub fn meter(&self) -> Meter {
        self.shared.meter.clone()
    }

    /// How long mixed sound takes to be heard.
    pub fn delay(&self) -> Duration {
        Duration::from_micros(self.shared.delay_micros.load(SeqCst))
    }
}

/// Starts the thread, which tries each device that it is sent and reports how that went.
///
/// All that it plays also goes to `loopback`.
pub fn spawn(
    workers: &mut Workers,
    loopback: rtrb::Producer<f32>,
    report: impl Fn(Condition) + Send + 'static,
) -> Playback {
    let ((speech, speech_source), (alerts, alerts_source)) = (Lane::new(10), Lane::new(2));
    let (inputs, mixer) =
        rodio::mixer::mixer(speech_source.channels(), speech_source.sample_rate());
    inputs.add(speech_source);
    inputs.add(alerts_source);
    let (runtime, shared) = (tokio::runtime::Handle::current(), Arc::<Shared>::default());
    let lanes = [speech.progress.clone(), alerts.progress.clone()];
    let mut player =
        Player { mixer, loopback, lanes, shared: shared.clone(), report, device: None };
    let device = workers.spawn("playback", move |devices, pulse| {
        priority::raise(&runtime);
        player.run(devices, pulse);
    });
    Playback { output: Output { shared, thread: device.thread() }, device, speech, alerts }
}

struct Player<R> {
    mixer: MixerSource,
    loopback: rtrb::Producer<f32>,
    lanes: [Arc<Progress>; 2],
    shared: Arc<Shared>,
    report: R,
    device: Option<String>,
}

impl<R: Fn(Condition)> Player<R> {
    fn run(&mut self, devices: &Receiver<String>, pulse: &Pulse) {
        let mut untried = true;
        loop {
            untried |= self.take_new_device(devices);
            let Some(device) = self.device.clone().filter(|_| untried || self.is_wanted()) else {
                self.shared.meter.set(0.0);
                pulse.rest(thread::park);
                continue;
            };
            untried = self.stream(&device, devices, pulse).unwrap_or_else(|error| {
                (self.report)(Condition::Broken(format!("\"{device}\": {error}")));
                self.discard();
                pulse.rest(|| thread::park_timeout(RETRY));
                true
            });
        }
    }

    /// Plays until nothing has been wanted for a while. Returns whether another device was chosen.
    fn stream(
        &mut self,
        device: &str,
        devices: &Receiver<String>,
        pulse: &Pulse,
    ) -> Result<bool, DeviceError> {
        let mut pcm = Pcm::open(device, Direction::Playback)?;
        let mut resampler = Resampler::new(MIXING_RATE, pcm.rate)?;
        let mut for_hearing = Resampler::new(MIXING_RATE, HEARING_RATE)?;
        (self.report)(Condition::Working(format!("\"{device}\" at {}", pcm.describe())));
        let (mut lead_in, mut remaining) = (LEAD_IN, if self.is_wanted() { LINGER } else { 0 });
        while remaining > 0 {
            let sample = if lead_in > 0 { 0.0 } else { self.mixer.next().unwrap_or(0.0) };
            (lead_in, remaining) = (lead_in.saturating_sub(1), remaining - 1);
            // It is full while the microphone is closed.
            let _ = self.loopback.push_partial_slice(for_hearing.push(sample).unwrap_or_default());
            let Some(block) = resampler.push(sample) else { continue };
            self.shared.meter.follow(block);
            pcm.write(block)?;
            self.shared.delay_micros.store(pcm.delay().as_micros() as u64, SeqCst);
            pulse.beat();
            if self.take_new_device(devices) {
                return Ok(true);
            }
            if self.is_wanted() {
                remaining = LINGER;
            }
            self.shared.wanted.store(false, SeqCst);
        }
        Ok(false)
    }

    fn take_new_device(&mut self, devices: &Receiver<String>) -> bool {
        let new = devices.try_iter().last().filter(|device| self.device.as_ref() != Some(device));
        new.map(|device| self.device = Some(device)).is_some()
    }

    fn is_wanted(&self) -> bool {
        self.shared.wanted.load(SeqCst) || self.has_sound()
    }

    fn has_sound(&self) -> bool {
        self.lanes.iter().any(|lane| lane.queued() > 0)
    }

    /// Drops what cannot be played, so that nothing waits for it or hears it much later.
    fn discard(&mut self) {
        self.shared.wanted.store(false, SeqCst);
        while self.has_sound() {
            self.lanes.iter().for_each(|lane| lane.clear());
            self.mixer.next();
        }
    }
}
