//! Builds a turn's prompt. What stays the same comes first, so that a server's cache can serve it.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use chrono::{DateTime, Local};

use super::history::{self, Exchange, History};
use super::recollection::{RECALL, Recollection};
use super::selection::{self, Budget, Selector};
use crate::config::Settings;
use crate::config::chat::Work;
use crate::embedding::Embedder;
use crate::extensions::skills::Skill;
use crate::language::wording;
pub use crate::llm::marked;
use crate::llm::{self, Message, Prompt};
use crate::say;
use crate::tasks::agents::{self, Agent};
use crate::tools::{Description, Exposure};

const PERSONA: &str = include_str!("../../languages/en/persona.md");
const LONGEST_PERSONA: u64 = 4000;
/// How many tokens Gemini Live is given, if there is no other model.
const LIVE_CONTEXT: usize = 32_768;
/// In tokens, for each of memory's shares, however large the context.
const MOST_REMEMBERED: usize = 600;

/// What a prompt is built from.
pub struct Sources<'a> {
    pub settings: &'a Settings,
    pub work: Work,
    /// The folder with the user's persona and agents.
    pub folder: &'a Path,
    pub tools: Vec<Description>,
    pub skills: &'a [Skill],
    /// What does not work at present.
    pub faults: Vec<String>,
    pub embedder: Option<&'a Embedder>,
    pub selector: &'a Selector,
    pub recollection: Recollection,
    pub now: DateTime<Local>,
}

/// A prompt that ends with the user's request.
pub struct Opening {
    pub prompt: Prompt,
    pub exposure: Exposure,
    /// How many tokens are left for results.
    pub room: usize,
    /// The agent that the request is handed to.
    pub specialist: Option<Agent>,
}

/// The least context of the models that may do this `work`, since any of them may get the prompt.
pub fn context(settings: &Settings, work: Work) -> usize {
    settings
        .models
        .iter()
        .filter(|model| model.does(work))
        .map(|model| model.context)
        .min()
        .unwrap_or(if settings.live.enabled { LIVE_CONTEXT } else { 0 })
}

/// This blocks.
pub fn build(sources: Sources, history: &History, request: &str) -> Opening {
    let Sources { settings, work, now, .. } = sources;
    let context = context(settings, work);
    let first = settings.models.iter().find(|model| model.does(work));
    let small = first.is_some_and(llm::is_small);
    let tools = if small { 6 } else { (context / 350).max(24) };
    let remembered = history::bytes_in((context / 25).min(MOST_REMEMBERED));
    let fit = sources.selector.fit(request, sources.embedder);
    let specialists = agents::specialists(sources.folder);
    let specialist = fit.one_of(&specialists, |agent| (&*agent.name, &*agent.description)).cloned();
    let system = specialist.as_ref().map_or_else(
        || system(&sources, history, remembered),
        |agent| {
            let instructions = agent.instructions_within(history::bytes_in(context / 4));
            say!("prompt-specialist", instructions = instructions)
        },
    );
    let mut kept = history.tools.clone();
    kept.extend(sources.recollection.in_documents.then(|| RECALL.into()));
    let tools = match &specialist {
        Some(agent) => crate::tools::named(sources.tools, &agent.tools),
        None => fit.tools(
            sources.tools,
            &kept,
            Budget { small, tools, bytes: history::bytes_in(context / 3) },
        ),
    };

    let skill = fit.one_of(sources.skills, |skill| (&*skill.name, &*skill.description));
    let skill = skill.map(|skill| {
        let kept = &skill.instructions
            [..skill.instructions.floor_char_boundary(history::bytes_in(context / 5))];
        say!("prompt-skill", name = &skill.name, instructions = kept)
    });
    let (date, time) =
        (now.format("%A %-d %B %Y").to_string(), wording::time(now.time(), &settings.clock));
    // After a turn or two of plain answers, a small model forgets that it has tools.
    let nudge =
        fit.best(&tools).filter(|_| small).map(|tool| say!("prompt-nudge", tool = &tool.name));
    let was_given =
        |text: &str| system.contains(text) || history.requests().any(|said| said.contains(text));
    let recalled = sources
        .recollection
        .for_the_turn(2 * remembered, was_given)
        .filter(|_| specialist.is_none());
    let user_said =
        history.words.iter().map(String::as_str).chain([request]).collect::<Vec<_>>().join("\n");
    let now = say!("prompt-now", date = date, time = time);
    let parts = [Some(now), skill, recalled, Some(request.into()), nudge];
    let request = Message::User(parts.into_iter().flatten().collect::<Vec<_>>().join("\n"));

    // An eighth is left for the answer, and half of the rest for results.
    let fixed = history::tokens_in(system.len() + tools.iter().map(selection::size).sum::<usize>());
    let free = (context - context / 8)
        .saturating_sub(fixed + history::tokens(std::slice::from_ref(&request)));
    let earlier = history.recent(free / 2);
    let mut messages: Vec<Message> =
        earlier.iter().flat_map(|exchange| exchange.messages.clone()).collect();
    let room = free - history::tokens(&messages);
    messages.push(request);
    Opening {
        exposure: exposure(earlier, &messages, user_said),
        prompt: Prompt { system, messages, tools },
        room,
        specialist,
    }
}

fn exposure(earlier: &[Exchange], messages: &[Message], user_said: String) -> Exposure {
    let mut exposure = Exposure::default();
    exposure.user_said = user_said;
    exposure.outside_text = earlier.iter().any(|exchange| !exchange.outside.is_empty());
    for message in messages {
        if let Message::User(text) = message {
            exposure.supply(text);
        }
    }
    exposure
}

fn system(sources: &Sources, history: &History, remembered: usize) -> String {
    let Sources { settings, folder, tools, faults, recollection, .. } = sources;
    let mut own = Vec::new();
    let read = std::fs::File::open(folder.join("persona.md"))
        .and_then(|file| file.take(LONGEST_PERSONA).read_to_end(&mut own));
    let persona = if read.is_ok() { String::from_utf8_lossy(&own) } else { PERSONA.into() };
    let areas: BTreeSet<&str> =
        tools.iter().filter_map(|tool| tool.name.split('.').next()).collect();
    let name = settings.hearing.wake_word.trim_start_matches("hey ").trim_start_matches("Hey ");
    let parts = [
        Some(say!("prompt-identity", name = name)),
        Some(persona.trim_start_matches('\u{feff}').trim().into()),
        Some(say!("prompt-rules", areas = Vec::from_iter(areas).join(", "))),
        (!faults.is_empty()).then(|| say!("prompt-faults", parts = wording::all_of(faults))),
        Some(&settings.weather.city)
            .filter(|city| !city.is_empty())
            .map(|city| say!("prompt-city", city = city)),
        Some(recollection.standing(remembered).join("\n")).filter(|text| !text.is_empty()),
        Some(&history.summary)
            .filter(|text| !text.is_empty())
            .map(|text| say!("prompt-summary", summary = text)),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join("\n")
}
