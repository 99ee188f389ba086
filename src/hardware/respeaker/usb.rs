//! Finds a ReSpeaker, and carries vendor control transfers to it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rusb::{Context, DeviceHandle, UsbContext};

use super::Model;
use crate::hardware::plugs::Plugs;

const NODES: &str = "/dev/bus/usb";
const DEVICES: &str = "/sys/bus/usb/devices";
/// The request types of vendor transfers to and from the device as a whole.
const OUT: u8 = 0x40;
const IN: u8 = 0xC0;
const PATIENCE: Duration = Duration::from_millis(500);

/// Why the controls cannot be used, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum UsbError {
    #[error(
        "no permission to control it; run packaging/install-udev, and with no desktop join the `plugdev` group and reboot"
    )]
    Forbidden,
    #[error("libusb cannot start ({0}); a unit that runs Jarvis must allow AF_NETLINK")]
    NoLibusb(rusb::Error),
    #[error("it refused a command; reconnect it, and if that goes on update its firmware")]
    Refused,
    #[error("its answer was garbled; reconnect it, or try another cable or port")]
    Garbled,
    #[error("it does not answer ({0}); reconnect it, or try another cable or port")]
    Silent(rusb::Error),
}

impl From<rusb::Error> for UsbError {
    fn from(error: rusb::Error) -> Self {
        match error {
            rusb::Error::Access => Self::Forbidden,
            rusb::Error::Pipe => Self::Refused,
            error => Self::Silent(error),
        }
    }
}

/// Has `plugs` watch every USB bus.
pub fn watch(plugs: &Plugs) {
    plugs.watch(Path::new(NODES));
    for bus in fs::read_dir(NODES).into_iter().flatten().flatten() {
        plugs.watch(&bus.path());
    }
}

/// A ReSpeaker on the bus. It has another address each time it is plugged in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Plugged {
    bus: u8,
    address: u8,
    /// Which kind it is.
    pub model: Model,
}

impl Plugged {
    /// The first one. It is looked for in sysfs, so that libusb and its thread start only if there
    /// is work for them.
    pub fn find() -> Option<Self> {
        let identify = |device: fs::DirEntry| {
            let read = |name| fs::read_to_string(device.path().join(name)).ok();
            let model = match (read("idVendor")?.trim(), read("idProduct")?.trim()) {
                ("2886", "0018") => Model::Xvf3000,
                ("2886", "001a") => Model::Xvf3800,
                _ => return None,
            };
            let number = |name| read(name)?.trim().parse().ok();
            Some(Self { bus: number("busnum")?, address: number("devnum")?, model })
        };
        fs::read_dir(DEVICES).ok()?.flatten().filter_map(identify).min()
    }

    pub(super) fn link(self) -> Result<Link, UsbError> {
        let devices = Context::new().map_err(UsbError::NoLibusb)?.devices()?;
        let device = devices
            .iter()
            .find(|device| (device.bus_number(), device.address()) == (self.bus, self.address));
        Ok(Link(device.ok_or(rusb::Error::NoDevice)?.open()?))
    }
}

/// Both protocols use request 0, and claim no interface.
pub struct Link(DeviceHandle<Context>);

impl Link {
    pub fn send(&self, value: u16, index: u16, data: &[u8]) -> Result<(), UsbError> {
        whole(self.0.write_control(OUT, 0, value, index, data, PATIENCE)?, data)
    }

    /// Fills all of `answer`.
    pub fn fetch(&self, value: u16, index: u16, answer: &mut [u8]) -> Result<(), UsbError> {
        whole(self.0.read_control(IN, 0, value, index, answer, PATIENCE)?, answer)
    }
}

fn whole(moved: usize, data: &[u8]) -> Result<(), UsbError> {
    if moved == data.len() { Ok(()) } else { Err(UsbError::Garbled) }
}
