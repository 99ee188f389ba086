//! Hears two claps.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::tape::{Frame, Samples, millis, power};

/// A clap has at least this power, which is -30 dBFS.
const LOUD: f32 = 1e-3;
/// It is 20 dB above the moment before it, and has fallen by 10 dB a tenth of a second later.
const RISE: f32 = 100.0;
const FALL: f32 = 10.0;
const FRAMES: usize = 9;
const APART: RangeInclusive<Samples> = millis(150)..=millis(600);

#[derive(Default)]
pub struct Claps {
    powers: VecDeque<f32>,
    /// The claps since the last long gap: how many, the first and the last.
    run: Option<(u32, Samples, Samples)>,
}

impl Claps {
    /// Returns true once two claps have had no third, since a hammer or applause goes on.
    pub fn hear(&mut self, frame: &Frame, now: Samples) -> bool {
        self.powers.push_back(power(frame));
        if self.powers.len() > FRAMES {
            self.powers.pop_front();
            let [before, rising, peak, next, after] =
                [0, 1, 2, 3, FRAMES - 1].map(|at| self.powers[at]);
            if peak > LOUD.max(before * RISE).max(after * FALL) && peak > rising && peak >= next {
                self.run = Some(
                    self.run.map_or((1, now, now), |(count, first, _)| (count + 1, first, now)),
                );
            }
        }
        let over = self.run.take_if(|(_, _, last)| now - *last > *APART.end());
        over.is_some_and(|(count, first, last)| count == 2 && APART.contains(&(last - first)))
    }
}
