//! Finds events in recent mail, and offers them for the calendar one by one.

use chrono::{DateTime, Local, TimeDelta, Utc};

use super::agenda::{self, SEARCHED, describe};
use super::{events, mail};
use crate::connections::calendar::writing::{self, Slot};
use crate::connections::mail::{Letter, Wanted};
use crate::connections::{Event, events_between};
use crate::language::{Reader, Sentence, When};
use crate::routines::{self, Lean, Schedule, Trigger, local_instant};
use crate::say;
use crate::tools::{Assent, Attempt, Context, Effect, Nothing, Tool, done};

const RECENT: TimeDelta = TimeDelta::days(14);
const MOST_LETTERS: usize = 30;
/// How much of each message is searched for a time, and the most words that one has.
const MOST_WORDS: usize = 300;
const LONGEST_TIME: usize = 10;

pub fn tools() -> Vec<Tool> {
    let purpose =
        "Finds the next invitation or appointment in recent email, and offers it for the calendar.";
    let tool =
        Tool::new("mail.events", Effect::Reversible, purpose, offer).asking_first().quoting();
    vec![
        tool.offered_if(|settings| {
            settings.connections.mail.is_some() && events::can_write(settings)
        }),
    ]
}

struct Find {
    event: Event,
    sender: String,
    /// What would be saved.
    text: String,
}

/// The first day with a time of day in `text`, as its writer meant it when it was `written`.
fn appointment(text: &str, written: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let opening: Vec<&str> = text.split_whitespace().take(MOST_WORDS).collect();
    let opening = opening.join(" ");
    let sentence = Sentence::new(&opening);
    let count = sentence.words.len();
    let time_from = |start: usize| {
        let reader = Reader::new(&sentence);
        (start + 2..=count.min(start + LONGEST_TIME)).rev().find_map(|end| {
            let words = reader.slot("once", start..end)?;
            let when = When::parse(words.as_str()?)?;
            (when.has_day() && when.time.is_some()).then_some(words)
        })
    };
    let words = (0..count).find_map(time_from)?;
    match routines::resolve(words.as_str()?, Lean::Daytime, &written.with_timezone(&Local)) {
        Ok(Trigger::Schedule(Schedule::Once(time))) => Some(local_instant(time, &Local)),
        _ => None,
    }
}

/// Its invitation, or else a time in its words, with the subject for a title.
fn find(letter: &Letter, now: DateTime<Utc>) -> Option<Find> {
    let first = |text: &str| events_between(text, &(now..now + SEARCHED))?.0.into_iter().next();
    let text = match letter.invitations.first() {
        Some(invitation) => writing::accepted(invitation, &first(invitation)?.uid)?,
        None => {
            let start =
                appointment(&format!("{} . {}", letter.subject, letter.news()), letter.date?)?;
            let slot = Slot { start, end: start + TimeDelta::hours(1), is_all_day: false };
            writing::new_event(&letter.subject, slot, None)
        }
    };
    let mut event = first(&text)?;
    event.is_cancelled |= letter.invitations.iter().any(|text| text.contains("METHOD:CANCEL"));
    Some(Find { event, sender: letter.sender.clone(), text })
}

async fn offer(_: Nothing, context: Context) -> Attempt {
    let (now, offered) = (context.now.to_utc(), &context.world.connections.offered);
    let wanted = Wanted { since: Some((now - RECENT).date_naive()), ..Wanted::default() };
    let (letters, known) = tokio::try_join!(
        mail::latest(&wanted, MOST_LETTERS, true, &context),
        agenda::between(now..now + SEARCHED, &context)
    )?;
    let search = move || letters.iter().filter_map(|letter| find(letter, now)).collect::<Vec<_>>();
    let (mut finds, mut seen) = (
        crate::background::run(search).await.unwrap_or_default(),
        std::collections::HashSet::new(),
    );
    let is_known = |new: &Event| {
        let is_same =
            |old: &Event| old.uid == new.uid || (old.start, &old.title) == (new.start, &new.title);
        known.events.iter().any(|(old, _)| is_same(old))
    };
    // The newest word on an event counts, and that may be that it is off.
    finds.retain(|Find { event, .. }| {
        seen.insert(event.uid.clone()) && !event.is_cancelled && !is_known(event)
    });
    let proposal = |find: &Find| {
        say!("event-proposal", event = describe(&find.event, None, &context), sender = &find.sender)
    };
    let confirmed = finds.iter().find(|find| context.confirmed == Some(proposal(find)));
    let Some(next) = confirmed.or_else(|| finds.iter().find(|find| !offered.has(proposal(find))))
    else {
        return Ok(done(say!("invitations-none", passed = finds.len())));
    };
    offered.add(proposal(next));
    context.confirm(proposal(next), Assent::Word)?;
    let (event, back) = events::save(next.text.clone(), None, next.event.start, &context).await?;
    let left = finds.iter().filter(|find| !offered.has(proposal(find))).count();
    let added = say!("event-added", event = describe(&event, None, &context));
    Ok(done(format!("{added} {}", say!("invitations-left", count = left))).undone_by(back.into()))
}
