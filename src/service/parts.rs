//! Starts the threads that hear and speak, and joins them up.

use std::path::Path;

use tokio::sync::mpsc::UnboundedSender;

use super::hub::Input;
use crate::audio::capture::{self, Meter};
use crate::audio::lane::Lane;
use crate::audio::loopback;
use crate::audio::microphone;
use crate::audio::playback::{self, Output};
use crate::frontend::{Part, Snapshot};
use crate::speaking::thread::Speaker;
use crate::worker::{Mailbox, Workers};
use crate::{commands, hearing};

pub struct Parts {
    pub hearing: Mailbox<hearing::thread::Order>,
    pub speaker: Speaker,
    pub output: Output,
    pub meter: Meter,
    microphone: Mailbox<capture::Choice>,
    output_device: Mailbox<String>,
    alerts: Lane,
}

impl Parts {
    /// Nothing is loaded or opened until [`Self::configure`].
    pub fn start(workers: &mut Workers, models: &Path, inputs: &UnboundedSender<Input>) -> Self {
        let (hearing, feed) = hearing::thread::spawn(
            workers,
            models.into(),
            commands::expectations(),
            forward(inputs, Input::Hearing),
        );
        let (played, loopback) = loopback::channel();
        let about_the_input = |report| match report {
            capture::Report::Microphone(condition) => Input::Condition(Part::Microphone, condition),
            capture::Report::Array(Some(condition)) => Input::Condition(Part::Array, condition),
            capture::Report::Array(None) => Input::Absent(Part::Array),
            capture::Report::Gaps(count) => Input::Gaps(count),
        };
        let (microphone, meter) =
            capture::spawn(workers, feed, loopback, forward(inputs, about_the_input));
        let playback = playback::spawn(
            workers,
            played,
            forward(inputs, |condition| Input::Condition(Part::Speaker, condition)),
        );
        let speaker = Speaker::spawn(
            workers,
            models.into(),
            playback.speech,
            playback.output.clone(),
            forward(inputs, Input::Speaking),
        );
        Self {
            hearing,
            speaker,
            meter,
            microphone,
            output: playback.output,
            output_device: playback.device,
            alerts: playback.alerts,
        }
    }

    /// Each part changes only what differs from what it has.
    pub fn configure(&self, snapshot: &Snapshot) {
        self.choose_microphone(snapshot);
        self.output_device.send(snapshot.settings.audio.output.clone());
        self.hearing.send(hearing::thread::Order::Configure(snapshot.settings.hearing.clone()));
        self.speaker.configure(snapshot.settings.speaking.clone());
    }

    pub fn choose_microphone(&self, Snapshot { muted, settings, .. }: &Snapshot) {
        self.microphone.send((!muted).then(|| microphone::Input::of(settings)));
    }

    /// Plays a short sound in place of any other, over the voice.
    pub fn alert(&mut self, sound: &[f32]) {
        self.alerts.silencer().clear();
        self.alerts.push(sound);
        self.output.wake();
    }
}

fn forward<T>(inputs: &UnboundedSender<Input>, wrap: fn(T) -> Input) -> impl Fn(T) + use<T> {
    let inputs = inputs.clone();
    // The hub is gone only while the process exits.
    move |report| drop(inputs.send(wrap(report)))
}
