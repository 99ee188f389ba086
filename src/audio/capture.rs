//! The microphone's thread: keeps the device open, and feeds it to hearing beside what is played.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::health::{Fault, Gaps, Health};
use super::loopback::Loopback;
use super::microphone::{Input, Microphone, Source};
use super::pcm::DeviceError;
use super::{HEARING_RATE, RETRY, priority};
use crate::config::hearing;
use crate::worker::{Condition, Mailbox, Pulse, Workers};

/// How much audio may wait while the recogniser is busy.
const BACKLOG_SECONDS: usize = 10;
/// Waking a thread costs more than its work, so audio gathers this long while the speaker is closed.
const NAP: Duration = Duration::from_millis(80);

/// The input to keep open, or none while muted. Sent again, it has the devices looked at again.
pub type Choice = Option<Input>;

/// The samples of an open input.
pub struct Stream {
    /// Each frame is what the speaker played, and then each channel.
    pub frames: rtrb::Consumer<f32>,
    /// The channels' places. There are none if it has only one channel.
    pub microphones: Vec<hearing::Microphone>,
}

/// Where the microphone's samples go.
pub struct Feed {
    /// Is given each stream as it opens.
    pub connect: Box<dyn Fn(Stream) + Send>,
    /// Is woken whenever there are new samples.
    pub reader: Thread,
}

/// What the thread reports.
pub enum Report {
    /// How the input is.
    Microphone(Condition),
    /// How its array is, if it is one.
    Array(Option<Condition>),
    /// It has now lost sound this many times since it was opened, because it was not read in time.
    Gaps(u32),
}

/// A device's level, from 0 to 1, readable from any thread.
#[derive(Clone, Default)]
pub struct Meter(Arc<AtomicU32>);

impl Meter {
    /// See [`super::level`].
    pub fn level(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    pub(super) fn set(&self, level: f32) {
        self.0.store(level.to_bits(), Relaxed);
    }

    /// Falling slowly lets a client that reads ten times a second see every peak.
    pub(super) fn follow(&self, block: &[f32]) {
        self.set(super::level(block).max(self.level() - 0.006));
    }
}

/// Starts the thread, with the device closed until it is sent a [`Choice`].
pub fn spawn(
    workers: &mut Workers,
    feed: Feed,
    loopback: Loopback,
    report: impl Fn(Report) + Send + 'static,
) -> (Mailbox<Choice>, Meter) {
    let (runtime, meter) = (tokio::runtime::Handle::current(), Meter::default());
    let mut capture =
        Capture { feed, loopback, meter: meter.clone(), report, choice: None, flat: false };
    let choices = workers.spawn("capture", move |choices, pulse| {
        priority::raise(&runtime);
        capture.run(choices, pulse);
    });
    (choices, meter)
}

struct Capture<R> {
    feed: Feed,
    loopback: Loopback,
    meter: Meter,
    report: R,
    choice: Choice,
    /// Whether the device was last seen giving only silence.
    flat: bool,
}

impl<R: Fn(Report)> Capture<R> {
    fn run(&mut self, choices: &Receiver<Choice>, pulse: &Pulse) -> Option<()> {
        loop {
            let next = match self.choice.clone() {
                None => Some(pulse.rest(|| choices.recv()).ok()?),
                Some(input) => self.stream(&input, choices, pulse).unwrap_or_else(|error| {
                    self.closed(Condition::Broken(format!("\"{}\": {error}", input.name())));
                    pulse.rest(|| choices.recv_timeout(RETRY)).ok()
                }),
            };
            if let Some(choice) = next {
                (self.choice, self.flat) = (choice, false);
                if self.choice.is_none() {
                    self.closed(Condition::Working("closed, because Jarvis is muted".into()));
                }
            }
        }
    }

    fn closed(&self, condition: Condition) {
        self.meter.set(0.0);
        (self.report)(Report::Array(None));
        (self.report)(Report::Microphone(condition));
    }

    /// Runs until there is a new choice, or the device should be reopened.
    fn stream(
        &mut self,
        input: &Input,
        choices: &Receiver<Choice>,
        pulse: &Pulse,
    ) -> Result<Option<Choice>, DeviceError> {
        let source = input.find()?;
        let mut microphone = Microphone::open(&source)?;
        let (width, microphones) =
            (microphone.layout().width(), microphone.layout().microphones().to_vec());
        let (mut ring, frames) =
            rtrb::RingBuffer::new(BACKLOG_SECONDS * HEARING_RATE as usize * (width + 1));
        (self.feed.connect)(Stream { frames, microphones });
        // Nothing is reported until the first audio, because a device may open and then give none.
        let (mut health, mut reported) = (Health::default(), None);
        let (mut gaps, mut last_read) = (Gaps::default(), None::<Instant>);
        loop {
            if let Ok(choice) = choices.try_recv()
                && (choice != self.choice || input.find().is_ok_and(|found| found != source))
            {
                return Ok(Some(choice));
            }
            let mut is_lost = false;
            microphone.read(|block| {
                self.meter.follow(block);
                health.take(block, width);
                let played = block.chunks(width).map(|frame| (self.loopback.pop(), frame));
                // What does not fit is lost: this thread must not wait.
                if let Ok(room) = ring.write_chunk_uninit(block.len() + block.len() / width) {
                    room.fill_from_iter(played.flat_map(|(played, frame)| {
                        [played].into_iter().chain(frame.iter().copied())
                    }));
                } else {
                    is_lost = true;
                }
            })?;
            // By the clock, since PipeWire's plugin does not always report an overrun.
            is_lost |= last_read
                .replace(Instant::now())
                .is_some_and(|last| last.elapsed() > microphone.pcm.buffer);
            if let Some(count) = gaps.take(is_lost) {
                (self.report)(Report::Gaps(count));
            }
            self.flat = (self.flat && !health.is_alive()) || health.fault() == Some(Fault::Flat);
            let fault = if self.flat { Some(Fault::Flat) } else { health.fault() };
            if reported.replace(fault) != Some(fault) {
                self.describe(&source, &microphone, fault);
            }
            if health.fault() == Some(Fault::Flat) {
                return Ok(None);
            }
            pulse.beat();
            if microphone.pcm.is_drained() {
                self.feed.reader.unpark();
                if !self.loopback.catch_up() {
                    thread::park_timeout(NAP.min(microphone.pcm.buffer / 3));
                }
            }
        }
    }

    fn describe(
        &self,
        Source { name, .. }: &Source,
        microphone: &Microphone,
        fault: Option<Fault>,
    ) {
        let mut array = microphone.array.clone();
        let mut input = Condition::Working(format!("\"{name}\" at {}", microphone.pcm.describe()));
        match fault.map(|fault| (fault, fault.describe(microphone.layout()))) {
            Some((Fault::Dead(_), problem)) => array = Some(Err(problem)),
            Some((_, problem)) => input = Condition::Impaired(format!("\"{name}\": {problem}")),
            None => {}
        }
        (self.report)(Report::Array(
            array.map(|array| array.map_or_else(Condition::Impaired, Condition::Working)),
        ));
        (self.report)(Report::Microphone(input));
    }
}
