//! Follows when someone is talking.

use super::tape::{FRAME, Samples, millis};

/// Quiet of this length is a pause; anything shorter is a gap within words.
pub const PAUSE: Samples = millis(128);
/// The detector notices speech late, so this much audio before it is part of the speech.
pub const LEAD_IN: Samples = millis(300);

/// Speech must be clear to begin, and may then fade, as the ends of words do.
const CLEAR: f32 = 0.5;
const FAINT: f32 = 0.35;
/// Fewer clear frames in a row than this are a click.
const FRAMES_TO_BEGIN: u64 = 2;
/// The detector holds on for a while after speech. A frame 35 dB below the voice is not part of it.
const INAUDIBLE: f32 = 3e-4;
const LONGEST_HOLD: Samples = millis(160);

/// Speech with no pause in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    pub start: Samples,
    pub end: Samples,
    /// How much of it was voiced.
    pub voiced: Samples,
}

#[derive(Default)]
pub struct Activity {
    clear_frames: u64,
    /// The power of the voice's loudest recent frame, and when it was last audible.
    peak: f32,
    audible: Samples,
    /// The latest burst, which may still be growing.
    pub burst: Option<Burst>,
}

impl Activity {
    /// Takes how likely it is that the frame that ends at `now` is speech, and its power.
    pub fn hear(&mut self, score: f32, power: f32, now: Samples) {
        self.peak = power.max(self.peak * 0.98);
        self.audible = if power > self.peak * INAUDIBLE { now } else { self.audible };
        self.clear_frames = if score >= CLEAR { self.clear_frames + 1 } else { 0 };
        let grow = |burst: &mut Burst| (burst.end, burst.voiced) = (now, burst.voiced + FRAME);
        match &mut self.burst {
            Some(burst) if burst.end + FRAME == now && score >= FAINT => grow(burst),
            Some(burst) if burst.end + FRAME == now => {
                burst.end = self
                    .audible
                    .clamp(burst.end.saturating_sub(LONGEST_HOLD).max(burst.start), burst.end)
            }
            _ if self.clear_frames < FRAMES_TO_BEGIN => {}
            Some(burst) if now - burst.end <= PAUSE => grow(burst),
            _ => self.burst = Some(Burst { start: now - FRAME, end: now, voiced: FRAME }),
        }
    }
}
