//! Follows each turn from its request to its first sound: numbers it, times it and logs it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use chrono::{DateTime, Local};

use super::memory::history::Entry;
use super::stats::Stats;
use crate::config::language::Language;
use crate::conversation::{Channel, SpeechId, TurnId};
use crate::frontend::{Answer, Assistant, Notice, Reply};
use crate::hearing;

pub struct Turns {
    assistant: Assistant,
    /// Whether the words of requests and replies are logged.
    pub transcripts: bool,
    pub stats: Stats,
    pub last_spoken: Option<Spoken>,
    count: TurnId,
    open: HashMap<TurnId, Turn>,
}

/// What is needed to take a spoken turn back.
pub struct Spoken {
    turn: TurnId,
    pub began: DateTime<Local>,
    pub reply: Option<String>,
}

struct Turn {
    channel: Channel,
    language: Language,
    text: String,
    /// Absent if it is not to be stored.
    entry: Option<Entry>,
    caller: Option<Answer<Reply>>,
    reply: Option<Reply>,
    speech: Option<SpeechId>,
    stages: Vec<(&'static str, Duration)>,
    stage_began: Instant,
}

impl Turns {
    pub fn new(assistant: Assistant) -> Self {
        Self {
            assistant,
            transcripts: false,
            stats: Stats::default(),
            last_spoken: None,
            count: 0,
            open: HashMap::new(),
        }
    }

    pub fn draft(&self, text: String) {
        self.publish(Notice::Draft(text));
    }

    pub fn begin_typed(
        &mut self,
        channel: Channel,
        text: &str,
        caller: Option<Answer<Reply>>,
    ) -> TurnId {
        self.begin(channel, text, caller, vec![])
    }

    pub fn begin_spoken(&mut self, request: &hearing::Request) -> TurnId {
        self.last_spoken = Some(Spoken { turn: self.count + 1, began: Local::now(), reply: None });
        self.begin(
            Channel::Voice,
            &request.text,
            None,
            vec![("pause", request.pause), ("recognise", request.recognition)],
        )
    }

    /// How an open turn came, and its words.
    pub fn request(&self, id: TurnId) -> Option<(Channel, String)> {
        self.open.get(&id).map(|turn| (turn.channel, turn.text.clone()))
    }

    /// The language that an open turn's reply is worded in.
    pub fn language(&self, id: TurnId) -> Language {
        self.open.get(&id).map_or_default(|turn| turn.language)
    }

    pub fn set_language(&mut self, id: TurnId, language: Language) {
        self.open.entry(id).and_modify(|turn| turn.language = language);
    }

    /// Keeps a turn out of this machine's history, because the hub stores it.
    pub fn leave_unstored(&mut self, id: TurnId) {
        self.open.entry(id).and_modify(|turn| turn.entry = None);
    }

    /// The turn's reply will be spoken, so it stays open until the first sound.
    pub fn speaking(&mut self, id: TurnId, speech: SpeechId) {
        if let Some(turn) = self.open.get_mut(&id) {
            turn.end_stage("act");
            turn.speech = Some(speech);
        }
    }

    pub fn replied(&mut self, reply: Reply) {
        self.publish(Notice::Reply(reply.clone()));
        let id = reply.turn;
        if let Some(spoken) = self.last_spoken.as_mut().filter(|spoken| spoken.turn == id) {
            spoken.reply = Some(reply.outcome.reply.clone());
        }
        let Some(turn) = self.open.get_mut(&id) else { return };
        turn.end_stage("act");
        turn.entry.take_if(|entry| !entry.close(&reply));
        // The caller may have stopped waiting.
        turn.caller.take().map(|caller| caller.send(Ok(reply.clone())).ok());
        turn.reply = Some(reply);
        if turn.speech.is_none() {
            self.close(id);
        }
    }

    /// Closes the turn that `speech` belongs to, if it is still open.
    pub fn spoke(&mut self, speech: SpeechId, made_sound: bool) {
        if let Some((&id, turn)) =
            self.open.iter_mut().find(|(_, turn)| turn.speech == Some(speech))
        {
            if made_sound {
                turn.end_stage("synthesise");
            }
            turn.speech = None;
            // A model's answer is heard before it is whole.
            if turn.reply.is_some() {
                self.close(id);
            }
        }
    }

    fn begin(
        &mut self,
        channel: Channel,
        text: &str,
        caller: Option<Answer<Reply>>,
        stages: Vec<(&'static str, Duration)>,
    ) -> TurnId {
        self.count += 1;
        self.open.insert(
            self.count,
            Turn {
                channel,
                text: text.into(),
                language: Language::default(),
                entry: Entry::open(channel, text, &self.assistant),
                caller,
                reply: None,
                speech: None,
                stages,
                stage_began: Instant::now(),
            },
        );
        self.publish(Notice::Heard(self.count, channel, text.into()));
        self.count
    }

    fn close(&mut self, id: TurnId) {
        let Some(Turn { channel, text, entry, reply: Some(reply), stages, .. }) =
            self.open.remove(&id)
        else {
            return;
        };
        let millis = |wanted| {
            stages
                .iter()
                .find(|(stage, _)| *stage == wanted)
                .map(|(_, time)| time.as_millis() as u64)
        };
        let (command, outcome) =
            (reply.command.as_deref().unwrap_or("none"), reply.outcome.status.name());
        let words = if self.transcripts && (entry.is_some() || channel == Channel::Routine) {
            format!(": {text:?} -> {:?}", reply.outcome.reply)
        } else {
            String::new()
        };
        tracing::info!(
            turn_id = id,
            channel = channel.name(),
            command,
            outcome,
            pause_ms = millis("pause"),
            recognise_ms = millis("recognise"),
            act_ms = millis("act"),
            synthesise_ms = millis("synthesise"),
            "{} turn {id}, {command}, {outcome}{words}",
            channel.name(),
        );
        if channel == Channel::Voice {
            self.stats.record(&stages);
        }
        self.publish(Notice::Timings(id, stages));
    }

    pub fn publish(&self, notice: Notice) {
        // There may be no front end yet.
        self.assistant.notices.send(notice).ok();
    }
}

impl Turn {
    /// Only the first end of a stage counts.
    fn end_stage(&mut self, stage: &'static str) {
        if self.stages.iter().any(|(ended, _)| *ended == stage) {
            return;
        }
        self.stages
            .push((stage, std::mem::replace(&mut self.stage_began, Instant::now()).elapsed()));
    }
}
