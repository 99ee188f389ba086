//! What has been said on one channel, in whole exchanges, so that no cut parts a call from its result.

use chrono::{DateTime, TimeDelta, Utc};

use crate::conversation::TurnId;
use crate::llm::{Answer, Message};
use crate::say;

/// After this much silence, a conversation is over.
const LAPSES_AFTER: TimeDelta = TimeDelta::hours(1);
/// Low for English, so that other scripts and JSON are not undercounted by much.
const BYTES_PER_TOKEN: usize = 3;
/// How many exchanges stay word for word when the rest are summarised.
const KEPT_WHOLE: usize = 2;
const MOST_EXCHANGES: usize = 200;
const LATEST_REQUESTS: usize = 3;

/// One turn.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub turn: TurnId,
    pub messages: Vec<Message>,
    /// The places among them of text from outside.
    pub outside: Vec<usize>,
}

#[derive(Default)]
pub struct History {
    /// What came before the exchanges.
    pub summary: String,
    pub exchanges: Vec<Exchange>,
    /// The tools that were last offered, which the next turn keeps if it can.
    pub tools: Vec<String>,
    /// Whether the last answer came from a hosted model.
    pub hosted: Option<bool>,
    /// The user's latest requests, with nothing of Jarvis's added.
    pub words: Vec<String>,
    pub began: DateTime<Utc>,
    last: DateTime<Utc>,
    epoch: u64,
}

pub fn tokens(messages: &[Message]) -> usize {
    let bytes = |message: &Message| match message {
        Message::User(text) | Message::Picture(text) | Message::Result { content: text, .. } => {
            text.len()
        }
        Message::Model(Answer { text, calls }) => {
            text.len()
                + calls
                    .iter()
                    .map(|call| call.name.len() + call.arguments.to_string().len())
                    .sum::<usize>()
        }
    };
    messages.iter().map(|message| 8 + tokens_in(bytes(message))).sum()
}

pub fn tokens_in(bytes: usize) -> usize {
    bytes / BYTES_PER_TOKEN
}

pub fn bytes_in(tokens: usize) -> usize {
    tokens * BYTES_PER_TOKEN
}

impl History {
    /// Starts afresh after a long silence, or if the memory's `epoch` says that something must go.
    pub fn forget_if_lapsed(&mut self, now: DateTime<Utc>, epoch: u64) {
        if (now - self.last).abs() > LAPSES_AFTER || epoch != self.epoch {
            // The turn that opens it was stored a moment ago.
            let began = now - TimeDelta::seconds(1);
            *self = Self {
                began,
                epoch,
                hosted: self.hosted.filter(|_| epoch != self.epoch),
                ..Self::default()
            };
        }
        self.last = now;
    }

    /// Adds the turn in which the user said `words`.
    pub fn add(&mut self, words: String, exchange: Exchange) {
        self.exchanges.push(exchange);
        self.exchanges.drain(..self.exchanges.len().saturating_sub(MOST_EXCHANGES));
        self.words.push(words);
        self.words.drain(..self.words.len().saturating_sub(LATEST_REQUESTS));
    }

    /// Each request, as the model was given it.
    pub fn requests(&self) -> impl Iterator<Item = &str> {
        self.exchanges.iter().filter_map(|exchange| match exchange.messages.first() {
            Some(Message::User(text)) => Some(&**text),
            _ => None,
        })
    }

    /// The latest exchanges that fit within `budget` tokens.
    pub fn recent(&self, mut budget: usize) -> &[Exchange] {
        let fits = |exchange: &&Exchange| {
            budget.checked_sub(tokens(&exchange.messages)).inspect(|&left| budget = left).is_some()
        };
        &self.exchanges
            [self.exchanges.len() - self.exchanges.iter().rev().take_while(fits).count()..]
    }

    /// Takes text from outside out of the context, so that one search does not taint every later turn.
    pub fn scrub(&mut self) {
        for Exchange { messages, outside, .. } in &mut self.exchanges {
            for place in outside.drain(..) {
                let (Message::User(text)
                | Message::Picture(text)
                | Message::Result { content: text, .. }
                | Message::Model(Answer { text, .. })) = &mut messages[place];
                *text = say!("prompt-scrubbed");
            }
        }
    }

    /// Keeps of a turn's answer only what was `said` before the user cut it off. Its calls stay.
    pub fn cut(&mut self, turn: TurnId, said: &str) {
        let Some(exchange) = self.exchanges.iter_mut().rfind(|exchange| exchange.turn == turn)
        else {
            return;
        };
        exchange
            .messages
            .pop_if(|last| matches!(last, Message::Model(answer) if answer.calls.is_empty()));
        for message in &mut exchange.messages {
            if let Message::Model(answer) = message {
                answer.text.clear();
            }
        }
        let text = say!("prompt-interrupted", said = said.trim()).trim().into();
        exchange.messages.push(Message::Model(Answer { text, calls: vec![] }));
    }

    /// The exchanges that are due to be summarised, if they all take more than `budget` tokens.
    pub fn overflow(&self, budget: usize) -> &[Exchange] {
        let older = &self.exchanges[..self.exchanges.len().saturating_sub(KEPT_WHOLE)];
        let clean = older.iter().take_while(|exchange| exchange.outside.is_empty()).count();
        if self.recent(budget).len() < self.exchanges.len() { &older[..clean] } else { &[] }
    }

    /// Puts `summary` in the place of the exchanges up to `turn`'s, if that is still there.
    pub fn condense(&mut self, turn: TurnId, summary: String) {
        if let Some(last) = self.exchanges.iter().position(|exchange| exchange.turn == turn) {
            self.exchanges.drain(..=last);
            self.summary = summary;
        }
    }
}
