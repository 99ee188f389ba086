//! Calendars and task lists: from a CalDAV server, and from subscriptions.

pub mod ics;
mod stamp;
pub mod writing;

use std::ops::Range;
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use futures_util::future::join_all;
use reqwest::Method;

use self::ics::Event;
use super::dav::{Collection, Dav, NAMESPACES, Resource};
use super::transport::{self, Answer};
use super::{Access, Result, Service, Trouble};
use crate::config::connections::CalendarSettings;
use crate::say;

#[derive(Clone, Copy)]
pub struct Calendars<'a>(pub &'a Access, pub &'a CalendarSettings);

/// The events of a span of time, in order.
#[derive(Default)]
pub struct Agenda {
    /// Each with the resource that holds it, unless it is a subscription's.
    pub events: Vec<(Event, Option<Arc<Resource>>)>,
    /// Sentences on what could not be read, since the user may be busier than this shows.
    pub gaps: Vec<String>,
}

/// The files of one calendar, each with its resource unless it is a subscription.
type Source = Result<Vec<(String, Option<Arc<Resource>>)>>;

impl<'a> Calendars<'a> {
    pub fn dav(self) -> Result<Dav<'a>> {
        let account = self.1.caldav.as_ref().ok_or(Trouble::Off)?;
        Ok(Dav { access: self.0, service: Service::Calendar, account })
    }

    /// The collection of `component`s with this name. With an empty name, the first.
    pub async fn collection(self, component: &str, name: &str) -> Result<Collection> {
        let mut all = self.dav()?.collections().await?.into_iter();
        let is_meant = |one: &Collection| name.is_empty() || one.name.eq_ignore_ascii_case(name);
        let found = all.find(|one| one.takes(component) && is_meant(one));
        found.ok_or_else(|| Trouble::Said(say!("no-collection", name = name)))
    }

    /// Every resource in `collection` with such a `component`, which a `filter` may narrow.
    pub async fn query(
        self,
        collection: &Collection,
        component: &str,
        filter: &str,
    ) -> Result<Vec<Resource>> {
        let query = format!(
            r#"<C:calendar-query {NAMESPACES}><prop><getetag/><C:calendar-data/></prop><C:filter>
            <C:comp-filter name="VCALENDAR"><C:comp-filter name="{component}">{filter}</C:comp-filter>
            </C:comp-filter></C:filter></C:calendar-query>"#
        );
        self.dav()?.report(collection, query).await
    }

    /// It fails only if no calendar at all can be read.
    pub async fn agenda(self, span: Range<DateTime<Utc>>) -> Result<Agenda> {
        let feeds = join_all(self.1.subscriptions.iter().map(|address| self.subscription(address)));
        let (own, feeds) = tokio::join!(self.own(&span), feeds);
        let (mut texts, mut agenda, mut troubles) = (Vec::new(), Agenda::default(), Vec::new());
        let sources = own.len() + feeds.len();
        for source in own.into_iter().chain(feeds) {
            match source {
                Ok(found) => texts.extend(found),
                Err(trouble) => troubles.push(trouble),
            }
        }
        if let Some(trouble) = troubles.first() {
            if troubles.len() == sources {
                return Err(trouble.clone());
            }
            agenda
                .gaps
                .push(say!("calendar-partial", reason = trouble.describe(Service::Calendar)));
        }
        let read = move || {
            let mut damaged = 0;
            for (text, resource) in texts {
                let (events, skipped) = ics::events_between(&text, &span).unwrap_or((vec![], 1));
                let events = events.into_iter().filter(|event| !event.is_cancelled);
                agenda.events.extend(events.map(|event| (event, resource.clone())));
                damaged += skipped;
            }
            agenda.gaps.extend((damaged > 0).then(|| say!("calendar-damaged", count = damaged)));
            agenda.events.sort_by_cached_key(|(event, _)| (event.start, event.title.clone()));
            agenda.events.dedup_by(|(one, _), (other, _)| {
                (one.start, one.end, &one.title) == (other.start, other.end, &other.title)
            });
            agenda
        };
        crate::background::run(read).await.ok_or(Trouble::UNREADABLE)
    }

    async fn own(self, span: &Range<DateTime<Utc>>) -> Vec<Source> {
        let Ok(dav) = self.dav() else { return vec![] };
        // The server may place a day in another zone than this machine does.
        let [start, end] = [span.start - TimeDelta::days(1), span.end + TimeDelta::days(1)]
            .map(|time| time.format("%Y%m%dT%H%M%SZ").to_string());
        let filter = format!(r#"<C:time-range start="{start}" end="{end}"/>"#);
        let collections = match dav.collections().await {
            Ok(collections) => collections,
            Err(trouble) => return vec![Err(trouble)],
        };
        let calendars = collections.iter().filter(|one| one.takes("VEVENT"));
        let found = join_all(calendars.map(|one| self.query(one, "VEVENT", &filter))).await;
        let file = |resource: Resource| (resource.text.clone(), Some(Arc::new(resource)));
        found.into_iter().map(|all| Ok(all?.into_iter().map(file).collect())).collect()
    }

    async fn subscription(self, address: &str) -> Source {
        let answer =
            Answer::to(self.0.request(Method::GET, transport::url(address)?)?).await?.ok()?;
        let text = answer.text();
        if text.contains("BEGIN:VCALENDAR") {
            Ok(vec![(text, None)])
        } else {
            Err(Trouble::UNREADABLE)
        }
    }
}
