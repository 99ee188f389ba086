//! Speaks on a thread of its own, making each sentence while the one before it plays.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::cache::Cache;
use super::voices::{Said, Voices};
use crate::audio::MIXING_RATE;
use crate::audio::lane::{Lane, Silencer};
use crate::audio::playback::Output;
use crate::config::language::Language;
use crate::config::settings::SpeakingSettings;
use crate::worker::{Condition, Mailbox, Pulse, Workers};

/// The silence between sentences.
const GAP: Duration = Duration::from_millis(250);
/// How much sound may be queued before more is added.
const AHEAD: Duration = Duration::from_secs(5);
/// The shortest wait for the lane to empty.
const GLANCE: Duration = Duration::from_millis(5);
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
    /// No voice could say a sentence, for this reason.
    Failed(String),
}

enum Order {
    Configure(SpeakingSettings),
    Say(u64, Speech),
    Stop,
}

/// Something to be heard.
pub enum Speech {
    /// A text in this language, or else in that of the voice in the settings.
    Text(String, Option<Language>),
    /// Sound that is already made, and the words that it is a part of.
    Sound(Arc<[f32]>, String),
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
            voices: None,
            cache: Cache::default(),
            speaking: None,
            playing: VecDeque::new(),
            needs_a_gap: false,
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

    /// Says something after whatever is being said.
    pub fn say(&self, number: u64, speech: Speech) {
        self.orders.send(Order::Say(number, speech));
    }

    /// Pauses in the middle of a word, or goes on from there.
    pub fn hold(&self, held: bool) {
        self.silencer.hold(held);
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
    voices: Option<Arc<Voices>>,
    cache: Cache,
    /// The speech that is being made, and each that is whole, with its end in the lane.
    speaking: Option<u64>,
    playing: VecDeque<(u64, Duration)>,
    /// Whether the last thing queued was the end of a sentence.
    needs_a_gap: bool,
    /// Orders that came during a speech.
    waiting: VecDeque<Order>,
}

impl<R: Fn(Report)> Narrator<R> {
    fn run(&mut self, orders: &Receiver<Order>, pulse: &Pulse) -> Option<()> {
        loop {
            // At the top of the loop, so that a speech that ended in a panic is reported too.
            self.fall_silent();
            self.waiting.push_back(pulse.rest(|| orders.recv()).ok()?);
            self.work(orders, pulse);
        }
    }

    /// Goes on until all has been heard. Returns nothing if it was cut short.
    fn work(&mut self, orders: &Receiver<Order>, pulse: &Pulse) -> Option<()> {
        loop {
            match self.waiting.pop_front() {
                Some(Order::Configure(settings)) => self.configure(settings),
                Some(Order::Say(speech, what)) => {
                    self.speaking = Some(speech);
                    match what {
                        Speech::Text(text, language) => {
                            self.speak(speech, &text, language, orders, pulse)?
                        }
                        Speech::Sound(sound, words) => {
                            self.needs_a_gap = false;
                            self.begin_sentence(speech, words, orders, pulse)?;
                            self.play(&sound, orders, pulse)?;
                        }
                    }
                    self.playing
                        .extend(self.speaking.take().map(|speech| (speech, self.lane.written())));
                }
                Some(Order::Stop) => return None,
                None if self.playing.is_empty() => return Some(()),
                None if self.lane.queued() > Duration::ZERO => {
                    self.wait(self.lane.queued().clamp(GLANCE, GAP), orders, pulse)?
                }
                None => {
                    self.wait(self.output.delay() + ECHO, orders, pulse)?;
                    if self.waiting.is_empty() {
                        return Some(());
                    }
                }
            }
        }
    }

