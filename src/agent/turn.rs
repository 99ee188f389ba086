//! One turn with a model: it answers, its calls run, and it answers again.

use super::asking::{Asking, Next};
use super::calls::{Calls, Ran};
use super::history;
use super::live::Live;
use super::prompt::{self, Opening};
use super::voice::Voice;
use crate::config::chat::Work;
use crate::language::wording::short_line;
use crate::llm::{Answer, Failure, Message, Progress, Prompt, ToolCall};
use crate::say;
use crate::tools::{FILE, Outcome, Status};

/// How many times a model may answer in one turn.
const MOST_STEPS: usize = 6;
/// A result is never cut shorter than this many tokens.
const LEAST_ROOM: usize = 100;

pub struct Turn {
    pub prompt: Prompt,
    /// The places among its messages of this turn's text from outside.
    pub outside: Vec<usize>,
    pub voice: Voice,
    /// Whether the last answer came from a hosted model.
    pub hosted: Option<bool>,
    /// Gemini Live, for as long as it is giving the answers.
    pub live: Option<Live>,
    /// Whether Jarvis ended the turn in its own words.
    pub was_overruled: bool,
    pub calls: Calls,
    work: Work,
    /// Whether a specialist has named its model, which an early request may not have gone to.
    pub has_own_model: bool,
    room: usize,
    /// Changes that did not plainly work. Jarvis reports those itself, since a model may round up.
    /// Those that came with or after them are here too, and each has its tool's name.
    shortfalls: Vec<(String, Outcome)>,
}

impl Turn {
    pub fn new(
        opening: Opening,
        mut calls: Calls,
        work: Work,
        voice: Voice,
        hosted: Option<bool>,
    ) -> Self {
        let Opening { prompt, exposure, room, specialist } = opening;
        let has_own_model = specialist.as_ref().is_some_and(|agent| agent.model.is_some());
        if let Some(agent) = specialist {
            calls.hand_to(&agent);
        }
        calls.context.exposure = exposure;
        Self {
            prompt,
            outside: vec![],
            voice,
            hosted,
            live: None,
            was_overruled: false,
            calls,
            work,
            has_own_model,
            room,
            shortfalls: vec![],
        }
    }

    /// `early` is the first request, if it has been made already. What is said goes to the voice.
    pub async fn run(&mut self, mut early: Option<Asking>) -> Outcome {
        for _ in 0..MOST_STEPS {
            let answer = match self.ask(early.take()).await {
                Ok(answer) => answer,
                Err(failure) => return self.give_up(failure.describe()),
            };
            if answer.calls.is_empty() {
                return self.finish(answer);
            }
            let results = self.voice.during(self.calls.run(&answer.calls)).await;
            self.take_results(answer, &results);
            if let Some(ran) = results.iter().find(|ran| ran.outcome.waits_for_a_person()) {
                let before = results.iter().take_while(|ran| !ran.outcome.waits_for_a_person());
                let mut question = ran.outcome.clone();
                let told = before.filter(|ran| ran.changes).map(|ran| ran.outcome.clone());
                question.reply = Outcome::together(told.chain([question.clone()]).collect()).reply;
                return self.conclude(question);
            } else if results.iter().all(|ran| ran.repeated && ran.outcome.data.is_none()) {
                return self.conclude(Outcome::together(
                    results.into_iter().map(|ran| ran.outcome).collect(),
                ));
            }
        }
        self.give_up(say!("too-many-steps"))
    }

    /// Adds an answer and the results of its calls to the prompt, together or not at all.
    pub fn take_results(&mut self, answer: Answer, results: &[Ran]) {
        let calls = answer.calls.clone();
        self.prompt.messages.push(Message::Model(answer));
        self.note_shortfalls(&calls, results);
        let was_exposed = self.calls.context.exposure.outside_text;
        let share = (self.room / (results.len() + 1)).max(LEAST_ROOM);
        for (call, Ran { outcome, .. }) in calls.into_iter().zip(results) {
            let whole = outcome.in_full();
            let kept = &whole[..whole.floor_char_boundary(history::bytes_in(share))];
            let text = if kept.len() < whole.len() {
                say!("prompt-cut", text = kept)
            } else {
                whole.clone()
            };
            self.room = self.room.saturating_sub(history::tokens_in(text.len()));
            // Not the reply, nor what a script prints: either may hold an address of the model's own.
            if !(was_exposed && self.calls.gate.is_scripted(&call.name)) {
                self.calls.context.exposure.supply(outcome.data.as_deref().unwrap_or_default());
            }
            if outcome.quotes {
                self.calls.context.exposure.outside_text = true;
                self.outside.push(self.prompt.messages.len());
            }
            let content = format!(
                "{}: {}",
                outcome.status.name(),
                if outcome.quotes { prompt::marked(&text) } else { text }
            );
            self.prompt.messages.push(Message::Result { id: call.id, name: call.name, content });
        }
    }

