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
        while let Some(event) = self.events.next().await.transpose()? {
            let on_the_way = |name| self.files().any(|file| file.iter().any(|part| part == name));
            if event.name.as_deref().is_none_or(on_the_way) {
                break;
            }
        }
        tokio::time::sleep(SETTLE).await;
        while let Some(Some(Ok(_))) = self.events.next().now_or_never() {}
        self.renew()
    }

    /// The file, and its target if it is a link.
    fn files(&self) -> impl Iterator<Item = PathBuf> {
        [self.path.clone()].into_iter().chain(self.path.canonicalize())
    }

    /// Watches the nearest folder that exists.
    fn renew(&self) -> std::io::Result<()> {
        let changes = WatchMask::CLOSE_WRITE
            | WatchMask::CREATE
            | WatchMask::DELETE
            | WatchMask::MOVE
            | WatchMask::MOVE_SELF;
        for file in self.files() {
            if let Some(folder) = file.ancestors().skip(1).find(|folder| folder.is_dir()) {
                self.events.watches().add(folder, changes)?;
            }
        }
        Ok(())
    }
}
