//! Answers from memory: a sentence for the user, and the rest for a model.

use chrono::{Local, TimeDelta};
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::language::{passages, wording};
use crate::memory::facts::{self, Fact};
use crate::memory::{Filter, Item, JARVIS, Kind, Origin, Span, USER, rows, summaries};
use crate::say;
use crate::tools::{Attempt, Caller, Context, FILE, Nothing, Outcome, done};

const READ_AT_ONCE: usize = 5;
const FOR_A_MODEL: usize = 8;
/// The key of when the last conversation that a routine mentioned began.
const RECAPPED: &str = "recapped";
const NEWS_FOR: TimeDelta = TimeDelta::weeks(1);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// What to look for.
    about: Option<String>,
    /// Such as "yesterday" or "last Tuesday".
    when: Option<String>,
    #[schemars(skip)]
    among: Option<Kind>,
}

pub async fn recall(Question { about, when, among }: Question, context: Context) -> Attempt {
    let (memory, span) = (&context.world.memory, super::span(when.as_deref(), &context)?);
    let current = memory.current();
    let about = match (about.filter(|about| !about.trim().is_empty()), &span) {
        (Some(about), _) => about,
        (None, Some(span)) => {
            return requests(span.clone(), when.unwrap_or_default(), &context).await;
        }
        (None, None) => {
            let kind = among.unwrap_or(Kind::Fact);
            let all =
                current.iter().rev().map(|fact| &**fact).filter(|fact| fact.item.kind == kind);
            return Ok(everything(kind, all.collect()));
        }
    };
    let answers = facts::answering(&current, &about);
    if !answers.is_empty() && among.is_none() {
        let told = everything(Kind::Fact, answers.iter().map(|fact| &**fact).collect());
        let ids = answers.iter().take(READ_AT_ONCE).map(|fact| fact.item.id);
        return Ok(told.about("ids", Vec::from_iter(ids)));
    }
    let kinds = match among {
        Some(Kind::Message) => vec![Kind::Message, Kind::Fact],
        among => Vec::from_iter(among),
    };
    let filter = Filter { kinds, span, ..Filter::new(4 * FOR_A_MODEL, context.now) };
    let hits = memory.search(&about, filter).await?.into_iter();
    let hits =
        hits.filter(|hit| hit.is_an_answer() && !(among.is_some() && hit.item.speaker == JARVIS));
    let found: Vec<Item> = hits.take(FOR_A_MODEL).map(|hit| hit.item).collect();
    let Some(best) = found.first() else { return Ok(done(say!("nothing-found"))) };
    let lines: Vec<String> = found.iter().map(Item::line).collect();
    let outcome = done(tell(best, &about, &context)).with_data(lines.join("\n"));
    let outcome = Outcome { quotes: found.iter().any(|item| item.outside), ..outcome };
    Ok(match best.file() {
        Some(file) => outcome.about(FILE, file.to_string_lossy()),
        None => outcome.about("ids", [best.id]),
    })
}

fn everything(kind: Kind, all: Vec<&Fact>) -> Outcome {
    let texts = all.iter().map(|fact| &fact.item.text);
    let reply = match kind {
        Kind::Preference => {
            let wishes = wording::series(texts.clone().cloned(), READ_AT_ONCE);
            say!("preferences", count = all.len(), wishes = wishes)
        }
        _ if all.is_empty() => say!("no-facts"),
        _ => wording::sentence(&wording::series(
            texts.clone().map(|text| facts::said_back(text)),
            READ_AT_ONCE,
        )),
    };
    let rest: Vec<_> = texts.skip(READ_AT_ONCE).take(100).cloned().collect();
    if rest.is_empty() { done(reply) } else { done(reply).with_data(rest.join("\n")) }
}

/// One item, in a sentence that says where it is from.
fn tell(item: &Item, about: &str, context: &Context) -> String {
    let day = wording::day(item.day(), context.now.date_naive());
    let text = wording::sentence(&wording::short_line(&item.text, 400));
    match (item.kind, item.file()) {
        (_, Some(file)) => {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            say!(
                "file-says",
                file = name,
                text = wording::sentence(&gist(&item.text, about, context))
            )
        }
        (Kind::Fact, _) => wording::sentence(&facts::said_back(&item.text)),
        (Kind::Summary, _) => say!("summary-of", day = day, text = text),
        _ => say!("was-said", day = day, speaker = &item.speaker, text = text),
    }
}

/// The sentence or row of a passage that bears most on the question.
fn gist(passage: &str, about: &str, context: &Context) -> String {
    let lines = passage.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
    let embedder = context.world.memory.embedder.get();
    let embed =
        |text: &str| embedder.and_then(|embedder| embedder.embed(text).ok()).unwrap_or_default();
    let (wanted, meaning) = (facts::terms(about), embed(about));
    let sentences: Vec<&str> = lines.flat_map(passages::sentences).collect();
    let shared = |sentence: &&str| wanted.intersection(&facts::terms(sentence)).count();
    let most = sentences.iter().map(shared).max();
    // Meaning costs more, so it only breaks a tie.
    let tied = sentences.iter().filter(|sentence| Some(shared(sentence)) == most).take(FOR_A_MODEL);
    let near =
        tied.map(|sentence| (crate::embedding::cosine(&meaning, &embed(sentence)), *sentence));
    let best = near.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.map_or(passage, |(_, sentence)| sentence).replace(" | ", ", ")
}

async fn requests(span: Span, when: String, context: &Context) -> Attempt {
    let read = move |db: &Connection| {
        Ok((rows::within(db, Kind::Message, &span)?, rows::within(db, Kind::Summary, &span)?))
    };
    let (mut messages, summaries) = context.world.memory.store().with(read).await?;
    messages.retain(|message| !message.outside && !message.is_from(Origin::Memory));
    let asked = messages.iter().filter(|message| message.speaker.eq_ignore_ascii_case(USER));
    let mut asked: Vec<String> = asked
        .map(|message| wording::short_line(message.text.trim_end_matches(['.', '?']), 200))
        .collect();
    asked.dedup();
    let (count, requests) = (asked.len(), wording::series(asked.into_iter(), READ_AT_ONCE));
    let lines: Vec<String> = summaries.iter().chain(&messages).take(200).map(Item::line).collect();
    Ok(done(say!("you-asked", when = when, count = count, requests = requests))
        .with_data(lines.join("\n")))
}

/// A routine is told of each conversation once.
pub async fn recap(_: Nothing, context: Context) -> Attempt {
    let store = context.world.memory.store();
    let condition = "kind = 'summary' AND source = 'conversation' ORDER BY time DESC LIMIT 1";
    let last = store.with(|db| rows::select(db, condition, [])).await?.pop();
    if context.caller == Caller::Routine {
        let began = last.as_ref().map_or_default(|last| last.time.timestamp_millis());
        let told = store.recall(RECAPPED).await?.and_then(|told| told.parse().ok()).unwrap_or(0);
        let is_old = last
            .as_ref()
            .is_none_or(|last| context.now - last.time.with_timezone(&Local) > NEWS_FOR);
        if is_old || began <= told || context.world.screen.is_locked().await {
            return Ok(done(String::new()));
        }
        store.remember(RECAPPED, began.to_string()).await?;
    }
    let minutes = summaries::SILENCE.num_minutes();
    Ok(done(last.map_or_else(
        || say!("no-conversation", minutes = minutes),
        |last| tell(&last, "", &context),
    )))
}
