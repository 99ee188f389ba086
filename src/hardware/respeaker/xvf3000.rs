//! The protocol of the ReSpeaker v2.0, after Seeed's `usb_4_mic_array` and `pixel_ring`.

use super::ring::{self, Colour, Pattern};
use super::usb::{Link, UsbError};
use super::{Chip, Parameter};

#[rustfmt::skip]
pub const PARAMETERS: &[Parameter] = &[
    Parameter::modes("AGCONOFF", (19, 0), 1, "automatic gain"),
    Parameter::amount("AGCMAXGAIN", (19, 1), 1.0..=1000.0, "the most that it amplifies"),
    Parameter::amount("AGCDESIREDLEVEL", (19, 2), 1e-8..=0.99, "the power that it aims for"),
    Parameter::amount("AGCGAIN", (19, 3), 1.0..=1000.0, "its gain at present"),
    Parameter::modes("HPFONOFF", (18, 27), 3, "high-pass filter: off, 70, 125 or 180 Hz"),
    Parameter::modes("ECHOONOFF", (19, 14), 1, "echo suppression"),
    Parameter::modes("AECFREEZEONOFF", (18, 7), 1, "stops the echo canceller adapting"),
    Parameter::modes("FREEZEONOFF", (19, 6), 1, "stops the beam adapting"),
    Parameter::modes("STATNOISEONOFF_SR", (19, 33), 1, "suppression of steady noise"),
    Parameter::modes("NONSTATNOISEONOFF_SR", (19, 34), 1, "suppression of changing noise"),
    Parameter::amount("GAMMAVAD_SR", (19, 39), 0.0..=1000.0, "the threshold of its voice detector"),
];

const DIRECTION: (u16, u16) = (21, 0);
/// Flags in the value of a request.
const READ: u16 = 0x80;
const WHOLE: u16 = 0x40;

/// The index of the ring, and its commands. Seeed's library and wiki disagree on which of 3 and 4
/// thinks and which speaks, so neither is used.
const RING: u16 = 0x1C;
const SOLID: u16 = 1;
const LISTEN: u16 = 2;
const SPIN: u16 = 5;
const EACH_LIGHT: u16 = 6;
const BRIGHTNESS: u16 = 0x20;
const PALETTE: u16 = 0x21;
const BRIGHTEST: u8 = 31;

pub struct Xvf3000 {
    link: Link,
    firmware: u8,
}

impl Xvf3000 {
    pub fn new(link: Link) -> Result<Self, UsbError> {
        let mut version = [0];
        link.fetch(READ, 0, &mut version)?;
        Ok(Self { link, firmware: version[0] })
    }

    fn fetch(&self, (part, offset): (u16, u16), whole: bool) -> Result<f32, UsbError> {
        let mut answer = [[0; 4]; 2];
        let value = READ | offset | if whole { WHOLE } else { 0 };
        self.link.fetch(value, part, answer.as_flattened_mut())?;
        let [digits, exponent] = answer.map(i32::from_le_bytes);
        Ok((f64::from(digits) * 2f64.powi(if whole { 0 } else { exponent })) as f32)
    }

    fn paint(&self, command: u16, colours: &[Colour]) -> Result<(), UsbError> {
        let padded = |&[red, green, blue]: &Colour| [red, green, blue, 0];
        self.link.send(command, RING, &colours.iter().flat_map(padded).collect::<Vec<_>>())
    }

    fn animate(&self, command: u16, palette: [Colour; 2]) -> Result<(), UsbError> {
        self.paint(PALETTE, &palette)?;
        self.link.send(command, RING, &[0])
    }
}

impl Chip for Xvf3000 {
    fn firmware(&self) -> String {
        self.firmware.to_string()
    }

    fn direction(&self) -> Result<Option<u16>, UsbError> {
        let degrees = self.fetch(DIRECTION, true)?;
        Ok((0.0..360.0).contains(&degrees).then_some(degrees as u16))
    }

    fn read(&self, parameter: &Parameter) -> Result<f32, UsbError> {
        self.fetch(parameter.address, parameter.whole)
    }

    fn write(&self, parameter: &Parameter, value: f64) -> Result<(), UsbError> {
        let (part, offset) = parameter.address;
        let words = [
            i32::from(offset).to_le_bytes(),
            parameter.encode(value),
            i32::from(parameter.whole).to_le_bytes(),
        ];
        self.link.send(0, part, words.as_flattened())
    }

    fn show(&self, pattern: &Pattern, brightness: u8) -> Result<(), UsbError> {
        if *pattern != Pattern::Dark {
            self.link.send(BRIGHTNESS, RING, &[ring::dimmed(BRIGHTEST, brightness)])?;
        }
        match *pattern {
            Pattern::Dark => self.paint(SOLID, &[[0; 3]]),
            Pattern::Solid(colour) => self.paint(SOLID, &[colour]),
            Pattern::Moving(colour) => self.animate(SPIN, [colour, colour.map(|part| part / 8)]),
            Pattern::Pointing(light) => self.paint(EACH_LIGHT, &ring::pointing(light)),
            Pattern::Following => self.animate(LISTEN, [ring::TOWARDS, ring::AROUND]),
        }
    }

    fn is_muted(&self) -> Result<Option<bool>, UsbError> {
        Ok(None)
    }

    fn mute(&self, _: bool) -> Result<(), UsbError> {
        Ok(())
    }
}
