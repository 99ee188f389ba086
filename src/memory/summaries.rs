//! Which conversations, days and weeks lack a summary, and what each is to be made from.

use std::collections::HashSet;

use chrono::{DateTime, Local, TimeDelta, Utc};
use rusqlite::{Connection, Result};

use super::{Item, JARVIS, Kind, Origin, Span, USER, rows};
use crate::language::Period;
use crate::language::wording::short_line;
use crate::say;

/// After this much silence, a conversation is over.
pub const SILENCE: TimeDelta = TimeDelta::minutes(30);
/// The speaker of a summary that a chat model wrote.
pub const MODEL: &str = "model";
/// A command or two is no conversation.
const FEWEST_COMMANDS: usize = 3;
const PARTS_QUOTED: usize = 5;

/// A summary that is yet to be written.
pub struct Due {
    /// A conversation, a day or a week.
    pub level: Origin,
    /// Its time.
    pub span: Span,
}

/// The first level that lacks any, since each is made from the one below. Imports get none.
pub fn due(db: &Connection, now: DateTime<Utc>) -> Result<Vec<Due>> {
    let summaries = rows::within(db, Kind::Summary, &Span::ALWAYS)?;
    let written: HashSet<_> =
        summaries.iter().map(|summary| (summary.source.clone(), summary.time)).collect();
    let conversations = conversations(db)?;
    // A day is not over while a conversation that began in it goes on.
    let open = conversations.last().filter(|last| now - last.0.end < SILENCE);
    let settled = open.map_or(now, |open| open.0.start);
    let periods = |level, of, period| {
        let from = |origin| summaries.iter().filter(move |summary| summary.is_from(origin));
        let wholes: Vec<&Item> = from(level).collect();
        // In another zone, each day of the past begins at another moment, and is still the same day.
        let is_left_out = |part: &&Item| {
            let begun = wholes.partition_point(|whole| whole.time <= part.time);
            wholes[..begun].last().is_none_or(|whole| whole.until <= Some(part.time))
        };
        let parts = from(of).filter(is_left_out);
        let mut spans: Vec<Span> =
            parts.filter_map(|part| Span::around(part.day(), period)).collect();
        spans.dedup();
        spans
    };
    let levels = [
        (Origin::Conversation, conversations),
        (Origin::Day, periods(Origin::Day, Origin::Conversation, Period::Day)),
        (Origin::Week, periods(Origin::Week, Origin::Day, Period::Week)),
    ];
    let lacking = levels.into_iter().map(|(level, spans)| {
        let lacks = |span: &Span| {
            span.0.end <= settled && !written.contains(&(Some(level.name()), span.0.start))
        };
        spans.into_iter().filter(lacks).map(|span| Due { level, span }).collect::<Vec<_>>()
    });
    Ok(lacking.into_iter().find(|due| !due.is_empty()).unwrap_or_default())
}

fn conversations(db: &Connection) -> Result<Vec<Span>> {
    let mut messages = Vec::new();
    rows::each(db, "kind = 'message' AND source IN ('chat', 'command')", [], |item| {
        messages.push((item.time, item.is_from(Origin::Chat)));
        Result::<()>::Ok(())
    })?;
    messages.sort_unstable();
    let runs = messages.chunk_by(|one, next| next.0 - one.0 < SILENCE);
    let runs = runs
        .filter(|run| run.len() >= 2 * FEWEST_COMMANDS || run.iter().any(|(_, is_chat)| *is_chat));
    Ok(runs.map(|run| Span(run[0].0..run[run.len() - 1].0 + TimeDelta::milliseconds(1))).collect())
}

impl Due {
    /// What it is to be made from. Text from outside is no part of that.
    pub fn parts(&self, db: &Connection) -> Result<Vec<Item>> {
        let (kind, origins) = match self.level {
            Origin::Week => (Kind::Summary, &[Origin::Day][..]),
            Origin::Day => (Kind::Summary, &[Origin::Conversation][..]),
            _ => (Kind::Message, &[Origin::Chat, Origin::Command][..]),
        };
        let mut parts = rows::within(db, kind, &self.span)?;
        parts.retain(|part| !part.outside && origins.iter().any(|origin| part.is_from(*origin)));
        Ok(parts)
    }

    /// The summary, in a model's words or else in the openings of its `parts`.
    pub fn write(&self, parts: &[Item], by_a_model: Option<&str>) -> Item {
        let quoted = || {
            let mut lines: Vec<String> = match self.level {
                Origin::Conversation => {
                    let requests = parts.iter().filter(|part| part.speaker == USER);
                    requests
                        .map(|part| short_line(part.text.trim_end_matches(['.', '?', '!']), 100))
                        .collect()
                }
                _ => parts.iter().map(|part| short_line(&part.text, 200)).collect(),
            };
            lines.dedup();
            match self.level {
                Origin::Conversation => say!("summary-asked", requests = series(lines)),
                _ => lines[..lines.len().min(PARTS_QUOTED)].join(" "),
            }
        };
        let (speaker, text) = match (by_a_model, parts) {
            (Some(text), _) => (MODEL, text.into()),
            (None, [only]) if only.kind == Kind::Summary => (&*only.speaker, only.text.clone()),
            (None, _) => (JARVIS, quoted()),
        };
        let until = Some(self.span.0.end);
        Item { until, ..Item::new(Kind::Summary, self.level, speaker, self.span.0.start, &text) }
    }
}

fn series(lines: Vec<String>) -> String {
    crate::language::wording::series(lines.into_iter(), PARTS_QUOTED)
}

/// When a day next ends.
pub fn next_midnight(now: DateTime<Local>) -> Option<DateTime<Utc>> {
    Some(Span::around(now.date_naive(), Period::Day)?.0.end)
}