    fn note_shortfalls(&mut self, calls: &[ToolCall], results: &[Ran]) {
        let changes: Vec<(&ToolCall, &Ran)> =
            calls.iter().zip(results).filter(|(_, ran)| ran.changes).collect();
        // A change that works makes up for an earlier attempt at it, and for nothing else.
        for (call, ran) in &changes {
            if ran.outcome.status == Status::Done && !ran.repeated {
                self.shortfalls.retain(|(tool, earlier)| {
                    *tool != call.name || !matches!(earlier.status, Status::Failed | Status::Ask(_))
                });
            }
        }
        let falls_short =
            |ran: &Ran| ran.outcome.status != Status::Done && ran.outcome.data.is_none();
        if !self.shortfalls.is_empty() || changes.iter().any(|(_, ran)| falls_short(ran)) {
            let new = changes.into_iter().filter(|(_, ran)| !ran.repeated);
            self.shortfalls.extend(new.map(|(call, ran)| (call.name.clone(), ran.outcome.clone())));
        }
    }

    /// Ends a turn that cannot go on. What has been done must still be told.
    fn give_up(&mut self, reason: String) -> Outcome {
        let done = self.calls.made.iter().filter(|(_, ran)| ran.changes && !ran.repeated);
        let told = done.map(|(_, ran)| ran.outcome.clone()).chain([Status::Failed.saying(reason)]);
        self.conclude(Outcome::together(told.collect()))
    }

    async fn ask(&mut self, early: Option<Asking>) -> Result<Answer, Failure> {
        if let Some(live) = &mut self.live {
            match live.answer(&self.prompt, &mut self.voice, self.shortfalls.is_empty()).await {
                Ok(answer) => return Ok(answer),
                Err(error) => {
                    tracing::warn!("Gemini Live failed: {error:#}");
                    self.voice
                        .say(&say!("live-stands-in", reason = short_line(&error.to_string(), 100)));
                    self.live = None;
                }
            }
        }
        if let Some(early) =
            early.filter(|early| early.prompt == self.prompt && !self.has_own_model)
        {
            let said = self.voice.said.len();
            match self.follow(early).await {
                // It went to one local model, and the rest of the ladder is still to be tried.
                Err(_) if self.voice.said.len() == said => {
                    self.hosted = self.hosted.or(Some(false))
                }
                outcome => return outcome,
            }
        }
        let context = &self.calls.context;
        self.follow(Asking::begin(
            self.prompt.clone(),
            context.settings.models.clone(),
            self.work,
            context.world.clone(),
        ))
        .await
    }

    async fn follow(&mut self, mut asking: Asking) -> Result<Answer, Failure> {
        let (mut hosted_now, mut tried_local) = (self.hosted, false);
        loop {
            match self.voice.during(asking.next()).await {
                Next::Progress(Progress::Trying { model, hosted }) => {
                    if hosted && self.hosted.map_or(tried_local, |was| !was) {
                        self.voice.say(&say!("now-hosted", model = model));
                        self.hosted = Some(true);
                    }
                    (hosted_now, tried_local) = (Some(hosted), tried_local || !hosted);
                }
                Next::Progress(Progress::Text(text)) if self.shortfalls.is_empty() => {
                    self.voice.push(&text)
                }
                Next::Progress(Progress::Text(_)) => {}
                Next::End(answer) => {
                    self.voice.flush();
                    self.hosted = if answer.is_ok() { hosted_now } else { self.hosted };
                    return answer;
                }
            }
        }
    }

    fn finish(&mut self, answer: Answer) -> Outcome {
        if !self.shortfalls.is_empty() {
            let told = self.shortfalls.drain(..).map(|(_, outcome)| outcome).collect();
            return self.conclude(Outcome::together(told));
        } else if answer.text.trim().is_empty() {
            let results = self
                .calls
                .made
                .iter()
                .filter(|(_, ran)| !ran.repeated)
                .map(|(_, ran)| ran.outcome.clone());
            let told =
                Some(Outcome::together(results.collect())).filter(|told| !told.reply.is_empty());
            return self
                .conclude(told.unwrap_or_else(|| Status::Failed.saying(say!("empty-answer"))));
        }

        self.name_the_file(&answer.text);
        self.prompt.messages.push(Message::Model(answer));
        let unverified = self
            .calls
            .made
            .iter()
            .any(|(_, ran)| ran.changes && ran.outcome.status == Status::Unverified);
        let status = if unverified { Status::Unverified } else { Status::Done };
        status.saying("")
    }

    /// An answer that rests on one of the user's files says which, even if the model does not.
    fn name_the_file(&mut self, answer: &str) {
        let mut files =
            self.calls.made.iter().filter_map(|(_, ran)| ran.outcome.subject.get(FILE)?.as_str());
        let name = files.next_back().and_then(|file| file.rsplit('/').next());
        if let Some(name) =
            name.filter(|name| !answer.to_lowercase().contains(&name.to_lowercase()))
        {
            self.voice.say(&say!("from-file", file = name));
        }
    }

    /// Ends the turn in Jarvis's own words, which the history then has as the model's.
    fn conclude(&mut self, outcome: Outcome) -> Outcome {
        self.was_overruled = true;
        self.voice.say(&outcome.reply);
        // They may repeat what a result said, or what that made the model ask for.
        if self.calls.context.exposure.outside_text {
            self.outside.push(self.prompt.messages.len());
        }
        self.prompt
            .messages
            .push(Message::Model(Answer { text: outcome.reply.clone(), calls: vec![] }));
        outcome
    }
}
