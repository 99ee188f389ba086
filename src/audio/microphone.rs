//! Finds the microphone or array that the settings mean, and reads it as hearing takes it.

use super::arrays::{Array, Layout};
use super::pcm::{DeviceError, Pcm};
use super::selection::Selection;
use super::{Direction, devices};
use crate::config::Settings;
use crate::config::hearing::ArraySettings;

/// The settings that choose the input.
#[derive(Clone, PartialEq)]
pub struct Input {
    device: String,
    array: ArraySettings,
}

/// What an [`Input`] comes to, with the devices that are there now.
#[derive(Clone, PartialEq)]
pub struct Source {
    /// The device's name for people.
    pub name: String,
    alsa: String,
    array: Option<Array>,
    /// A sound server's plugin makes up any number that it is asked for.
    most_channels: Option<usize>,
}

impl Input {
    /// The one in these settings.
    pub fn of(settings: &Settings) -> Self {
        Self { device: settings.audio.input.clone(), array: settings.array.clone() }
    }

    /// What the user calls it.
    pub fn name(&self) -> &str {
        &self.device
    }

    /// Looks at the devices. With nothing said about either, an array comes before the default.
    pub fn find(&self) -> Result<Source, DeviceError> {
        let (server, all) = devices::list(Direction::Capture);
        let configured = Array::configured(&self.array);
        let recognise = |device: &devices::Device| {
            Array::recognise(&device.name).filter(|_| self.array.preset != "none")
        };
        let (name, alsa) = match all.iter().find(|device| recognise(device).is_some()) {
            Some(array) if self.device == "default" => (array.name.clone(), array.alsa.clone()),
            None if self.device == "default" => (self.device.clone(), self.device.clone()),
            _ => (self.device.clone(), devices::choose(&self.device, server, &all)?),
        };
        let device = all.iter().find(|device| device.alsa == alsa);
        Ok(Source {
            array: configured.or_else(|| device.and_then(recognise)),
            most_channels: device.and_then(|device| device.channels),
            name,
            alsa,
        })
    }
}

/// An open input.
pub struct Microphone {
    pub(super) pcm: Pcm,
    selection: Selection,
    /// How its array is used, or why it cannot be. Absent if it is not one.
    pub array: Option<Result<String, String>>,
}

impl Microphone {
    /// An array that does not fit the device is heard as one microphone.
    pub fn open(source: &Source) -> Result<Self, DeviceError> {
        let wanted = source.array.as_ref().map_or(1, |array| array.channels);
        let channels = source.most_channels.filter(|_| wanted > 1).unwrap_or(wanted);
        let pcm = Pcm::open_exactly(&source.alsa, Direction::Capture, channels)?;
        let (layout, array) =
            match source.array.as_ref().map(|array| (array.name, array.layout(pcm.channels))) {
                None => (Layout::Mixed, None),
                Some((_, Err(misfit))) => {
                    (Layout::Mixed, Some(Err(format!("{misfit}; correct [array] in the settings"))))
                }
                Some((name, Ok(Layout::Raw(microphones)))) => {
                    let usage =
                        format!("{name}, with a beam from {} microphones", microphones.len());
                    (Layout::Raw(microphones), Some(Ok(usage)))
                }
                Some((name, Ok(layout))) => {
                    (layout, Some(Ok(format!("{name}, as its own chip has processed it"))))
                }
            };
        Ok(Self { selection: Selection::new(layout, pcm.rate)?, pcm, array })
    }

    /// Which channels it gives.
    pub fn layout(&self) -> &Layout {
        &self.selection.layout
    }

    /// Waits for a few milliseconds of audio, and passes it on as interleaved frames at 16 kHz.
    pub fn read(&mut self, mut take: impl FnMut(&[f32])) -> Result<(), DeviceError> {
        for frame in self.pcm.read()? {
            self.selection.push(frame).map(&mut take);
        }
        Ok(())
    }
}
