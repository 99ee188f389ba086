//! The first stage for the name "Jarvis": a small network that hears every frame.
//!
//! `scripts/train_wake.py` trains it, and the two must agree on the features and the layers.

use std::collections::VecDeque;

use safetensors::SafeTensors;

use crate::mel::Filterbank;
use crate::neural::{Dense, add};
use crate::tape::{FRAME, Frame};

/// The only name that it knows.
pub const NAME: &str = "jarvis";

const BANDS: usize = 32;
const MEMORY: f32 = 0.96;
const FLOOR: f32 = 1e-9;
/// How many steps apart the three rows are that each block looks at.
const DILATIONS: [usize; 5] = [1, 2, 4, 8, 2];

pub struct Detector {
    filterbank: Filterbank,
    last: Frame,
    /// The running mean of each band.
    recent: Vec<f32>,
    /// Those of the frames since the last step.
    features: Vec<f32>,
    input: Dense,
    /// Each with the rows that it has been given, the oldest first.
    blocks: Vec<(Dense, VecDeque<Vec<f32>>)>,
    output: Dense,
}

impl Detector {
    pub fn new() -> Self {
        let file = SafeTensors::deserialize(include_bytes!("jarvis.safetensors"))
            .expect("the tests load it");
        let block = |(index, gap): (usize, usize)| {
            let layer = Dense::load(&file, &format!("block{index}"));
            let rows = vec![vec![0.0; layer.bias.len()]; 2 * gap + 1];
            (layer, rows.into())
        };
        Self {
            filterbank: Filterbank::new(2 * FRAME as usize, BANDS),
            last: [0.0; _],
            recent: vec![],
            features: vec![],
            input: Dense::load(&file, "input"),
            blocks: DILATIONS.into_iter().enumerate().map(block).collect(),
            output: Dense::load(&file, "output"),
        }
    }

    /// At every other frame, the log-odds that the name is just ending.
    pub fn hear(&mut self, frame: &Frame) -> Option<f32> {
        self.describe(frame);
        if self.features.len() < 4 * BANDS {
            return None;
        }
        let mut row = self.input.rectified(&std::mem::take(&mut self.features));
        for (layer, rows) in &mut self.blocks {
            rows.pop_front();
            rows.push_back(row.clone());
            let taps: Vec<f32> = rows.iter().step_by(rows.len() / 2).flatten().copied().collect();
            add(&mut row, &layer.rectified(&taps));
        }
        Some(self.output.apply(&row)[0])
    }

    /// Adds the frame's shape, and each band against its recent past. Neither depends on the gain.
    fn describe(&mut self, frame: &Frame) {
        let window = std::mem::replace(&mut self.last, *frame).into_iter().chain(*frame);
        let powers: Vec<f32> = self.filterbank.powers(window).map(|power| power + FLOOR).collect();
        if self.recent.is_empty() {
            self.recent.clone_from(&powers);
        }
        let mean = powers.iter().map(|power| power.ln()).sum::<f32>() / BANDS as f32;
        self.features.extend(powers.iter().map(|power| (power.ln() - mean) / 3.0));
        for (recent, power) in self.recent.iter_mut().zip(powers) {
            *recent = MEMORY * *recent + (1.0 - MEMORY) * power;
            self.features.push((power / *recent + 0.02).ln() / 2.0);
        }
    }
}

impl Default for Detector {
    fn default() -> Self {
        Self::new()
    }
}
