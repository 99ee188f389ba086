//! Waits until a device is worth another try, without polling for it.

use std::path::Path;
use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use inotify::{EventStream, Inotify, WatchMask};
use tokio::time::sleep;

/// The kernel makes a node, and udev gives it its owner a moment later.
const SETTLE: Duration = Duration::from_millis(200);
/// A device that is there but fails may be starting up, or being probed by another program.
const FIRST_RETRY: Duration = Duration::from_millis(500);
const MOST_RETRIES: u32 = 7;
/// Only for when the user has run out of inotify instances.
const BLIND_RETRY: Duration = Duration::from_secs(2);

/// Tells when device nodes come, go or change their permissions.
pub struct Plugs {
    events: Option<EventStream<[u8; 1024]>>,
    retries: u32,
}

impl Default for Plugs {
    fn default() -> Self {
        let events = Inotify::init()
            .and_then(|inotify| inotify.into_event_stream([0; 1024]))
            .inspect_err(|error| tracing::warn!("cannot watch for devices, so will poll: {error}"));
        Self { events: events.ok(), retries: 0 }
    }
}

impl Plugs {
    /// Watches `folder` or, since udev removes empty ones, the nearest above it that exists.
    /// Call it before each look for the device, so that nothing can arrive unnoticed.
    pub fn watch(&self, folder: &Path) {
        let Some(events) = &self.events else { return };
        let changes =
            WatchMask::CREATE | WatchMask::DELETE | WatchMask::MOVED_TO | WatchMask::ATTRIB;
        let nearest = || folder.ancestors().find(|folder| folder.is_dir());
        let mut watched = None;
        // The folder below may appear while the one above is being added.
        while let Some(folder) = nearest().filter(|&folder| watched != Some(folder)) {
            events.watches().add(folder, changes).ok();
            watched = Some(folder);
        }
    }

    /// Waits for a change. While the device is `failing` it also returns after a delay, which
    /// doubles each time, until a minute has been spent.
    pub async fn changed(&mut self, failing: bool) {
        let Some(events) = &mut self.events else { return sleep(BLIND_RETRY).await };
        if !failing {
            self.retries = 0;
        }
        let retry = failing && self.retries < MOST_RETRIES;
        tokio::select! {
            () = sleep(FIRST_RETRY * (1 << self.retries)), if retry => self.retries += 1,
            _ = events.next() => {
                sleep(SETTLE).await;
                while let Some(Some(Ok(_))) = events.next().now_or_never() {}
                self.retries = 0;
            }
        }
    }
}
