//! One open ALSA stream, in whatever format the device offers, seen as floats.

use std::time::{Duration, Instant};

use alsa::pcm::{Access, HwParams, PCM, State};
use alsa::{Direction, ValueOr};
use rustix::io::Errno;

use super::encoding::{ENCODINGS, Encoding};
use super::resample::UnsupportedRate;
use super::{HEARING_RATE, devices};

/// A stream that moves no audio for this long has stalled.
const STALL: Duration = Duration::from_secs(2);

/// Why a device cannot be used, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum DeviceError {
    #[error("no such sound device; plug one in, or choose one from `jarvisctl devices`")]
    Missing,
    #[error("another program is using it; close that program, or share the card through PipeWire")]
    Busy,
    #[error("the sound server is not running; start it, as with `systemctl --user start pipewire`")]
    NoServer,
    #[error("permission denied; join the `audio` group and log in again")]
    Forbidden,
    #[error("{0} manages the sound cards; choose one by its name in `jarvisctl devices`")]
    Managed(&'static str),
    #[error("several devices match ({0}); give more of the name")]
    Ambiguous(String),
    #[error("it stopped moving audio; if that goes on, reconnect it or restart the sound server")]
    Stalled,
    #[error("it offers no 16, 24 or 32-bit format; use its `plughw:` name")]
    Format,
    #[error(transparent)]
    Rate(#[from] UnsupportedRate),
    #[error("{}; check that it is connected and that the sound server is running", std::io::Error::from_raw_os_error(.0.errno()))]
    Other(alsa::Error),
}

impl From<alsa::Error> for DeviceError {
    fn from(error: alsa::Error) -> Self {
        match Errno::from_raw_os_error(error.errno()) {
            Errno::NOENT | Errno::NODEV | Errno::NXIO => Self::Missing,
            Errno::BUSY => Self::Busy,
            Errno::HOSTDOWN | Errno::CONNREFUSED => Self::NoServer,
            Errno::ACCESS | Errno::PERM => Self::Forbidden,
            _ => Self::Other(error),
        }
    }
}

/// An open device. Reading and writing allocate nothing.
pub struct Pcm {
    pcm: PCM,
    direction: Direction,
    encoding: Encoding,
    /// Samples in a frame.
    pub channels: usize,
    /// Frames a second.
    pub rate: u32,
    /// One period of audio in the device's format.
    period: Vec<u8>,
    /// The last period that was read.
    samples: Vec<f32>,
    /// How much audio the device holds.
    pub buffer: Duration,
}

impl Pcm {
    /// Opens a device as the settings name it.
    pub fn open(device: &str, direction: Direction) -> Result<Self, DeviceError> {
        Self::open_exactly(&devices::alsa_name(device, direction)?, direction, 1)
    }

    /// Opens a device by ALSA's name for it, with as near to this many `channels` as it offers.
    pub fn open_exactly(
        name: &str,
        direction: Direction,
        channels: usize,
    ) -> Result<Self, DeviceError> {
        // ALSA would otherwise print several lines at every attempt.
        alsa::Output::local_error_handler()?;
        let pcm = PCM::new(name, direction, true)?;
        // Capture's buffer adds no delay, so it is long. Playback's is the delay.
        let (rate, period_micros, buffer_micros) = match direction {
            Direction::Capture => (HEARING_RATE, 16_000, 500_000),
            Direction::Playback => (48_000, 8_000, 40_000),
        };
        let wanted = HwParams::any(&pcm)?;
        wanted.set_access(Access::RWInterleaved)?;
        wanted.set_rate_resample(false)?;
        let offered = |encoding: &Encoding| wanted.test_format(encoding.format).is_ok();
        let encoding = ENCODINGS.into_iter().find(offered).ok_or(DeviceError::Format)?;
        wanted.set_format(encoding.format)?;
        let channels = wanted.set_channels_near(channels as u32)? as usize;
        // The nearest rate could be one too low for speech.
        let rate = [rate, 48_000, 44_100]
            .into_iter()
            .find(|&rate| wanted.test_rate(rate).is_ok())
            .unwrap_or(48_000);
        let rate = wanted.set_rate_near(rate, ValueOr::Nearest)?;
        wanted.set_period_time_near(period_micros, ValueOr::Nearest)?;
        wanted.set_buffer_time_near(buffer_micros, ValueOr::Nearest)?;
        pcm.hw_params(&wanted)?;
        drop(wanted);

        let (buffer_frames, period_frames) = pcm.get_params()?;
        if direction == Direction::Playback {
            let timing = pcm.sw_params_current()?;
            timing.set_start_threshold((buffer_frames / 2) as _)?;
            pcm.sw_params(&timing)?;
        }
        let period = vec![0; period_frames as usize * channels * encoding.bytes];
        let samples = Vec::with_capacity(period_frames as usize * channels);
        let buffer = Duration::from_secs(buffer_frames) / rate;
        Ok(Self { pcm, direction, encoding, channels, rate, period, samples, buffer })
    }

    /// The format that the device was opened in, for people to read.
    pub fn describe(&self) -> String {
        format!(
            "{} Hz, {}, {}",
            self.rate,
            crate::say!("count-of", count = self.channels, kind = "channel"),
            self.encoding.format
        )
    }

    /// Waits for the next few milliseconds of audio, and returns its frames.
    pub fn read(&mut self) -> Result<impl Iterator<Item = &[f32]>, DeviceError> {
        let frames =
            transfer(&self.pcm, self.direction, || self.pcm.io_bytes().readi(&mut self.period))?;
        let samples = self.period.chunks(self.encoding.bytes).take(frames * self.channels);
        self.samples.clear();
        self.samples.extend(samples.map(|bytes| self.encoding.decode(bytes)));
        Ok(self.samples.chunks(self.channels))
    }

    /// Whether less than a period is waiting to be read.
    pub fn is_drained(&self) -> bool {
        (self.pcm.avail_update().unwrap_or(0) as usize) < self.period.len() / self.frame_bytes()
    }

    /// Plays `samples` on every channel, waiting for room as needed.
    pub fn write(&mut self, samples: &[f32]) -> Result<(), DeviceError> {
        let frame_bytes = self.frame_bytes();
        for block in samples.chunks(self.period.len() / frame_bytes) {
            for (frame, &sample) in self.period.chunks_mut(frame_bytes).zip(block) {
                frame
                    .chunks_mut(self.encoding.bytes)
                    .for_each(|bytes| self.encoding.encode(sample, bytes));
            }
            let mut rest = &self.period[..block.len() * frame_bytes];
            while !rest.is_empty() {
                let frames =
                    transfer(&self.pcm, self.direction, || self.pcm.io_bytes().writei(rest))?;
                rest = &rest[frames * frame_bytes..];
            }
        }
        Ok(())
    }

    /// How long a sample written now takes to be heard.
    pub fn delay(&self) -> Duration {
        Duration::from_secs(self.pcm.delay().unwrap_or(0).max(0) as u64) / self.rate
    }

    fn frame_bytes(&self) -> usize {
        self.channels * self.encoding.bytes
    }
}

/// Calls `attempt` until it moves some frames, carrying on after an overrun or underrun.
fn transfer(
    pcm: &PCM,
    direction: Direction,
    mut attempt: impl FnMut() -> alsa::Result<usize>,
) -> Result<usize, DeviceError> {
    let deadline = Instant::now() + STALL;
    for round in 0.. {
        // A process that was itself held up must try again before it blames the device.
        if round > 2 && Instant::now() > deadline {
            break;
        }
        if direction == Direction::Capture && pcm.state() == State::Prepared {
            pcm.start()?;
        }
        let moved = match attempt() {
            Err(error) if error.errno() == Errno::AGAIN.raw_os_error() => Ok(0),
            moved => moved,
        };
        match moved.and_then(
            |frames| if frames == 0 { pcm.wait(Some(500)).map(|_| 0) } else { Ok(frames) },
        ) {
            Ok(0) => {}
            Ok(frames) => return Ok(frames),
            Err(error) if error.errno() == Errno::PIPE.raw_os_error() => pcm.prepare()?,
            Err(error) => return Err(error.into()),
        }
    }
    Err(DeviceError::Stalled)
}
