//! Folds reports of the focused window into stretches of work.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{Connection, OptionalExtension, Result};

use super::{Item, Kind, Memory, Span, rows};
use crate::config::memory::ActivitySettings;
use crate::language::plain_words;
use crate::language::wording::short_line;

/// A window that is not reported again within this time has been left, as at a suspend.
const REPORT_LASTS: TimeDelta = TimeDelta::minutes(2);
/// A window that is passed over on the way to another.
const GLANCE: TimeDelta = TimeDelta::seconds(1);
/// A title that changes sooner, as a clock's does, opens no new stretch.
const TITLE_SETTLES: TimeDelta = TimeDelta::seconds(30);
/// So long in another application does not break a stretch of work.
const DETOUR: TimeDelta = TimeDelta::seconds(30);
const PRIVATE: [&str; 4] = ["private browsing", "incognito", "inprivate", "(private)"];
/// Their titles are never kept, since not all of them show which windows are private.
const BROWSERS: [&str; 14] = [
    "firefox",
    "librewolf",
    "navigator",
    "chrome",
    "chromium",
    "brave",
    "vivaldi",
    "opera",
    "edge",
    "epiphany",
    "falkon",
    "zen",
    "browser",
    "qutebrowser",
];

/// Follows the focus.
#[derive(Default)]
pub struct Tracker {
    /// The stretch that is under way, and the memory's epoch when that began.
    open: Option<Item>,
    epoch: u64,
}

/// Some time in one application.
#[derive(Debug, PartialEq)]
pub struct Stretch {
    /// Its name.
    pub application: String,
    /// When it began.
    pub began: DateTime<Utc>,
    /// How long it lasted.
    pub length: TimeDelta,
}

/// What may be kept of a window: its application and its title.
fn admitted(
    application: &str,
    title: &str,
    settings: &ActivitySettings,
) -> Option<(String, String)> {
    let both = format!("{application} {title}").to_lowercase();
    let mut barred = PRIVATE
        .map(String::from)
        .into_iter()
        .chain(settings.exclude.iter().map(|word| word.to_lowercase()));
    if application.trim().is_empty() || barred.any(|word| both.contains(&word)) {
        return None;
    }
    let is_browser = plain_words(application).iter().any(|word| BROWSERS.contains(&&**word));
    // "org.gnome.Nautilus" is said as "Nautilus".
    let name = application.trim_end_matches(".desktop").rsplit('.').next().unwrap_or_default();
    Some((short_line(name, 60), if is_browser { String::new() } else { short_line(title, 200) }))
}

impl Tracker {
    /// Takes the window that has the focus at `now`. Returns the last stretch, as far as it went.
    fn follow(&mut self, window: Option<(String, String)>, now: DateTime<Utc>) -> Option<Item> {
        let mut last = self.open.take();
        let is_live = |last: &Item| {
            last.until.is_some_and(|seen| (seen..=seen + REPORT_LASTS).contains(&now))
        };
        if let Some(last) = last.as_mut().filter(|last| is_live(last)) {
            last.until = Some(now);
            let goes_on = |(application, title): &(String, String)| {
                *application == last.speaker
                    && (*title == last.text || now - last.time < TITLE_SETTLES)
            };
            if let Some((_, title)) = window.clone().filter(goes_on) {
                last.text = title;
                self.open = Some(last.clone());
            }
        }
        let begin = |(speaker, text)| Item {
            kind: Kind::Activity,
            time: now,
            until: Some(now),
            speaker,
            text,
            outside: true,
            ..Item::default()
        };
        self.open = self.open.take().or(window.map(begin));
        last.filter(|last| last.until >= Some(last.time + GLANCE))
    }
}

impl Memory {
    /// Notes which window has the focus. With no `application`, none has, or the user is away.
    pub async fn focus(
        &self,
        application: &str,
        title: &str,
        settings: &ActivitySettings,
        now: DateTime<Utc>,
    ) -> Result<()> {
        let may_keep = settings.enabled && !self.is_off_the_record();
        let mut tracker = self.tracker.lock().await;
        // What was forgotten must not be written again.
        if !may_keep || std::mem::replace(&mut tracker.epoch, self.epoch()) != self.epoch() {
            tracker.open = None;
        }
        let Some(stretch) =
            tracker.follow(admitted(application, title, settings).filter(|_| may_keep), now)
        else {
            return Ok(());
        };
        let save = move |db: &Connection| {
            // It keeps its number, since every search has a score for each that was ever given.
            let sql = "DELETE FROM memories WHERE kind = 'activity' AND time = ?1 RETURNING id";
            let id = db.query_row(sql, [stretch.time.timestamp_millis()], |row| row.get(0));
            rows::insert(db, &Item { id: id.optional()?.unwrap_or(0), ..stretch }).map(drop)
        };
        self.store.with(save).await
    }
}

