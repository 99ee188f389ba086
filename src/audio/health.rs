//! Notices a microphone that gives nothing, one that clips, and one that is dead among the rest.

use super::HEARING_RATE;
use super::arrays::Layout;
use crate::config::hearing::MOST_MICROPHONES;

/// The frames in one stretch, at the end of which the signal is judged.
const STRETCH: usize = 2 * HEARING_RATE as usize;
/// A working microphone hisses. One that gives a single value for 20 seconds has stopped.
const FLAT_STRETCHES: u32 = 10;
/// A slammed door clips fewer samples than this.
const MOST_CLIPPED: usize = STRETCH / 100;
/// Clipping is remembered for a minute, since it comes and goes with the user's voice.
const CLIPPING_LASTS: u32 = 30;
/// Microphones a hand apart hear the same room, and never differ by 20 dB.
const DEAD: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Flat,
    Clipping,
    /// The place in the layout of the first dead microphone.
    Dead(usize),
}

impl Fault {
    /// What is wrong, and what to do.
    pub fn describe(self, layout: &Layout) -> String {
        match self {
            Self::Flat => {
                "it gives only silence; check its mute switch and its level in the sound settings"
                    .into()
            }
            Self::Clipping => {
                "it is clipping; lower its level in the sound settings, or move it from the speaker"
                    .into()
            }
            Self::Dead(index) => format!(
                "the microphone on channel {} is dead, so the others are used; check that nothing covers it",
                layout.microphones()[index].channel
            ),
        }
    }
}

#[derive(Default)]
pub struct Health {
    last: [f32; MOST_MICROPHONES],
    /// The energy in each channel's changes, so that a constant offset does not count.
    energy: [f32; MOST_MICROPHONES],
    frames: usize,
    clipped: usize,
    flat_stretches: u32,
    clipping_left: u32,
    dead: Option<usize>,
}

impl Health {
    /// Takes interleaved frames of `width` channels.
    pub fn take(&mut self, block: &[f32], width: usize) {
        for frame in block.chunks(width) {
            for ((last, energy), &sample) in self.last.iter_mut().zip(&mut self.energy).zip(frame) {
                *energy += (sample - std::mem::replace(last, sample)).powi(2);
            }
            self.clipped += usize::from(frame.iter().any(|sample| sample.abs() > 0.99));
        }
        self.frames += block.len() / width;
        if self.frames >= STRETCH {
            let most = self.energy.into_iter().fold(0.0, f32::max);
            self.flat_stretches = if most == 0.0 { self.flat_stretches + 1 } else { 0 };
            self.clipping_left = match self.clipped > MOST_CLIPPED {
                true => CLIPPING_LASTS,
                false => self.clipping_left.saturating_sub(1),
            };
            self.dead = self.energy[..width].iter().position(|&energy| energy < most * DEAD);
            (self.energy, self.frames, self.clipped) = Default::default();
        }
    }

    /// Whether the signal has moved at all in this stretch.
    pub fn is_alive(&self) -> bool {
        self.energy.iter().any(|&energy| energy > 0.0)
    }

    pub fn fault(&self) -> Option<Fault> {
        let flat = (self.flat_stretches >= FLAT_STRETCHES).then_some(Fault::Flat);
        flat.or(self.dead.map(Fault::Dead)).or((self.clipping_left > 0).then_some(Fault::Clipping))
    }
}

/// Counts the times that sound was lost.
#[derive(Default)]
pub struct Gaps {
    count: u32,
    is_in_one: bool,
}

impl Gaps {
    /// Returns the count at the first, second and fourth gap and so on, so that a slow machine's
    /// journal is not filled.
    pub fn take(&mut self, is_lost: bool) -> Option<u32> {
        let begins = !std::mem::replace(&mut self.is_in_one, is_lost) && is_lost;
        self.count += u32::from(begins);
        Some(self.count).filter(|count| begins && count.is_power_of_two())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault_after(seconds: usize, frame: impl Fn(f32) -> [f32; 2]) -> Option<Fault> {
        let (mut health, mut random) = (Health::default(), fastrand::Rng::with_seed(1));
        (0..seconds * 16_000).for_each(|_| health.take(&frame(random.f32() - 0.5), 2));
        health.fault()
    }

    #[test]
    fn each_fault_is_told_from_a_sound_signal() {
        assert_eq!(fault_after(24, |hiss| [hiss / 1000.0, hiss / 500.0]), None);
        assert_eq!(fault_after(24, |_| [0.2, 0.2]), Some(Fault::Flat));
        assert_eq!(fault_after(4, |hiss| [hiss, 0.3 + hiss / 100.0]), Some(Fault::Dead(1)));
        assert_eq!(
            fault_after(4, |hiss| [(hiss * 3.0).clamp(-1.0, 1.0); 2]),
            Some(Fault::Clipping)
        );
    }
}
