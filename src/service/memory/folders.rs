//! Reads the knowledge folders, and again whenever something in them changes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{FutureExt, StreamExt};
use indicatif::HumanCount;
use inotify::{Inotify, WatchMask};

use crate::background;
use crate::frontend::Assistant;
use crate::memory::folder::{self, Listing, MOST_ENTRIES};
use crate::memory::rows;
use crate::web::document::Document;
use crate::worker::Condition;

/// Editors save in several steps, and some at every pause in typing.
const SETTLE: Duration = Duration::from_millis(500);
/// How often to look at what cannot be watched, such as a drive that is away.
const RETRY: Duration = Duration::from_mins(1);
const CHANGES: WatchMask = WatchMask::CLOSE_WRITE
    .union(WatchMask::CREATE)
    .union(WatchMask::DELETE)
    .union(WatchMask::MOVE)
    .union(WatchMask::MOVE_SELF);

/// With no `roots`, it only clears what was read before.
pub async fn follow(
    assistant: &Assistant,
    roots: Vec<PathBuf>,
    report: impl Fn(Option<Condition>),
) {
    while let Err(error) = watch(assistant, &roots, &report).await {
        report(Some(Condition::Broken(format!("{error:#}"))));
        tokio::time::sleep(RETRY).await;
    }
    report(None);
}

async fn watch(
    assistant: &Assistant,
    roots: &[PathBuf],
    report: &impl Fn(Option<Condition>),
) -> Result<()> {
    if roots.is_empty() {
        return update(assistant, Listing::default()).await;
    }
    let mut events =
        Inotify::init().context("cannot watch the folders")?.into_event_stream([0; 4096])?;
    loop {
        let (mut watches, roots) = (events.watches(), roots.to_vec());
        let list = move || {
            let mut all_watched = true;
            let listing = folder::list(&roots, |folder: &Path| {
                all_watched &= watches.add(folder, CHANGES).is_ok()
            });
            (listing, all_watched)
        };
        let (listing, all_watched) =
            background::run(list).await.context("cannot list the folders")?;
        let mut problems: Vec<String> =
            listing.away.iter().map(|away| format!("cannot open {}", away.display())).collect();
        problems.extend(
            listing
                .is_cut_short
                .then(|| format!("only {} files are looked at", HumanCount(MOST_ENTRIES as u64))),
        );
        update(assistant, listing).await?;
        let stats = assistant.world.memory.store().with(rows::stats).await?;
        let count = match stats.unread.len() {
            0 => format!("{} read", stats.documents),
            unread => {
                format!("{} read, and {unread} not; see `jarvisctl memory stats`", stats.documents)
            }
        };
        report(Some(match problems.is_empty() {
            true => Condition::Working(count),
            false => Condition::Impaired(format!("{}; check memory.folders", problems.join("; "))),
        }));

        let changed = async {
            while let Some(Ok(event)) = events.next().await {
                if !event.name.is_some_and(|name| folder::is_ignored(&name.to_string_lossy())) {
                    break;
                }
            }
        };
        tokio::select! {
            () = changed => tokio::time::sleep(SETTLE).await,
            () = tokio::time::sleep(RETRY), if !all_watched => {}
        }
        while let Some(Some(Ok(_))) = events.next().now_or_never() {}
    }
}

async fn update(assistant: &Assistant, listing: Listing) -> Result<()> {
    let (memory, store) = (&assistant.world.memory, assistant.world.memory.store());
    for (path, stamp) in store.with(move |db| listing.compare(db)).await? {
        let read = Document::of_file(path.as_ref()).await;
        let read = read
            .map(|document| document.text)
            .map_err(|unread| unread.describe(&format!("\"{path}\"")));
        store.with(move |db| folder::save(db, &path, &stamp, read)).await?;
        memory.used.notify_one();
    }
    Ok(())
}
