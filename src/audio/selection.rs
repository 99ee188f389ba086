//! Turns the frames of a device or a file into those that hearing takes.

use super::HEARING_RATE;
use super::arrays::Layout;
use super::resample::{Resampler, UnsupportedRate};

/// Picks the channels of a [`Layout`], and brings them to 16 kHz. It allocates nothing once made.
pub struct Selection {
    pub layout: Layout,
    resamplers: Vec<Resampler>,
    block: Vec<f32>,
}

impl Selection {
    pub fn new(layout: Layout, rate: u32) -> Result<Self, UnsupportedRate> {
        let resamplers = (0..layout.width()).map(|_| Resampler::new(rate, HEARING_RATE));
        Ok(Self {
            resamplers: resamplers.collect::<Result<_, _>>()?,
            block: Vec::with_capacity(layout.width() * HEARING_RATE as usize / 100),
            layout,
        })
    }

    /// Takes one frame, and returns a few milliseconds of interleaved ones when that completes them.
    pub fn push(&mut self, frame: &[f32]) -> Option<&[f32]> {
        let (width, mut whole) = (self.resamplers.len(), false);
        for (index, resampler) in self.resamplers.iter_mut().enumerate() {
            if let Some(samples) = resampler.push(self.layout.pick(frame, index)) {
                self.block.resize(samples.len() * width, 0.0);
                let places = self.block.iter_mut().skip(index).step_by(width);
                places.zip(samples).for_each(|(place, sample)| *place = *sample);
                whole = true;
            }
        }
        whole.then_some(&self.block)
    }
}
