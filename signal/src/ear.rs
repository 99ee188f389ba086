//! Cleans each frame, puts it on the tape, and notes whether someone spoke in it.

use std::collections::VecDeque;

use super::activity::{Activity, Burst};
use super::array::{self, Beam, Focus};
use super::echo::Canceller;
use super::stillness::Stillness;
use super::tape::{FRAME, Frame, Samples, Tape};
use crate::Microphone;

/// A frame, after cleaning.
pub struct Sound {
    pub frame: Frame,
    /// With an array, the same without the beam, which may be cancelling someone who talks a lot.
    pub unsteered: Option<Frame>,
    /// Whether the array hears something from a new place.
    pub is_news: bool,
}

pub struct Ear {
    canceller: Canceller,
    beam: Option<Beam>,
    /// Whether each frame that is still inside the beam was only echo.
    in_beam: VecDeque<bool>,
    stillness: Stillness,
    detector: Box<earshot::Detector>,
    pub tape: Tape,
    /// Speech that is surely not Jarvis's own.
    pub person: Activity,
    /// All speech, since a "stop" under a loud echo must not be overlooked.
    pub anyone: Activity,
}

impl Ear {
    /// With no `microphones`, it takes one channel.
    pub fn new(microphones: &[Microphone]) -> Self {
        let beam = (!microphones.is_empty()).then(|| Beam::new(microphones));
        Self {
            canceller: Canceller::new(),
            in_beam: vec![false; if beam.is_some() { array::DELAY } else { 0 }].into(),
            beam,
            stillness: Stillness::default(),
            detector: earshot::Detector::default_boxed(),
            tape: Tape::default(),
            person: Activity::default(),
            anyone: Activity::default(),
        }
    }

    pub fn now(&self) -> Samples {
        self.tape.end()
    }

    /// Takes a [`FRAME`] of interleaved samples: what was played, and then each channel.
    ///
    /// Returns it cleaned, unless nothing is stirring and hearing is `asleep`.
    pub fn hear(&mut self, interleaved: &[f32], asleep: bool) -> Option<Sound> {
        let width = interleaved.len() / FRAME as usize;
        let channel = |index| std::array::from_fn(|at| interleaved[at * width + index]);
        let mut channels: Vec<Frame> = (1..width).map(channel).collect();
        self.in_beam.push_back(self.canceller.clean(&channel(0), &mut channels));
        let only_echo = self.in_beam.pop_front() == Some(true);
        let all = super::tape::sum(&channels);
        self.stillness.hear(&all);
        let still = asleep && self.stillness.is_still();
        let frame = self.beam.as_mut().map_or(channels[0], |beam| beam.hear(&channels, still));
        let frame = frame.map(|sample| sample.clamp(-1.0, 1.0));
        self.tape.record(&frame);
        let score = if still { 0.0 } else { self.detector.predict_f32(&frame) };
        let power = super::tape::power(&frame);
        self.anyone.hear(score, power, self.now());
        self.person.hear(if only_echo { 0.0 } else { score }, power, self.now());
        let beam = self.beam.as_ref().filter(|_| !still);
        let (unsteered, is_news) = (beam.map(|_| all), beam.is_some_and(Beam::hears_news));
        (!still).then_some(Sound { frame, unsteered, is_news })
    }

    /// Forgets all that was said so far.
    pub fn forget(&mut self) {
        self.tape.erase_before(self.now());
        (self.person.burst, self.anyone.burst) = (None, None);
    }

    /// Takes it that a person has spoken from `start` until now, if the detector missed that.
    pub fn assume_speech(&mut self, start: Samples) {
        if self.person.burst.is_none_or(|burst| burst.end <= start) {
            self.person.burst = Some(Burst { start, end: self.now(), voiced: 0 });
        }
    }

    /// With an array, a beam on whoever spoke last, and the audio since `start` through it.
    pub fn focus(&self, start: Samples) -> Option<Focus> {
        self.beam.as_ref().map(|beam| beam.focus(self.now() - start))
    }

    /// Listens through this beam from now on. Returns where it points.
    pub fn lock(&mut self, focus: Focus) -> Option<u16> {
        self.tape.overwrite(&focus.samples);
        self.beam.as_mut().map(|beam| beam.lock(focus))
    }

    /// With a locked beam, cleans the audio since `start` again, now that all of it is known.
    pub fn refine(&mut self, start: Samples) {
        let length = self.now().saturating_sub(start);
        if let Some(samples) = self.beam.as_ref().and_then(|beam| beam.refine(length)) {
            self.tape.overwrite(&samples);
        }
    }

    pub fn is_locked(&self) -> bool {
        self.beam.as_ref().is_some_and(Beam::is_locked)
    }

    pub fn release(&mut self) {
        self.beam.iter_mut().for_each(Beam::release);
    }
}
