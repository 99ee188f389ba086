//! Runs a [`Listener`] on the microphone's samples, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use super::{Busy, Event, Expectations, Listener};
use crate::audio::capture::{Feed, Stream};
use crate::config::engines::Recogniser;
use crate::config::hearing::HearingSettings;
use crate::worker::{Condition, Mailbox, Workers};

/// What the thread can be told. Each matches the [`Listener`] method of its name.
pub enum Order {
    /// Loads the recogniser if these settings are new, or if it could not be loaded before.
    Configure(HearingSettings),
    /// See [`Listener::listen`].
    Listen(Duration),
    /// See [`Listener::hold`].
    Hold(bool),
    /// See [`Listener::sleep`].
    Sleep,
    /// See [`Listener::connect`].
    Connect(Stream),
    /// See [`Listener::set_busy`].
    SetBusy(Busy),
    /// See [`Listener::take_dictation`].
    Dictate(bool),
    /// See [`Listener::own_speech`].
    OwnSpeech(String),
}

/// What the thread reports.
pub enum Report {
    /// Something was heard.
    Event(Event),
    /// Whether the recogniser is ready.
    Condition(Condition),
    /// The chosen engine has failed, and Whisper has taken over.
    StandingIn,
    /// The wake word that is about to be reported had this power.
    Called(f32),
}

/// Starts the thread. Returns where its orders go, and where its samples go.
pub fn spawn(
    workers: &mut Workers,
    models: PathBuf,
    expectations: Expectations,
    report: impl Fn(Report) + Send + 'static,
) -> (Mailbox<Order>, Feed) {
    let (mut settings, mut stream) = (None, None::<Stream>);
    // A timer may ring before the first listener is loaded, or while another takes its place.
    let (mut busy, mut dictating) = (Busy::No, false);
    let orders = workers.spawn("hearing", move |orders: &mpsc::Receiver<Order>, pulse| {
        let load = |settings: &HearingSettings, stream: &Option<Stream>, busy, dictating| {
            let mut listener = load(&models, settings, expectations, &report)?;
            stream.iter().for_each(|stream| listener.connect(&stream.microphones));
            listener.set_busy(busy);
            listener.take_dictation(dictating);
            Some(listener)
        };
        let mut listener =
            settings.as_ref().and_then(|settings| load(settings, &stream, busy, dictating));
        loop {
            let waiting = stream
                .iter_mut()
                .flat_map(|Stream { frames, .. }| frames.read_chunk(frames.slots()));
            let audio: Vec<f32> = waiting.flatten().collect();
            if let Some((listener, settings)) = listener.as_mut().zip(settings.as_ref()) {
                hear(listener, &audio, settings, &report);
            }
            for order in orders.try_iter() {
                match (order, &mut listener) {
                    (Order::Configure(new), Some(old))
                        if settings.as_ref() == Some(&new) && old.trouble().is_none() => {}
                    (Order::Configure(new), _) => {
                        listener = load(settings.insert(new), &stream, busy, dictating)
                    }
                    (Order::Connect(new), listener) => {
                        listener.iter_mut().for_each(|listener| listener.connect(&new.microphones));
                        stream = Some(new);
                    }
                    (Order::SetBusy(new), listener) => {
                        listener.iter_mut().for_each(|listener| listener.set_busy(new));
                        busy = new;
                    }
                    (Order::Dictate(on), listener) => {
                        listener.iter_mut().for_each(|listener| listener.take_dictation(on));
                        dictating = on;
                    }
                    (_, None) => {}
                    (Order::Listen(window), Some(listener)) => listener.listen(window),
                    (Order::Hold(down), Some(listener)) => listener.hold(down),
                    (Order::Sleep, Some(listener)) => listener.sleep(),
                    (Order::OwnSpeech(text), Some(listener)) => listener.own_speech(text),
                }
            }
            pulse.rest(std::thread::park);
        }
    });
    let mailbox = orders.clone();
    let connect = Box::new(move |stream| mailbox.send(Order::Connect(stream)));
    let feed = Feed { connect, reader: orders.thread() };
    (orders, feed)
}

fn load(
    models: &Path,
    settings: &HearingSettings,
    expectations: Expectations,
    report: &impl Fn(Report),
) -> Option<Listener> {
    // Whatever the listener before this one was waiting for will not come.
    [Event::Resume, Event::GaveUp].into_iter().for_each(|event| report(Report::Event(event)));
    let listener = Listener::load(models, settings, expectations);
    report(Report::Condition(match &listener {
        Ok(listener) => condition(listener, settings),
        Err(error) => Condition::Broken(format!("{error:#}")),
    }));
    listener.ok()
}

fn hear(
    listener: &mut Listener,
    audio: &[f32],
    settings: &HearingSettings,
    report: &impl Fn(Report),
) {
    let (before, events) = (listener.trouble(), listener.hear(audio));
    if listener.trouble() != before {
        report(Report::Condition(condition(listener, settings)));
        if before.is_none() {
            report(Report::StandingIn);
        }
    }
    for (_, event) in events {
        if event == Event::Wake {
            report(Report::Called(listener.call_power));
        }
        report(Report::Event(event));
    }
}

fn condition(listener: &Listener, settings: &HearingSettings) -> Condition {
    let whisper = format!("Whisper {}", settings.model);
    let engine = match (listener.trouble(), &settings.engine) {
        (Some(reason), _) => return Condition::Impaired(format!("using {whisper}: {reason}")),
        (None, Recogniser::Whisper) => whisper,
        (None, other) => other.to_string(),
    };
    Condition::Working(format!("{engine}, waking to \"{}\"", settings.wake_word))
}
