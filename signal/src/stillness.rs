//! Tells when nothing has stirred, so that hearing need not think.

use super::tape::{FRAME, Frame, Samples, millis};

/// No word can be made out with less than this over the noise: 3 dB.
const STIR: f32 = 2.0;
/// How much the noise may be taken to rise in a frame: 1.3 dB a second.
const CREEP: f32 = 1.005;
/// Longer than the wake word's detector looks back, so that it has forgotten the last sound.
const SETTLING: Samples = millis(1500);

#[derive(Default)]
pub struct Stillness {
    level: f32,
    noise: f32,
    still_for: Samples,
}

impl Stillness {
    pub fn hear(&mut self, frame: &Frame) {
        // Differences leave out rumble, which wavers too much from frame to frame.
        let power: f32 =
            frame.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f32>() + 1e-9;
        (self.level, self.noise) = match self.noise {
            0.0 => (power, power),
            noise => (0.8 * self.level + 0.2 * power, self.level.min(noise * CREEP)),
        };
        self.still_for = if power > self.noise * STIR { 0 } else { self.still_for + FRAME };
    }

    pub fn is_still(&self) -> bool {
        self.still_for > SETTLING
    }
}
