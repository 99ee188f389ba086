//! Forms one channel from several microphones, favouring a new sound over the room's usual ones.
//!
//! The beam is MVDR, with a Wiener gain for each frequency. The last second stands for the talker and
//! what came before it for the noise, so the wake word is heard through a beam too. Once that is
//! confirmed, the beam stays on it.

mod covariance;
mod direction;
mod steering;

use std::collections::VecDeque;

use self::covariance::Covariance;
use self::steering::Steering;
use super::fft::{Complex, Fft};
use super::tape::{FRAME, Frame, Samples};
use crate::Microphone;

/// Long enough to hold a room's first reflections.
const WINDOW: usize = 1024;
const HOP: usize = FRAME as usize;
const BINS: usize = WINDOW / 2 + 1;
/// How many frames later the beam gives a sound.
pub const DELAY: usize = WINDOW / HOP - 1;
/// Statistics are kept in blocks of this many frames, which is 128 ms.
const BLOCK: usize = 8;
/// The blocks that stand for the talker, and the age at which one is taken to be noise.
const TALKER: usize = 8;
const RECENT: usize = 12;
/// How much of the noise is still remembered a block later: about four seconds in all.
const MEMORY: f32 = 0.97;
/// The novelty of a talker who is not a part of the noise.
const NEW: f32 = 0.7;
/// The frames that can be heard again through a new beam.
const KEPT: usize = 150;
/// The same while it is locked, which is twelve seconds.
const KEPT_OF_A_TURN: usize = 750;

/// A spectrum for each microphone.
type Spectra = Vec<Vec<Complex>>;

pub struct Beam {
    fft: Fft,
    microphones: Vec<Microphone>,
    windows: Vec<Vec<f32>>,
    past: VecDeque<Spectra>,
    frames: usize,
    /// The last is still growing.
    recent: VecDeque<Covariance>,
    noise: Covariance,
    steering: Steering,
    locked: bool,
    /// Whether the talker that it is locked on is no part of the noise.
    is_new: bool,
    overlap: Vec<f32>,
}

/// A beam on the sound of the last second.
pub struct Focus {
    steering: Steering,
    is_new: bool,
    /// The latest audio, as it would have been through this beam.
    pub samples: Vec<f32>,
}

impl Beam {
    pub fn new(microphones: &[Microphone]) -> Self {
        let count = microphones.len();
        Self {
            fft: Fft::new(WINDOW),
            microphones: microphones.into(),
            windows: vec![vec![0.0; WINDOW]; count],
            past: VecDeque::new(),
            frames: 0,
            recent: [Covariance::new(count)].into(),
            noise: Covariance::new(count),
            steering: Steering::even(count),
            locked: false,
            is_new: false,
            overlap: vec![0.0; WINDOW],
        }
    }

    /// Takes a frame of each microphone. In a `quiet` room the beam is not worth moving.
    pub fn hear(&mut self, channels: &[Frame], quiet: bool) -> Frame {
        let spectrum = |(window, frame): (&mut Vec<f32>, &Frame)| {
            window.drain(..HOP);
            window.extend(frame);
            self.fft.windowed(window.iter().copied())
        };
        let spectra: Spectra = self.windows.iter_mut().zip(channels).map(spectrum).collect();
        self.frames += 1;
        // Frames overlap so much that every other one says enough.
        if self.frames.is_multiple_of(2) {
            self.recent.back_mut().expect("one is growing").observe(&spectra);
        }
        if self.frames.is_multiple_of(BLOCK) {
            self.end_block(quiet);
        }
        let frame = render(&self.fft, &self.steering, &spectra, &mut self.overlap);
        let kept = if self.locked { KEPT_OF_A_TURN } else { KEPT };
        self.past.drain(..self.past.len().saturating_sub(kept - 1));
        self.past.push_back(spectra);
        frame
    }

    fn end_block(&mut self, quiet: bool) {
        // The talker that it is locked on must not become a noise to cancel.
        if self.recent.len() == RECENT
            && let Some(old) = self.recent.pop_front().filter(|_| !self.locked)
        {
            self.noise.absorb(&old, MEMORY);
        }
        if !self.locked && !quiet {
            self.steering = Steering::towards(&self.talker(), &self.noise);
        }
        self.recent.push_back(Covariance::new(self.microphones.len()));
    }

    fn talker(&self) -> Covariance {
        let mut talker = Covariance::new(self.microphones.len());
        self.recent.iter().rev().take(TALKER).for_each(|block| talker.absorb(block, 1.0));
        talker
    }

    /// Whether the last second has had a sound from somewhere new.
    pub fn hears_news(&self) -> bool {
        !self.locked && self.steering.novelty() >= NEW
    }

    /// Aims a beam without yet using it, and gives the last `length` of audio through it.
    pub fn focus(&self, length: Samples) -> Focus {
        let talker = self.talker();
        let mut steering = Steering::towards(&talker, &self.noise);
        let is_new = steering.novelty() >= NEW;
        if !is_new {
            // They were talking already, and so are a part of the noise that this beam cancels.
            steering = Steering::towards(&talker, &Covariance::new(talker.size));
        }
        Focus { samples: self.replay(&steering, length), steering, is_new }
    }

    /// While it is locked, the last `length` of audio through a beam that is aimed by all of that.
    /// A name has too few sounds to show how the talker arrives at every frequency.
    pub fn refine(&self, length: Samples) -> Option<Vec<f32>> {
        if !self.locked {
            return None;
        }
        let mut talker = Covariance::new(self.microphones.len());
        self.latest(length).step_by(2).for_each(|spectra| talker.observe(spectra));
        let steering = Steering::towards(&talker, &self.noise);
        // A name that was too faint to stand out from the noise may lead into a request that does.
        (self.is_new || steering.novelty() >= NEW).then(|| self.replay(&steering, length))
    }

    fn latest(&self, length: Samples) -> impl Iterator<Item = &Spectra> {
        self.past.range(self.past.len().saturating_sub(length.div_ceil(FRAME) as usize + DELAY)..)
    }

    fn replay(&self, steering: &Steering, length: Samples) -> Vec<f32> {
        let mut overlap = vec![0.0; WINDOW];
        let frames =
            self.latest(length).map(|spectra| render(&self.fft, steering, spectra, &mut overlap));
        frames.skip(DELAY).flatten().collect()
    }

    /// Keeps to this beam. Returns where it points, in degrees anticlockwise from the x axis.
    pub fn lock(&mut self, focus: Focus) -> u16 {
        (self.steering, self.locked, self.is_new) = (focus.steering, true, focus.is_new);
        direction::of(&self.steering, &self.microphones)
    }

    pub fn is_locked(&self) -> bool {
        self.locked
    }

    /// Lets it follow whatever is new again.
    pub fn release(&mut self) {
        if std::mem::take(&mut self.locked) {
            self.recent = [Covariance::new(self.microphones.len())].into();
        }
    }
}

/// Adds a frame to the `overlap` of those before it, and takes out what is then whole.
fn render(fft: &Fft, steering: &Steering, spectra: &Spectra, overlap: &mut Vec<f32>) -> Frame {
    // The squares of Hann windows a quarter apart add up to this.
    const GAIN: f32 = 1.5;
    let samples = fft.samples(steering.apply(spectra));
    for ((sum, sample), weight) in overlap.iter_mut().zip(samples).zip(&fft.hann) {
        *sum += sample * weight / GAIN;
    }
    let frame = std::array::from_fn(|index| overlap[index]);
    overlap.drain(..HOP);
    overlap.resize(WINDOW, 0.0);
    frame
}
