//! Once a conversation has paused, draws facts from it. Once it is over, sums it up.

use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Local, TimeDelta, Utc};

use crate::config::chat::Work;
use crate::frontend::{Assistant, Notice};
use crate::language::wording::short_line;
use crate::llm::{Message, Prompt};
use crate::memory::summaries::{self, Due, MODEL};
use crate::memory::{Item, Kind, Origin, Span, USER, activity, facts, rows};
use crate::say;
use crate::service::alarm::Alarm;

/// A model is left alone for this long after a turn, since another often follows.
const LULL: TimeDelta = TimeDelta::seconds(45);
/// Nothing older is sent to a model, however it came to be there.
const RECENT: TimeDelta = TimeDelta::days(8);
/// The key of the time up to which requests have been looked through for facts.
const LEARNT_UNTIL: &str = "learnt_until";
const MOST_FACTS_IN_A_REQUEST: usize = 5;
const LONGEST_SUMMARY: usize = 600;
const PATIENCE: Duration = Duration::from_mins(10);

pub async fn run(assistant: &Assistant) -> Result<()> {
    let (alarm, mut notices) = (Alarm::new()?, assistant.notices.subscribe());
    let mut next = Some(Utc::now());
    loop {
        let work = async {
            alarm.wait(next).await?;
            let done = reflect(assistant)
                .await
                .inspect_err(|error| tracing::warn!("cannot reflect: {error:#}"));
            anyhow::Ok(
                done.ok().flatten().into_iter().chain(summaries::next_midnight(Local::now())).min(),
            )
        };
        // The user's turn takes the model at once. Nothing is half done, so it is simply begun again.
        let turn = async {
            while !matches!(
                notices.recv().await,
                Ok(Notice::Woke | Notice::Heard(..) | Notice::Reply(_))
            ) {}
        };
        next = tokio::select! {
            later = work => later?,
            () = turn => Some(Utc::now() + LULL),
        };
    }
}

/// Returns when the conversation that is under way would be over.
async fn reflect(assistant: &Assistant) -> Result<Option<DateTime<Utc>>> {
    let (memory, settings, now) = (&assistant.world.memory, assistant.settings(), Utc::now());
    if *assistant.world.ladder.conversing().borrow() > 0 {
        return Ok(Some(now + LULL));
    }
    memory.store().with(move |db| activity::expire(db, &settings.activity, now)).await?;
    learn(assistant, now).await?;
    loop {
        let due = memory.store().with(move |db| summaries::due(db, now)).await?;
        if due.is_empty() {
            break;
        }
        for due in due {
            sum_up(assistant, due, now).await?;
        }
    }
    let last = memory.store().with(|db| rows::latest(db, Kind::Message, 1)).await?.pop();
    Ok(last.map(|last| last.time + summaries::SILENCE + LULL).filter(|over| *over > now))
}

/// Absent if no model may be asked, or none answers.
async fn ask(assistant: &Assistant, system: String, text: &str) -> Option<String> {
    let settings = Some(assistant.settings()).filter(|settings| settings.memory.learn)?;
    let models = settings.models.iter().filter(|model| model.does(Work::Background));
    // Half of the least context, at three bytes to a token.
    let room = models.map(|model| model.context).min()? * 3 / 2;
    let messages = vec![Message::User(text[..text.floor_char_boundary(room)].into())];
    let (prompt, mut progress) = (Prompt { system, messages, tools: vec![] }, drop);
    let answer =
        assistant.world.ladder.answer(&settings.models, Work::Background, &prompt, &mut progress);
    let answer = tokio::time::timeout(PATIENCE, answer).await.ok()?.ok()?;
    Some(answer.text.trim().replace('\0', "")).filter(|text| !text.is_empty())
}

/// The model sees only the user's own words, and a fact counts only if those words are in it.
async fn learn(assistant: &Assistant, now: DateTime<Utc>) -> Result<()> {
    let (memory, store) = (&assistant.world.memory, assistant.world.memory.store());
    let until = store.recall(LEARNT_UNTIL).await?.and_then(|until| until.parse().ok());
    let (epoch, since) = (memory.epoch(), until.max(Some(now - RECENT)).unwrap_or(now));
    let requests = store.with(move |db| rows::within(db, Kind::Message, &Span(since..now))).await?;
    for request in requests.iter().filter(|said| said.speaker == USER && said.is_from(Origin::Chat))
    {
        let statements = facts::statements(&request.text);
        if statements.is_empty() || !assistant.settings().memory.learn {
            continue;
        }
        let Some(answer) = ask(assistant, say!("prompt-learn"), &statements).await else {
            return Ok(());
        };
        let lines =
            answer.lines().map(|line| line.trim_start_matches(|sign: char| !sign.is_alphabetic()));
        let lines = lines.map(|line| line.trim_end_matches(['.', '"', '*', ' ']));
        let is_fact = |line: &&str| {
            line.contains(' ')
                && line.len() <= facts::LONGEST
                && facts::is_grounded(line, &statements)
        };
        for text in lines.filter(is_fact).take(MOST_FACTS_IN_A_REQUEST) {
            memory
                .learn(Item::new(Kind::Fact, Origin::Conversation, USER, request.time, text), epoch)
                .await?;
        }
        if memory.epoch() != epoch {
            return Ok(());
        }
        store
            .remember(LEARNT_UNTIL, (request.time + TimeDelta::milliseconds(1)).to_rfc3339())
            .await?;
    }
    // What was said while learning was off is not gone through later.
    if !assistant.settings().memory.learn {
        store.remember(LEARNT_UNTIL, now.to_rfc3339()).await?;
    }
    Ok(())
}

/// A model writes it only if one took part, so that commands alone stay on this machine.
async fn sum_up(assistant: &Assistant, due: Due, now: DateTime<Utc>) -> Result<()> {
    let (memory, epoch) = (&assistant.world.memory, assistant.world.memory.epoch());
    let (parts, due) = memory.store().with(move |db| Ok((due.parts(db)?, due))).await?;
    let chatted: Vec<&Item> =
        parts.iter().filter(|part| part.is_from(Origin::Chat) || part.speaker == MODEL).collect();
    let text = match chatted.len() > 1 && now - due.span.0.end < RECENT {
        true => {
            let lines: Vec<String> = chatted.into_iter().map(Item::line).collect();
            ask(assistant, say!("prompt-sum-up"), &lines.join("\n")).await
        }
        false => None,
    };
    let summary = due.write(&parts, text.map(|text| short_line(&text, LONGEST_SUMMARY)).as_deref());
    Ok(memory.record(vec![summary], epoch).await?)
}
