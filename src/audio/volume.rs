//! The volume of the chosen speaker, through whatever owns it. Every call may block.

use std::process::{Command, Stdio};

use alsa::Direction;
use alsa::mixer::{MilliBel, Mixer, Selem, SelemChannelId};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::devices;

/// The mixer controls that usually set a card's loudness, best first.
const CONTROLS: [&str; 5] = ["Master", "Speaker", "Headphone", "PCM", "Digital"];

/// How loud a speaker is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Volume {
    /// On the scale that the desktop's own slider shows.
    pub percent: u32,
    /// Whether it is silenced, whatever the level.
    pub muted: bool,
}

/// Where a speaker's volume is set.
pub enum Control {
    /// A PipeWire node, as `wpctl` names it.
    PipeWire(String),
    /// A PulseAudio sink, as `pactl` names it.
    PulseAudio(String),
    /// An ALSA mixer.
    Card(String),
}

impl Control {
    /// The control for the `audio.output` setting.
    pub fn find(output: &str) -> Result<Self> {
        let (server, all) = devices::list(Direction::Playback);
        let name = if output == "default" {
            output.into()
        } else {
            devices::choose(output, server, &all)?
        };
        let handle = all.into_iter().find(|device| device.alsa == name).map(|device| device.handle);
        Ok(match server {
            Some(devices::PIPEWIRE) => {
                Self::PipeWire(handle.unwrap_or("@DEFAULT_AUDIO_SINK@".into()))
            }
            Some(_) => Self::PulseAudio(handle.unwrap_or("@DEFAULT_SINK@".into())),
            None => Self::Card(match name.split_once(':') {
                Some((_, card)) => format!("hw:{}", card.split(',').next().unwrap_or(card)),
                None => name,
            }),
        })
    }

    /// The volume now.
    pub fn read(&self) -> Result<Volume> {
        match self {
            // "Volume: 0.40 [MUTED]"
            Self::PipeWire(node) => {
                let shown = run("wpctl", &["get-volume", node])?;
                let level: f64 = shown.split_whitespace().nth(1).unwrap_or_default().parse()?;
                Ok(Volume {
                    percent: (level * 100.0).round() as u32,
                    muted: shown.contains("MUTED"),
                })
            }
            // "Volume: front-left: 26214 /  40% / -23.88 dB, ..." and "Mute: no"
            Self::PulseAudio(sink) => {
                let shown = run("pactl", &["get-sink-volume", sink])?;
                let level = shown.split_whitespace().find_map(|word| word.strip_suffix('%'));
                let muted = run("pactl", &["get-sink-mute", sink])?.contains("yes");
                Ok(Volume { percent: level.unwrap_or_default().parse()?, muted })
            }
            Self::Card(card) => with_control(card, |control| {
                let channel = SelemChannelId::mono();
                let muted =
                    control.has_playback_switch() && control.get_playback_switch(channel)? == 0;
                let level = match decibels(control) {
                    Some(scale) => scale.level(control.get_playback_vol_db(channel)?),
                    None => {
                        let (least, most) = control.get_playback_volume_range();
                        (control.get_playback_volume(channel)? - least) as f64
                            / (most - least) as f64
                    }
                };
                Ok(Volume { percent: (level * 100.0).round() as u32, muted })
            }),
        }
    }

    /// Sets it as nearly as the device allows.
    pub fn write(&self, Volume { percent, muted }: Volume) -> Result<()> {
        let (level, flag) = (format!("{percent}%"), u8::from(muted).to_string());
        let (program, verbs, target) = match self {
            Self::PipeWire(node) => ("wpctl", ["set-volume", "set-mute"], node),
            Self::PulseAudio(sink) => ("pactl", ["set-sink-volume", "set-sink-mute"], sink),
            Self::Card(card) => return with_control(card, |control| set(control, percent, muted)),
        };
        run(program, &[verbs[0], target, &level])?;
        run(program, &[verbs[1], target, &flag]).map(drop)
    }
}

fn set(control: &Selem, percent: u32, muted: bool) -> Result<()> {
    let (level, (least, most)) = (f64::from(percent) / 100.0, control.get_playback_volume_range());
    match decibels(control) {
        Some(scale) => control.set_playback_db_all(scale.gain(level), alsa::Round::Ceil)?,
        None => control
            .set_playback_volume_all(least + ((most - least) as f64 * level).round() as i64)?,
    }
    if control.has_playback_switch() {
        control.set_playback_switch_all((!muted).into())?;
    }
    Ok(())
}

/// A cubic scale like alsamixer's. On a linear one, half way along a wide range is all but silent.
struct Scale {
    least: MilliBel,
    most: MilliBel,
}

impl Scale {
    fn root(&self, gain: MilliBel) -> f64 {
        10_f64.powf((gain.0 - self.most.0) as f64 / 6000.0)
    }

    fn level(&self, gain: MilliBel) -> f64 {
        (self.root(gain) - self.root(self.least)) / (1.0 - self.root(self.least))
    }

    fn gain(&self, level: f64) -> MilliBel {
        let root = level * (1.0 - self.root(self.least)) + self.root(self.least);
        MilliBel(
            (6000.0 * root.log10()).max((self.least.0 - self.most.0) as f64) as i64 + self.most.0,
        )
    }
}

fn decibels(control: &Selem) -> Option<Scale> {
    let (least, most) = control.get_playback_db_range();
    (most.0 - least.0 > 2400).then_some(Scale { least, most })
}

fn with_control<T>(card: &str, work: impl FnOnce(&Selem) -> Result<T>) -> Result<T> {
    let mixer = Mixer::new(card, false).with_context(|| format!("cannot open the mixer {card}"))?;
    let rank = |control: &Selem| {
        let id = control.get_id();
        CONTROLS
            .iter()
            .position(|name| id.get_name().is_ok_and(|own| own == *name))
            .unwrap_or(usize::MAX)
    };
    let controls = mixer.iter().filter_map(Selem::new).filter(Selem::has_playback_volume);
    work(&controls.min_by_key(rank).with_context(|| format!("{card} has no volume control"))?)
}

fn run(program: &str, arguments: &[&str]) -> Result<String> {
    let output =
        Command::new(program).args(arguments).env("LC_ALL", "C").stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program}: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy_owned(output.stdout))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_on_a_wide_range_is_audible_and_reads_back() {
        let scale = Scale { least: MilliBel(-10_239), most: MilliBel(400) };
        assert_eq!([0.0, 0.5, 1.0].map(|level| scale.gain(level).0 / 100), [-102, -13, 4]);
        assert!((scale.level(scale.gain(0.3)) - 0.3).abs() < 0.001);
    }
}
