//! Takes what Jarvis plays out of what the microphones hear.
//!
//! Only a linear filter touches the audio, since suppressing what it leaves would harm the user's
//! words too. What it leaves is judged apart, to tell whether anyone else made a sound.

mod filter;
mod reference;
mod residue;

use self::filter::Filter;
use self::reference::Reference;
use self::residue::Residue;
use super::fft::Fft;
use super::tape::{FRAME, Frame, Samples, millis, sum};

/// Each transform covers a frame and the one before it.
const BINS: usize = FRAME as usize + 1;
/// The speaker closes a little later than this, and will open with another delay.
const FORGET_AFTER: Samples = millis(14_000);

pub struct Canceller {
    fft: Fft,
    /// Absent until something is played, so that silence costs nothing.
    learnt: Option<Learnt>,
    silent_for: Samples,
}

struct Learnt {
    reference: Reference,
    filters: Vec<Filter>,
    residue: Residue,
}

impl Canceller {
    pub fn new() -> Self {
        Self { fft: Fft::new(2 * FRAME as usize), learnt: None, silent_for: FORGET_AFTER }
    }

    /// Cleans a frame of each channel. Returns whether all that is left could be echo.
    pub fn clean(&mut self, played: &Frame, channels: &mut [Frame]) -> bool {
        let sounding = played.iter().any(|&sample| sample != 0.0);
        self.silent_for = if sounding { 0 } else { self.silent_for + FRAME };
        if self.silent_for >= FORGET_AFTER {
            self.learnt = None;
            return false;
        }
        let Learnt { reference, filters, residue } = self.learnt.get_or_insert_with(|| Learnt {
            reference: Reference::new(),
            filters: channels.iter().map(|_| Filter::new()).collect(),
            residue: Residue::default(),
        });
        let heard = sum(channels);
        if reference.advance(&self.fft, played, &heard) {
            filters.iter_mut().for_each(Filter::forget);
        }
        let mut doubt = [0.0; BINS];
        for (filter, channel) in filters.iter_mut().zip(&mut *channels) {
            crate::neural::add(&mut doubt, &filter.clean(&self.fft, reference, channel));
        }
        residue.is_only_echo(&self.fft, reference, &heard, &sum(channels), &doubt)
    }
}

/// A frame at the end of a transform, as overlap-save needs it.
fn padded(frame: &Frame) -> impl Iterator<Item = f32> {
    [0.0; FRAME as usize].into_iter().chain(*frame)
}

impl Default for Canceller {
    fn default() -> Self {
        Self::new()
    }
}
