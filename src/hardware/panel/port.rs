//! The panel's serial port.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::task::spawn_blocking;
use tokio_serial::{ClearBuffer, ErrorKind, SerialPort, SerialStream};

use crate::config::hardware::PanelSettings;

/// The kernel takes a line at once, unless hundreds are waiting for a panel that does not read.
const PATIENCE: Duration = Duration::from_secs(1);

/// Why the port cannot be used, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum PortError {
    #[error("it is not connected; plug the panel in, or correct panel.port")]
    Missing,
    #[error("permission denied; join the `dialout` group and reboot")]
    Forbidden,
    #[error("another program is using it; close that program and run `jarvisctl reload`")]
    Busy,
    #[error("the panel does not read what it is sent; correct its firmware, or reconnect it")]
    Stalled,
    #[error("it does not work as a serial port ({0}); check panel.port and panel.baud")]
    Other(String),
}

impl From<tokio_serial::Error> for PortError {
    fn from(error: tokio_serial::Error) -> Self {
        match error.kind {
            ErrorKind::Io(io::ErrorKind::NotFound) => Self::Missing,
            ErrorKind::Io(io::ErrorKind::PermissionDenied) => Self::Forbidden,
            // That is the library's name for a port that is locked.
            ErrorKind::NoDevice => Self::Busy,
            _ => Self::Other(error.description),
        }
    }
}

/// An open port: 8 bits, no parity, one stop bit and no flow control.
pub struct Port(SerialStream);

impl Port {
    /// Opens it off this thread, since that waits on a USB adapter.
    pub async fn open(settings: &PanelSettings) -> Result<Self, PortError> {
        let port = tokio_serial::new(&settings.port, settings.baud);
        let opened = spawn_blocking(move || SerialStream::open(&port)).await;
        Ok(Self(opened.map_err(|panic| PortError::Other(panic.to_string()))??))
    }

    /// Waits for some bytes. None are lost if the wait is abandoned.
    pub async fn read<'a>(&mut self, buffer: &'a mut [u8]) -> Result<&'a [u8], PortError> {
        match self.0.read(buffer).await {
            Ok(0) | Err(_) => Err(PortError::Missing),
            Ok(count) => Ok(&buffer[..count]),
        }
    }

    /// Sends `text`.
    pub async fn write(&mut self, text: &str) -> Result<(), PortError> {
        let written = tokio::time::timeout(PATIENCE, self.0.write_all(text.as_bytes())).await;
        written.map_err(|_| PortError::Stalled)?.map_err(|_| PortError::Missing)
    }
}

/// Closing would wait up to 30 seconds for the panel to take what is left.
impl Drop for Port {
    fn drop(&mut self) {
        self.0.clear(ClearBuffer::Output).ok();
    }
}
