//! Tells when the settings file changes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use inotify::{EventStream, Inotify, WatchMask};

/// Editors save in several steps, between which the file may be missing or empty.
const SETTLE: Duration = Duration::from_millis(100);

/// Watches the file's folder, because editors replace the file rather than write to it.
pub struct Watcher {
    path: PathBuf,
    events: EventStream<[u8; 1024]>,
}

impl Watcher {
    /// Starts watching `path`, which need not exist.
    pub fn new(path: &Path) -> std::io::Result<Self> {
        let watcher =
            Self { path: path.into(), events: Inotify::init()?.into_event_stream([0; 1024])? };
        watcher.renew()?;
        Ok(watcher)
    }

    /// Waits until the file may have changed.
    pub async fn changed(&mut self) -> std::io::Result<()> {
        self.events.next().await.transpose()?;
        tokio::time::sleep(SETTLE).await;
        while let Some(Some(Ok(_))) = self.events.next().now_or_never() {}
        self.renew()
    }

    /// Watches the nearest folder that exists, and also the folder of a link's target.
    fn renew(&self) -> std::io::Result<()> {
        let changes = WatchMask::CLOSE_WRITE
            | WatchMask::CREATE
            | WatchMask::DELETE
            | WatchMask::MOVE
            | WatchMask::MOVE_SELF;
        for file in [Some(self.path.clone()), self.path.canonicalize().ok()].iter().flatten() {
            if let Some(folder) = file.ancestors().skip(1).find(|folder| folder.is_dir()) {
                self.events.watches().add(folder, changes)?;
            }
        }
        Ok(())
    }
}
