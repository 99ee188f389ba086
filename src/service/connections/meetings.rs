//! Fires routines before meetings. The calendars are read only while a routine waits for one.

use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};

use super::{Backoff, awaited};
use crate::config::connections::CalendarSettings;
use crate::connections::calendar::Calendars;
use crate::connections::{Event as Meeting, Service};
use crate::frontend::Assistant;
use crate::language::wording::duration;
use crate::routines::Event;
use crate::say;
use crate::service::alarm::Alarm;
use crate::store::{Id, changed};

const INTERVAL: TimeDelta = TimeDelta::minutes(5);
/// So that meetings are still known when the network has been down for a while.
const AHEAD: TimeDelta = TimeDelta::hours(12);

pub async fn watch(assistant: &Assistant, settings: Option<CalendarSettings>) {
    let Some(settings) = settings else { return };
    let Ok(alarm) = Alarm::new() else { return tracing::error!("cannot wait for meetings") };
    let (connections, mut changes) =
        (&assistant.world.connections, assistant.world.routines.watch());
    let (mut meetings, mut next_look) = (Vec::<Meeting>::new(), DateTime::<Utc>::MIN_UTC);
    let (mut backoff, begun) = (Backoff::new(Service::Calendar, assistant), Utc::now());
    let mut fired = HashSet::<(Id, String, DateTime<Utc>)>::new();
    loop {
        let leads: Vec<(Id, TimeDelta)> = awaited(assistant).into_iter().filter_map(lead).collect();
        let Some(longest) = leads.iter().map(|(_, lead)| *lead).max() else {
            next_look = DateTime::<Utc>::MIN_UTC;
            changed(&mut changes).await;
            continue;
        };
        if Utc::now() >= next_look {
            let span = Utc::now()..Utc::now() + longest + AHEAD;
            match Service::Calendar
                .attempt(Calendars(&connections.access, &settings).agenda(span))
                .await
            {
                Ok(agenda) => {
                    meetings = agenda.events.into_iter().map(|(event, _)| event).collect();
                    backoff.succeeded();
                }
                Err((_, trouble)) => backoff.log(&trouble),
            }
            next_look = Utc::now() + INTERVAL;
        }
        let (now, mut next) = (Utc::now(), next_look);
        fired.retain(|(.., start)| *start > now);
        meetings.retain(|meeting| !meeting.is_all_day && meeting.is_busy && meeting.start > now);
        for (meeting, &(id, lead)) in
            meetings.iter().flat_map(|one| leads.iter().map(move |lead| (one, lead)))
        {
            let due = meeting.start - lead;
            if due > now {
                next = next.min(due);
            // What was due before this began may have been told by the last run.
            } else if due >= begun && fired.insert((id, meeting.uid.clone(), meeting.start)) {
                let minutes = ((meeting.start - now).num_seconds() as u64).div_ceil(60);
                let cause =
                    say!("meeting-soon", title = &meeting.title, length = duration(minutes * 60));
                connections.fired.send((id, Some(cause))).ok();
                // One run of a routine must end before the next can begin.
                tokio::time::sleep(super::REST).await;
            }
        }
        tokio::select! {
            () = changed(&mut changes) => {}
            woken = alarm.wait(Some(next)) => if woken.is_err() { return },
        }
    }
}

fn lead((id, event): (Id, Event)) -> Option<(Id, TimeDelta)> {
    let Event::Meeting { seconds } = event else { return None };
    Some((id, TimeDelta::seconds(seconds as i64)))
}
