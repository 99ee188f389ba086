//! Speaks on a thread of its own, making each sentence while the one before it plays.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::piper::Voice;
use crate::audio::MIXING_RATE;
use crate::audio::lane::{Lane, Silencer};
use crate::audio::playback::Output;
use crate::config::settings::SpeakingSettings;
use crate::worker::{Condition, Mailbox, Pulse, Workers};

/// The silence between sentences.
const GAP: Duration = Duration::from_millis(250);
/// How much sound may be queued before more is added.
const AHEAD: Duration = Duration::from_secs(5);
/// How long a room goes on repeating the last word.
const ECHO: Duration = Duration::from_millis(80);

/// What the thread reports. A number is the one given to [`Speaker::say`].
pub enum Report {
    /// This sentence is about to be heard.
    Sentence(u64, String),
    /// The speech has died away, was stopped, or failed. Every speech gets exactly one.
    Finished(u64),
    /// Whether the voice is ready.
    Condition(Condition),
}

enum Order {
    Configure(SpeakingSettings),
    Say(u64, String),
    Stop,
}

/// A handle on the thread.
pub struct Speaker {
    orders: Mailbox<Order>,
    silencer: Silencer,
}

impl Speaker {
    /// Starts the thread, with no voice until it is configured.
    pub fn spawn(
        workers: &mut Workers,
        models: PathBuf,
        lane: Lane,
        output: Output,
        report: impl Fn(Report) + Send + 'static,
    ) -> Self {
        let silencer = lane.silencer();
        let mut narrator = Narrator {
            models,
            lane,
            output,
            report,
            voice: None,
            speed: 1.0,
            speaking: None,
            waiting: VecDeque::new(),
        };
        let orders = workers.spawn("speaking", move |orders, pulse| {
            narrator.run(orders, pulse);
        });
        Self { orders, silencer }
    }

    /// Loads the voice if it is another one, or could not be loaded before.
    pub fn configure(&self, settings: SpeakingSettings) {
        self.orders.send(Order::Configure(settings));
    }

    /// Says `text` after whatever is being said.
    pub fn say(&self, speech: u64, text: String) {
        self.orders.send(Order::Say(speech, text));
    }

    /// Falls silent at once, even in the middle of making a sentence.
    pub fn stop(&self) {
        self.orders.send(Order::Stop);
        self.silencer.clear();
    }
}

struct Narrator<R> {
    models: PathBuf,
    lane: Lane,
    output: Output,
    report: R,
    voice: Option<(String, Arc<Voice>)>,
    speed: f32,
    speaking: Option<u64>,
    /// Orders that came during a speech.
    waiting: VecDeque<Order>,
}

impl<R: Fn(Report)> Narrator<R> {
    fn run(&mut self, orders: &Receiver<Order>, pulse: &Pulse) -> Option<()> {
        loop {
            // At the top of the loop, so that a speech that ended in a panic is reported too.
            if let Some(speech) = self.speaking.take() {
                self.lane.silencer().clear();
                (self.report)(Report::Finished(speech));
            }
            match self.waiting.pop_front().or_else(|| pulse.rest(|| orders.recv()).ok())? {
                Order::Configure(settings) => self.configure(settings),
                Order::Say(speech, text) => {
                    self.speaking = Some(speech);
                    self.speak(speech, &text, orders, pulse);
                }
                Order::Stop => {}
            }
        }
    }

    fn configure(&mut self, settings: SpeakingSettings) {
        self.speed = settings.speed as f32;
        let name = settings.voice;
        let loaded = self.voice.take_if(|(current, _)| *current == name);
        let condition = match loaded
            .map_or_else(|| Voice::load(&self.models, &name).map(Arc::new), |(_, voice)| Ok(voice))
        {
            Ok(voice) => Condition::Working(self.voice.insert((name, voice)).0.clone()),
            Err(error) => match &self.voice {
                Some((old, _)) => Condition::Impaired(format!("still using {old}: {error:#}")),
                None => Condition::Broken(format!("{error:#}")),
            },
        };
        (self.report)(Report::Condition(condition));
    }

    /// Returns nothing if the speech was cut short.
    fn speak(
        &mut self,
        speech: u64,
        text: &str,
        orders: &Receiver<Order>,
        pulse: &Pulse,
    ) -> Option<()> {
        self.output.wake();
        let voice = self.voice.as_ref()?.1.clone();
        let log = |error: &anyhow::Error| tracing::error!("cannot speak: {error:#}");
        for (index, sentence) in super::spoken(text).into_iter().enumerate() {
            let mut pieces = voice.say(&sentence, self.speed).inspect_err(log).ok()?;
            let first = pieces.next();
            if index > 0 {
                self.play(&vec![0.0; (GAP * MIXING_RATE).as_secs() as usize], orders, pulse)?;
            }
            self.wait_until_left(GAP, orders, pulse)?;
            (self.report)(Report::Sentence(speech, sentence));
            for piece in first.into_iter().chain(pieces) {
                self.play(&piece.inspect_err(log).ok()?, orders, pulse)?;
            }
        }
        self.wait_until_left(Duration::ZERO, orders, pulse)?;
        self.wait(self.output.delay() + ECHO, orders, pulse)
    }

    fn play(&mut self, mut samples: &[f32], orders: &Receiver<Order>, pulse: &Pulse) -> Option<()> {
        while !samples.is_empty() {
            self.wait_until_left(AHEAD, orders, pulse)?;
            samples = self.lane.push(samples);
            self.output.wake();
        }
        Some(())
    }

    fn wait_until_left(
        &mut self,
        left: Duration,
        orders: &Receiver<Order>,
        pulse: &Pulse,
    ) -> Option<()> {
        self.wait(Duration::ZERO, orders, pulse)?;
        while self.lane.queued() > left {
            // In steps, because a speaker that fails drops its queue early.
            let time = self.lane.queued().saturating_sub(left).clamp(Duration::from_millis(5), GAP);
            self.wait(time, orders, pulse)?;
        }
        Some(())
    }

    /// Waits for at most `time`. Returns nothing if told to stop.
    fn wait(&mut self, time: Duration, orders: &Receiver<Order>, pulse: &Pulse) -> Option<()> {
        let first = pulse.rest(|| orders.recv_timeout(time));
        for order in first.into_iter().chain(orders.try_iter()) {
            match order {
                Order::Stop => return None,
                later => self.waiting.push_back(later),
            }
        }
        Some(())
    }
}
