//! What the ring of twelve lights shows, whichever chip draws it.

use crate::config::hardware::RespeakerSettings;
use crate::hardware::Light;

/// Red, green and blue.
pub type Colour = [u8; 3];

const LIGHTS: usize = 12;
const DEGREES_APART: usize = 360 / LIGHTS;

/// The colours of a listening ring, away from the talker and towards them.
pub const AROUND: Colour = [0, 0, 96];
pub const TOWARDS: Colour = [0, 255, 255];
const THINKING: Colour = [160, 0, 255];
const SPEAKING: Colour = [0, 255, 64];
const RINGING: Colour = [255, 128, 0];
const MUTED: Colour = [255, 0, 0];

/// The chip does any moving itself, so a pattern is sent only once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    /// Off.
    Dark,
    /// One steady colour.
    Solid(Colour),
    /// One colour that spins or breathes.
    Moving(Colour),
    /// Points with the light that has this number.
    Pointing(usize),
    /// Points to where the chip itself hears a talker.
    Following,
}

impl Pattern {
    /// `direction` is the talker's, if that is known, in degrees anticlockwise from the x axis.
    pub fn of(light: Light, direction: Option<u16>, settings: &RespeakerSettings) -> Self {
        match light {
            _ if settings.brightness == 0 => Self::Dark,
            Light::Asleep => Self::Dark,
            Light::Listening => direction
                .map_or(Self::Following, |degrees| Self::Pointing(nearest(degrees, settings))),
            Light::Thinking => Self::Moving(THINKING),
            Light::Speaking => Self::Solid(SPEAKING),
            Light::Ringing => Self::Moving(RINGING),
            Light::Muted => Self::Solid(MUTED),
        }
    }
}

fn nearest(degrees: u16, settings: &RespeakerSettings) -> usize {
    let turned = i32::from(degrees) - i32::from(settings.first_light);
    let along = if settings.clockwise { -turned } else { turned }.rem_euclid(360) as usize;
    (along + DEGREES_APART / 2) / DEGREES_APART % LIGHTS
}

/// The colour of each light in a ring that points with one of them.
pub fn pointing(light: usize) -> [Colour; LIGHTS] {
    std::array::from_fn(|each| if each == light { TOWARDS } else { AROUND })
}

/// `percent` of `full`, rounded up so that dim is never dark.
pub fn dimmed(full: u8, percent: u8) -> u8 {
    (u16::from(full) * u16::from(percent)).div_ceil(100) as u8
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_state_looks_different_unless_the_ring_is_off() {
        use Light::*;
        let all = |brightness| {
            let settings = RespeakerSettings { brightness, ..Default::default() };
            [Asleep, Listening, Thinking, Speaking, Ringing, Muted]
                .map(|light| Pattern::of(light, Some(90), &settings))
        };
        let lit = all(1);
        assert!((1..lit.len()).all(|index| !lit[..index].contains(&lit[index])), "{lit:?}");
        assert_eq!(lit[1], Pattern::Pointing(3));
        assert_eq!(all(0), [Pattern::Dark; 6]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_light_that_points_is_within_15_degrees(talker in 0..720u16, first_light in 0..360u16, clockwise: bool) {
            let light = nearest(talker, &RespeakerSettings { first_light, clockwise, ..Default::default() });
            let lies_at = i32::from(first_light) + light as i32 * if clockwise { -30 } else { 30 };
            let error = (lies_at - i32::from(talker)).rem_euclid(360);
            prop_assert!(light < LIGHTS && error.min(360 - error) <= 15);
        }
    }
}
