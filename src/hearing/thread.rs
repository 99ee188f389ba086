//! Runs a [`Listener`] on the microphone's samples, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use super::whisper::Whisper;
use super::{Event, Expectations, Listener};
use crate::audio::HEARING_RATE;
use crate::audio::capture::Feed;
use crate::config::settings::HearingSettings;
use crate::worker::{Condition, Mailbox, Workers};

/// How much audio may wait while the recogniser is busy.
const BACKLOG_SECONDS: usize = 20;

/// What the thread can be told. Each matches the [`Listener`] method of its name.
pub enum Order {
    /// Loads the recogniser if these settings are new, or if it could not be loaded before.
    Configure(HearingSettings),
    /// See [`Listener::listen`].
    Listen(Duration),
    /// See [`Listener::sleep`].
    Sleep,
    /// See [`Listener::allow_stop`].
    AllowStop(bool),
    /// See [`Listener::own_speech`].
    OwnSpeech(String),
}

/// What the thread reports.
pub enum Report {
    /// Something was heard.
    Event(Event),
    /// Whether the recogniser is ready.
    Condition(Condition),
}

/// Starts the thread. Returns where its orders go, and where its samples go.
pub fn spawn(
    workers: &mut Workers,
    models: PathBuf,
    expectations: Expectations,
    report: impl Fn(Report) + Send + 'static,
) -> (Mailbox<Order>, Feed) {
    let (producer, mut samples) = rtrb::RingBuffer::new(BACKLOG_SECONDS * HEARING_RATE as usize);
    let mut settings = None;
    let orders = workers.spawn("hearing", move |orders: &mpsc::Receiver<Order>, pulse| {
        let load = |settings: &HearingSettings| load(&models, settings, expectations, &report);
        let mut listener = settings.as_ref().and_then(load);
        loop {
            let audio: Vec<f32> =
                samples.read_chunk(samples.slots()).into_iter().flatten().collect();
            for (_, event) in listener.iter_mut().flat_map(|listener| listener.hear(&audio)) {
                report(Report::Event(event));
            }
            for order in orders.try_iter() {
                match (order, &mut listener) {
                    (Order::Configure(new), Some(_)) if settings.as_ref() == Some(&new) => {}
                    (Order::Configure(new), _) => listener = load(settings.insert(new)),
                    (_, None) => {}
                    (Order::Listen(window), Some(listener)) => listener.listen(window),
                    (Order::Sleep, Some(listener)) => listener.sleep(),
                    (Order::AllowStop(allowed), Some(listener)) => listener.allow_stop(allowed),
                    (Order::OwnSpeech(text), Some(listener)) => listener.own_speech(&text),
                }
            }
            pulse.rest(std::thread::park);
        }
    });
    let feed = Feed::new(producer, orders.thread());
    (orders, feed)
}

fn load(
    models: &Path,
    settings: &HearingSettings,
    expectations: Expectations,
    report: &impl Fn(Report),
) -> Option<Listener> {
    // Whatever the listener before this one was waiting for will not come.
    report(Report::Event(Event::GaveUp));
    let listener = Whisper::load(models)
        .map(|whisper| Listener::new(Box::new(whisper), settings, expectations));
    report(Report::Condition(match &listener {
        Ok(_) => Condition::Working(format!("Whisper base, waking to \"{}\"", settings.wake_word)),
        Err(error) => Condition::Broken(format!("{error:#}")),
    }));
    listener.ok()
}
