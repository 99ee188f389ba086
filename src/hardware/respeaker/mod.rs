//! The controls of the ReSpeakers that have them on USB. Every call here blocks.
//!
//! Nothing writes to flash, since that has left arrays unable to start.

mod keeper;
mod ring;
mod tuning;
mod usb;
mod xvf3000;
mod xvf3800;

pub use self::keeper::{Keeper, Wish};
pub use self::ring::Pattern;
pub use self::tuning::Parameter;
pub use self::usb::{Plugged, UsbError, watch};

/// A ReSpeaker, by its chip, which decides the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    /// The Mic Array v2.0 and the USB 4-Mic Array.
    Xvf3000,
    /// The XVF3800 USB 4-Mic Array.
    Xvf3800,
}

impl Model {
    /// Every model.
    pub const ALL: [Self; 2] = [Self::Xvf3000, Self::Xvf3800];

    /// Its name for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Xvf3000 => "ReSpeaker v2.0",
            Self::Xvf3800 => "ReSpeaker XVF3800",
        }
    }

    /// What can be tuned on it.
    pub fn parameters(self) -> &'static [Parameter] {
        match self {
            Self::Xvf3000 => xvf3000::PARAMETERS,
            Self::Xvf3800 => xvf3800::PARAMETERS,
        }
    }

    /// The parameter with this name, in either case.
    pub fn parameter(self, name: &str) -> Option<&'static Parameter> {
        self.parameters().iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name))
    }
}

/// An open ReSpeaker.
pub trait Chip: Send {
    /// The version of its firmware.
    fn firmware(&self) -> String;
    /// Where it hears a talker, in degrees from its own zero.
    fn direction(&self) -> Result<Option<u16>, UsbError>;
    /// The value of one of its model's parameters.
    fn read(&self, parameter: &Parameter) -> Result<f32, UsbError>;
    /// Sets a value that has passed [`Parameter::check`].
    fn write(&self, parameter: &Parameter, value: f64) -> Result<(), UsbError>;
    /// Lights the ring, with a brightness in percent.
    fn show(&self, pattern: &Pattern, brightness: u8) -> Result<(), UsbError>;
    /// Whether its own mute circuit is on, if it has one.
    fn is_muted(&self) -> Result<Option<bool>, UsbError>;
    /// Switches that circuit, if it has one.
    fn mute(&self, muted: bool) -> Result<(), UsbError>;
}

impl Plugged {
    /// Opens it, which changes nothing on it and does not disturb its audio.
    pub fn open(self) -> Result<Box<dyn Chip>, UsbError> {
        let link = self.link()?;
        Ok(match self.model {
            Model::Xvf3000 => Box::new(xvf3000::Xvf3000::new(link)?),
            Model::Xvf3800 => Box::new(xvf3800::Xvf3800::new(link)?),
        })
    }
}
