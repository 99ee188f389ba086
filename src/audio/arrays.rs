//! Knows microphone arrays, and which of a device's channels to listen to.

use crate::config::hearing::{ArraySettings, Microphone, PRESETS};

/// An array, as a preset or the settings describe it.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// What to call it.
    pub name: &'static str,
    /// How many channels it has when it offers them all.
    pub channels: usize,
    microphones: Vec<Microphone>,
    /// The channel that its own chip has cleaned for a recogniser.
    processed: Option<usize>,
}

/// Which channels are listened to.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Layout {
    /// The mean of them all.
    #[default]
    Mixed,
    /// This one.
    Processed(usize),
    /// Each of these, for a beam.
    Raw(Vec<Microphone>),
}

struct Preset {
    /// Parts of the names that it goes by, in lower case and without spaces or signs.
    signs: &'static [&'static str],
    channels: usize,
    /// The first raw channel, and the place of each in millimetres.
    raw: (usize, &'static [(f32, f32)]),
    processed: Option<usize>,
}

const KNOWN: [Preset; PRESETS.len()] = [
    Preset {
        signs: &["respeaker4micarray", "respeakermicarrayv2"],
        channels: 6,
        raw: (1, &[(-32.0, 0.0), (0.0, -32.0), (32.0, 0.0), (0.0, 32.0)]),
        processed: Some(0),
    },
    Preset {
        signs: &["xvf3800"],
        channels: 6,
        raw: (2, &[(33.0, -33.0), (33.0, 33.0), (-33.0, 33.0), (-33.0, -33.0)]),
        processed: Some(1),
    },
    Preset { signs: &["respeakerlite"], channels: 2, raw: (0, &[]), processed: Some(0) },
    Preset {
        signs: &["seeed2mic"],
        channels: 2,
        raw: (0, &[(-29.0, 0.0), (29.0, 0.0)]),
        processed: None,
    },
    Preset {
        signs: &["seeed4mic"],
        channels: 4,
        raw: (0, &[(-40.5, 0.0), (0.0, 40.5), (40.5, 0.0), (0.0, -40.5)]),
        processed: None,
    },
];

impl Array {
    /// One of the [`PRESETS`].
    pub fn preset(name: &str) -> Option<Self> {
        let (name, known) = PRESETS.into_iter().zip(&KNOWN).find(|(own, _)| *own == name)?;
        let (first, places) = known.raw;
        let microphones =
            (first..).zip(places).map(|(channel, &(x, y))| Microphone { channel, x, y });
        let (channels, processed) = (known.channels, known.processed);
        Some(Self { name, channels, microphones: microphones.collect(), processed })
    }

    /// The array that the settings describe, if they do.
    pub fn configured(settings: &ArraySettings) -> Option<Self> {
        let microphones = settings.microphones.clone();
        match microphones.iter().map(|microphone| microphone.channel + 1).max() {
            Some(channels) => {
                Some(Self { name: "your array", channels, microphones, processed: None })
            }
            None => Self::preset(&settings.preset),
        }
    }

    /// The preset for a device of this name.
    pub fn recognise(device: &str) -> Option<Self> {
        let plain = device.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
        let found =
            KNOWN.iter().position(|known| known.signs.iter().any(|sign| plain.contains(sign)));
        Self::preset(PRESETS[found?])
    }

    /// What to listen to when it gives this many `channels`, or why it cannot be this array.
    pub fn layout(&self, channels: usize) -> Result<Layout, String> {
        match self.processed {
            _ if channels >= self.channels && !self.microphones.is_empty() => {
                Ok(Layout::Raw(self.microphones.clone()))
            }
            Some(channel) if channel < channels => Ok(Layout::Processed(channel)),
            _ => Err(format!(
                "{} needs {} channels and the input has {channels}, so it is heard as one microphone",
                self.name, self.channels
            )),
        }
    }
}

impl Layout {
    /// The microphones to form a beam from, if any.
    pub fn microphones(&self) -> &[Microphone] {
        if let Self::Raw(microphones) = self { microphones } else { &[] }
    }

    /// How many channels are passed on.
    pub fn width(&self) -> usize {
        self.microphones().len().max(1)
    }

    /// What is passed on of one `frame`, as the channel at `index`.
    pub(super) fn pick(&self, frame: &[f32], index: usize) -> f32 {
        super::sane(match self {
            Self::Mixed => frame.iter().sum::<f32>() / frame.len() as f32,
            Self::Processed(channel) => frame[*channel],
            Self::Raw(microphones) => frame[microphones[index].channel],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_preset_is_known_by_its_devices_name() {
        let devices = [
            "ReSpeaker 4 Mic Array (UAC1.0) Multichannel",
            "reSpeaker XVF3800 4-Mic Array",
            "ReSpeaker Lite Analog Stereo",
            "seeed-2mic-voicecard",
            "seeed-4mic-voicecard, bcm2835-i2s",
        ];
        assert_eq!(devices.map(|name| Array::recognise(name).unwrap().name), PRESETS);
        assert_eq!(Array::recognise("Built-in Speaker Microphone Array"), None);
    }

    #[test]
    fn without_raw_channels_the_chips_own_is_used() {
        let layout = |name, channels| Array::preset(name).unwrap().layout(channels);
        assert_eq!(layout("respeaker-xvf3800", 6).unwrap().microphones()[0].channel, 2);
        assert_eq!(layout("respeaker-xvf3800", 2), Ok(Layout::Processed(1)));
        assert_eq!(layout("respeaker-v2", 1), Ok(Layout::Processed(0)));
        assert!(layout("respeaker-4mic-hat", 2).unwrap_err().contains("needs 4 channels"));
    }
}