    /// Ends every speech that it has been given.
    fn fall_silent(&mut self) {
        self.lane.silencer().clear();
        self.needs_a_gap = false;
        let begun: Vec<u64> =
            self.playing.drain(..).map(|(speech, _)| speech).chain(self.speaking.take()).collect();
        begun.into_iter().for_each(|speech| (self.report)(Report::Finished(speech)));
        while let Some(order) = self.waiting.pop_front() {
            match order {
                Order::Configure(settings) => self.configure(settings),
                Order::Say(speech, _) => (self.report)(Report::Finished(speech)),
                Order::Stop => {}
            }
        }
    }

    fn configure(&mut self, settings: SpeakingSettings) {
        let voices = Voices::new(&self.models, settings, self.voices.as_deref());
        (self.report)(Report::Condition(voices.condition()));
        (self.voices, self.cache) = (Some(voices.into()), Cache::default());
    }

    /// Returns nothing if the speech was cut short.
    fn speak(
        &mut self,
        speech: u64,
        text: &str,
        language: Option<Language>,
        orders: &Receiver<Order>,
        pulse: &Pulse,
    ) -> Option<()> {
        self.output.wake();
        // A piece that ends with a word and a space has more of its sentence to come.
        let unfinished =
            text.strip_suffix(' ').is_some_and(|text| text.ends_with(char::is_alphanumeric));
        let text = if unfinished { format!("{},", text.trim_end()) } else { text.into() };
        let language = language.unwrap_or(self.voices.as_ref()?.language());
        super::spoken_in(&text, language)
            .into_iter()
            .try_for_each(|sentence| self.speak_sentence(speech, sentence, language, orders, pulse))
    }

    fn speak_sentence(
        &mut self,
        speech: u64,
        sentence: String,
        language: Language,
        orders: &Receiver<Order>,
        pulse: &Pulse,
    ) -> Option<()> {
        let (voices, key) = (self.voices.clone()?, format!("{language} {sentence}"));
        if let Some(samples) = self.cache.get(&key) {
            self.begin_sentence(speech, sentence, orders, pulse)?;
            return self.play(&samples, orders, pulse);
        }
        let (before, mut unbegun, mut whole) =
            (voices.condition(), Some(sentence.clone()), Vec::new());
        let said = voices.say(&sentence, language, &mut |piece| {
            self.wait(Duration::ZERO, orders, pulse)?;
            if let Some(sentence) = unbegun.take_if(|_| !piece.is_empty()) {
                self.begin_sentence(speech, sentence, orders, pulse)?;
            }
            whole.extend(piece);
            self.play(piece, orders, pulse)
        });
        if voices.condition() != before {
            (self.report)(Report::Condition(voices.condition()));
        }
        match said {
            Ok(Said::AsChosen) => self.cache.put(key, whole),
            Ok(Said::Otherwise) => {}
            Ok(Said::CutShort) => return None,
            Err(error) => (self.report)(Report::Failed(format!("{error:#}"))),
        }
        Some(())
    }

    /// Leaves any gap after the last sentence, and waits until this one is about to be heard.
    fn begin_sentence(
        &mut self,
        speech: u64,
        sentence: String,
        orders: &Receiver<Order>,
        pulse: &Pulse,
    ) -> Option<()> {
        if std::mem::replace(&mut self.needs_a_gap, !sentence.ends_with([',', ';', ':'])) {
            self.play(&vec![0.0; (GAP * MIXING_RATE).as_secs() as usize], orders, pulse)?;
        }
        self.wait_until_left(GAP, orders, pulse)?;
        (self.report)(Report::Sentence(speech, sentence));
        Some(())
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
            let time = self.lane.queued().saturating_sub(left).clamp(GLANCE, GAP);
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
        // The very last is not over until the room is quiet.
        let played = self.lane.written().saturating_sub(self.lane.queued()) + GLANCE;
        while self.playing.len() + usize::from(self.speaking.is_some()) > 1
            && let Some((speech, _)) = self.playing.pop_front_if(|(_, end)| *end <= played)
        {
            (self.report)(Report::Finished(speech));
        }
        Some(())
    }
}
