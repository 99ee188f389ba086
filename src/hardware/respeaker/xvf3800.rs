//! The protocol of the ReSpeaker XVF3800, after Seeed's `reSpeaker_XVF3800_USB_4MIC_ARRAY`.

use std::time::Duration;

use super::ring::{self, Colour, Pattern};
use super::usb::{Link, UsbError};
use super::{Chip, Parameter};

#[rustfmt::skip]
pub const PARAMETERS: &[Parameter] = &[
    Parameter::amount("AEC_ASROUTGAIN", (33, 36), 0.0..=1000.0, "the gain of the beam for recognition"),
    Parameter::modes("AEC_HPFONOFF", (33, 1), 4, "high-pass filter: off, 70, 125, 150 or 180 Hz"),
    Parameter::modes("PP_AGCONOFF", (17, 10), 1, "automatic gain"),
    Parameter::amount("PP_AGCMAXGAIN", (17, 11), 1.0..=1000.0, "the most that it amplifies"),
    Parameter::amount("PP_AGCDESIREDLEVEL", (17, 12), 1e-8..=1.0, "the power that it aims for"),
    Parameter::amount("PP_AGCGAIN", (17, 13), 1.0..=1000.0, "its gain at present"),
    Parameter::modes("PP_ECHOONOFF", (17, 23), 1, "echo suppression"),
    Parameter::amount("PP_MIN_NS", (17, 21), 0.0..=1.0, "how much steady noise is left"),
    Parameter::amount("PP_MIN_NN", (17, 22), 0.0..=1.0, "how much changing noise is left"),
];

/// A resource, and a command of that resource.
type Command = (u16, u16);
const VERSION: Command = (48, 0);
const AZIMUTHS: Command = (33, 75);
const READ_PINS: Command = (20, 0);
const WRITE_PIN: Command = (20, 1);
const EFFECT: Command = (20, 12);
const BRIGHTNESS: Command = (20, 13);
const SPEED: Command = (20, 15);
const COLOUR: Command = (20, 16);
const DIRECTION_COLOURS: Command = (20, 17);
const RING_COLOURS: Command = (20, 19);

/// The ring's effects.
const OFF: u8 = 0;
const BREATH: u8 = 1;
const SOLID: u8 = 3;
const DIRECTION: u8 = 4;
const EACH_LIGHT: u8 = 5;
const FIRST_WITH_EACH_LIGHT: [u8; 3] = [2, 0, 7];

const MUTE_PIN: u8 = 30;
const READ: u16 = 0x80;
/// The statuses that begin an answer.
const DONE: u8 = 0;
const NOT_YET: u8 = 64;
const MOST_TRIES: usize = 100;
const BETWEEN_TRIES: Duration = Duration::from_millis(10);

pub struct Xvf3800 {
    link: Link,
    firmware: [u8; 3],
}

impl Xvf3800 {
    pub fn new(link: Link) -> Result<Self, UsbError> {
        Ok(Self { firmware: fetch(&link, VERSION)?, link })
    }

    fn send(&self, (resource, command): Command, data: &[u8]) -> Result<(), UsbError> {
        self.link.send(command, resource, data)
    }
}

fn fetch<const N: usize>(link: &Link, (resource, command): Command) -> Result<[u8; N], UsbError> {
    let mut answer = vec![0; 1 + N];
    for _ in 0..MOST_TRIES {
        link.fetch(READ | command, resource, &mut answer)?;
        match answer[0] {
            DONE => return Ok(std::array::from_fn(|index| answer[1 + index])),
            NOT_YET => std::thread::sleep(BETWEEN_TRIES),
            _ => return Err(UsbError::Refused),
        }
    }
    Err(rusb::Error::Busy.into())
}

impl Chip for Xvf3800 {
    fn firmware(&self) -> String {
        self.firmware.map(|part| part.to_string()).join(".")
    }

    /// The last of four beams is the one that the chip has chosen. `DOA_VALUE` would do, but is
    /// missing before firmware 2.0.6, and before 2.0.10 goes stale unless the ring shows it.
    fn direction(&self) -> Result<Option<u16>, UsbError> {
        let [.., a, b, c, d] = fetch::<16>(&self.link, AZIMUTHS)?;
        let degrees = f32::from_le_bytes([a, b, c, d]).to_degrees().round();
        Ok(degrees.is_finite().then(|| degrees.rem_euclid(360.0) as u16))
    }

    fn read(&self, parameter: &Parameter) -> Result<f32, UsbError> {
        let bytes = fetch(&self.link, parameter.address)?;
        Ok(match parameter.whole {
            true => i32::from_le_bytes(bytes) as f32,
            false => f32::from_le_bytes(bytes),
        })
    }

    fn write(&self, parameter: &Parameter, value: f64) -> Result<(), UsbError> {
        self.send(parameter.address, &parameter.encode(value))
    }

    fn show(&self, pattern: &Pattern, brightness: u8) -> Result<(), UsbError> {
        // Its own brightness covers only some effects, so the colours are dimmed instead.
        let paint = |command, colours: &[Colour]| {
            let packed = |colour: &Colour| {
                let [red, green, blue] = colour.map(|part| ring::dimmed(part, brightness));
                [blue, green, red, 0]
            };
            self.send(command, &colours.iter().flat_map(packed).collect::<Vec<_>>())
        };
        let effect = match *pattern {
            Pattern::Dark => OFF,
            Pattern::Solid(colour) => paint(COLOUR, &[colour]).map(|()| SOLID)?,
            Pattern::Moving(colour) => {
                self.send(BRIGHTNESS, &[u8::MAX])?;
                self.send(SPEED, &[1])?;
                paint(COLOUR, &[colour]).map(|()| BREATH)?
            }
            Pattern::Pointing(light) if self.firmware >= FIRST_WITH_EACH_LIGHT => {
                paint(RING_COLOURS, &ring::pointing(light)).map(|()| EACH_LIGHT)?
            }
            Pattern::Pointing(_) | Pattern::Following => {
                paint(DIRECTION_COLOURS, &[ring::AROUND, ring::TOWARDS]).map(|()| DIRECTION)?
            }
        };
        self.send(EFFECT, &[effect])
    }

    fn is_muted(&self) -> Result<Option<bool>, UsbError> {
        let [_, mute, ..] = fetch::<5>(&self.link, READ_PINS)?;
        Ok(Some(mute != 0))
    }

    fn mute(&self, muted: bool) -> Result<(), UsbError> {
        self.send(WRITE_PIN, &[MUTE_PIN, muted.into()])
    }
}