/// Removes what is older than the settings allow.
pub fn expire(db: &Connection, settings: &ActivitySettings, now: DateTime<Utc>) -> Result<()> {
    let oldest = now - TimeDelta::days(settings.keep_days.into());
    let expired = rows::within(db, Kind::Activity, &Span(Span::ALWAYS.0.start..oldest))?;
    expired.iter().try_for_each(|item| rows::remove(db, item))
}

/// The activity within `span`, cut to fit it.
pub fn during(db: &Connection, Span(span): &Span) -> Result<Vec<Item>> {
    let items = rows::within(db, Kind::Activity, &Span(span.start - TimeDelta::days(1)..span.end))?;
    let cut = |item: Item| Item {
        time: item.time.max(span.start),
        until: item.until.min(Some(span.end)),
        ..item
    };
    Ok(items.into_iter().map(cut).filter(|item| length(item) > TimeDelta::zero()).collect())
}

fn length(item: &Item) -> TimeDelta {
    item.until.unwrap_or(item.time) - item.time
}

/// The time that `items` spent on each value of `key`, the longest first.
pub fn totals<'a>(
    items: impl IntoIterator<Item = &'a Item>,
    key: fn(&Item) -> &str,
) -> Vec<(&'a str, TimeDelta)> {
    let mut sums = HashMap::<&str, TimeDelta>::new();
    items.into_iter().for_each(|item| *sums.entry(key(item)).or_default() += length(item));
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|(name, time)| (-*time, *name));
    sums
}

/// `items` as stretches in one application, each with its detours.
pub fn fold(items: &[Item]) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for item in items {
        let resumes = |stretch: &Stretch| {
            stretch.application == item.speaker
                && item.time - (stretch.began + stretch.length) <= DETOUR
        };
        let recent = stretches.len().saturating_sub(4);
        match stretches[recent..].iter().position(resumes) {
            Some(place) => {
                stretches.truncate(recent + place + 1);
                let stretch = &mut stretches[recent + place];
                stretch.length = item.time + length(item) - stretch.began;
            }
            None => stretches.push(Stretch {
                application: item.speaker.clone(),
                began: item.time,
                length: length(item),
            }),
        }
    }
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;

    #[tokio::test]
    async fn reports_become_stretches_without_what_is_private_or_unwatched() {
        let memory = Memory::load(Store::in_memory().unwrap()).await.unwrap();
        let settings = ActivitySettings { enabled: true, ..Default::default() };
        let at = |seconds| DateTime::UNIX_EPOCH + TimeDelta::seconds(seconds);
        for (seconds, application, title) in [
            (0, "org.gnome.Builder", "main.rs"),
            (100, "Slack", "general"),
            (110, "org.gnome.Builder", "lib.rs"),
            (200, "firefox", "A gift — Mozilla Firefox Private Browsing"),
            (300, "KeePassXC", "Passwords"),
            (400, "Google-chrome", "A gift - Google Chrome"),
            (460, "Google-chrome", "A gift - Google Chrome"),
            (9000, "Slack", "general"),
        ] {
            memory.focus(application, title, &settings, at(seconds)).await.unwrap();
        }
        let items = memory.store.with(move |db| during(db, &Span(at(10)..at(9999)))).await.unwrap();
        assert_eq!(
            Vec::from_iter(items.iter().map(|item| &*item.text)),
            ["main.rs", "general", "lib.rs", ""]
        );
        assert_eq!(Vec::from_iter(items.iter().map(|item| item.id)), [1, 2, 3, 4]);
        let stretches =
            fold(&items).into_iter().map(|one| (one.application, one.length.num_seconds()));
        assert_eq!(
            Vec::from_iter(stretches),
            [("Builder".into(), 190), ("Google-chrome".into(), 60)]
        );

        let later = at(150) + TimeDelta::days(30);
        let kept = memory.store.with(move |db| {
            expire(db, &settings, later).and_then(|()| rows::latest(db, Kind::Activity, 9))
        });
        assert_eq!(kept.await.unwrap().len(), 1);
    }
}
