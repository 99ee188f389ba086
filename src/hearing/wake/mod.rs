//! Listens for a call in two stages: something cheap says when to look, and the recogniser looks.

mod keyword;
mod mask;
mod spotter;

use jarvis_signal::claps::Claps;
use jarvis_signal::detector::{self, Detector};

pub use self::keyword::Keyword;
use self::keyword::Verdict;
use self::mask::Mask;
pub use self::spotter::REACH;
use self::spotter::Spotter;
use super::activity::LEAD_IN;
use super::ear::{Ear, Sound};
use super::recogniser::{Analysis, Recogniser};
use super::tape::Samples;
use crate::config::hearing::HearingSettings;

/// The word that needs no name before it.
pub const STOP: &str = "Stop";
/// It is always said over an echo, and is common enough to score well even in silence.
const STOP_LENIENCY: f32 = 2.0;
/// What is left of an echo scores up to -3. So a "stop" that did not sound like a person needs more.
const UNMISTAKABLE_STOP: f32 = -2.0;
/// The first stage's log-odds at which the recogniser is asked: a few times a minute among talkers.
const WORTH_A_LOOK: f32 = -2.5;
/// A sound from a new place is itself this much evidence.
const NEWS: f32 = 2.5;
/// How far both stages' bars move between the least sensitivity and the most.
const SENSITIVITY_RANGE: f32 = 6.0;
/// For each unit of log-odds that the first stage has above even, the recogniser needs this much
/// less, up to a limit.
const CREDIT: f32 = 0.7;
const MOST_CREDIT: f32 = 4.0;

/// What was found.
pub enum Call {
    /// The name, which ends the words of `opening`. With an array, the beam is now on it.
    Name {
        start: Samples,
        opening: String,
        direction: Option<u16>,
    },
    Claps,
    Stop,
}

pub struct Waker {
    pub name: Keyword,
    stop: Keyword,
    /// When the name, and "stop", do not count.
    masks: [Mask; 2],
    /// For the beam and the bare microphones. Absent for another name, for which all speech is searched.
    detectors: Option<[Detector; 2]>,
    bar: f32,
    /// The first stage's best since the last search.
    confidence: f32,
    spotter: Spotter,
    claps: Option<Claps>,
}

impl Waker {
    pub fn new(settings: &HearingSettings, recogniser: &dyn Recogniser) -> Self {
        let leniency = (settings.sensitivity as f32 - 0.5) * SENSITIVITY_RANGE;
        let name = Keyword::name(&settings.wake_word, leniency, recogniser);
        Self {
            detectors: (name.spelling == detector::NAME).then(detectors),
            name,
            stop: Keyword::word(STOP, STOP_LENIENCY, recogniser),
            masks: Default::default(),
            bar: WORTH_A_LOOK - leniency,
            confidence: f32::MIN,
            spotter: Spotter::default(),
            claps: settings.double_clap.then(Claps::default),
        }
    }

    /// Starts again as if nothing had been heard.
    pub fn rewind(&mut self) {
        self.detectors = self.detectors.as_ref().map(|_| detectors());
        self.claps = self.claps.as_ref().map(|_| Claps::default());
        (self.masks, self.spotter, self.confidence) =
            (Default::default(), Spotter::default(), f32::MIN);
    }

    /// Takes the sentence that the speaker has begun to play.
    pub fn own_speech(&mut self, sentence: &str, now: Samples) {
        for (keyword, mask) in [&self.name, &self.stop].into_iter().zip(&mut self.masks) {
            mask.update(keyword.is_in(sentence), now);
        }
    }

    /// Whether `audio`, whose speech began at `onset`, is someone else saying "stop".
    pub fn hears_stop(&self, audio: &mut dyn Analysis, onset: Samples) -> bool {
        !self.masks[1].covers(onset) && self.stop.opening(audio).is_some()
    }

    /// Takes the ear's latest frame. Only with a `recogniser` does it look for a call.
    pub fn hear(
        &mut self,
        Sound { frame, unsteered, is_news }: &Sound,
        ear: &mut Ear,
        recogniser: Option<&dyn Recogniser>,
        stop_allowed: bool,
    ) -> Option<Call> {
        let now = ear.now();
        let clapped = self.claps.as_mut().is_some_and(|claps| claps.hear(frame, now));
        let inputs = self.detectors.iter_mut().flatten().zip([frame].into_iter().chain(unsteered));
        let score =
            inputs.filter_map(|(detector, frame)| detector.hear(frame)).fold(f32::MIN, f32::max);
        self.confidence = self.confidence.max(score);
        let fired =
            self.spotter.after_firing(score > self.bar - if *is_news { NEWS } else { 0.0 }, now);
        let spoke = ear.anyone.burst.is_some_and(|burst| self.spotter.after_speech(burst, now));
        let credit = match fired {
            true => (std::mem::replace(&mut self.confidence, f32::MIN) * CREDIT)
                .clamp(0.01, MOST_CREDIT),
            false => 0.0,
        };
        let recogniser = recogniser?;
        if clapped {
            return Some(Call::Claps);
        }
        let due = [fired || (spoke && self.detectors.is_none()), spoke && stop_allowed];
        due.contains(&true).then(|| self.search(ear, recogniser, due, credit))?
    }

    fn search(
        &mut self,
        ear: &mut Ear,
        recogniser: &dyn Recogniser,
        due: [bool; 2],
        credit: f32,
    ) -> Option<Call> {
        let onset = spotter::phrase_start(&ear.tape);
        let [name, stop] = [0, 1].map(|index| due[index] && !self.masks[index].covers(onset));
        if !name && !stop {
            return None;
        }
        let start = onset.saturating_sub(LEAD_IN);
        let focus = ear.focus(start);
        let mut audio = recogniser.analyse(
            focus.as_ref().map_or(ear.tape.between(start, ear.now()), |focus| &focus.samples),
        );
        match name.then(|| self.name.judge(&mut *audio, credit)) {
            Some(Verdict::Call(opening)) => {
                ear.assume_speech(onset);
                return Some(Call::Name {
                    start,
                    opening,
                    direction: focus.and_then(|focus| ear.lock(focus)),
                });
            }
            // A later search could begin at the name, and take it for a call.
            Some(Verdict::Mention) => self.masks[0].extend_to(ear.now()),
            Some(Verdict::Absent) | None => {}
        }
        let is_a_person = ear.person.burst.is_some_and(|burst| burst.end > onset);
        let is_stop = stop
            && self.hears_stop(&mut *audio, onset)
            && (is_a_person || audio.opens_with(STOP, UNMISTAKABLE_STOP) > UNMISTAKABLE_STOP);
        is_stop.then_some(Call::Stop)
    }
}

fn detectors() -> [Detector; 2] {
    [Detector::new(), Detector::new()]
}
