//! Tells when a sound card comes or goes, since an array is preferred as soon as it is plugged in.

use std::time::Duration;

use futures_util::StreamExt;
use inotify::{Inotify, WatchMask};
use tokio::sync::mpsc::UnboundedSender;

use super::hub::Input;

/// udev needs a moment to grant access, and a sound server longer to offer the card.
const LOOKS: [Duration; 2] = [Duration::from_millis(600), Duration::from_millis(1400)];

/// Ends only if the devices cannot be watched.
pub async fn watch(inputs: UnboundedSender<Input>) -> std::io::Result<()> {
    let mut events = Inotify::init()?.into_event_stream([0; 1024])?;
    events.watches().add("/dev", WatchMask::CREATE)?;
    loop {
        // It is made with the first card.
        let cards = events.watches().add("/dev/snd", WatchMask::CREATE | WatchMask::DELETE).ok();
        let Some(event) = events.next().await.transpose()? else { return Ok(()) };
        let name = event.name.unwrap_or_default();
        if name == "snd"
            || (Some(event.wd) == cards && name.to_string_lossy().starts_with("control"))
        {
            for wait in LOOKS {
                tokio::time::sleep(wait).await;
                inputs.send(Input::Cards).ok();
            }
        }
    }
}
